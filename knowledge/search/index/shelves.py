"""Each process's copy of the keyword index, checked against PostgreSQL at every search."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from django.db.models import Sum

from knowledge.models import Document, IndexedArticle
from knowledge.models.documents import DocumentQuerySet
from knowledge.search.index.collection import Collection, Shelf
from knowledge.search.index.segments import Segment
from knowledge.search.index.standing import read_title

# Bounds the time and memory that one edit can cost a search.
SEGMENT_DOCUMENTS = 400
WAIT_SECONDS = 1.0


@dataclass
class _Slot:
    shelf: Shelf | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


_slots: dict[int, _Slot] = {}


def collection_of(knowledge_base_ids: Sequence[int]) -> Collection:
    """The documents now in force in these knowledge bases."""
    sums = _in_force(knowledge_base_ids).values_list("knowledge_base").annotate(Sum("indexed__stamp"))
    return _collection(tuple(_shelf(knowledge_base, int(total)) for knowledge_base, total in sorted(sums)))


@lru_cache(maxsize=16)
def _collection(shelves: tuple[Shelf, ...]) -> Collection:
    return Collection(shelves)


def _in_force(knowledge_base_ids: Sequence[int]) -> DocumentQuerySet:
    return Document.objects.in_force().filter(knowledge_base__in=knowledge_base_ids, indexed__isnull=False)


def _shelf(knowledge_base_id: int, total: int) -> Shelf:
    slot = _slots.setdefault(knowledge_base_id, _Slot())
    known = slot.shelf
    if known and known.total == total:
        return known
    # While another thread loads a large change, the last shelf serves.
    if not slot.lock.acquire(timeout=WAIT_SECONDS if known else -1) and known:
        return known
    try:
        if not slot.shelf or slot.shelf.total != total:
            slot.shelf = _refreshed(knowledge_base_id, slot.shelf.segments if slot.shelf else [])
            _collection.cache_clear()
        return slot.shelf
    finally:
        slot.lock.release()


def _refreshed(knowledge_base_id: int, segments: list[Segment]) -> Shelf:
    documents = list(_in_force([knowledge_base_id]).values_list("id", "indexed__stamp", "title"))
    stamps = {document: stamp for document, stamp, _ in documents}
    live = {segment: {d for d, stamp in segment.stamps.items() if stamps.get(d) == stamp} for segment in segments}
    kept = [segment for segment in segments if 2 * len(live[segment]) > len(segment.stamps)]
    missing = set(stamps).difference(*(live[segment] for segment in kept))
    # Merging equals, as a binary counter carries, keeps segments few and most loads small.
    while kept and len(live[kept[-1]]) <= min(len(missing), SEGMENT_DOCUMENTS - len(missing)):
        missing |= live[kept.pop()]
    loaded = list(_load({document: stamps[document] for document in missing}))
    titles = {document: read_title(title) for document, _, title in documents}
    return Shelf(knowledge_base_id, kept + loaded, stamps, titles)


def _load(stamps: dict[int, int]) -> Iterator[Segment]:
    ordered = sorted(stamps)
    for start in range(0, len(ordered), SEGMENT_DOCUMENTS):
        documents = ordered[start : start + SEGMENT_DOCUMENTS]
        rows = (
            IndexedArticle.objects.filter(article__document__in=documents)
            .order_by("article__document_id", "article__position", "article_id")
            .values_list("article_id", "article__document_id", "terms")
        )
        yield Segment({document: stamps[document] for document in documents}, list(rows))
