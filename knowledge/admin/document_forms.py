"""The forms for correcting a document and for bringing in new ones."""

from typing import Any

from django import forms
from django.core.files import File
from django.core.files.base import ContentFile

from knowledge.admin.editable import GuardedForm
from knowledge.admin.region_field import RegionField
from knowledge.editing import DOCUMENT_FIELDS
from knowledge.models import Document, KnowledgeBase
from knowledge.versions import assign_series, namesakes

SEPARATE = "separate"


def other_series(document: Document) -> list[Document]:
    """One namesake from each series that the document could join."""
    others = sorted(namesakes(document), key=lambda other: (other.is_in_force, other.pk))
    return list({other.series: other for other in others if other.series != document.series}.values())


def described(document: Document) -> str:
    facts = [document.issuer, document.issued_on, document.original_name, document.standing]
    return f"《{document.title}》（{'，'.join(str(fact) for fact in facts if fact)}）"


class DocumentForm(GuardedForm):
    guarded = DOCUMENT_FIELDS
    region = RegionField("适用区划", help_text="只用来回答这个区划及其下级的群众。")
    version_of = forms.ChoiceField(label="版本关系", required=False, widget=forms.RadioSelect)

    class Meta:
        help_texts = {"official_url": "填写后，回答的来源说明会链接到这个网址。"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.others = {str(other.pk): other for other in other_series(self.instance)}
        choices = [(key, f"是{described(other)}的另一个版本，较新的取代较旧的") for key, other in self.others.items()]
        choices.append((SEPARATE, "是一份独立的文档，与同名文档互不取代"))
        if not self.instance.undecided:
            choices.insert(0, ("", "保持不变"))
        self.fields["version_of"].choices = choices  # type: ignore[attr-defined]

    def clean_version_of(self) -> str:
        choice: str = self.cleaned_data["version_of"]
        if self.instance.undecided and "_publish" in self.data and not choice:
            raise forms.ValidationError("知识库里有同名的文档，发布前请选择一项。")
        return choice

    def save(self, commit: bool = True) -> Any:
        if choice := self.cleaned_data["version_of"]:
            assign_series(self.instance, self.others.get(choice))
        return super().save(commit)


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(forms.Form):
    knowledge_base = forms.ModelChoiceField(KnowledgeBase.objects.none(), label="放入知识库")
    # Not a FileField: an empty or oversized file must fail alone, not with its batch.
    uploads = forms.Field(label="选择文件", required=False, widget=FilesInput)
    title = forms.CharField(label="标题", required=False, max_length=200)
    text = forms.CharField(label="正文", required=False, widget=forms.Textarea({"rows": 8}))
    publish = forms.BooleanField(label="没有疑问的文件直接发布", required=False)

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        if not cleaned.get("uploads") and not cleaned.get("text"):
            raise forms.ValidationError("请选择文件，或者粘贴正文。")
        if cleaned.get("text") and cleaned.get("title") == "":
            self.add_error("title", "请给粘贴的正文填写标题。")
        return cleaned

    def all_files(self) -> "list[File[Any]]":
        files = list(self.cleaned_data["uploads"] or [])
        title, text = self.cleaned_data["title"], self.cleaned_data["text"]
        if text:
            first_line, _, rest = text.partition("\n")
            body = rest if first_line.strip("# \r") == title else text
            files.append(ContentFile(f"# {title}\n\n{body}".encode(), f"{title.replace('/', '／')}.md"))
        return files
