"""Excel 97-2003 workbooks."""

import io

import xlrd

from knowledge.outline.blocks import Content
from knowledge.outline.structure import UnreadableFile
from knowledge.readers.limits import ENCRYPTED, check_cells
from knowledge.readers.sheets import BUILT_IN_FORMATS, hidden_sheet_warning, sheet_table, shown


def read_xls(data: bytes) -> Content:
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
    content = Content([])
    size = 0
    for index in range(book.nsheets):
        sheet = book.sheet_by_index(index)
        values = {}
        for row in range(sheet.nrows):
            for column, value in enumerate(sheet.row_values(row)):
                if value != "" and (text := _text(book, sheet.cell(row, column))).strip():
                    values[row, column] = text
            check_cells(size + len(values))
        if values and sheet.visibility:
            content.warnings.append(hidden_sheet_warning(sheet.name))
        elif values:
            content.blocks.append(table := sheet_table(sheet.name, values, sheet.merged_cells))
            size += sum(map(len, table.rows))
        book.unload_sheet(index)
    return content


def _text(book: xlrd.Book, cell: xlrd.sheet.Cell) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        key = book.xf_list[cell.xf_index].format_key if cell.xf_index < len(book.xf_list) else 0
        code = BUILT_IN_FORMATS.get(key) or getattr(book.format_map.get(key), "format_str", "") or ""
        return shown(float(cell.value), code, bool(book.datemode))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "是" if cell.value else "否"
    return "" if cell.ctype == xlrd.XL_CELL_ERROR else str(cell.value)
