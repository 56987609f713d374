"""Where sentences end, in a finished text or in one that arrives a character at a time."""

import re
from collections.abc import Iterator

STOPS = "。！？.!?"
_SEMICOLONS = "；;"
_PAIRS = {"“": "”", "「": "」", "『": "』", "（": "）)", "(": ")）", "《": "》", "[": "]", '"': '"”'}
_CLOSERS = "".join(_PAIRS.values())
_TELLING = re.compile(f"[{re.escape(STOPS + _SEMICOLONS + ''.join(_PAIRS) + _CLOSERS)}]")
_ABBREVIATION = re.compile(
    r"(?<![a-z'’])(?:[a-z]|mrs?|ms|dr|no|art|sec|para|st|rd|vs|approx|tel|co|ltd|inc|dept|etc)$", re.IGNORECASE
)
# A bracket that is never closed must not make one sentence of all that follows.
_LONGEST_ASIDE = 200
_REMEMBERED = 24

Span = tuple[int, int]


class SentenceEnd:
    """Follows one sentence. Ask `comes_before` of each next character, and `take` it if the answer is no."""

    def __init__(self, *, at_semicolons: bool = False, inside_quotes: bool = False) -> None:
        self.stop = ""  # ends the sentence, unless what follows says otherwise
        self.recent = ""
        self._stops = STOPS + _SEMICOLONS * at_semicolons
        self._pairs = {} if inside_quotes else _PAIRS
        self._closers: list[str] = []
        self._aside = 0
        self._spaced = False

    @property
    def is_enclosed(self) -> bool:
        return bool(self._closers) and self._aside <= _LONGEST_ASIDE

    def comes_before(self, character: str) -> bool:
        if not self.stop or self._trails(character):
            return False
        stop, self.stop = self.stop, ""
        if self.is_enclosed or (self.recent[-1] in _CLOSERS and character in "，,、；;：:的等("):
            return False
        return not stop.isascii() or stop == ";" or self._spaced or (stop != "." and not character.isascii())

    def take(self, text: str) -> None:
        """One character, or a run that has no stop, bracket or quotation mark."""
        self._aside = self._aside + len(text) if self._closers else 0
        if self._closers and text in self._closers[-1]:
            self._closers.pop()
        elif text in self._pairs:
            self._closers = [*self._closers * self.is_enclosed, self._pairs[text]]
            self._aside *= len(self._closers) > 1
        elif len(text) == 1 and text in self._stops and (text != "." or self._is_full_stop()):
            self.stop, self._spaced = text, False
        self._spaced |= text.isspace()
        self.recent = (self.recent + text)[-_REMEMBERED:]

    def _trails(self, character: str) -> bool:
        if self.is_enclosed:
            return character in self._stops or character in self._closers[-1]
        return character in self._stops or character.isspace() or (not self._pairs and character in "”」』）)")

    def _is_full_stop(self) -> bool:
        if self.recent[-1:].isdigit():  # otherwise it numbers an item
            return self.recent.isascii() and re.search("[a-z]{2}", self.recent) is not None
        return not _ABBREVIATION.search(self.recent)


def sentence_spans(
    text: str,
    start: int = 0,
    end: int | None = None,
    *,
    at_semicolons: bool = False,
    inside_quotes: bool = False,
    longest: int | None = None,
) -> Iterator[Span]:
    """Spans that together cover the text. A line break ends a sentence, and one over `longest` is cut at a pause."""
    for line in re.compile(r"[^\n]*\n+|[^\n]+").finditer(text, start, len(text) if end is None else end):
        first, position = line.start(), line.start()
        sentence = SentenceEnd(at_semicolons=at_semicolons, inside_quotes=inside_quotes)
        while position < line.end():
            if text[position] != "\n" and sentence.comes_before(text[position]):
                yield from _within(text, first, position, longest)
                first, sentence = position, SentenceEnd(at_semicolons=at_semicolons, inside_quotes=inside_quotes)
            telling = _TELLING.search(text, position, line.end()) if not sentence.stop else None
            following = position + 1 if sentence.stop else max(position + 1, telling.start() if telling else line.end())
            sentence.take(text[position:following])
            position = following
        yield from _within(text, first, line.end(), longest)


def _within(text: str, first: int, last: int, longest: int | None) -> Iterator[Span]:
    while longest and last - first > longest:
        pauses = (text.rfind(mark, first + longest // 4, first + longest) + 1 for mark in "；;，,、 ")
        cut = next(filter(None, pauses), first + longest)
        yield first, cut
        first = cut
    yield first, last


def sentence_runs(text: str, longest: int) -> list[str]:
    """The text in runs of as many whole sentences, or parts between semicolons, as fit."""
    runs = [""]
    for first, last in sentence_spans(text, at_semicolons=True, inside_quotes=True, longest=longest):
        if len(runs[-1]) + last - first > longest:
            runs.append("")
        runs[-1] += text[first:last]
    return runs
