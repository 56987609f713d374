"""Writes the index: keywords at once, vectors as soon as the embedder allows."""

import hashlib
import secrets
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from knowledge.models import Article, IndexedArticle, IndexedDocument, ServiceItem, VectorSpace, WindowVector
from knowledge.search import terms
from knowledge.search.embedding.embedder import Embedder, Vectors, current_embedder, unit
from knowledge.search.index.spaces import TABLE, drop_other_spaces, open_space
from knowledge.search.index.vectors import literal
from knowledge.search.index.windows import item_windows, windows
from knowledge.text.spelling import simplified

KEYWORD_BATCH, VECTOR_BATCH = 2000, 200
# How far a window's vector leans towards its document's title and chapter.
HEADING_SHARE = 0.3
PROBE = "居住证"
# An import embeds its own articles, so catching up must not do the same work beside it.
SETTLED = Q(document__importing=False)


def index_articles(articles: Sequence[Article], progress: Callable[[int, int], None] | None = None) -> None:
    """(Re)indexes saved articles. Those that the embedder fails on are left to `catch_up`."""
    ids = [article.pk for article in articles]
    for batch in _batches(ids, KEYWORD_BATCH):
        _write_keywords(batch)
    embedder = current_embedder()
    for number, batch in enumerate(_batches(ids, VECTOR_BATCH), 1):
        _write_vectors(embedder, unembedded(embedder).filter(pk__in=batch))
        if progress:
            progress(min(number * VECTOR_BATCH, len(ids)), len(ids))


def unembedded(embedder: Embedder) -> QuerySet[Article]:
    return Article.objects.exclude(indexed__space__embedder=embedder.name)


def is_behind() -> bool:
    return (
        VectorSpace.objects.count() > 1
        or unembedded(current_embedder()).filter(SETTLED).exists()
        or IndexedArticle.objects.exclude(terms_version=terms.VERSION).exists()
    )


def catch_up() -> None:
    """Indexes whatever an outage, a crash, an upgrade or a change of embedder left behind."""
    for batch in _batches(
        _ids(Article.objects.filter(SETTLED).exclude(indexed__terms_version=terms.VERSION)), KEYWORD_BATCH
    ):
        _write_keywords(batch)
    embedder = current_embedder()
    probe = embedder.embed([PROBE], bulk=True)
    space = None if probe is None else open_space(embedder, probe.shape[1])
    if not space:
        return
    waiting = Article.objects.filter(SETTLED).exclude(indexed__space=space)
    batches = list(_batches(_ids(waiting), VECTOR_BATCH))
    # In a new order each time, so that a text that the service always refuses holds up only its own batch.
    secrets.SystemRandom().shuffle(batches)
    if all(_write_vectors(embedder, waiting.filter(pk__in=batch)) for batch in batches):
        drop_other_spaces(space)


def embedded_texts(article: Article) -> list[str]:
    """The article's heading, then everything that gets a vector of its own."""
    if item := getattr(article.document, "item", None):
        # An item is found by its name, so its oldest field carries the vectors and the others have none.
        names = [] if getattr(article, "has_elder", False) else item_windows(str(item), item.phrasings, item.everyday)
        return [simplified(text) for text in (*names[-1:], *names)]
    label = terms.label_of(article)
    pieces = [*windows(article.text), *windows(label), *filter(None, map(str.strip, article.phrasings.splitlines()))]
    heading = f"{terms.heading_of(article)} {label}".strip()
    return [simplified(text) or "。" for text in (heading, *(pieces or [heading]))]


def _ids(articles: QuerySet[Article]) -> list[int]:
    return list(articles.order_by("pk").values_list("pk", flat=True))


def _batches(ids: list[int], size: int) -> Iterator[list[int]]:
    return (ids[start : start + size] for start in range(0, len(ids), size))


def _loaded(articles: QuerySet[Article]) -> list[Article]:
    elders = Article.objects.filter(document=OuterRef("document"), document__item__isnull=False, pk__lt=OuterRef("pk"))
    return list(
        articles.select_related("document__item").defer("document__item__exported").annotate(has_elder=Exists(elders))
    )


