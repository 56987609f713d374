"""Excel's XML workbooks, read cell by cell: the libraries allocate whatever range a file claims."""

import io
import posixpath
import re
from collections.abc import Iterator
from functools import reduce

from knowledge.outline.blocks import Content
from knowledge.readers.archives import Archive, Element, attribute, elements, number, parse_xml
from knowledge.readers.limits import check_cells
from knowledge.readers.sheets import BUILT_IN_FORMATS, Merge, Sheet, sheet_table, sheets_content, shown

_REFERENCE = re.compile(r"\$?([A-Z]{0,3})\$?([0-9]{0,7})")
_ESCAPE = re.compile("_x([0-9A-F]{4})_")
_LAST = 1 << 21


def read_xlsx(archive: Archive) -> Content:
    return sheets_content(xlsx_sheets(archive))


def xlsx_sheets(archive: Archive) -> Iterator[Sheet]:
    workbook = parse_xml(archive.open("xl/workbook.xml"))
    targets = archive.relationships("xl/workbook.xml")
    reader = _Reader(archive, attribute(workbook.find("workbookPr"), "date1904") in ("1", "true"))
    # Each part once, however many sheets name it.
    for part, sheet in {targets.get(attribute(s, "id") or "", ""): s for s in workbook.iter("sheet")}.items():
        if part not in archive or posixpath.basename(posixpath.dirname(part)) == "chartsheets":
            continue
        values, merges = reader.cells(part)
        hidden = sheet.get("state", "visible") != "visible"
        yield Sheet(sheet.get("name", ""), values, merges, hidden, reader.uncalculated)


def read_excel_xml(data: bytes) -> Content:
    """The "XML Spreadsheet 2003" that many business systems export as .xls."""
    content = Content([])
    root = parse_xml(io.BytesIO(data))
    codes = {attribute(style, "ID"): attribute(style.find("NumberFormat"), "Format") for style in root.iter("Style")}
    for sheet in root.iter("Worksheet"):
        values: dict[tuple[int, int], str] = {}
        merges: list[Merge] = []
        top = 0
        for row in sheet.iter("Row"):
            top, right = number(row, top + 1, "Index"), 1
            for cell in row.iter("Cell"):
                left = number(cell, right, "Index")
                right = left + 1 + number(cell, 0, "MergeAcross")
                merges.append((top, top + 1 + number(cell, 0, "MergeDown"), left, right))
                if (value := cell.find("Data")) is not None and (text := "".join(map(str, value.itertext())).strip()):
                    code = (codes.get(attribute(cell, "StyleID")) or "").replace("Percent", "0.00%")
                    is_number = attribute(value, "Type") == "Number" and "0" in code
                    values[top, left] = (
                        shown(float(text), code, False) if is_number else text.removesuffix("T00:00:00.000")
                    )
        content.blocks.append(sheet_table(attribute(sheet, "Name") or "", values, merges))
    return content


class _Reader:
    def __init__(self, archive: Archive, from_1904: bool) -> None:
        self._archive, self._from_1904 = archive, from_1904
        self.uncalculated = False
        strings, styles = archive.tree("xl/sharedStrings.xml"), archive.tree("xl/styles.xml")
        self._strings = [] if strings is None else [_string(entry) for entry in strings.iter("si")]
        self._codes: list[str] = []
        if styles is not None:
            custom = {number(f, 0, "numFmtId"): f.get("formatCode", "") for f in styles.findall("numFmts/numFmt")}
            codes = BUILT_IN_FORMATS | custom
            self._codes = [codes.get(number(style, 0, "numFmtId"), "") for style in styles.findall("cellXfs/xf")]

    def cells(self, part: str) -> tuple[dict[tuple[int, int], str], list[Merge]]:
        values: dict[tuple[int, int], str] = {}
        merges: list[Merge] = []
        row, self.uncalculated = 0, False
        for element in elements(self._archive.open(part)):
            if element.tag == "row":
                row, column = number(element, row + 1, "r"), 0
                for cell in element.iter("c"):
                    column = _place(cell.get("r", ""))[1] or column + 1
                    if (text := self._text(cell)).strip():
                        values[row, column] = text
                check_cells(len(values))
                element.clear()
            elif element.tag == "mergeCell":
                (top, left), (bottom, right) = map(_place, element.get("ref", "").partition(":")[::2])
                # LibreOffice writes whole rows as 4:4.
                merges.append((top or 1, (bottom or _LAST) + 1, left or 1, (right or _LAST) + 1))
        return values, merges

    def _text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext("v") or ""
        if (inline := cell.find("is")) is not None:
            return _string(inline)
        if not value or kind == "e":
            self.uncalculated |= kind == "n" and cell.find("f") is not None
            return ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "是" if value == "1" else "否"
        if kind != "n" or not re.fullmatch(r"-?[0-9.]{1,30}([eE][+-]?[0-9]{1,2})?", value):
            return value.removesuffix("T00:00:00")
        style = number(cell, 0, "s")
        return shown(float(value), "".join(self._codes[style : style + 1]), self._from_1904)


def _string(entry: Element) -> str:
    text = "".join(piece.text or "" for piece in entry.findall("t") + entry.findall("r/t"))
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)


def _place(reference: str) -> tuple[int, int]:
    """Row and column, from 1; 0 where the reference leaves one out."""
    match = _REFERENCE.fullmatch(reference.upper())
    letters, digits = match.groups() if match else ("", "")
    return int(digits or 0), reduce(lambda total, letter: total * 26 + ord(letter) - 64, letters, 0)
