"""The articles that one search may return, and BM25 over them."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from knowledge.search.index.scope import Scope
from knowledge.search.index.shelf import Shelf
from knowledge.search.index.standing import breadth, standing
from knowledge.search.question.query import Concept
from knowledge.search.question.specificity import TELLING
from knowledge.search.terms import FULL_WEIGHT, pairs, term_id, word_term
from knowledge.text.titles import spoken_key

Scores = NDArray[np.float64]
Rows = NDArray[np.intp]
# Above BM25's 1, because a rare term's characters and pairs are what tell articles apart.
RARITY = 1.45


class Collection:
    """Numbers the live articles of some shelves as rows, in reading order, and their documents from 0."""

    def __init__(self, shelves: Sequence[Shelf], scope: Scope) -> None:
        self.knowledge_base_ids = sorted({shelf.knowledge_base_id for shelf in shelves})
        self.scope = scope
        self.regions = frozenset().union(*(shelf.regions for shelf in shelves))
        parts = [part for shelf in shelves for part in shelf.parts(scope)]
        self._parts = [(segment, None if live.all() else live) for segment, live in parts]
        nothing = np.empty(0, np.int64)
        self.article_ids = np.concatenate([nothing, *(segment.article_ids[live] for segment, live in parts)])
        document_ids = np.concatenate([nothing, *(segment.document_ids[live] for segment, live in parts)])
        is_first = np.diff(document_ids, prepend=-1) != 0
        self.first_rows = np.flatnonzero(is_first)
        self.document_of = np.cumsum(is_first) - 1
        self.sizes = np.diff(self.first_rows, append=len(document_ids))
        self.document_ids: list[int] = document_ids[self.first_rows].tolist()
        entries = {document: entry for shelf in shelves for document, entry in shelf.entries.items()}
        self.titles = [entries[document].title for document in self.document_ids]
        self.stamps = {document: entries[document].stamp for document in self.document_ids}
        items = [document for shelf in shelves if shelf.of_items for document in shelf.entries]
        self.is_item = np.isin(self.document_ids, items)
        wide = breadth(len(self.titles) - int(self.is_item.sum()))
        self.standing = wide * standing(self.titles, self.sizes.tolist())
        # In a statute book the answer is as often in a general law as in one that names the subject.
        self.literalness = np.array([1 - wide * (title.rank is not None) for title in self.titles])
        self.by_name: dict[str, list[int]] = {}
        self.by_place: dict[str, list[int]] = {}
        self.by_matter: dict[str, list[int]] = {}
        for document, title in enumerate(self.titles):
            if len(title.matter) > 2:
                self.by_matter.setdefault(title.matter, []).append(document)
            for name in title.names:
                self.by_name.setdefault(name, []).append(document)
            for place in title.places:
                self.by_place.setdefault(place, []).append(document)
        self._names = " ".join(self.by_name)
        self._by_id = np.argsort(self.article_ids)
        self._sorted_ids = self.article_ids[self._by_id]

    def __len__(self) -> int:
        return len(self.article_ids)

    def rows_of(self, article_ids: Sequence[int]) -> Rows:
        """Each article's row, or -1."""
        at = np.searchsorted(self._sorted_ids, article_ids).clip(max=len(self) - 1)
        return np.where(self._sorted_ids[at] == article_ids, self._by_id[at], -1)

    def rows_in(self, document_id: int) -> list[int]:
        return np.flatnonzero(self.document_of == self.document_ids.index(document_id)).tolist()

    def rows_with(self, term: str) -> Rows:
        found, offset = [np.empty(0, np.intp)], 0
        for segment, live in self._parts:
            rows = segment.postings(np.array([term_id(term)], np.uint32))[0].rows.astype(np.intp)
            found.append(offset + (rows if live is None else (np.cumsum(live) - 1)[rows[live[rows]]]))
            offset += len(segment) if live is None else int(live.sum())
        return np.concatenate(found)

    def rows_holding(self, word: str) -> Rows:
        """The rows that have every pair of the word's characters."""
        terms = [word_term(word)] if word.isascii() else list(pairs(word)) or [word]
        return reduce(partial(np.intersect1d, assume_unique=True), map(self.rows_with, terms))

    def mentions(self, document: int, spellings: Sequence[str]) -> bool:
        return any(document in self.document_of[self.rows_holding(word)] for word in spellings)

    def named_after(self, concept: Concept) -> list[int]:
        words = [key for word in concept.spellings[:2] if len(key := spoken_key(word)) > 1 and key in self._names]
        return [d for word in words for name, documents in self.by_name.items() if word in name for d in documents]

    def is_titled(self, concept: Concept) -> bool:
        return concept.weight >= TELLING and bool(self.named_after(concept))

    def match(self, terms: Mapping[str, float]) -> Scores:
        if not terms or not len(self):
            return np.zeros(len(self))
        ids = np.fromiter(map(term_id, terms), np.uint32)
        postings = [segment.postings(ids) for segment, _ in self._parts]
        counts = np.sum(
            [
                [len(rows) if live is None else int(np.count_nonzero(live[rows])) for rows, _ in found]
                for found, (_, live) in zip(postings, self._parts, strict=True)
            ],
            axis=0,
        )
        weights = np.fromiter(terms.values(), float) * np.log1p((len(self) - counts + 0.5) / (counts + 0.5)) ** RARITY
        scores = []
        for found, (segment, live) in zip(postings, self._parts, strict=True):
            gains = np.repeat(weights / FULL_WEIGHT, [len(rows) for rows, _ in found])
            gains *= np.concatenate([posting.weights for posting in found])
            sums = np.bincount(np.concatenate([posting.rows for posting in found]), gains, len(segment))
            scores.append(sums if live is None else sums[live])
        return np.concatenate(scores).astype(float, copy=False)
