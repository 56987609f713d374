"""Holds back the opening of a reply until it is clear that it is not reasoning.

Some servers put the opening tag in the prompt, so that only the closing tag, much later, says what the text was.
"""

import re
from collections.abc import Callable

from chat.citations import words
from chat.citations.lines import Shape
from chat.citations.reply.sentences import Sentence

_MOST_UNDECIDED = 3
_ADDRESSES_READER = re.compile(r"您|^(?:你好|建议|请(?!求)|please)|\byour?\b", re.IGNORECASE)


def _deliberates(sentence: Sentence) -> bool:
    is_to_reader = "您" in sentence.text and "用户" not in sentence.text
    return not is_to_reader and words.DELIBERATION.search(sentence.text) is not None


class Opening:
    def __init__(self, is_grounded: Callable[[Sentence], bool], hold: bool) -> None:
        self._is_grounded = is_grounded
        self._hold = hold
        self._held: list[Sentence] = []
        self._is_answer = False  # by the look of it
        self._is_deliberation = False
        self._is_past_reasoning = False

    def admit(self, sentence: Sentence) -> list[Sentence]:
        if self._is_past_reasoning:
            return [sentence]
        self._held.append(sentence)
        if not self._is_deliberation and _deliberates(sentence):
            # Within an answer, a sentence of the sources may merely sound like deliberation.
            self._is_deliberation = not (self._is_answer and self._is_grounded(sentence))
        if self._is_deliberation:
            return []
        self._is_answer = self._is_answer or self._shows_answer(sentence)
        return self._release() if self._is_answer and not self._hold else []

    def end_reasoning(self) -> None:
        self._held = []
        self._is_past_reasoning = True

    def close(self, truncated: bool) -> list[Sentence]:
        """With no closing tag, the held text was the answer, unless the model was cut off while thinking."""
        if truncated and (self._is_deliberation or (self._hold and not self._is_answer)):
            return []
        return [held for held in self._release() if not _deliberates(held) or self._is_grounded(held)]

    def _shows_answer(self, sentence: Sentence) -> bool:
        return (
            len(self._held) > _MOST_UNDECIDED
            or sentence.line.shape is Shape.HEADING
            or _ADDRESSES_READER.search(sentence.text) is not None
            or self._is_grounded(sentence)
        )

    def _release(self) -> list[Sentence]:
        held, self._held = self._held, []
        return held
