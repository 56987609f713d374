"""Cuts an article into pieces short enough for a small embedding model."""

import math
import re

# About 120 tokens of Chinese; the default model reads 128.
WINDOW = 180
_SENTENCE = re.compile(r"[^。；！？;\n]+[。；！？;\n]*")
_PHRASE = re.compile(rf"[^，,、]{{1,{WINDOW - 1}}}[，,、]?")


def windows(text: str) -> list[str]:
    """Runs of whole sentences, of about equal length, that together hold the text."""
    pieces = [
        piece
        for sentence in _SENTENCE.findall(text)
        for piece in ([sentence] if len(sentence) <= WINDOW else _PHRASE.findall(sentence))
    ]
    total = sum(map(len, pieces))
    even = total / max(1, math.ceil(total / WINDOW))
    runs = [""]
    for piece in pieces:
        if len(runs[-1]) + len(piece) > WINDOW or len(runs[-1]) >= even:
            runs.append("")
        runs[-1] += piece
    return [run.strip() for run in runs if run.strip()]
