"""Stops the server from starting with an admin page that is not limited to departments."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import BaseModelAdmin
from django.contrib.admin.utils import NotRelationField, get_fields_from_path
from django.core.checks import CheckMessage, Error, Tags, register
from django.core.exceptions import FieldDoesNotExist
from django.db.models import Model

from knowledge.admin.scoping import DepartmentScoped, is_shared
from knowledge.models import Department

Shown = tuple[type[Model], type[BaseModelAdmin[Any]]]


@register(Tags.admin)
def check_scoping(**_: Any) -> list[CheckMessage]:
    shown = list(_shown())
    # A form offers the rows of every model that its own model points at.
    reached = dict.fromkeys(each for model, _admin in shown for each in (model, *_related(model)))
    errors = [error for model in reached if not is_shared(model) for error in _check_path(model)]
    return errors + [
        Error(
            "这个管理页面没有按部门限制，所有工作人员都能看到全部记录。",
            "请让它继承 DepartmentScoped。",
            obj=admin_class,
            id="knowledge.E003",
        )
        for model, admin_class in shown
        if not is_shared(model) and not issubclass(admin_class, DepartmentScoped)
    ]


def _shown() -> Iterator[Shown]:
    for model, model_admin in admin.site._registry.items():
        yield model, type(model_admin)
        yield from ((inline.model, inline) for inline in model_admin.inlines)


def _related(model: type[Model]) -> list[Any]:
    return [field.related_model for field in (*model._meta.fields, *model._meta.many_to_many) if field.related_model]


def _check_path(model: type[Model]) -> Iterator[CheckMessage]:
    path = getattr(model, "department_path", None)
    if not path:
        yield Error(
            "这个模型出现在管理后台，但没有 department_path，所以只有超级管理员能看到它的记录。",
            '请写明它到部门的路径，例如 department_path = "knowledge_base__department"。'
            "确实不属于任何部门的模型，请加入 knowledge.admin.scoping.SHARED_BY_ALL。",
            obj=model,
            id="knowledge.E001",
        )
    elif _end_of(model, path) is not Department:
        yield Error(
            f"department_path（{path}）没有指向部门。",
            "请写成查询时用的字段路径，最后一段是指向 Department 的外键。",
            obj=model,
            id="knowledge.E002",
        )


def _end_of(model: type[Model], path: str) -> object:
    try:
        return model if path == "pk" else get_fields_from_path(model, path)[-1].related_model
    except (FieldDoesNotExist, NotRelationField):
        return None
