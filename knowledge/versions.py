"""Which documents are versions of one another, and when each gives way to the next."""

import re
import unicodedata
import uuid
from datetime import date

from django.utils import timezone

from knowledge.differences import matched
from knowledge.models import Article, Document, KnowledgeBase

EDITION = re.compile(r"[(（][^()（）]*(?:修订|修正|征求意见|草案|年版|试行)[^()（）]*[)）]")
WRAPPED = re.compile(r"(?:印发|发布|公布)《(.+)》的通知$")


def lock_knowledge_base(knowledge_base_id: int) -> None:
    """Inside a transaction: versions are placed and published one at a time."""
    KnowledgeBase.objects.select_for_update(no_key=True).get(pk=knowledge_base_id)


def bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text)).casefold()


def title_key(title: str) -> str:
    wrapped = WRAPPED.search(title)
    return bare(EDITION.sub("", wrapped[1] if wrapped else title)).removeprefix("中华人民共和国")


def namesakes(document: Document) -> list[Document]:
    """The other documents of its knowledge base with its title, unless they name another issuer."""
    others = document.knowledge_base.documents.exclude(pk=document.pk).filter(importing=False)
    key = title_key(document.title)
    titled = [pk for pk, title in others.values_list("pk", "title") if title_key(title) == key]
    issuer = bare(document.issuer)
    return [other for other in others.filter(pk__in=titled) if not issuer or bare(other.issuer) in {issuer, ""}]


def own_dates(document: Document) -> tuple[date, date] | None:
    """The date of issue leads: an amended law often keeps its first date of effect."""
    first, second = document.issued_on or document.effective_on, document.effective_on or document.issued_on
    return (first, second) if first and second else None


def order(document: Document) -> tuple[tuple[date, date], float]:
    """Where the dates don't tell, the version that staff published later is the newer."""
    published = document.published_at or timezone.now()
    day = timezone.localdate(published)
    return own_dates(document) or (day, day), published.timestamp()


def takes_over_on(document: Document) -> date:
    today = timezone.localdate()
    if document.effective_on and document.effective_on > today:
        return document.effective_on
    return min(max(order(document)[0]), today)


def resequence(series: uuid.UUID) -> None:
    """Sets the day on which each version is superseded. Call it with the knowledge base locked."""
    successor_starts: date | None = None
    for version in sorted(Document.objects.filter(series=series), key=order, reverse=True):
        published = version.status == Document.Status.PUBLISHED
        Document.objects.filter(pk=version.pk).update(superseded_on=successor_starts if published else None)
        if published:
            successor_starts = min(takes_over_on(version), successor_starts or date.max)


def previous_version(document: Document) -> Document | None:
    others = Document.objects.filter(series=document.series).exclude(pk=document.pk)
    return max((other for other in others if order(other) < order(document)), key=order, default=None)


def inherit_phrasings(document: Document, previous: Document) -> list[Article]:
    """Gives the articles that carry over what staff attached to them, and returns those to re-index."""
    heirs = []
    if previous.articles.exclude(phrasings="").exists():
        for old, new in matched(list(previous.articles.all()), list(document.articles.all())):
            if old and new and old.phrasings:
                new.phrasings = "\n".join(dict.fromkeys([*new.phrasings.splitlines(), *old.phrasings.splitlines()]))
                heirs.append(new)
    Article.objects.bulk_update(heirs, ["phrasings"])
    return heirs
