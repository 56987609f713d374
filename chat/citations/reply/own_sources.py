"""Recognises a source list that the model wrote itself. Only the server's list may be shown."""

import re

from chat.citations import words
from chat.citations.lines import Line, Shape
from chat.citations.reply.known_sources import KnownSources
from chat.citations.reply.sentences import SLOT, Sentence
from chat.citations.reply.wording import Wording

_ENTRY = re.compile(rf"[{SLOT}《【\[]|(?:链接|网址|来源|link|url) ?\d* ?[：:]|https?://", re.IGNORECASE)
_UNTITLED_ENTRY = re.compile(r"(?:链接|link|url) ?[：:] ?\S+$|【\[", re.IGNORECASE)


class OwnSources:
    def __init__(self, known: KnownSources) -> None:
        self._known = known
        self._line: Line | None = None  # the latest line of the list
        self._has_entries = False

    def includes(self, sentence: Sentence, wording: Wording) -> bool:
        line = sentence.line
        if line is self._line:
            return True
        title = words.SOURCE_TITLE.match(wording.plain) if line.shape is not Shape.ROW else None
        is_entry = self._line is not None and self._continues(sentence, wording)
        if title and not is_entry:
            self._has_entries = title.end() < len(wording.plain) or bool(sentence.markers)
            self._line = line
            # "来源：某办法" is a whole list, and the answer may go on after it.
            if self._has_entries and (line.shape is Shape.ITEM or not sentence.opens_line):
                self._line = None
            return True
        self._line, self._has_entries = line if is_entry else None, True
        return is_entry or self._is_untitled_entry(sentence, wording)

    def _continues(self, sentence: Sentence, wording: Wording) -> bool:
        line = sentence.line
        if words.SERVER_TITLE.match(wording.plain) or not wording.plain:
            return True
        if line.shape is Shape.HEADING:
            return False
        is_listed = line.shape is not Shape.PARAGRAPH or line.quoted or line.indent > 0
        return is_listed or not self._has_entries or _ENTRY.match(sentence.text.lstrip("*")) is not None

    def _is_untitled_entry(self, sentence: Sentence, wording: Wording) -> bool:
        introduces = sentence.line.shape is Shape.HEADING or wording.is_bold or wording.stop in ("：", ":")
        if not introduces and not wording.cells and self._known.only_cites(wording.plain):
            return True
        is_numbered_title = sentence.text.startswith(SLOT) and wording.is_bold and not wording.stop
        return sentence.opens_line and (is_numbered_title or _UNTITLED_ENTRY.match(sentence.text) is not None)
