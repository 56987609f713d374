"""Retrieval measures, and search's two halves alone to compare them with."""

from collections.abc import Callable, Hashable, Sequence, Set
from statistics import fmean
from typing import NamedTuple

import numpy as np

from knowledge.models import Article
from knowledge.search.finding import search
from knowledge.search.index.collection import Collection, Scores
from knowledge.search.index.shelves import collection_of
from knowledge.search.question.glossary import staff_glossary
from knowledge.search.question.query import read_query
from knowledge.search.ranking.candidates import articles_at
from knowledge.search.ranking.meaning import meanings_of

DEPTH = 10


class Score(NamedTuple):
    recall: float
    reciprocal_rank: float


def score(found: Sequence[Hashable], expected: Sequence[Set[Hashable]]) -> Score:
    """Each set in `expected` is one thing to find; any of its members will do."""
    ranks = [next((rank for rank, key in enumerate(found[:DEPTH], 1) if key in keys), 0) for keys in expected]
    return Score(fmean(map(bool, ranks)), max(1 / rank if rank else 0.0 for rank in ranks))


def mean_scores(scores: Sequence[Score]) -> Score:
    return Score(*map(fmean, zip(*scores, strict=True)))


def hybrid(question: str, knowledge_base_ids: Sequence[int]) -> list[Article]:
    return [hit.article for hit in search(question, knowledge_base_ids, DEPTH)]


def keywords_alone(question: str, knowledge_base_ids: Sequence[int]) -> list[Article]:
    collection = collection_of(knowledge_base_ids, with_items=True)
    return _best(collection, collection.match(read_query(question, staff_glossary(knowledge_base_ids)).terms))


def vectors_alone(question: str, knowledge_base_ids: Sequence[int]) -> list[Article]:
    collection, meaning = collection_of(knowledge_base_ids, with_items=True), meanings_of([question])[0]
    return _best(collection, np.nan_to_num(meaning.closeness(collection, []))) if meaning and len(collection) else []


def _best(collection: Collection, scores: Scores) -> list[Article]:
    rows = np.flatnonzero(scores > 0)
    return list(articles_at(collection, rows[np.argsort(-scores[rows])[:DEPTH]].tolist()).values())


METHODS: dict[str, Callable[[str, Sequence[int]], list[Article]]] = {
    "hybrid": hybrid,
    "keywords": keywords_alone,
    "vectors": vectors_alone,
}
