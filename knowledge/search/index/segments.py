"""An unchanging, in-memory inverted index of some documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowledge.search.index.scope import Limits
from knowledge.search.terms import POSTING


class Postings(NamedTuple):
    rows: NDArray[np.uint16]
    weights: NDArray[np.uint8]


class Segment:
    """A row is an article. Rows are in reading order, a document's together."""

    def __init__(
        self, stamps: dict[int, int], articles: Sequence[tuple[int, int, bytes | memoryview]], limits: dict[int, Limits]
    ) -> None:
        self.stamps = stamps
        self.limits = limits  # by row, for the few that have any
        self.article_ids = np.array([article[0] for article in articles], dtype=np.int64)
        self.document_ids = np.array([article[1] for article in articles], dtype=np.int64)
        packed = np.frombuffer(b"".join(article[2] for article in articles), POSTING)
        rows = np.repeat(np.arange(len(articles), dtype=np.uint32), [len(a[2]) // POSTING.itemsize for a in articles])
        # Term, row and weight in one integer sort several times faster than an argsort would.
        keys = packed["term"].astype("<u8")
        keys <<= 32
        keys |= rows << 8 | packed["weight"]
        keys.sort()
        low, terms = keys.view("<u4").reshape(-1, 2).T
        first = np.flatnonzero(np.concatenate([[True], terms[1:] != terms[:-1]])[: len(terms)])
        self._terms = terms[first]
        self._starts = np.append(first, len(terms))
        self._rows = (low >> 8).astype(np.min_scalar_type(len(articles)))
        self._weights = low.astype(np.uint8)

    def __len__(self) -> int:
        return len(self.article_ids)

    def postings(self, terms: NDArray[np.uint32]) -> list[Postings]:
        starts = self._starts[np.searchsorted(self._terms, terms, "left")].tolist()
        ends = self._starts[np.searchsorted(self._terms, terms, "right")].tolist()
        return [Postings(self._rows[a:b], self._weights[a:b]) for a, b in zip(starts, ends, strict=True)]
