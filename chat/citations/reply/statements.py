"""Gives each sentence its role in the answer, and finds the heading, lead-in or list item that it stands under."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from chat.citations import words
from chat.citations.lines import Line, Shape, is_table_rule
from chat.citations.reply import roles
from chat.citations.reply.known_sources import KnownSources
from chat.citations.reply.own_sources import OwnSources
from chat.citations.reply.sentences import Sentence
from chat.citations.reply.wording import Scribe, Wording, row_wording
from knowledge.text.spelling import squeeze

_DEEPEST = 8
_UNMARKED_HEADING_LEVEL = 7


class Role(Enum):
    CLAIM = auto()
    ASIDE = auto()  # a greeting, a question or a referral to an app
    HEADING = auto()
    LEAD_IN = auto()
    TABLE_HEADER = auto()


@dataclass(frozen=True, eq=False)
class Statement:
    sentence: Sentence
    wording: Wording
    role: Role
    is_checked: bool
    above: "tuple[Statement, ...]"  # outermost first

    @property
    def line(self) -> Line:
        return self.sentence.line

    @property
    def is_entry(self) -> bool:
        """A table row, or the first sentence of a list item."""
        return self.role is Role.CLAIM and self.sentence.opens_line and self.line.shape in (Shape.ITEM, Shape.ROW)

    @property
    def lead_in(self) -> str:
        if not self.above or (self.above[-1].role is Role.HEADING and self.line.shape is Shape.PARAGRAPH):
            return ""
        return self.above[-1].wording.plain + self.above[-1].wording.stop


class Reader:
    def __init__(self, scribe: Scribe, known: KnownSources) -> None:
        self._scribe = scribe
        self._known = known
        self._own_sources = OwnSources(known)
        self._above: list[Statement] = []
        self._last: Statement | None = None
        self._waiting: tuple[Sentence, Wording] | None = None  # its role depends on the next line

    def read(self, sentence: Sentence) -> Iterator[Statement]:
        yield from self.flush(sentence)
        wording = self._scribe.read(sentence)
        if self._own_sources.includes(sentence, wording):
            return
        wording = _without_server_title(wording)
        if not squeeze(wording.plain):
            if wording.marks.apps:
                sentence.line.shape = Shape.PARAGRAPH if sentence.line.shape is Shape.ROW else sentence.line.shape
                yield self._place(sentence, Wording("", "", "", wording.marks), Role.ASIDE, False)
        elif self._depends_on_next(sentence, wording):
            self._waiting = sentence, wording
        else:
            yield self._place(sentence, wording, *_role(sentence, wording))

    def flush(self, following: Sentence | None = None) -> Iterator[Statement]:
        if not self._waiting:
            return
        (sentence, wording), self._waiting = self._waiting, None
        if sentence.line.shape is not Shape.ROW:
            is_title = following is not None and _is_under_title(following.line, sentence.line)
            yield self._place(sentence, wording, Role.LEAD_IN if is_title else Role.CLAIM, not is_title)
        elif following and is_table_rule(following.text):
            is_checked = not all(roles.is_column_title(cell.plain) for cell in wording.cells)
            yield self._place(sentence, wording, Role.TABLE_HEADER, is_checked)
        else:
            sentence.line.shape = Shape.PARAGRAPH
            yield self._place(sentence, replace(wording, cells=()), Role.CLAIM, True)

    def _depends_on_next(self, sentence: Sentence, wording: Wording) -> bool:
        line = sentence.line
        if line.shape is Shape.ROW:
            return line.after_blank or not self._last or self._last.line.shape is not Shape.ROW
        if line.shape is not Shape.ITEM or not sentence.opens_line or wording.stop:
            return False
        return roles.names_topic(wording.plain) or (wording.is_bold and roles.is_label(wording.plain))

    def _place(self, sentence: Sentence, wording: Wording, role: Role, is_checked: bool) -> Statement:
        line = sentence.line
        if not self._last or self._last.line is not line:
            while self._above and not self._holds(self._above[-1], line, role, wording):
                self._above.pop()
            line.inside = next((s.line for s in reversed(self._above) if s.line.shape is Shape.ITEM), None)
        if line.shape is Shape.ROW:
            wording = self._without_serial(line, wording, role)
        is_checked = is_checked or bool(self._known.invented(wording.plain))
        above = tuple(s for s in self._above if s.line is not line or s.role is Role.LEAD_IN)
        self._last = Statement(sentence, wording, role, is_checked, above)
        introduces = role not in (Role.CLAIM, Role.ASIDE) or words.POINTER.search(wording.plain)
        if (introduces or self._last.is_entry) and len(above) < _DEEPEST:
            self._above.append(self._last)
            del self._above[:-_DEEPEST]
        return self._last

    def _without_serial(self, line: Line, wording: Wording, role: Role) -> Wording:
        """A column of serial numbers is layout, like the numbers of a list."""
        if role is Role.TABLE_HEADER:
            is_serial = len(wording.cells) > 1 and words.SERIAL.fullmatch(wording.cells[0].plain)
            line.serial_title = wording.cells[0].markdown if is_serial else ""
        else:
            line.number = int(any(upper.line.serial_title for upper in self._above))
        return row_wording(wording.cells[1:], wording) if line.serial_title or line.number else wording

    def _holds(self, upper: Statement, line: Line, role: Role, wording: Wording) -> bool:
        """Whether a new line still stands under an earlier statement."""
        is_first = self._last is upper
        if upper.role is Role.HEADING:
            is_labelled = line.shape is Shape.PARAGRAPH and line.after_blank and wording.markdown.startswith("**")
            if is_labelled and not is_first and not upper.line.level:
                return False
            return not (role is Role.HEADING or line.shape is Shape.HEADING) or _level(line) > _level(upper.line)
        if upper.line.shape is Shape.ROW:
            return upper.role is Role.TABLE_HEADER and line.shape is Shape.ROW and role is not Role.TABLE_HEADER
        if line.shape is Shape.HEADING or role is Role.HEADING:
            return is_first and upper.role is Role.LEAD_IN and upper.line.shape is Shape.PARAGRAPH
        if upper.line.shape is Shape.ITEM:
            if line.indent > upper.line.indent + 1:
                return True
            is_sibling = any(s.line.shape is Shape.ITEM and s.line.bullet == line.bullet for s in (*upper.above, upper))
            is_new_list = line.shape is Shape.ROW or (line.shape is Shape.ITEM and not is_sibling)
            return upper.role is Role.LEAD_IN and (is_new_list or (is_first and line.shape is Shape.PARAGRAPH))
        if line.shape is Shape.PARAGRAPH:
            return (is_first and upper.role is Role.LEAD_IN) or self._above[-1] is not upper
        return line.indent >= upper.line.indent


def _level(line: Line) -> int:
    return line.level or _UNMARKED_HEADING_LEVEL


def _is_under_title(line: Line, item: Line) -> bool:
    if line.shape is Shape.ITEM:
        return line.indent > item.indent + 1 or (line.bullet != item.bullet and bool(item.number))
    is_section = not item.bullet.is_markdown
    return line.shape is not Shape.HEADING and (line.indent > item.indent or not line.after_blank or is_section)


def _without_server_title(wording: Wording) -> Wording:
    title = words.SERVER_TITLE.match(wording.plain)
    if not title or wording.cells:
        return wording
    return wording.after(title.end())


def _role(sentence: Sentence, wording: Wording) -> tuple[Role, bool]:
    """The sentence's role, and whether it must be checked."""
    text, stop, shape = wording.plain, wording.stop, sentence.line.shape
    if shape is Shape.ROW:
        return Role.CLAIM, True
    stands_alone = sentence.opens_line and shape is Shape.PARAGRAPH and stop in ("", "：", ":", "？", "?")
    if shape is Shape.HEADING or (stands_alone and (wording.is_bold or (not stop and roles.names_topic(text)))):
        if roles.is_label(text) and not wording.marks.apps:
            return Role.HEADING, False
        if shape is Shape.HEADING and not roles.only_introduces(text):
            return Role.CLAIM, True
    if roles.is_courtesy(text) or (roles.is_question(text, stop) and not (shape is Shape.ITEM and sentence.opens_line)):
        return Role.ASIDE, False
    if wording.marks.apps and roles.refers_to_app(text, (app.name for app in wording.marks.apps)):
        return Role.ASIDE, False
    if stop.endswith(("：", ":")):
        if wording.marks.apps:
            return (Role.ASIDE, False) if roles.offers_app(text) else (Role.CLAIM, True)
        return Role.LEAD_IN, not roles.is_signpost(text)
    if words.POINTER.search(text) and "：" not in text and roles.only_introduces(text):
        return Role.LEAD_IN, not roles.is_signpost(text)
    return Role.CLAIM, True
