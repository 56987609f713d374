"""How much a word narrows things down in Chinese at large. A small knowledge base can't tell by itself."""

import math
from functools import lru_cache

import rjieba

# Counts in jieba's dictionary: 办理 and 需要 are near the first, 签注 near the second.
COMMON, RARE = 60_000, 100
# Above the words that any procedure uses, such as 手续 and 登记.
TELLING = 0.6


@lru_cache(maxsize=50_000)
def specificity(word: str) -> float:
    """From 0.1, for the commonest words, to 1."""
    count = max(rjieba.suggest_freq(word), 1)
    scale = min(1.0, max(0.1, math.log(COMMON / count) / math.log(COMMON / RARE)))
    return scale / 2 if len(word) == 1 or word.isdigit() else scale
