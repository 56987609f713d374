"""Weighs keywords, meaning and what is known of each document into one order."""

from dataclasses import dataclass, field

import numpy as np

from knowledge.search.index.collection import Collection, Rows, Scores
from knowledge.search.question.query import Query
from knowledge.search.ranking.meaning import Meaning
from knowledge.search.ranking.named_articles import documents_named

CANDIDATES, FEW = 200, 30
# Each weight is against 1 for the best keyword match.
MEANING, DOCUMENT, NEIGHBOURS, EARLY = 0.8, 0.15, 0.2, 0.1
NAMED_LAW, NAMED_SUBJECT, MENTION, NAMED_PLACE = 0.1, 0.3, 0.4, 0.25
EARLIER_WORDS, EARLIER_DOCUMENT, NEAR_LAST = 0.4, 1.0, 0.3
REACH, SPREAD = 3, 8
PLACE = "地区"


@dataclass(frozen=True)
class Context:
    """What the conversation so far adds to a question."""

    terms: dict[str, float] = field(default_factory=dict)
    documents: dict[int, float] = field(default_factory=dict)  # from 0 to 1, by the collection's numbers
    places: tuple[str, ...] = ()
    home: tuple[str, ...] = ()  # the places in titles that are the asker's region or above it
    topic: Query | None = None  # the questions that it follows up, as one
    row: int | None = None  # of the last answer's first article


@dataclass(frozen=True)
class Ranking:
    rows: Rows  # best first
    parts: dict[str, Scores]  # of each row's score, by their Chinese names
    closeness: float | None  # of the row nearest in meaning; None on keywords alone


def rank(collection: Collection, query: Query, meaning: Meaning | None, context: Context) -> Ranking:
    keywords = _scaled(collection.match(query.terms))
    earlier = EARLIER_WORDS * _scaled(collection.match(context.terms)) if context.terms else None
    by_document = _document_parts(collection, query, keywords, context)
    words = keywords if earlier is None else keywords + earlier
    rows = _candidates(words, np.repeat(np.sum(list(by_document.values()), axis=0), collection.sizes))
    closeness = meaning.closeness(collection, _embedded(collection, rows)) if meaning else None
    if closeness is not None and not np.isnan(closeness).all():
        rows = np.union1d(rows, np.flatnonzero(closeness > 0))
        # An article that waits for its vector is taken to be as close as most candidates.
        closeness = np.nan_to_num(closeness[rows], nan=np.nanmedian(closeness))
    else:
        closeness = None
    documents = collection.document_of[rows]
    parts = {
        "关键词": keywords[rows],
        "语义": np.zeros(len(rows)) if closeness is None else MEANING * closeness,
        "提到所问事项": MENTION * _mentions(collection, query, rows) * collection.literalness[documents],
        "上文的用词": np.zeros(len(rows)) if earlier is None else earlier[rows],
        **{name: part[documents] for name, part in by_document.items()},
    }
    if context.row is not None:
        is_same = documents == collection.document_of[context.row]
        distance = np.abs(rows - context.row)
        parts["上文条文的前后"] = NEAR_LAST * (is_same & (distance > 0)) * np.exp(-distance / SPREAD)
    parts["相邻条文"] = NEIGHBOURS * _neighbours(rows, documents, np.sum(list(parts.values()), axis=0))
    # Laws give their general rules first, and penalties and transitions last.
    parts["靠前的条文"] = EARLY * (1 - (rows - collection.first_rows[documents]) / collection.sizes[documents].clip(20))
    order = np.lexsort([collection.article_ids[rows], -np.sum(list(parts.values()), axis=0)])
    ordered = {name: part[order] for name, part in parts.items()}
    nearest = float(closeness.max(initial=0)) if closeness is not None and meaning and meaning.is_telling else None
    return Ranking(rows[order], ordered, nearest)


def places_in(collection: Collection, text: str) -> tuple[str, ...]:
    return tuple(place for place in collection.by_place if place in text)


def _embedded(collection: Collection, rows: Rows) -> list[int]:
    """The ids of the articles whose vectors tell how close these rows are. An item's are with its oldest field."""
    documents = np.unique(collection.document_of[rows])
    items = documents[collection.is_item[documents]]
    oldest = np.minimum.reduceat(collection.article_ids, collection.first_rows)[items] if len(items) else []
    return [*collection.article_ids[rows].tolist(), *map(int, oldest)]


def _scaled(scores: Scores) -> Scores:
    return scores / max(float(scores.max()), 1e-9)


def _candidates(words: Scores, prior: Scores) -> Rows:
    rows = np.flatnonzero(words > words.max() / 20)
    if len(rows) < FEW:
        # A subject that every article has weighs next to nothing, yet may be all that the right one shares.
        rows = np.flatnonzero(words)
    return rows if len(rows) <= CANDIDATES else rows[np.argpartition(-(words + prior)[rows], CANDIDATES)[:CANDIDATES]]


def _document_parts(collection: Collection, query: Query, keywords: Scores, context: Context) -> dict[str, Scores]:
    named, subject, local, earlier = np.zeros((4, len(collection.titles)))
    named[documents_named(collection, query.text)] = NAMED_LAW
    for concept in query.concepts:
        if concept.subject:
            subject[collection.named_after(concept)] = NAMED_SUBJECT
    subject[[d for matter, documents in collection.by_matter.items() if matter in query.text for d in documents]] = (
        NAMED_SUBJECT
    )
    if places := (places_in(collection, query.text) or context.places) + context.home:
        # A province's rules may well hold in the city that was named.
        local[[bool(title.places) and not title.is_provincial for title in collection.titles]] = -NAMED_PLACE
        for place in places:
            local[collection.by_place[place]] = NAMED_PLACE
    earlier[list(context.documents)] = EARLIER_DOCUMENT * np.array(list(context.documents.values()))
    return {
        "所在文档": DOCUMENT * np.maximum.reduceat(keywords, collection.first_rows),
        "效力层级和篇幅": collection.standing,
        "点名的文档": named,
        "标题点到所问事项": subject * collection.literalness,
        PLACE: local,
        "上文的文档": earlier,
    }


def _mentions(collection: Collection, query: Query, rows: Rows) -> Scores:
    """Any fee matches 多少钱 well, and a small collection can't show that 护照 matters more."""
    mentions = np.zeros(len(rows))
    for word in {word for concept in query.concepts if concept.subject for word in concept.spellings[:2]}:
        mentions[np.isin(rows, collection.rows_holding(word))] = 1
    return mentions


def _neighbours(rows: Rows, documents: Rows, scores: Scores) -> Scores:
    """Articles on one matter stand together, so good neighbours speak for an article."""
    distance = np.abs(rows[:, None] - rows)
    is_near = (distance > 0) & (distance <= REACH) & (documents[:, None] == documents)
    support: Scores = is_near @ np.exp(3 * (scores - scores.max(initial=0))) / (2 * REACH)
    return support
