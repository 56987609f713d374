"""Tables as articles: runs of rows in which every value keeps its column's name."""

import itertools
import re
from collections.abc import Iterator

from knowledge.outline.blocks import Block, Cell, Paragraph, Table, distinct
from knowledge.outline.cleaning import squeeze
from knowledge.outline.faqs import faq_entries
from knowledge.outline.labels import is_caption, is_labelled
from knowledge.outline.packing import packed
from knowledge.outline.structure import OutlinedArticle
from knowledge.outline.titles import is_masthead, is_office
from knowledge.outline.unwrapping import one_line
from knowledge.outline.words import any_of

_GUIDE_FIELD = re.compile(any_of("guide_fields") + "[:：]?")
_VALUE = re.compile(r"[¥￥]?[0-9][0-9,.%/: -]*(?:万?元|个?工作日|[天日份分])?")
_UNIT = re.compile(r"[（(]?(?:金额|计量|计费|货币)?单位[:：][^；]{1,12}")
_TABLE_TITLE = re.compile(r"[^：]{2,}(?:表|清单|目录|名单)(?:[（(].*[）)])?")
_UNNAMED_SHEET = re.compile(r"(?i)(sheet|工作表) ?\d*")
_YEAR = re.compile("(19|20)[0-9]{2}")


def title_above(table: Table) -> str:
    """A sheet's title stands alone in a row above the header."""
    alone = [distinct(row)[0].text.replace("\n", "") for row in table.rows[: _header_index(table.rows)]]
    return next(
        (text for text in alone if is_caption(text, 100) and not re.match(r"附[件表录]\W*\d*\W*$|.{1,6}[:：]", text)),
        "",
    )


def as_paragraphs(table: Table) -> list[Block] | None:
    """A guide laid out as a form (办理时限 | 15日), or a single column, is read as running text."""
    rows = [[cell.text for cell in distinct(row)] for row in table.rows]
    is_red_head = len(rows) <= 8 and all(is_masthead(text) or is_office(squeeze(text)) for row in rows for text in row)
    if is_red_head or all(len(row) == 1 for row in rows):
        return [Paragraph(line) for row in rows for text in row for line in text.split("\n")]
    labelled = sum(bool(_GUIDE_FIELD.fullmatch(squeeze(row[0]))) for row in rows)
    header = rows[_header_index(table.rows)]
    if labelled < max(2, len(rows) / 3) or all(_GUIDE_FIELD.fullmatch(text) for text in header[:2]):
        return None
    paragraphs: list[Block] = []
    for row in rows:
        for label, value in (
            zip(row[::2], row[1::2], strict=True) if len(row) % 2 == 0 else [(row[0], " ".join(row[1:]))]
        ):
            first, *rest = value.split("\n")
            label = squeeze(label).rstrip(":：") if value else label
            lines = [f"{label}：", first] if rest or not first else [f"{label}：{first}"]
            paragraphs += map(Paragraph, filter(None, (lines if value else [label]) + rest))
    return paragraphs


def table_articles(table: Table, name: str, warnings: list[str]) -> list[OutlinedArticle]:
    if (entries := faq_entries(table, warnings)) is not None:
        return entries
    parts = _stacked(table)
    names = [name, *(title_above(part) for part in parts[1:])]
    if table.name and not _UNNAMED_SHEET.fullmatch(table.name):
        # Sheets often share a title, and only their names tell one district's fees from another's.
        names = [each if table.name in each else f"{each}（{table.name}）" for each in names]
    return [article for part, each in zip(parts, names, strict=True) for article in _runs_of_rows(part, each)]


def _stacked(table: Table) -> list[Table]:
    """A sheet may hold a second table below the first, with a title and a header of its own."""
    rows, top = table.rows, _header_index(table.rows)
    header = [cell.text for cell in distinct(rows[top])] if rows else []
    for index in range(top + 2, len(rows) - 2):
        title, names = distinct(rows[index]), [cell.text for cell in distinct(rows[index + 1])]
        is_titled = len(title) == 1 and _TABLE_TITLE.fullmatch(title[0].text) and is_caption(title[0].text, 100)
        if is_titled and len(names) > 1 and names != header and _names_columns(rows[index + 1]):
            return [Table(rows[:index]), *_stacked(Table(rows[index:]))]
    return [table]


