"""Which of many short texts hold a word, or a part of it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float32]
Rows = NDArray[np.intp]
_BITS = 21  # of a code point


class Postings:
    """Every pair of neighbouring characters, sorted, with its text's number."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._count = len(texts)
        points = np.frombuffer("".join(f"{text}\n" for text in texts).encode("utf-32-le"), np.uint32).astype(np.int64)
        rows = np.repeat(np.arange(len(texts), dtype=np.int32), [len(text) + 1 for text in texts])
        codes = points[:-1] << _BITS | points[1:]
        order = np.argsort(codes, kind="stable")
        self._codes, self._rows = codes[order], rows[order]

    def holding(self, spellings: Mapping[str, float]) -> Column:
        """From 0 to 1 for each text, by the spelling that it holds best. Half a word counts for a quarter."""
        best = np.zeros(self._count, np.float32)
        for word, sure in spellings.items():
            np.maximum(best, sure * self._share(word) ** 2, out=best)
        return best

    def _share(self, word: str) -> Column:
        points = list(map(ord, word))
        lows = [first << _BITS | second for first, second in pairwise(points)]
        bounds = [(low, low + 1) for low in lows] or [(point << _BITS, point + 1 << _BITS) for point in points]
        held = np.zeros(self._count, np.float32)
        for start, end in self._codes.searchsorted(bounds).tolist() if bounds else ():
            held[self._rows[start:end]] += 1 / len(bounds)
        return held
