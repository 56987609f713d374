"""Limits every admin list, form and filter to the departments of the member of staff."""

from typing import Any, TypeVar, cast

from django.contrib import admin
from django.contrib.admin.options import BaseModelAdmin
from django.contrib.auth.models import User
from django.db.models import Field, Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)

# These belong to no department, so permissions alone guard them.
SHARED_BY_ALL = {
    "auth.User",
    "auth.Group",
    "auth.Permission",
    "knowledge.Region",
    "procrastinate.ProcrastinateEvent",
    "procrastinate.ProcrastinateJob",
    "procrastinate.ProcrastinateWorker",
}


def staff(request: HttpRequest) -> User:
    """Never raises: the login page, too, asks each admin for its permissions."""
    return cast(User, request.user)


def is_shared(model: type[Model]) -> bool:
    return model._meta.label in SHARED_BY_ALL


def in_departments(rows: QuerySet[M], request: HttpRequest) -> QuerySet[M]:
    """A model names its way to its department in `department_path`. One that forgets to shows staff nothing."""
    if request.user.is_superuser or is_shared(rows.model):
        return rows
    path = getattr(rows.model, "department_path", None)
    if not path:
        return rows.none()
    return rows.filter(**{f"{path}__in": staff(request).departments.all()})


class DepartmentScoped(BaseModelAdmin[Any]):
    """List it before ModelAdmin or an inline class."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return in_departments(super().get_queryset(request), request)

    def formfield_for_dbfield(self, db_field: "Field[Any, Any]", request: HttpRequest, **kwargs: Any) -> Any:
        field: Any = super().formfield_for_dbfield(db_field, request, **kwargs)
        if hasattr(field, "queryset"):
            field.queryset = in_departments(field.queryset, request)
            # A row with no department would vanish from its own author's view.
            field.required |= db_field.name == "department" and not request.user.is_superuser
        return field


class ScopedFilter(admin.RelatedFieldListFilter):
    """For `list_filter`: the stock filter would list other departments' names."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[tuple[Any, Any]]:
        return [(row.pk, str(row)) for row in in_departments(field.related_model._default_manager.all(), request)]
