"""From words placed on a page to its lines and tables. Distances grow rightwards and downwards."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from knowledge.outline.blocks import Table
from knowledge.readers.ruled_tables import Rule, find_grids

Progress = Callable[[int, int], None]


@dataclass(slots=True)
class Span:
    """A character, a run of characters or a whole line."""

    text: str
    left: float
    right: float
    middle: float
    size: float


@dataclass
class Page:
    columns: list[list[Span | Table]]
    width: float
    height: float


def lay_out(spans: list[Span], rules: list[Rule], width: float, height: float) -> Page:
    placed: list[tuple[float, Span | Table]] = []
    for grid in find_grids(rules, tolerance=max(width, height) / 280):
        inside = [(grid.cell_at((span.left + span.right) / 2, span.middle), span) for span in spans]
        contents: dict[int, list[Span]] = {}
        for cell, span in inside:
            if cell is not None:
                contents.setdefault(cell, []).append(span)
        if len(contents) >= 3:
            texts = {cell: "\n".join(_joined(row).text for row in _rows(found)) for cell, found in contents.items()}
            placed.append((grid.ys[0], grid.table(texts)))
            spans = [span for cell, span in inside if cell is None]
    rows = _rows(spans)
    if not placed and (columns := _two_columns(rows, width)):
        return Page(columns, width, height)
    placed += [(row[0].middle, _joined(row)) for row in rows]
    return Page([[entry for _, entry in sorted(placed, key=lambda pair: pair[0])]], width, height)


def _rows(spans: list[Span]) -> list[list[Span]]:
    rows: list[list[Span]] = []
    anchor: Span | None = None
    for span in sorted(spans, key=lambda span: span.middle):
        if anchor is None or span.middle - anchor.middle > 0.5 * max(min(span.size, anchor.size * 1.5), anchor.size):
            rows.append([])
            anchor = span
        rows[-1].append(span)
    return [sorted(row, key=lambda span: span.left) for row in rows]


def _joined(row: list[Span]) -> Span:
    size = median(span.size for span in row)
    pieces = [row[0].text]
    for before, span in itertools.pairwise(row):
        if span.text == before.text and span.left - before.left < (before.right - before.left) / 4:
            continue  # printed twice to look bold
        between_words = before.text[-1].isascii() and span.text[0].isascii()
        pieces.append(" " * (span.left - before.right > size * (0.2 if between_words else 0.45)) + span.text)
    return Span(
        "".join(pieces), row[0].left, max(span.right for span in row), median(span.middle for span in row), size
    )


def _two_columns(rows: list[list[Span]], width: float) -> list[list[Span | Table]] | None:
    """A gazette's page: most lines have a gap in the middle, and fill the column on each side of it."""
    if len(rows) < 8:
        return None
    centre = (min(row[0].left for row in rows) + max(row[-1].right for row in rows)) / 2
    halves = [([s for s in row if s.left < centre], [s for s in row if s.left >= centre]) for row in rows]
    parted = [
        not (a and b and b[0].left - a[-1].right < a[-1].size) and not (a and a[-1].right > centre) for a, b in halves
    ]
    filled = sum(
        is_parted and all(sum(span.right - span.left for span in half) > width * 0.28 for half in pair)
        for is_parted, pair in zip(parted, halves, strict=True)
    )
    if filled < max(5, len(rows) / 4) or sum(parted) < len(rows) * 0.6:
        return None
    columns: list[list[Span | Table]] = [[], []]
    for index, (row, pair) in enumerate(zip(rows, halves, strict=True)):
        if index and parted[index] != parted[index - 1]:
            columns += [[], []]
        for column, half in zip(columns[-2:], pair if parted[index] else (row, []), strict=True):
            column.extend([_joined(half)] if half else [])
    return [column for column in columns if column]
