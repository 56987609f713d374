"""Finds listed phrases in a text. A * in a phrase stands for a few characters of the same clause."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import rjieba

from knowledge.search.word_lists import word_list

GAP = r"\w{0,7}?"


class Found(NamedTuple):
    phrase: str
    start: int
    end: int

    @property
    def is_whole(self) -> bool:
        return "*" not in self.phrase


def edges_of(text: str) -> set[int]:
    return {0, *accumulate(map(len, rjieba.cut(text, False)))}


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_opening: dict[str, list[tuple[str, re.Pattern[str] | None]]] = {}
        for phrase in sorted(phrases, key=len, reverse=True):
            pieces = phrase.split("*")
            pattern = re.compile(GAP.join(map(re.escape, pieces))) if len(pieces) > 1 else None
            self._by_opening.setdefault(pieces[0][:2], []).append((phrase, pattern))

    def found_in(self, text: str, edges: set[int]) -> Iterator[Found]:
        """Without those that lie within a longer one."""
        reach = 0
        for start in range(len(text)):
            for opening in dict.fromkeys([text[start : start + 2], text[start]]):
                for phrase, pattern in self._by_opening.get(opening, ()):
                    end = start + len(phrase)
                    if pattern:
                        if start in edges and (match := pattern.match(text, start)):
                            yield Found(phrase, start, match.end())
                    elif end > reach and text.startswith(phrase, start) and _stands_apart(text, start, end, edges):
                        reach = end
                        yield Found(phrase, start, end)


def _stands_apart(text: str, start: int, end: int, edges: set[int]) -> bool:
    """改 is not in 改革, nor 开除 in 公开除名, but 电表 is in 电表箱."""
    bounds = (start in edges) + (end in edges)
    if end - start == 1 or text[start:end].isascii():
        return bounds == 2
    # A character left over on its own shows a wrong cut: 初级社|工.
    left_over = end in edges and text[end - 1] not in word_list("filler.txt")
    return bounds == 2 or (bounds == 1 and (end - start > 2 or start + 1 not in edges or left_over))
