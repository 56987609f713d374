"""Compares two versions article by article. Articles are matched by their words, as amendments renumber them."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from knowledge.models import Article

Pair = tuple[Article | None, Article | None]
LEAST_LIKENESS = 0.4
LOOK_AHEAD = 30


def matched(old: Sequence[Article], new: Sequence[Article]) -> list[Pair]:
    """In reading order; an added article has no old side, and a removed one no new side."""
    matcher = SequenceMatcher(None, [each.text for each in old], [each.text for each in new], autojunk=False)
    pairs: list[Pair] = []
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        before, after = old[old_start:old_end], new[new_start:new_end]
        pairs += zip(before, after, strict=True) if kind == "equal" else reworded(list(before), after)
    return pairs


def reworded(old: list[Article], new: Sequence[Article]) -> list[Pair]:
    pairs: list[Pair] = []
    for article in new:
        scores = [likeness(candidate, article) for candidate in old[:LOOK_AHEAD]]
        if max(scores, default=0) < LEAST_LIKENESS:
            pairs.append((None, article))
            continue
        best = scores.index(max(scores))
        pairs += [*((removed, None) for removed in old[:best]), (old[best], article)]
        old = old[best + 1 :]
    return [*pairs, *((removed, None) for removed in old)]


def likeness(old: Article, new: Article) -> float:
    first, second = ({text[at : at + 2] for at in range(len(text))} for text in (old.text, new.text))
    return 2 * len(first & second) / (len(first) + len(second) or 1) + 0.2 * (old.clause == new.clause)
