"""One spelling for text that people type in several."""

import unicodedata
from functools import lru_cache

import opencc

_SIMPLIFIER = opencc.OpenCC("t2s")


def fold(text: str) -> str:
    """Lower case, half-width and simplified, character for character, so offsets carry over."""
    return "".join(map(_fold_character, text))


@lru_cache(maxsize=20_000)
def _fold_character(character: str) -> str:
    if unicodedata.category(character) == "No":  # ① is a list label, not a figure
        return character
    if unicodedata.category(character) in ("Cs", "Cc") and character != "\n":
        return " "
    folded: str = _SIMPLIFIER.convert(unicodedata.normalize("NFKC", character).lower())
    return folded if len(folded) == 1 else character
