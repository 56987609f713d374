"""From pages of lines to paragraphs: running heads and page numbers go, and wrapped lines are rejoined."""

import re
from collections import Counter
from statistics import median

from knowledge.outline.blocks import Block, Paragraph, Table
from knowledge.outline.cleaning import clean, squeeze
from knowledge.outline.dates import is_date
from knowledge.outline.labels import SENTENCE_END, article_label, is_labelled, is_mention
from knowledge.outline.unwrapping import join_lines
from knowledge.readers.layout import Page, Span

_PAGE_NUMBER = re.compile(
    r"[-—－–一_·.•~(（]{0,2}[0-9IVX]{1,4}[-—－–一_·.•~)）]{0,2}|第[0-9]+页.{0,8}|共[0-9]+页第[0-9]+页|(page)?[0-9]+(/|of)[0-9]+",
    re.I,
)
# What a browser adds when it prints: the address, 1/7, the time.
_PRINT_MARK = re.compile(
    r"https?://|file:///|^[0-9]+ ?(/|of) ?[0-9]+ |^[0-9/-]{8,10},? ?[上下午]{0,2}[0-9]{1,2}:[0-9]{2}"
)
_MARGIN = 0.15


def page_blocks(pages: list[Page]) -> list[Block]:
    _drop_running_heads(pages)
    columns = [(column, page) for page in pages for column in page.columns if column]
    all_lines = [line for column, _ in columns for line in column if isinstance(line, Span)]
    body_size = median(line.size for line in all_lines) if all_lines else 0.0
    measures = [_measure([line for line in column if isinstance(line, Span)]) for column, _ in columns]
    usual: dict[tuple[int, bool], list[tuple[float, float]]] = {}
    for (_, page), measure in zip(columns, measures, strict=True):
        usual.setdefault(_shape(page), []).extend([measure] if measure else [])
    edges = {
        shape: (median(m[0] for m in found), median(m[1] for m in found)) for shape, found in usual.items() if found
    }
    flow = _Flow(body_size)
    for (column, page), measure in zip(columns, measures, strict=True):
        common = edges.get(_shape(page))
        if common and len(page.columns) == 1 and (not measure or measure[1] < common[1] - 3 * body_size):
            measure = common
        flow.add_column(column, measure or _guess(column, page))
    return flow.finish()


def page_list(numbers: list[int]) -> str:
    return "第" + "、".join(map(str, numbers[:10])) + (f"等{len(numbers)}页" if len(numbers) > 10 else "页")


def _shape(page: Page) -> tuple[int, bool]:
    return round(page.width / 20), len(page.columns) > 1


def _measure(lines: list[Span]) -> tuple[float, float] | None:
    """The left and right edges of the text, where enough lines run from one to the other."""
    long = sorted((line for line in lines if len(line.text) >= 12), key=lambda line: -line.right)
    for widest in long[:3]:
        full = [line for line in long if abs(line.right - widest.right) < 1.2 * widest.size]
        if len(full) >= 3:
            right = median(line.right for line in full)
            return min(line.left for line in lines if line.left > min(f.left for f in full) - 3 * line.size), right
    return None


def _guess(column: list[Span | Table], page: Page) -> tuple[float, float]:
    lines = [line for line in column if isinstance(line, Span)]
    left = min((line.left for line in lines), default=0.0)
    return left, max([page.width * 0.75, *(line.right for line in lines)])


def _drop_running_heads(pages: list[Page]) -> None:
    edges = [_edge_lines(page) for page in pages]
    counts = Counter(
        key for page, lines in zip(pages, edges, strict=True) for key in {_key(line, page) for line in lines}
    )
    for page, lines in zip(pages, edges, strict=True):
        dropped = set()
        for line in lines:
            words, place = _key(line, page)
            repeats = sum(counts[words, place + step] for step in (-1, 0, 1))
            is_own = is_labelled(line.text) or line.text.startswith("附") or line.text.endswith(SENTENCE_END)
            is_marginal = not 0.055 < line.middle / page.height < 0.945
            if (
                _PAGE_NUMBER.fullmatch(squeeze(clean(line.text)))
                or (is_marginal and _PRINT_MARK.search(line.text))
                or (repeats >= max(2, len(pages) / 3) and not is_own)
            ):
                dropped.add(id(line))
        page.columns = [[line for line in column if id(line) not in dropped] for column in page.columns]


