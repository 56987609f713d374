"""Prompts: editors write the draft and try it, publishers put it live."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.html import format_html

from chat.admin.widgets import LinesField, tag
from chat.exchange import valid_question
from chat.links import site_url
from chat.models import App, Prompt
from chat.refusals import Refusal
from chat.rendering import render_pieces
from chat.staff.prompts import MOST_TRIAL_QUESTIONS, badge_rates, put_live, save_prompt, try_draft, versions
from knowledge.admin.scoping import DepartmentScoped, in_departments, staff
from knowledge.admin.views import changeable, page, require, viewable


class PromptForm(forms.ModelForm[Prompt]):
    draft = LinesField(
        label="草稿",
        widget=forms.Textarea({"rows": 24, "class": "vLargeTextField"}),
        help_text="草稿不影响线上回答。可以先试运行，再由发布员启用。",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.text = self.instance.text or Prompt.default(Prompt.Kind.ANSWER).text
        self.initial["draft"] = self.instance.draft or self.instance.text


class TrialForm(forms.Form):
    app = forms.ModelChoiceField(App.objects.none(), label="用哪个应用的知识库", empty_label=None)
    questions = forms.CharField(
        label="问题",
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text=f"每行一个，最多 {MOST_TRIAL_QUESTIONS} 个。留空则用应用的示例问题。",
    )

    def clean_questions(self) -> list[str]:
        lines = [line for line in self.cleaned_data["questions"].splitlines() if line.strip()]
        if not lines and "app" in self.cleaned_data:
            lines = self.cleaned_data["app"].samples[:MOST_TRIAL_QUESTIONS]
        if not 1 <= len(lines) <= MOST_TRIAL_QUESTIONS:
            raise forms.ValidationError(f"请填写 1 到 {MOST_TRIAL_QUESTIONS} 个问题。")
        try:
            return [valid_question(line) for line in lines]
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


@admin.register(Prompt)
class PromptAdmin(DepartmentScoped, admin.ModelAdmin[Prompt]):
    form = PromptForm
    change_form_template = "admin/chat/prompt_form.html"
    list_display = ["name", "kind", "department", "state"]
    search_fields = ["name"]
    ordering = ["-is_default", "kind", "name"]
    readonly_fields = ["live"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Prompt]:
        defaults = [Prompt.default(kind).pk for kind in Prompt.Kind]
        return super().get_queryset(request) | Prompt.objects.filter(pk__in=defaults)

    def get_fields(self, request: HttpRequest, obj: Prompt | None = None) -> list[Any]:
        if obj is None:
            return ["name", "department", "draft"]
        return ["name", *([] if obj.is_default else ["department"]), "live", "draft"]

    def has_change_permission(self, request: HttpRequest, obj: Prompt | None = None) -> bool:
        return staff(request).is_superuser if obj and obj.is_default else super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Prompt | None = None) -> bool:
        return not (obj and obj.is_default) and super().has_delete_permission(request, obj)

    def get_urls(self) -> list[Any]:
        trial = path("<int:pk>/trial/", self.admin_site.admin_view(self.trial_view), name="chat_prompt_trial")
        return [trial, *super().get_urls()]

    @admin.display(description="状态")
    def state(self, prompt: Prompt) -> str:
        return tag("有草稿未启用", "orange") if prompt.draft else tag("已启用", "green")

    @admin.display(description="正在使用的内容")
    def live(self, prompt: Prompt) -> str:
        return format_html('<details><summary>展开查看</summary><pre class="text">{}</pre></details>', prompt.text)

    def save_model(self, request: HttpRequest, obj: Prompt, form: Any, change: bool) -> None:
        if "_publish" in request.POST:
            require(request.user.has_perm("chat.publish_prompt"))
            put_live(obj, obj.draft, staff(request), "启用草稿")
            self.message_user(request, "已启用，从下一个问题起生效。")
        else:
            save_prompt(obj, staff(request), "保存草稿" if change else "新建")

    def response_post_save_change(self, request: HttpRequest, obj: Prompt) -> Any:
        if "_trial" in request.POST:
            return redirect("admin:chat_prompt_trial", obj.pk)
        return super().response_post_save_change(request, obj)

    response_post_save_add = response_post_save_change

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        prompt = viewable(self, request, object_id)
        may_change = self.has_change_permission(request, prompt)
        if request.method == "POST":
            require(may_change)
            return self.revert(request, prompt)
        context = {"prompt": prompt, "versions": versions(prompt), "may_change": may_change}
        return page(self, request, "admin/chat/prompt_history.html", f"历史：{prompt}", **context)

    def revert(self, request: HttpRequest, prompt: Prompt) -> HttpResponse:
        version = {str(each.record.pk): each for each in versions(prompt)}.get(request.POST.get("version", ""))
        if version is None:
            raise Http404
        if "_publish" in request.POST:
            require(request.user.has_perm("chat.publish_prompt"))
            put_live(prompt, version.text, staff(request), "恢复并启用旧版本")
        else:
            prompt.draft = version.text
            save_prompt(prompt, staff(request), "把旧版本恢复为草稿")
        self.message_user(request, "已恢复并启用。" if "_publish" in request.POST else "已恢复为草稿。")
        return redirect("admin:chat_prompt_change", prompt.pk)

    def trial_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        prompt = changeable(self, request, pk)
        form = TrialForm(request.POST or None, initial={"app": prompt.apps.first()})
        form.fields["app"].queryset = in_departments(App.objects.all(), request)  # type: ignore[attr-defined]
        context = {"prompt": prompt, "form": form, "obstacle": obstacle_to_trial(prompt)}
        if not context["obstacle"] and form.is_valid():
            pairs = try_draft(prompt, form.cleaned_data["app"], form.cleaned_data["questions"], site_url(request))
            live, draft = (badge_rates(side) for side in zip(*pairs, strict=True))
            context["rates"] = [(name, live[name], draft[name]) for name in live]
            context["pairs"] = [[(each, render_pieces(each.pieces, each.sources)) for each in pair] for pair in pairs]
        return page(self, request, "admin/chat/prompt_trial.html", f"试运行：{prompt}", **context)


def obstacle_to_trial(prompt: Prompt) -> str:
    if prompt.kind != Prompt.Kind.ANSWER:
        return "只有知识库问答的提示词可以试运行。"
    if not prompt.draft:
        return "草稿和正在使用的内容相同，请先修改草稿。"
    return "" if settings.CHAT_MODEL else "没有配置模型，提示词不起作用，无法试运行。"
