"""Weighs keywords, meaning and what is known of each document into one order."""

from dataclasses import dataclass

import numpy as np

from knowledge.search.collection import Collection, Rows, Scores
from knowledge.search.meaning import Meaning
from knowledge.search.query import Query

KEYWORD_CANDIDATES = 150
MEANING, DOCUMENT, RANK, PLACE = 0.7, 0.3, 0.15, 0.3


@dataclass(frozen=True)
class Ranking:
    rows: Rows  # best first
    parts: dict[str, Scores]
    closeness: Scores | None  # None on keywords alone

    @property
    def scores(self) -> Scores:
        return np.sum(list(self.parts.values()), axis=0)


def best_rows(scores: Scores, count: int) -> Rows:
    rows = np.flatnonzero(scores > max(0.0, scores.max(initial=0) / 20))
    return rows if len(rows) <= count else rows[np.argpartition(-scores[rows], count)[:count]]


def rank(collection: Collection, query: Query, meaning: Meaning | None) -> Ranking:
    keywords = collection.match(query.terms).scores
    keywords /= max(keywords.max(), 1e-9)
    rows = best_rows(keywords, KEYWORD_CANDIDATES)
    closeness = meaning.closeness(collection, collection.article_ids[rows].tolist()) if meaning else None
    if closeness is not None and np.isnan(closeness).all():
        closeness = None
    if closeness is not None:
        rows = np.union1d(rows, np.flatnonzero(closeness > 0))
        closeness = np.nan_to_num(closeness[rows], nan=np.nanmedian(closeness))
    documents = collection.document_of[rows]
    parts = {
        "关键词": keywords[rows],
        "语义": np.zeros(len(rows)) if closeness is None else MEANING * closeness,
        "所在文档": DOCUMENT * np.maximum.reduceat(keywords, collection.first_rows)[documents],
        "效力层级": RANK * collection.ranks[documents],
    }
    order = np.lexsort([collection.article_ids[rows], -np.sum(list(parts.values()), axis=0)])
    ordered = {name: part[order] for name, part in parts.items()}
    return Ranking(rows[order], ordered, None if closeness is None else closeness[order])
