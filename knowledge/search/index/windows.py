"""Cuts an article into pieces short enough for a small embedding model."""

import math

from knowledge.text.sentences import sentence_spans

# About 120 tokens of Chinese; the default model reads 128.
WINDOW = 180


def windows(text: str) -> list[str]:
    """Runs of whole sentences, of about equal length, that together hold the text."""
    spans = sentence_spans(text, at_semicolons=True, inside_quotes=True, longest=WINDOW)
    pieces = [text[first:last] for first, last in spans]
    total = sum(map(len, pieces))
    even = total / max(1, math.ceil(total / WINDOW))
    runs = [""]
    for piece in pieces:
        if len(runs[-1]) + len(piece) > WINDOW or len(runs[-1]) >= even:
            runs.append("")
        runs[-1] += piece
    return [run.strip() for run in runs if run.strip()]


def item_windows(name: str, phrasings: str, everyday: str) -> list[str]:
    """A service item's name with what people call it; then, if that adds anything, the name alone."""
    called = "，".join(dict.fromkeys(filter(None, map(str.strip, [name, *phrasings.splitlines(), everyday]))))
    return list(dict.fromkeys([called[:WINDOW], name[:WINDOW]]))
