"""Which documents are versions of one another, and when each gives way to the next."""

import uuid
from collections.abc import Iterable
from datetime import date

from django.db.models import Q
from django.utils import timezone

from knowledge.differences import matched
from knowledge.models import Article, Document, KnowledgeBase
from knowledge.text.spelling import squeeze
from knowledge.text.titles import title_key


def lock_knowledge_base(knowledge_base_id: int) -> None:
    """Inside a transaction: versions are placed and published one at a time."""
    KnowledgeBase.objects.select_for_update(no_key=True).get(pk=knowledge_base_id)


def namesakes(document: Document) -> list[Document]:
    """The other documents of its knowledge base with its title, unless they name another issuer or region."""
    others = document.knowledge_base.documents.exclude(pk=document.pk).filter(importing=False, item=None)
    if document.region_id:
        others = others.filter(Q(region=None) | Q(region=document.region_id))
    key = title_key(document.title, exact=True)
    titled = [pk for pk, title in others.values_list("pk", "title") if title_key(title, exact=True) == key]
    issuer = squeeze(document.issuer)
    return [other for other in others.filter(pk__in=titled) if not issuer or squeeze(other.issuer) in {issuer, ""}]


def own_dates(document: Document) -> tuple[date, date] | None:
    """The later date leads: an amended law often keeps its first date of effect."""
    issued, effective = document.issued_on or document.effective_on, document.effective_on or document.issued_on
    return (max(issued, effective), issued) if issued and effective else None


def published_on(document: Document) -> date:
    return timezone.localdate(document.published_at or timezone.now())


def is_newer(document: Document, latecomer: Document) -> bool:
    """Where the dates don't tell, the version that staff published later is the newer."""
    dates, latecomer_dates = own_dates(document), own_dates(latecomer)
    return dates is not None and (dates > latecomer_dates if latecomer_dates else dates[0] > published_on(latecomer))


def oldest_first(versions: Iterable[Document]) -> list[Document]:
    now = timezone.now()
    ordered: list[Document] = []
    for version in sorted(versions, key=lambda each: (each.published_at or now, each.pk)):
        newer = (at for at, other in enumerate(ordered) if is_newer(other, version))
        ordered.insert(next(newer, len(ordered)), version)
    return ordered


def versions_of(document: Document) -> list[Document]:
    return oldest_first(Document.objects.filter(series=document.series))


def takes_over_on(document: Document) -> date:
    today = timezone.localdate()
    if document.effective_on and document.effective_on > today:
        return document.effective_on
    dates = own_dates(document)
    return min(dates[0] if dates else published_on(document), today)


def resequence(series: uuid.UUID) -> None:
    """Sets the day on which each version is superseded. Call it with the knowledge base locked."""
    versions = Document.objects.filter(series=series)
    versions.exclude(superseded_on=None).update(superseded_on=None)
    successor_starts: date | None = None
    for version in reversed(oldest_first(versions.filter(status=Document.Status.PUBLISHED))):
        if successor_starts:
            versions.filter(pk=version.pk).update(superseded_on=successor_starts)
        successor_starts = min(takes_over_on(version), successor_starts or date.max)


def previous_version(document: Document) -> Document | None:
    """The latest earlier version that has ever been published."""
    versions = versions_of(document)
    return next((other for other in reversed(versions[: versions.index(document)]) if other.published_at), None)


def assign_series(document: Document, version_of: Document | None) -> None:
    """Staff's decision, still to be saved: a version of that document or, with None, a document of its own."""
    document.series = version_of.series if version_of else uuid.uuid4()
    document.undecided = False
    inherit_region(document)


def inherit_region(document: Document) -> None:
    """Still to be saved. Without it, the new version of a district's rule would answer for every district."""
    if not document.region_id and (
        last := Document.objects.filter(series=document.series).exclude(pk=document.pk).last()
    ):
        document.region_id = last.region_id


def inherit_phrasings(document: Document, previous: Document) -> list[Article]:
    """Gives the articles that carry over what staff attached to them, and returns those to re-index."""
    heirs = []
    if previous.articles.exclude(phrasings="").exists():
        for old, new in matched(list(previous.articles.all()), list(document.articles.all())):
            if old and new and set(old.phrasings.splitlines()) - set(new.phrasings.splitlines()):
                new.phrasings = "\n".join(dict.fromkeys([*new.phrasings.splitlines(), *old.phrasings.splitlines()]))
                heirs.append(new)
    Article.objects.bulk_update(heirs, ["phrasings"])
    return heirs
