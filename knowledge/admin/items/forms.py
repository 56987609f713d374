"""The forms for correcting an item, moving many, and applying an export."""

from typing import Any

from django import forms

from knowledge.admin.editable import GuardedForm
from knowledge.admin.region_field import RegionField
from knowledge.models import KnowledgeBase


class ItemForm(GuardedForm):
    guarded = ["title", "region", "phrasings"]
    title = forms.CharField(label="事项名称", max_length=500, widget=forms.TextInput({"class": "vTextField"}))
    region = RegionField("所属区划")

    class Meta:
        widgets = {"phrasings": forms.Textarea({"rows": 4})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(title=self.instance.title, region=self.instance.document.region_id)

    def save(self, commit: bool = True) -> Any:
        document = self.instance.document
        document.title, document.region = self.cleaned_data["title"], self.cleaned_data["region"]
        return super().save(commit)


class RegionMove(forms.Form):
    target = RegionField("移到区划")


class KnowledgeBaseMove(forms.Form):
    target = forms.ModelChoiceField(
        KnowledgeBase.objects.none(),
        label="移到知识库",
        help_text="以后的目录也请导入这个知识库，否则事项会在原处重新出现。",
    )
