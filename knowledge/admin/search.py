"""The glossary, and the page on which staff try a question."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from knowledge.admin.scoping import DepartmentScoped, ScopedFilter, in_departments
from knowledge.admin.views import page, require
from knowledge.models import GlossaryEntry, KnowledgeBase, Region, SearchTest
from knowledge.search import embedder_state
from knowledge.search.finding import explain
from knowledge.search.ranking.relevance import THRESHOLD


@admin.register(GlossaryEntry)
class GlossaryAdmin(DepartmentScoped, admin.ModelAdmin[GlossaryEntry]):
    list_display = ["everyday", "official", "knowledge_base"]
    list_filter = [("knowledge_base", ScopedFilter)]
    list_select_related = ["knowledge_base"]
    search_fields = ["everyday", "official"]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        # An entry with no knowledge base would change every department's search.
        if db_field.name == "knowledge_base":
            field.required = not request.user.is_superuser
        return field


class SearchTestForm(forms.Form):
    question = forms.CharField(label="问题", max_length=2000, widget=forms.TextInput({"size": 60, "autofocus": True}))
    earlier = forms.CharField(
        label="上一个问题",
        max_length=2000,
        required=False,
        help_text="测试追问时填写。",
        widget=forms.TextInput({"size": 60}),
    )
    region = forms.ModelChoiceField(Region.objects.all(), label="群众所在区划", required=False, empty_label="不知道")
    knowledge_bases = forms.ModelMultipleChoiceField(
        KnowledgeBase.objects.none(),
        label="知识库",
        required=False,
        help_text="不选时检索您能管理的全部知识库。",
        widget=forms.CheckboxSelectMultiple,
    )


@admin.register(SearchTest)
class SearchTestAdmin(DepartmentScoped, admin.ModelAdmin[SearchTest]):
    def has_view_permission(self, request: HttpRequest, obj: SearchTest | None = None) -> bool:
        return any(request.user.has_perm(f"knowledge.{action}_document") for action in ("view", "change"))

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {"view": self.has_view_permission(request)}

    def get_urls(self) -> list[Any]:
        return [url for url in super().get_urls() if url.name == "knowledge_searchtest_changelist"]

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        require(self.has_view_permission(request))
        allowed = in_departments(KnowledgeBase.objects.all(), request)
        form = SearchTestForm(request.GET if "question" in request.GET else None)
        form.fields["knowledge_bases"].queryset = allowed  # type: ignore[attr-defined]
        context = {"form": form, "embedder": embedder_state(), "threshold": THRESHOLD}
        if form.is_valid():
            asked = form.cleaned_data
            ids = [base.pk for base in asked["knowledge_bases"] or allowed]
            earlier = [asked["earlier"]] if asked["earlier"] else []
            context["found"] = explain(asked["question"], ids, earlier, region=asked["region"])
        return page(self, request, "admin/knowledge/search_test.html", "检索测试", **context)
