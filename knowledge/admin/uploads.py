"""Uploading or pasting documents, and watching their import."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string

from knowledge.admin.document_forms import UploadForm
from knowledge.admin.editable import STYLE
from knowledge.admin.permissions import may_publish
from knowledge.admin.scoping import DepartmentScoped, ScopedFilter, in_departments, staff
from knowledge.admin.views import page, require
from knowledge.models import KnowledgeBase, Upload
from knowledge.uploading import queue_upload


@admin.register(Upload)
class UploadAdmin(DepartmentScoped, admin.ModelAdmin[Upload]):
    list_display = ["name", "outcome", "knowledge_base", "user", "created_at"]
    list_display_links = None
    list_filter = [("knowledge_base", ScopedFilter), "status"]
    list_select_related = ["knowledge_base", "user", "document"]
    search_fields = ["name"]
    actions = None

    class Media:
        css = STYLE
        js = ["admin-knowledge.js"]

    @admin.display(description="结果", ordering="status")
    def outcome(self, upload: Upload) -> str:
        return render_to_string("admin/knowledge/upload/outcome.html", {"upload": upload})

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is None and (request.user.has_perm("knowledge.view_document") or self.has_add_permission(request))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("knowledge.add_document")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_delete_permission = has_change_permission

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        pending = self.get_queryset(request).filter(status__in=[Upload.Status.WAITING, Upload.Status.WORKING])
        return super().changelist_view(request, {"title": "导入记录", "pending": pending.count()})

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        require(self.has_add_permission(request))
        bases = in_departments(KnowledgeBase.objects.all(), request)
        chosen = bases[0] if len(bases) == 1 else request.GET.get("knowledge_base")
        form = UploadForm(request.POST or None, request.FILES or None, initial={"knowledge_base": chosen})
        form.fields["knowledge_base"].queryset = bases  # type: ignore[attr-defined]
        if form.is_valid():
            as_draft = not (form.cleaned_data["publish"] and may_publish(request))
            for file in form.all_files():
                queue_upload(form.cleaned_data["knowledge_base"], file, as_draft=as_draft, user=staff(request))
            return redirect("admin:knowledge_upload_changelist")
        context = {"form": form, "has_bases": bool(bases), "may_publish": may_publish(request)}
        return page(self, request, "admin/knowledge/upload/add.html", "导入文档", **context)