def _runs_of_rows(table: Table, name: str) -> list[OutlinedArticle]:
    lines = row_lines(table)
    # A figure means nothing without the table's unit, so every run of rows repeats it.
    units = [line for line in lines[:3] if _UNIT.fullmatch(line)]
    runs = packed([line for line in lines if line not in units]) or [[]]
    articles, first = [], 1
    for run in runs:
        rows = f"第{first}至{first + len(run) - 1}行" if len(run) > 1 else f"第{first}行"
        articles.append(OutlinedArticle(name if len(runs) == 1 else f"{name}（{rows}）", "\n".join(units + run)))
        first += len(run)
    return articles


def row_lines(table: Table) -> list[str]:
    top = _header_index(table.rows)
    names, depth = _header(table.rows[top:])
    title = title_above(table)
    lines = [text for row in table.rows[:top] if (text := one_line(distinct(row)[0].text)) != title]
    header = [cell.text for cell in table.rows[top]]
    group = ""
    for row in table.rows[top + depth :]:
        cells = distinct(row)
        if depth and [cell.text for cell in row] == header:
            continue
        if len(cells) == 1 and row[0] is cells[0] and (row[1:2] == cells or is_labelled(cells[0].text)):
            text = one_line(cells[0].text)
            group = f"{text}；" if is_caption(text, 30) and "：" not in text else ""
            lines.append(text)
        else:
            if group and lines[-1:] == [group[:-1]]:
                lines.pop()
            lines.append(group + "；".join(_named_values(row, names)))
    return lines


def _header_index(rows: list[list[Cell]]) -> int:
    return next((index for index, row in enumerate(rows[:20]) if len(distinct(row)) > 1), 0)


def _header(rows: list[list[Cell]]) -> tuple[list[str], int]:
    """Each column's name, and how many rows the header takes: none where the first row is already data."""
    if len(rows) > 2 and len(distinct(rows[0])) * 2 <= len(distinct(rows[1])) and "：" in distinct(rows[0])[0].text:
        return [], 0
    if len(rows) == 1 or not _names_columns(rows[0]):
        return [], 0
    depth = 1
    if _lost_its_merges(rows):
        spread = rows[0][:1]
        for cell in rows[0][1:]:
            spread.append(cell if cell.text else spread[-1])
        rows, depth = [spread + spread[-1:] * (len(rows[1]) - len(spread)), *rows[1:]], 2
    while (
        depth < min(3, len(rows) - 1) and _is_subdivided(rows[depth - 1], rows[depth]) and _names_columns(rows[depth])
    ):
        depth += 1
    columns = [[row[i] for row in rows[:depth] if i < len(row)] for i in range(max(map(len, rows[:depth])))]
    return ["-".join(squeeze(cell.text).rstrip(":：") for cell in distinct(column)) for column in columns], depth


def _lost_its_merges(rows: list[list[Cell]]) -> bool:
    """Saved as CSV, a header of two rows leaves gaps in the upper one, which the lower names and numbers fill."""
    if len(rows) < 3 or not _names_columns(rows[1]):
        return False
    gaps = [i for i, cell in enumerate(rows[1]) if i and cell.text and not "".join(c.text for c in rows[0][i : i + 1])]
    return bool(gaps) and any(_VALUE.fullmatch(c.text) and name.text for name, c in zip(rows[1], rows[2], strict=False))


def _names_columns(row: list[Cell]) -> bool:
    texts = [cell.text for cell in distinct(row)]
    return not any(
        len(text) > 60 or text.endswith("。") or (_VALUE.fullmatch(text) and not _YEAR.fullmatch(text))
        for text in texts
    )


def _is_subdivided(upper: list[Cell], lower: list[Cell]) -> bool:
    columns = list(zip(upper, lower, strict=False))
    splits = any(a is b and a.text and c is not d for (a, c), (b, d) in itertools.pairwise(columns))
    return splits and any(above is below or not below.text or not above.text for above, below in columns)


def _named_values(row: list[Cell], names: list[str]) -> Iterator[str]:
    spans: dict[Cell, list[str]] = {}
    for index, cell in enumerate(row):
        if cell.text:
            spans.setdefault(cell, []).extend(names[index : index + 1])
    for cell, covered in spans.items():
        name = "、".join(dict.fromkeys(filter(None, covered)))
        yield f"{name}：{one_line(cell.text)}" if name else one_line(cell.text)
