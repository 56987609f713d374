"""A file goes read → outline → store → index → publish."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from knowledge.models import Article, Document, KnowledgeBase
from knowledge.outline.structure import Outline, UnreadableFile
from knowledge.publishing import publish
from knowledge.reading import read_document
from knowledge.search import index_articles
from knowledge.versions import (
    bare,
    inherit_phrasings,
    lock_knowledge_base,
    namesakes,
    own_dates,
    previous_version,
    title_key,
)

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class ImportResult:
    status: Literal["imported", "unchanged", "failed"]
    document: Document | None = None
    warnings: list[str] = field(default_factory=list)
    error: str = ""


def import_file(
    knowledge_base: KnowledgeBase,
    data: bytes,
    name: str,
    *,
    official_url: str = "",
    as_draft: bool = False,
    progress: Progress | None = None,
) -> ImportResult:
    """The document stays a hidden draft until the last step, so running this again resumes a killed import."""
    try:
        outline = read_document(data, name, progress)
    except UnreadableFile as error:
        return ImportResult("failed", error=str(error))
    document = store(knowledge_base, outline, data, name, official_url)
    if not document.importing:
        return unchanged(document)
    index_articles(list(document.articles.only("pk")), progress)
    result = place(document, outline, as_draft)
    if previous := previous_version(document):
        index_articles(inherit_phrasings(document, previous))
    return result


def fingerprint(outline: Outline) -> str:
    """The same for the same words in any format."""
    parts = [title_key(outline.title), str(outline.effective_on)]
    for article in outline.articles:
        parts += ["".join(text.split()) for text in (article.clause, article.text, *article.phrasings)]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


@transaction.atomic
def store(knowledge_base: KnowledgeBase, outline: Outline, data: bytes, name: str, official_url: str) -> Document:
    lock_knowledge_base(knowledge_base.pk)
    digest = fingerprint(outline)
    if known := knowledge_base.documents.filter(fingerprint=digest).first():
        return known
    document = Document.objects.create(
        knowledge_base=knowledge_base,
        title=outline.title,
        number=outline.number,
        issuer=outline.issuer,
        issued_on=outline.issued_on,
        effective_on=outline.effective_on,
        expires_on=outline.expires_on,
        official_url=official_url,
        fingerprint=digest,
        original=ContentFile(data, "original"),
        original_name="".join(filter(str.isprintable, name))[-255:],
        importing=True,
    )
    Article.objects.bulk_create(
        Article(
            document=document,
            position=position,
            chapter=article.chapter,
            section=article.section,
            clause=article.clause,
            text=article.text,
            phrasings="\n".join(article.phrasings),
        )
        for position, article in enumerate(outline.articles, 1)
    )
    return document


def unchanged(document: Document) -> ImportResult:
    published = document.status == Document.Status.PUBLISHED
    note = f"相同的内容已经导入过，现在的状态是“{document.get_status_display()}”，不会用于回答。"
    return ImportResult("unchanged", document, [] if published else [note])


@transaction.atomic
def place(document: Document, outline: Outline, as_draft: bool) -> ImportResult:
    lock_knowledge_base(document.knowledge_base_id)
    document.refresh_from_db()
    if not document.importing:
        return unchanged(document)  # Someone else imported the same file meanwhile.
    holds = join_versions(document)
    if outline.consultation:
        holds.append("这是征求意见稿或草案，还不是正式规定，已存为草稿。")
    if outline.scanned:
        holds.append("文字由扫描件识别而来，已存为草稿，请对照原件校对后再发布。")
    document.warnings = [*outline.warnings, *holds]
    if document.expires_on and document.expires_on < timezone.localdate():
        document.warnings.append(f"这份文件的有效期到 {document.expires_on} 为止，已经过期，不会用于回答。")
    document.importing = False
    document.save()
    if not (holds or as_draft):
        publish(document)
    return ImportResult("imported", document, document.warnings)


def join_versions(document: Document) -> list[str]:
    """Puts the document into its series. Returns the reason to hold it as a draft where that is unclear."""
    same_address = document.knowledge_base.documents.filter(official_url=document.official_url).exclude(pk=document.pk)
    if document.official_url and (earlier := same_address.last()):
        document.series = earlier.series
        return []
    others = namesakes(document)
    if not others:
        return []
    dates = [own_dates(each) for each in [document, *others]]
    is_statute = document.articles.filter(clause="第一条").exists()
    same_issuer = all(bare(other.issuer) == bare(document.issuer) for other in others)
    if (is_statute or same_issuer) and len({other.series for other in others}) == 1:
        if all(dates) and dates[0] not in dates[1:]:
            document.series = others[0].series
            return []
    return [f"知识库里已有同名的《{others[0].title}》，但无法判断这份文件是不是它的新版本。已存为草稿，请在后台确认。"]
