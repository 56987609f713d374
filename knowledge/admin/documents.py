"""A document's page: its particulars, outline and versions, and publishing it."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db import models, transaction
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST, require_safe

from knowledge.admin.articles import outline_url
from knowledge.admin.document_forms import DocumentForm, other_series
from knowledge.admin.editable import EditableAdmin, is_listing, number
from knowledge.admin.permissions import may_publish, may_touch
from knowledge.admin.scoping import ScopedFilter, staff
from knowledge.admin.views import changeable, page, viewable
from knowledge.differences import Change, matched
from knowledge.editing import deleted_articles, insert_article, save_document
from knowledge.models import Document
from knowledge.publishing import NotPublishable, delete_document, publish, withdraw
from knowledge.versions import oldest_first, versions_of


class StandingFilter(admin.SimpleListFilter):
    title = "时效"
    parameter_name = "standing"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("in_force", "现行有效"), ("expiring", "90 天内到期"), ("undecided", "待确认版本")]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        narrowed = {
            "in_force": queryset.in_force(),
            "expiring": queryset.expiring().order_by("expires_on"),
            "undecided": queryset.filter(undecided=True),
        }
        return narrowed.get(self.value() or "", queryset)


@admin.register(Document)
class DocumentAdmin(EditableAdmin):
    form = DocumentForm
    formfield_overrides = {models.URLField: {"assume_scheme": "https"}}
    list_display = ["title", "standing", "knowledge_base", "region", "issued_on", "effective_on", "expires_on"]
    list_filter = [("knowledge_base", ScopedFilter), "status", StandingFilter]
    list_select_related = ["knowledge_base", "region"]
    ordering = ["-pk"]
    search_fields = ["title", "number", "issuer", "original_name"]
    search_help_text = "按标题、发文字号、发文机关或文件名查找。"
    actions = ["publish_selected", "withdraw_selected"]

    @admin.display(description="状态", ordering="status")
    def standing(self, document: Document) -> str:
        return document.standing

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        """Service items have a list and a page of their own."""
        documents = super().get_queryset(request)
        return documents.filter(item=None) if is_listing(request) else documents

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.get_queryset(request).filter(item=number(object_id)).exists():
            return redirect("admin:knowledge_serviceitem_change", object_id)
        return super().change_view(request, object_id, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        views: dict[str, Callable[..., Any]] = {
            "original": require_safe(self.original_view),
            "compare": require_safe(self.compare_view),
            "restore": require_POST(self.restore_view),
        }
        own = [
            path(f"<object_id>/{name}/", self.admin_site.admin_view(view), name=f"knowledge_document_{name}")
            for name, view in views.items()
        ]
        return [*own, *super().get_urls()]

    def has_publish_permission(self, request: HttpRequest) -> bool:
        return may_publish(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and (obj is None or may_touch(request, obj))

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return redirect("admin:knowledge_upload_add")

    def extra_fields(self, obj: Any) -> list[str]:
        has_relatives = obj.undecided or other_series(obj) or len(versions_of(obj)) > 1
        return ["version_of", "revision"] if has_relatives else ["revision"]

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        document = context["original"]
        versions = versions_of(document)
        context.update(
            title=document.title,
            subtitle=None,
            may_publish=may_publish(request),
            versions=versions[::-1] if len(versions) > 1 else [],
            namesakes=other_series(document) if document.undecided else [],
        )
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Document, form: Any, change: bool) -> None:
        save_document(obj, staff(request))

    def response_change(self, request: HttpRequest, obj: Document) -> HttpResponse:
        self.message_user(request, "已保存。")
        for button, action in {"_publish": publish, "_withdraw": withdraw}.items():
            if button in request.POST and may_publish(request):
                self.apply(request, action, [obj])
        return redirect(request.get_full_path())

    @admin.action(description="发布所选的文档", permissions=["publish"])
    def publish_selected(self, request: HttpRequest, queryset: QuerySet[Document]) -> None:
        self.apply(request, publish, queryset.order_by("pk"))

    @admin.action(description="撤回所选的文档", permissions=["publish"])
    def withdraw_selected(self, request: HttpRequest, queryset: QuerySet[Document]) -> None:
        self.apply(request, withdraw, queryset)

    def apply(
        self, request: HttpRequest, action: Callable[[Document, User], None], documents: Iterable[Document]
    ) -> None:
        done = []
        for document in documents:
            try:
                action(document, staff(request))
                done.append(document)
            except NotPublishable as error:
                messages.error(request, str(error))
        for document in done[:10]:
            document.refresh_from_db()
            messages.success(request, f"《{document.title}》现在的状态：{document.standing}。")
            if other := Document.objects.in_force().filter(series=document.series).exclude(pk=document.pk).first():
                messages.warning(request, f"回答现在使用它的另一个版本：{other.original_name or other.title}。")
        if len(done) > 10:
            messages.success(request, f"共处理了 {len(done)} 份文档。")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """The stock page would list every article and vector."""
        forbidden = {"已发布的文档" for document in objs if not self.has_delete_permission(request, document)}
        listed = [f"《{document.title}》（{document.standing}）及其全部条文和原始文件" for document in objs]
        return listed, {}, forbidden, []

    def delete_model(self, request: HttpRequest, obj: Document) -> None:
        delete_document(obj, staff(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Document]) -> None:
        for document in queryset:
            delete_document(document, staff(request))

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        deleted = deleted_articles(viewable(self, request, object_id)) if request.method == "GET" else []
        return super().history_view(request, object_id, {"deleted": deleted})

    @transaction.atomic
    def restore_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        document = changeable(self, request, object_id)
        record = get_object_or_404(deleted_articles(document), history_id=number(request.POST.get("record", "")))
        article = record.instance
        insert_article(article, article.position, staff(request))
        return redirect(outline_url(document.pk, article.anchor))

    def original_view(self, request: HttpRequest, object_id: str) -> FileResponse:
        document = viewable(self, request, object_id)
        if not document.original or not document.original.storage.exists(document.original.name):
            raise Http404
        file, name = document.original.open("rb"), document.original_name or "original"
        return FileResponse(file, as_attachment=True, filename=name, content_type="application/octet-stream")

    def compare_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        document = viewable(self, request, object_id)
        old, new = oldest_first([document, viewable(self, request, request.GET.get("with", ""))])
        changes = [Change(*pair) for pair in matched(list(old.articles.all()), list(new.articles.all()))]
        counts = Counter(change.kind for change in changes).most_common()
        shown = [change for change in changes if change.kind != "未变"]
        context = {"document": document, "old": old, "new": new, "changes": shown, "counts": counts}
        return page(self, request, "admin/knowledge/compare.html", f"逐条对比：{document.title}", **context)
