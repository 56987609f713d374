"""Passages that hold rows of a table. A row is quoted whole or not at all, for half of one misleads."""

import re
from collections.abc import Sequence

from chat.citations.findings import Evidence, Passage
from chat.citations.lines import Line
from chat.citations.output.excerpts import Excerpt
from knowledge.text.rows import cells_of, table_name

_LINE = re.compile(r"\S(?:[^\n]*\S)?")


def row_excerpts(source: int, passage: Passage) -> list[Excerpt]:
    """An excerpt for each line; none unless most lines are rows."""
    lines = list(_LINE.finditer(passage.text))
    if 2 * sum(bool(cells_of(line[0], passage.clause)) for line in lines) < len(lines):
        return []
    return [Excerpt(Evidence(source, *line.span()), line[0], Line()) for line in lines]


def leading_table(passages: Sequence[Passage]) -> list[list[Excerpt]]:
    """The rows of the first passages, if those are of one table."""
    table: list[list[Excerpt]] = []
    for source, passage in enumerate(passages, 1):
        if _table(passage) != _table(passages[0]) or not (rows := row_excerpts(source, passage)):
            break
        if source > 1 and passage.clause == passages[0].clause:
            break  # another sheet of the same name
        table.append(rows)
    return table


def _table(passage: Passage) -> tuple[str, str]:
    return passage.document, table_name(passage.clause)