def _edge_lines(page: Page) -> list[Span]:
    lines = sorted(
        (line for column in page.columns for line in column if isinstance(line, Span)), key=lambda line: line.middle
    )
    top = [line for line in lines[:2] if line.middle < page.height * _MARGIN]
    return top + [line for line in lines[-2:] if line.middle > page.height * (1 - _MARGIN)]


def _key(line: Span, page: Page) -> tuple[str, int]:
    return re.sub(r"[0-9]+", "0", squeeze(line.text)), round(line.middle / page.height * 100)


class _Flow:
    """Collects lines into paragraphs, across columns and pages."""

    def __init__(self, body_size: float) -> None:
        self._body_size = body_size
        self._blocks: list[Block] = []
        self._pieces: list[str] = []
        self._above: Span | None = None  # the last line, if it reached the right edge
        self._first_indent = 0.0
        self._prominent = False

    def add_column(self, column: list[Span | Table], edges: tuple[float, float]) -> None:
        left, right = edges
        for index, line in enumerate(column):
            if isinstance(line, Table):
                self._add_table(line, opens_page=index == 0)
                continue
            indent, spare = (line.left - left) / line.size, (right - line.right) / line.size
            if self._above and self._continues(self._above, line, indent):
                self._pieces.append(join_lines(self._above.text, line.text)[len(self._above.text.rstrip()) :])
            else:
                self._end_paragraph()
                self._pieces, self._first_indent = [line.text.rstrip()], indent
                self._prominent = line.size > self._body_size * 1.25 or (indent > 3 and abs(indent - spare) < 2)
            is_full = spare < 1.6 or (
                spare < 4 and len(line.text) > 15 and indent < 3.5 and not line.text.endswith(SENTENCE_END)
            )
            self._above = line if is_full and (indent < 8 or len(line.text) > 18) else None

    def finish(self) -> list[Block]:
        self._end_paragraph()
        return self._blocks

    def _continues(self, above: Span, line: Span, indent: float) -> bool:
        text = clean(line.text)
        finished = above.text.rstrip().rstrip("”）").endswith(SENTENCE_END)
        if not 0.7 < line.size / above.size < 1.4 or line.middle - above.middle > 3.5 * max(line.size, above.size):
            return False
        if is_date(text):
            return False
        if is_labelled(text) and not is_mention(text):
            label = article_label(text)
            return not finished and indent < 1 <= self._first_indent and not (label and label.spaced)
        if finished:
            hangs = self._first_indent < 1 <= indent and not above.text.rstrip().endswith(("。", "："))
            return hangs or (
                indent < 1 and (self._first_indent >= 1 or not above.text.rstrip().endswith(("。", "：", "？")))
            )
        is_title = self._prominent and above.size > self._body_size * 1.15 > line.size
        return not is_title and not (
            1 <= indent < 3 and abs(indent - self._first_indent) < 0.5 and above.text.rstrip().endswith("）")
        )

    def _add_table(self, table: Table, opens_page: bool) -> None:
        self._end_paragraph()
        last = self._blocks[-1] if self._blocks else None
        if not (opens_page and isinstance(last, Table) and len(last.rows[-1]) == len(table.rows[0])):
            self._blocks.append(table)
            return
        rows = list(table.rows)
        for header in last.rows[:3]:
            if rows and [cell.text for cell in rows[0]] == [cell.text for cell in header]:
                del rows[0]
        # A cell merged downwards goes on, empty, on the next page.
        carried = {
            cell: above
            for cell, above, higher in zip(rows[0] if rows else [], last.rows[-1], last.rows[-2:][0], strict=False)
            if not cell.text and above is higher and len(last.rows) > 1
        }
        last.rows += [[carried.get(cell, cell) for cell in row] for row in rows]

    def _end_paragraph(self) -> None:
        if self._pieces:
            self._blocks.append(Paragraph("".join(self._pieces), prominent=self._prominent))
        self._pieces, self._above = [], None
