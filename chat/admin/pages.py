"""What the admin's own pages share."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.template.response import TemplateResponse
from django.utils.html import format_html
from django.utils.safestring import SafeString


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied


def viewable(model_admin: admin.ModelAdmin[Any], request: HttpRequest, object_id: object) -> Any:
    require(model_admin.has_view_permission(request))
    row = model_admin.get_object(request, str(object_id))
    if row is None:
        raise Http404
    return row


def page(
    model_admin: admin.ModelAdmin[Any], request: HttpRequest, template: str, title: str, **context: Any
) -> TemplateResponse:
    common = {**model_admin.admin_site.each_context(request), "opts": model_admin.opts, "title": title}
    return TemplateResponse(request, f"admin/chat/{template}.html", common | context)


def tag(text: str, colour: str) -> SafeString:
    return format_html('<span class="tag {}">{}</span>', colour, text)


class LinesField(forms.CharField):
    """Browsers send CRLF, which would make an untouched text look edited."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")
