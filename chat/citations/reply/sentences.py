"""Cuts a streamed reply into sentences, list items and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from chat.citations.lines import Line, read_line
from chat.citations.reply.tokens import Kind, Lexer, Token
from knowledge.text.sentences import STOPS, SentenceEnd

SLOT = "\ufffc"  # stands where a marker stood; the lexer lets none through from the reply
_FENCE_OR_RULE = re.compile(r"(?:```+|~~~+)[A-Za-z]{0,12}|[-*_=]{3,}")
_GOES_ON = r"所以|因此|也就是|即(?![使便])|这样|您|建议|[\d.]+ ?[×*+]"
_CONCLUDES = re.compile(rf"\w[* ]*{SLOT} ?[，,](?= ?(?:\*\*)?(?:{_GOES_ON}))")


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
        may_be_decimal = re.search(r"\d\.$", self._end.recent)
        if not truncated or (self._end.stop and not self._end.is_enclosed and not may_be_decimal):
            yield from self._end_sentence()

    def _start_sentence(self) -> None:
        self._tokens: list[Token] = []
        self._end = SentenceEnd()
        self._is_row = self._half_bold = self._is_marked = False

    def _take(self, token: Token) -> Iterator[Sentence | EndOfReasoning]:
        if token.kind is Kind.END_OF_REASONING:
            self._start_sentence()
            self._line, self._after_blank, self._bold = None, True, False
            yield EndOfReasoning()
        elif token.kind is Kind.MARKER:
            self._tokens.append(token)
            self._end.take(" ")
            self._is_marked = True
        elif token.text == "\n":
            yield from self._end_sentence()
            self._after_blank, self._line, self._bold = self._line is None, None, False
        else:
            if not (token.text == "*" and self._bold) and self._end.comes_before(token.text):
                yield from self._end_sentence()
            is_marked = self._is_marked and token.text in "。！？"
            self._append(token)
            # With its marker before the stop, a sentence need not wait. Markers after it still don't join the next.
            if is_marked and self._end.stop and not self._end.is_enclosed:
                yield from self._end_sentence()
                self._end.take(token.text)

    def _append(self, token: Token) -> None:
        character = token.text
        self._is_row |= character == "|" and self._line is None
        if not (self._is_row and character in STOPS):
            self._end.take(character)
        self._is_marked &= character in " *"
        self._bold ^= character == "*" and self._half_bold
        self._half_bold = character == "*" and not self._half_bold
        self._tokens.append(token)

    def _end_sentence(self) -> Iterator[Sentence]:
        tokens = self._tokens
        is_row = self._is_row
        self._start_sentence()
        text = _text(tokens)
        # A rule keeps its own badge where the model has marked it and gone on to a conclusion or to advice.
        turn = None if is_row else _CONCLUDES.search(text)
        if turn and text.count("**", 0, turn.end()) % 2 == 0:
            comma = turn.end() - 1
            yield from self._sentence([*tokens[:comma], tokens[comma]._replace(text="。")])
            tokens = tokens[turn.end() :]
        yield from self._sentence(tokens)

    def _sentence(self, tokens: list[Token]) -> Iterator[Sentence]:
        text = _text(tokens)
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


def _text(tokens: list[Token]) -> str:
    return "".join(SLOT if token.kind is Kind.MARKER else token.text for token in tokens)


def _extent(text: str, prefix: int) -> tuple[int, int]:
    """Where the sentence's own words lie: up to its stop, or up to a marker that stands before the stop."""
    blank = f" \t\u3000{SLOT}"
    first = len(text) - len(text[prefix:].lstrip(blank))
    trimmed = text.rstrip(blank)
    unstopped = trimmed.rstrip(f"{STOPS}；;：: ")
    return first, len(unstopped.rstrip(blank) if unstopped.endswith(SLOT) else trimmed)
