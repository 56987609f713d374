"""A file goes read → outline → store → index → publish."""

import hashlib
import re
import unicodedata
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
from knowledge.text.spelling import squeeze
from knowledge.text.titles import title_key
from knowledge.versions import lock_knowledge_base, namesakes, own_dates

Progress = Callable[[int, int], None]
DIGEST_LENGTH = 32
MOST_TWINS = 5
PLACE = re.compile(r"\w{2,12}?(?:省|市|县|(?<![社小园地])区|自治州)")
UNDECIDED = "知识库里已有同名的文档，但无法判断这份文件是不是它的新版本。已存为草稿，请在后台确认。"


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
    name = printable(name)
    try:
        outline = read_document(data, name, progress)
    except UnreadableFile as error:
        return ImportResult("failed", error=str(error))
    digest = known_fingerprint(knowledge_base, outline, data)
    document = store(knowledge_base, outline, digest, ContentFile(data, "original"), name, official_url)
    if not document.importing:
        return unchanged(document)
    index_articles(list(document.articles.only("pk", "document")), progress)
    return place(document, outline, as_draft)


def fingerprint(outline: Outline) -> str:
    """The same for the same words in any format: a digest of the articles, then one of the title."""
    parts = [str(outline.effective_on), str(outline.expires_on), str(outline.consultation)]
    for article in outline.articles:
        parts += ["".join(text.split()) for text in (article.clause, article.text, *article.phrasings)]
    texts = unicodedata.normalize("NFKC", "\n".join(parts)), title_key(outline.title, exact=True)
    return "".join(hashlib.sha256(text.encode()).hexdigest()[:DIGEST_LENGTH] for text in texts)


def known_fingerprint(knowledge_base: KnowledgeBase, outline: Outline, data: bytes) -> str:
    """A text with no title of its own is named after its file, so a renamed copy is read under the known name."""
    digest = fingerprint(outline)
    twins = knowledge_base.documents.filter(fingerprint__startswith=digest[:DIGEST_LENGTH])
    names = dict(twins.values_list("fingerprint", "original_name")[:MOST_TWINS])
    if digest in names:
        return digest
    return next((known for known, name in names.items() if fingerprint(read_document(data, name)) == known), digest)


def printable(name: str) -> str:
    return "".join(filter(str.isprintable, name))[-255:]


@transaction.atomic
def store(
    knowledge_base: KnowledgeBase,
    outline: Outline,
    digest: str,
    original: "ContentFile[bytes]",
    name: str,
    official_url: str,
) -> Document:
    lock_knowledge_base(knowledge_base.pk)
    for known in knowledge_base.documents.filter(fingerprint=digest).order_by("pk"):
        if is_same_issue(known, outline):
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
        original=original,
        original_name=name,
        consultation=outline.consultation,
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


def is_same_issue(known: Document, outline: Outline) -> bool:
    """The very same words may be issued by two districts, or again years later."""
    for name in ("issuer", "number"):
        # From the history, as staff may have corrected it since the import.
        recorded = {squeeze(value) for value in known.history.values_list(name, flat=True)}
        if getattr(outline, name) and not recorded & {"", squeeze(getattr(outline, name))}:
            return False
    return not (known.superseded_on and outline.issued_on and outline.issued_on > known.superseded_on)


def unchanged(document: Document) -> ImportResult:
    note = f"相同的内容已经导入过，现在的状态是“{document.standing}”，不会用于回答。"
    return ImportResult("unchanged", document, [] if document.is_in_force else [note])


@transaction.atomic
def place(document: Document, outline: Outline, as_draft: bool) -> ImportResult:
    lock_knowledge_base(document.knowledge_base_id)
    document.refresh_from_db()
    if not document.importing:
        return unchanged(document)  # Someone else imported the same file meanwhile.
    join_versions(document, reviewed=as_draft)
    holds = [UNDECIDED] if document.undecided else []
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


def join_versions(document: Document, reviewed: bool) -> None:
    """Puts the document into its series, or marks it as undecided where that is unclear."""
    same_address = document.knowledge_base.documents.filter(official_url=document.official_url, importing=False)
    earlier = same_address.last() if document.official_url else None
    # One page may carry several attachments, so under another title the address counts only where staff will look.
    if earlier and (reviewed or title_key(earlier.title, exact=True) == title_key(document.title, exact=True)):
        document.series, document.undecided = earlier.series, earlier.undecided
        return
    others = [other for other in namesakes(document) if other.published_at or not is_provisional(other)]
    if not others:
        return
    dates = [own_dates(each) for each in [document, *others]]
    is_statute = document.articles.filter(clause="第一条").exists()
    same_issuer = len({squeeze(each.issuer) for each in [document, *others]}) == 1
    # Two districts' guides may share a title and name no issuer.
    says_whose = document.issuer or PLACE.match(document.title)
    one_series = len({other.series for other in others}) == 1
    if (is_statute or (same_issuer and says_whose)) and one_series and all(dates) and dates[0] not in dates[1:]:
        document.series = others[0].series
    else:
        document.undecided = True


def is_provisional(document: Document) -> bool:
    return document.undecided or document.consultation
