"""Cuts a streamed reply into sentences, list items and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from chat.citations import words
from chat.citations.lines import Line, read_line
from chat.citations.reply.tokens import Kind, Lexer, Token

SLOT = "\ufffc"  # stands where a marker stood; the lexer lets none through from the reply
_STOPS = "。！？.!?"
_PAIRS = {"“": "”", "「": "」", "『": "』", "（": "）)", "(": ")）", "《": "》", "[": "]", '"': '"”'}
_CLOSERS = tuple("".join(_PAIRS.values()))
_FENCE_OR_RULE = re.compile(r"(?:```+|~~~+)[A-Za-z]{0,12}|[-*_=]{3,}")


@dataclass(frozen=True)
class Sentence:
    line: Line
    opens_line: bool
    text: str  # without the line's prefix, and with a SLOT for each marker
    markers: tuple[str, ...]
    start: int
    end: int
    written: str  # the reply from start to end, less its markers


class EndOfReasoning:
    """Everything so far was the model's reasoning."""


class Splitter:
    def __init__(self) -> None:
        self._lexer = Lexer()
        self._line: Line | None = None
        self._after_blank = True
        self._bold = False
        self._start_sentence()

    def feed(self, chunk: str) -> Iterator[Sentence | EndOfReasoning]:
        for token in self._lexer.feed(chunk):
            yield from self._take(token)

    def close(self, truncated: bool) -> Iterator[Sentence | EndOfReasoning]:
        for token in self._lexer.feed("", final=True):
            yield from self._take(token)
        may_be_decimal = re.search(r"\d\.$", self._recent())
        if not truncated or (self._stop and not self._closers and not may_be_decimal):
            yield from self._end_sentence()

    def _start_sentence(self) -> None:
        self._tokens: list[Token] = []
        self._closers: list[str] = []
        self._stop = ""  # the stop that ends the sentence unless what follows says otherwise
        self._spaced = self._is_row = self._half_bold = False

    def _take(self, token: Token) -> Iterator[Sentence | EndOfReasoning]:
        if token.kind is Kind.END_OF_REASONING:
            self._start_sentence()
            self._line, self._after_blank, self._bold = None, True, False
            yield EndOfReasoning()
        elif token.kind is Kind.MARKER:
            self._tokens.append(token)
            self._spaced = True
        elif token.text == "\n":
            yield from self._end_sentence()
            self._after_blank, self._line, self._bold = self._line is None, None, False
        else:
            if self._stop and not self._trails(token.text):
                if self._ends_before(token.text):
                    yield from self._end_sentence()
                self._stop = ""
            is_marked = token.text in "。！？" and self._recent().rstrip(" *").endswith(SLOT)
            self._append(token)
            # With its marker before the stop, a sentence need not wait. Markers after it still don't join the next.
            if is_marked and self._stop and not self._closers:
                yield from self._end_sentence()
                self._stop = token.text

    def _trails(self, character: str) -> bool:
        if self._closers:
            return character in _STOPS or character in self._closers[-1]
        return character in _STOPS or character.isspace() or (character == "*" and self._bold)

    def _ends_before(self, character: str) -> bool:
        if self._closers or (self._recent().endswith(_CLOSERS) and character in "，,、；;：:的等("):
            return False
        return not self._stop.isascii() or self._spaced or (self._stop != "." and not character.isascii())

    def _append(self, token: Token) -> None:
        character = token.text
        if self._closers and character in self._closers[-1]:
            self._closers.pop()
        elif character in _PAIRS:
            self._closers.append(_PAIRS[character])
        elif character == "|" and self._line is None:
            self._is_row = True
        elif character in _STOPS and not self._is_row and (character != "." or self._is_full_stop()):
            self._stop, self._spaced = character, False
        self._spaced |= character.isspace()
        self._bold ^= character == "*" and self._half_bold
        self._half_bold = character == "*" and not self._half_bold
        self._tokens.append(token)

    def _recent(self) -> str:
        return "".join(SLOT if token.kind is Kind.MARKER else token.text for token in self._tokens[-24:])

    def _is_full_stop(self) -> bool:
        recent = self._recent()
        if recent[-1:].isdigit():  # otherwise it numbers an item
            return recent.isascii() and re.search("[a-z]{2}", recent) is not None
        return not words.ABBREVIATION.search(recent)

    def _end_sentence(self) -> Iterator[Sentence]:
        tokens = self._tokens
        self._start_sentence()
        text = "".join(SLOT if token.kind is Kind.MARKER else token.text for token in tokens)
        if not text.strip("> \t") or _FENCE_OR_RULE.fullmatch(text.strip()):
            return
        opens_line, prefix = self._line is None, 0
        if self._line is None:
            self._line, prefix = read_line(text, self._after_blank)
        first, last = _extent(text, prefix)
        start = tokens[min(first, len(tokens) - 1)].offset
        yield Sentence(
            self._line,
            opens_line,
            text[prefix:].strip(),
            tuple(token.text for token in tokens if token.kind is Kind.MARKER),
            start,
            tokens[last - 1].offset + 1 if last > first else start,
            text[first:last].replace(SLOT, ""),
        )


def _extent(text: str, prefix: int) -> tuple[int, int]:
    """Where the sentence's own words lie: up to its stop, or up to a marker that stands before the stop."""
    blank = f" \t\u3000{SLOT}"
    first = len(text) - len(text[prefix:].lstrip(blank))
    trimmed = text.rstrip(blank)
    unstopped = trimmed.rstrip(f"{_STOPS}；;：: ")
    return first, len(unstopped.rstrip(blank) if unstopped.endswith(SLOT) else trimmed)
