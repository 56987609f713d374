"""How much of each name a message says."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import rjieba

from knowledge.items.finding.ranking.postings import Column
from knowledge.items.finding.reading.mentions import is_empty
from knowledge.items.finding.word_lists import wording
from knowledge.search.question.specificity import specificity
from knowledge.search.terms import pairs

# A word of a list (修复、复制、拓印) or of the ordinary case (内资) need not be said.
OPTIONAL, LEAST = 0.4, 0.25
SCATTERED = 0.5
_LISTING = ("、", "/", "或", "或者", "及", "和", "含")


@cache
def _ordinary() -> re.Pattern[str]:
    return re.compile("|".join(sorted(wording("ordinary"))))


def weighted_words(text: str) -> dict[str, float]:
    words = ["", *rjieba.cut(_ordinary().sub(" ", text), False), ""]
    return {
        word: max(specificity(word), LEAST) * (OPTIONAL if before in _LISTING or after in _LISTING else 1)
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        if not is_empty(word)
    }


class Vocabulary:
    """The words of all names."""

    def __init__(self, words: Sequence[str]) -> None:
        self.numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        self._parts: dict[str, list[tuple[int, float]]] = {}
        for word, number in self.numbers.items():
            parts = [word] if word.isascii() or len(word) == 1 else list(pairs(word))
            shares = [(part, 1 / len(parts)) for part in parts]
            if not word.isascii() and len(word) > 1:
                shares += [(f"~{character}", 1 / len(word)) for character in word]
            for part, share in shares:
                self._parts.setdefault(part, []).append((number, share))

    def said(self, phrases: Mapping[str, float]) -> Column:
        """From 0 to 1 for each word. Its characters count for something even when they stand apart."""
        strengths: dict[str, float] = {}
        for phrase, strength in sorted(phrases.items(), key=lambda each: each[1]):
            parts = [phrase, *pairs(phrase), *re.findall(r"[a-z0-9]+|.", phrase), *(f"~{each}" for each in phrase)]
            strengths.update(dict.fromkeys(parts, strength))
        whole, apart = [0.0] * len(self.numbers), [0.0] * len(self.numbers)
        for part, strength in strengths.items():
            sums = apart if part[0] == "~" else whole
            for number, share in self._parts.get(part, ()):
                sums[number] += share * strength
        said: Column = np.maximum(np.array(whole, np.float32), SCATTERED * np.array(apart, np.float32) ** 2)
        return said


class Bags:
    """Some weighted words for each entry."""

    def __init__(self, bags: Sequence[Mapping[str, float]], vocabulary: Vocabulary) -> None:
        self._rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
        self._words = np.array([vocabulary.numbers[word] for bag in bags for word in bag], np.intp)
        self._weights = np.array([weight for bag in bags for weight in bag.values()], np.float32)
        self._count = len(bags)
        self.total = self.said(np.ones(len(vocabulary.numbers), np.float32))

    def said(self, words: Column) -> Column:
        return np.bincount(self._rows, self._weights * words[self._words], self._count).astype(np.float32)
