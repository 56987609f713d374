"""What every hand-written admin view does: refuse, find its row, and render."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.template.response import TemplateResponse


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied


def viewable(model_admin: admin.ModelAdmin[Any], request: HttpRequest, object_id: object) -> Any:
    require(model_admin.has_view_permission(request))
    row = model_admin.get_object(request, str(object_id))
    if row is None:
        raise Http404
    return row


def changeable(model_admin: admin.ModelAdmin[Any], request: HttpRequest, object_id: object) -> Any:
    row = viewable(model_admin, request, object_id)
    require(model_admin.has_change_permission(request, row))
    return row


def page(
    model_admin: admin.ModelAdmin[Any], request: HttpRequest, template: str, title: str, **context: Any
) -> TemplateResponse:
    common = {"opts": model_admin.opts, "media": model_admin.media, "title": title}
    return TemplateResponse(request, template, model_admin.admin_site.each_context(request) | common | context)