def _digest(article: Article) -> str:
    """Of all that the article's vectors depend on."""
    if hasattr(article.document, "item"):
        fields = embedded_texts(article)
    else:
        fields = [terms.heading_of(article), terms.label_of(article), article.text, article.phrasings]
    return hashlib.sha256("\0".join(fields).encode()).hexdigest()


@transaction.atomic
def _write_keywords(ids: list[int]) -> None:
    # Read again, under a lock: of two edits at once, the later one must end up in the index.
    locked = Article.objects.filter(pk__in=ids).select_for_update(of=["self"], no_key=True)
    articles = _loaded(locked.order_by("pk"))
    before = IndexedArticle.objects.filter(pk__in=ids).values_list("pk", "digest", "space")
    spaces = {(pk, digest): space for pk, digest, space in before}
    entries = [
        IndexedArticle(
            article=article,
            terms=terms.packed_terms(article),
            terms_version=terms.VERSION,
            digest=(digest := _digest(article)),
            space_id=spaces.get((article.pk, digest)),
        )
        for article in articles
    ]
    changed = ["terms", "terms_version", "digest", "space"]
    IndexedArticle.objects.bulk_create(entries, update_conflicts=True, update_fields=changed, unique_fields=["article"])
    WindowVector.objects.filter(article__in=[entry.pk for entry in entries if entry.space_id is None]).delete()
    documents = sorted({article.document_id for article in articles})
    stamps = [IndexedDocument(document_id=document, stamp=secrets.randbits(62)) for document in documents]
    IndexedDocument.objects.bulk_create(
        stamps, update_conflicts=True, update_fields=["stamp"], unique_fields=["document"]
    )
    ServiceItem.objects.filter(pk__in=documents).restamp()


def _write_vectors(embedder: Embedder, waiting: QuerySet[Article]) -> bool:
    articles = _loaded(waiting)
    if not articles:
        return True
    texts = [embedded_texts(article) for article in articles]
    distinct = list(dict.fromkeys(text for own in texts for text in own))
    # Fields with no vectors of their own still join the space, which the embedder's size tells.
    space = None if distinct else VectorSpace.objects.filter(embedder=embedder.name).last()
    by_text: dict[str, Vectors] = {}
    if not space:
        vectors = embedder.embed(distinct or [PROBE], bulk=True)
        if vectors is None or not (space := open_space(embedder, vectors.shape[1])):
            return False
        by_text = dict(zip(distinct, vectors, strict=False))
    leaning = {
        (article.pk, _digest(article)): _leaning([by_text[text] for text in own])
        for article, own in zip(articles, texts, strict=True)
    }
    _store(space, leaning)
    return True


def _leaning(vectors: list[Vectors]) -> Vectors:
    """The windows' vectors, each leaning towards the first of the list, which is the heading's."""
    return unit(np.array(vectors[1:]) + HEADING_SHARE * vectors[0]) if vectors else np.empty(0, np.float32)


@transaction.atomic
def _store(space: VectorSpace, vectors: dict[tuple[int, str], Vectors]) -> None:
    entries = IndexedArticle.objects.filter(pk__in=[pk for pk, _ in vectors]).select_for_update().order_by("pk")
    # An article that was edited while it was being embedded has another digest by now.
    unchanged = [key for key in entries.values_list("pk", "digest") if key in vectors]
    ids = [pk for pk, _ in unchanged]
    WindowVector.objects.filter(article__in=ids).delete()
    with connection.cursor() as cursor, cursor.copy(f"COPY {TABLE} (article_id, space_id, vector) FROM STDIN") as copy:
        for key in unchanged:
            for vector in vectors[key]:
                copy.write_row((key[0], space.pk, literal(vector)))
    IndexedArticle.objects.filter(pk__in=ids).update(space=space)
    ServiceItem.objects.filter(document__articles__in=[key[0] for key in unchanged if len(vectors[key])]).restamp()
