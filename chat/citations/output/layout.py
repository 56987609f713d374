"""Writes the line breaks, bullets and numbers around whatever is shown, so that lists and tables stay whole."""

from collections.abc import Sequence
from dataclasses import replace

from chat.citations.lines import Bullet, Line, Shape
from chat.citations.pieces import Piece

_INDENT = "    "  # the only nesting that every Markdown renderer accepts


class Layout:
    def __init__(self) -> None:
        self._line: Line | None = None
        self._ending = ""
        self._seen: set[Line] = set()
        self._depths: dict[Line, int] = {}  # of the lines written
        self._after_blank = False
        self._rows = 0
        # For each list, the model's latest number and ours.
        self._numbers: dict[tuple[Line | None, Bullet], tuple[int, int]] = {}

    def see(self, line: Line) -> None:
        """Notes a line, whether or not any of it will be shown."""
        if line in self._seen:
            return
        self._seen.add(line)
        self._after_blank |= line.after_blank
        if line.shape is Shape.ITEM:
            key = line.inside, line.bullet
            theirs, ours = self._numbers.get(key, (line.number, 0))
            self._numbers[key] = line.number, ours if line.number > theirs else line.number - 1

    def end_paragraph(self) -> None:
        self._after_blank = True

    def write(self, line: Line, pieces: Sequence[Piece]) -> list[Piece]:
        if not pieces:
            return []
        self.see(line)
        written = []
        for piece in pieces:
            prefix = " " if piece.text and self._ending.isascii() else ""  # English sentences stand apart
            if line is not self._line:
                self._depths[line] = self._depth(line)
                if self._line:
                    written.append(Piece("", self._break(self._line, line)))
                prefix, self._line, self._after_blank = self._prefix(line), line, False
            written.append(replace(piece, text=prefix + piece.text))
            self._ending = (piece.text + piece.tail)[-1:] or self._ending
        return written

    def _depth(self, line: Line) -> int:
        holder = line.inside
        while holder and not (holder in self._depths and holder.bullet.is_markdown):
            holder = holder.inside
        return self._depths[holder] + 1 if holder else 0

    def _prefix(self, line: Line) -> str:
        if line.shape is Shape.HEADING:
            return "#" * line.level + " "
        if line.shape is Shape.ROW:
            self._rows = 0 if line.serial_title else self._rows + 1
            return f"| {line.serial_title or self._rows} " if line.serial_title or line.number else ""
        indent = _INDENT * self._depths[line]
        if line.shape is not Shape.ITEM:
            return indent
        key = line.inside, line.bullet
        theirs, ours = self._numbers[key]
        self._numbers[key] = theirs, ours + 1
        return indent + line.bullet.write(line.number if line.keeps_number else ours + 1)

    def _break(self, previous: Line, line: Line) -> str:
        depths = self._depths[previous], self._depths[line]
        if previous.shape is not line.shape or line.shape is Shape.HEADING:
            is_tight = False
        elif line.shape is Shape.ITEM:
            is_same_list = previous.bullet == line.bullet or any(depths)
            is_tight = is_same_list and previous.bullet.is_markdown and line.bullet.is_markdown
        else:
            is_tight = not self._after_blank and depths[0] == depths[1]
        return "\n" if is_tight else "\n\n"


def row_piece(cells: Sequence[str], badges: Piece) -> Piece:
    """A table row, with the badges of a piece in its last cell."""
    return replace(badges, text="| " + " | ".join(cells), tail=" |")


def table_rule(columns: int) -> str:
    return "\n|" + " --- |" * columns
