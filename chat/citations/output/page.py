"""The answer as it is written: what the citizen has read so far, and what waits for something to introduce."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from chat.citations.lines import Line, Shape
from chat.citations.output import quotations
from chat.citations.output.checklists import Checked
from chat.citations.output.excerpts import Excerpt, Excerpts
from chat.citations.output.layout import Layout
from chat.citations.pieces import Piece
from chat.citations.reply.statements import Role, Statement
from knowledge.text.spelling import squeeze

_OTHER_SOURCE = "另一份资料的规定不同："


class Page:
    def __init__(self, excerpts: Excerpts) -> None:
        self.layout = Layout()
        self.shown: set[int] = set()  # the statements, by where they start
        self.quoted_by_us: set[Excerpt] = set()
        self.cited: set[Excerpt] = set()  # under a blue badge, in whatever words
        self.waiting: list[tuple[Checked, Piece]] = []  # headings and lead-ins with nothing under them yet
        self._excerpts = excerpts
        self._quoted: set[Excerpt] = set()  # word for word, by us or by the model
        self._pieces: list[Piece] = []

    def release(self) -> list[Piece]:
        pieces, self._pieces = self._pieces, []
        return pieces

    def write(self, line: Line, pieces: Sequence[Piece], quoting: Iterable[Excerpt] = ()) -> None:
        """Writes the pieces, after the headings and lead-ins that were waiting for them."""
        waiting, self.waiting = self.waiting, []
        for step, piece in waiting:
            self.write_own(step, piece)
        self._pieces += self.layout.write(line, pieces)
        self.cited.update(self._excerpts.touching(words for piece in pieces for words in piece.evidence))
        self._quoted.update(quoting := list(quoting))
        self.quoted_by_us.update(quoting)

    def write_block(self, excerpts: Sequence[Excerpt]) -> None:
        for excerpt, (line, piece) in zip(excerpts, quotations.block(excerpts), strict=True):
            self.write(line, [piece], [excerpt])

    def write_own(self, step: Checked, piece: Piece) -> None:
        """Writes the model's words, and beside them any source that settles the point differently."""
        statement, pieces, other = step.statement, [piece], []
        self._quoted.update(e for e in self._excerpts.touching(piece.evidence) if says_all(statement, [e]))
        if step.finding and statement.role is Role.CLAIM:
            other = self.unread(self._excerpts.touching(step.finding.disagreeing))
        if other:
            beside = [Piece(_OTHER_SOURCE), *quotations.running(other)]
            if statement.line.shape is Shape.ROW:
                pieces = [replace(piece, tail="；"), *beside[:-1], replace(beside[-1], tail=piece.tail)]
            else:
                pieces = [replace(piece, tail=piece.tail or "。"), *beside]
        self.write(statement.line, pieces, other)
        self.shown.add(statement.sentence.start)

    def shows(self, statement: Statement) -> bool:
        return statement.sentence.start in self.shown

    def unread(self, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
        """The excerpts in their context, less what the citizen has already read."""
        if self._quoted.issuperset(excerpts) and not any(excerpt.is_lead for excerpt in excerpts):
            return []
        fresh = [e for e in quotations.in_context(excerpts) if e not in self._quoted and not e.is_lead]
        return quotations.in_context(fresh)  # the rest of a checklist alone would pass for all of it


def says_all(statement: Statement, sources: Sequence[Excerpt]) -> bool:
    said = squeeze(statement.wording.plain)
    return all(squeeze(excerpt.text) in said for excerpt in sources)
