"""Excel 97-2003 workbooks."""

import io
from collections.abc import Iterator

import xlrd

from knowledge.outline.blocks import Content
from knowledge.outline.structure import UnreadableFile
from knowledge.readers.limits import ENCRYPTED, check_cells
from knowledge.readers.sheets import BUILT_IN_FORMATS, Sheet, sheets_content, shown


def read_xls(data: bytes) -> Content:
    return sheets_content(xls_sheets(data))


def xls_sheets(data: bytes) -> Iterator[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableFile(ENCRYPTED) from error
        raise
    for index in range(book.nsheets):
        sheet = book.sheet_by_index(index)
        values = {}
        for row in range(sheet.nrows):
            for column, value in enumerate(sheet.row_values(row)):
                if value != "" and (text := _text(book, sheet.cell(row, column))).strip():
                    values[row + 1, column + 1] = text
            check_cells(len(values))
        merges = [(top + 1, bottom + 1, left + 1, right + 1) for top, bottom, left, right in sheet.merged_cells]
        yield Sheet(sheet.name, values, merges, bool(sheet.visibility))
        book.unload_sheet(index)


def _text(book: xlrd.Book, cell: xlrd.sheet.Cell) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        key = book.xf_list[cell.xf_index].format_key if cell.xf_index < len(book.xf_list) else 0
        code = BUILT_IN_FORMATS.get(key) or getattr(book.format_map.get(key), "format_str", "") or ""
        return shown(float(cell.value), code, bool(book.datemode))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "是" if cell.value else "否"
    return "" if cell.ctype == xlrd.XL_CELL_ERROR else str(cell.value)
