"""Approved answers. An editor's save is a draft; a publisher's save approves, and ends a review."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.db.models import QuerySet
from django.http import HttpRequest

from chat.admin.choosing import ArticlesField
from chat.admin.widgets import LinesField, tag
from chat.models import ApprovedAnswer
from chat.staff.approving import approve, retract, save_answer
from knowledge.admin.permissions import may_publish
from knowledge.admin.scoping import DepartmentScoped, ScopedFilter, in_departments, staff
from knowledge.models import KnowledgeBase


class StateFilter(admin.SimpleListFilter):
    title, parameter_name = "状态", "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("review", "需要复核"), ("draft", "草稿"), ("live", "已发布")]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        if self.value() == "review":
            return queryset.due_for_review()
        return queryset.filter(article__isnull=self.value() == "draft") if self.value() else queryset


class AnswerForm(forms.ModelForm[ApprovedAnswer]):
    request: HttpRequest
    words = forms.CharField(
        label="查找依据", required=False, max_length=200, help_text="输入文件里的字词，点“查找条文”，不会保存。"
    )
    rests_on = ArticlesField(label="依据的条文", help_text="勾选的条文以后有变动时，这个答案会提示复核。")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        answer = self.instance
        if article := answer.article:  # It may have been edited as an article since.
            self.initial.update(question=article.clause, answer=article.text, phrasings=article.phrasings)
        chosen = self.initial["rests_on"] = [basis.article_id for basis in answer.bases.all()] if answer.pk else []
        words = self.data.get("words") or self.data.get("question") or answer.question
        bases = in_departments(KnowledgeBase.objects.all(), self.request)
        field: Any = self.fields["rests_on"]
        field.offer(bases, words.replace("\0", "")[:200], [*chosen, *(self["rests_on"].data or [])], answer.article_id)

    def clean(self) -> None:
        super().clean()
        if "_search" in self.data:
            self.add_error("rests_on", "请在找到的条文里勾选依据，再保存。")


@admin.register(ApprovedAnswer)
class ApprovedAnswerAdmin(DepartmentScoped, admin.ModelAdmin[ApprovedAnswer]):
    form = AnswerForm
    change_form_template = "admin/chat/approved_form.html"
    list_display = ["question", "knowledge_base", "state", "approved_by", "approved_at"]
    list_filter = [StateFilter, ("knowledge_base", ScopedFilter)]
    list_select_related = ["knowledge_base", "approved_by", "article__document"]
    search_fields = ["question", "answer", "phrasings"]
    formfield_overrides = {
        models.TextField: {"form_class": LinesField, "widget": forms.Textarea({"rows": 5, "class": "vLargeTextField"})}
    }
    actions = ["take_back"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ApprovedAnswer]:
        return super().get_queryset(request).prefetch_related("bases__article__document")

    def has_publish_permission(self, request: HttpRequest) -> bool:
        return may_publish(request)

    def has_change_permission(self, request: HttpRequest, obj: ApprovedAnswer | None = None) -> bool:
        unpublished = obj is None or obj.article_id is None
        return super().has_change_permission(request, obj) and (unpublished or self.has_publish_permission(request))

    def get_fields(self, request: HttpRequest, obj: ApprovedAnswer | None = None) -> list[Any]:
        choosing = ["words", "rests_on"] if obj is None or self.has_change_permission(request, obj) else []
        return ["knowledge_base", "question", "answer", "phrasings", *choosing]

    def get_readonly_fields(self, request: HttpRequest, obj: ApprovedAnswer | None = None) -> list[str]:
        return ["knowledge_base"] if obj else []

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)
        form.request = request  # The class is made anew for each request.
        return form

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        return super().render_change_form(request, context | {"may_publish": may_publish(request)}, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: ApprovedAnswer, form: Any, change: bool) -> None:
        save_answer(obj, form.cleaned_data["rests_on"])
        if self.has_publish_permission(request):
            approve(obj, staff(request))

    def delete_model(self, request: HttpRequest, obj: ApprovedAnswer) -> None:
        retract(obj, staff(request))
        obj.delete()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[ApprovedAnswer]) -> None:
        for answer in queryset:
            self.delete_model(request, answer)

    @admin.action(description="撤回为草稿（不再被引用）", permissions=["publish"])
    def take_back(self, request: HttpRequest, answers: QuerySet[ApprovedAnswer]) -> None:
        for answer in answers:
            retract(answer, staff(request))
            self.log_change(request, answer, "撤回为草稿")
        self.message_user(request, "已撤回为草稿。")

    @admin.display(description="状态")
    def state(self, answer: ApprovedAnswer) -> str:
        if answer.article is None:
            return tag("草稿", "grey")
        if any(basis.change for basis in answer.bases.all()):
            return tag("需要复核", "red")
        return tag("已发布", "green") if answer.article.document.is_in_force else tag("所在文档已失效", "orange")
