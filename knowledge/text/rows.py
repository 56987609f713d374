"""A table's rows as articles hold them: a line each, in which every value follows its column's name."""

import re

_RUN_OF_ROWS = re.compile(r"（第\d+(?:至\d+)?行）$")
_NAMED = re.compile(r"([^：；。，\n]{1,40})：(.*)", re.DOTALL)


def table_name(clause: str) -> str:
    """The same for all the articles that a long table was cut into."""
    return _RUN_OF_ROWS.sub("", clause)


def cells_of(line: str, clause: str = "") -> dict[str, str]:
    """By column; empty unless the line is a row. A value with no name, as in a table with no header, gets its place."""
    cells: dict[str, str] = {}
    parts = line.split("；")
    named = [_NAMED.fullmatch(part) for part in parts]
    if sum(bool(found and found[2]) for found in named) < 2:
        is_bare_row = len(parts) > 1 and table_name(clause) != clause
        return {f"#{place}": part for place, part in enumerate(parts)} if is_bare_row else {}
    name = "#0"
    for part, found in zip(parts, named, strict=True):
        name, value = (found[1], found[2]) if found else (name, part)
        cells[name] = f"{cells[name]}；{value}" if name in cells else value
    return cells
