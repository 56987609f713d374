"""CSV and its relatives, told from prose by a header and rows of the same width."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from knowledge.outline.blocks import Cell, Content, Table
from knowledge.outline.cleaning import clean
from knowledge.outline.faqs import is_faq_header
from knowledge.outline.labels import is_labelled
from knowledge.outline.structure import UnreadableFile
from knowledge.readers.limits import check_cells, check_paragraphs

_SEPARATORS = ",\t;|，；"
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


def read_delimited(text: str) -> Content | None:
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    text = text.replace("\x00", "")
    for separator in declared[1] if declared else _SEPARATORS:
        if width := _width(text[:50_000], separator):
            check_cells(text.count(separator))
            check_paragraphs(text.count("\n"))
            return Content([Table(_rows(text, separator, width))])
    return None


def _width(sample: str, separator: str) -> int:
    """The number of columns, or 0 if the text is no table with this separator."""
    if re.search(r"^\|? *:?-{2,}:? *\|", sample, re.MULTILINE):
        return 0
    reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    rows = list(islice((row for row in reader if "".join(row).strip()), 200))
    for row in rows[:8]:
        if is_faq_header([clean(text) for text in row]):
            return len(row)
        if len(row) == 1 and is_labelled(clean(row[0])):
            return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if separator in "，；" or not widths:
        return 0
    width, count = widths.most_common(1)[0]
    header = next((row for row in rows if sum(bool(text.strip()) for text in row) > 1), None)
    if header is None or count < 2 or count < (len(rows) - 2) * 0.8 or count * 2 <= len(rows):
        return 0
    asks = header[0].strip().endswith(("？", "?"))
    is_prose = is_labelled(clean(header[0]) + " ") or any(len(text) > 60 or "。" in text for text in header)
    return width if asks or not is_prose else 0


def _rows(text: str, separator: str, width: int) -> list[list[Cell]]:
    # The last line shows whether a quotation mark left open has swallowed the rest of the file.
    reader = csv.reader(io.StringIO(f"{text}\n\x01"), delimiter=separator, skipinitialspace=True)
    rows = []
    line = 1
    try:
        for row in reader:
            if "".join(row[width:]).strip():
                raise UnreadableFile(
                    f"第 {line} 行的列数比表头多。请给含有分隔符的内容加上英文双引号，或另存为 .xlsx 后上传。"
                )
            if row and row[-1].endswith("\n\x01"):
                raise csv.Error
            rows.append([Cell(value) for value in row[:width]])
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableFile(f"第 {line} 行的引号没有配对。请改正，或另存为 .xlsx 后上传。") from error
    return rows[:-1]
