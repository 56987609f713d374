"""What the spreadsheet formats share: numbers as Excel shows them, and sparse cells as a table."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal

from knowledge.outline.blocks import Cell, Content, Rounded, Table
from knowledge.readers.limits import check_cells

Merge = tuple[int, int, int, int]  # top, bottom, left, right, the ends excluded

# The formats that Excel knows by number, as its Chinese edition shows them.
BUILT_IN_FORMATS = {1: "0", 2: "0.00", 3: "0", 4: "0.00", 9: "0%", 10: "0.00%", 22: "yyyy-m-d h:mm", 57: "yyyy-m"}
BUILT_IN_FORMATS |= dict.fromkeys((14, 15, 30, 31), "yyyy-m-d") | dict.fromkeys((17, 27, 36, 50, 52), "yyyy-m")
BUILT_IN_FORMATS |= dict.fromkeys((16, 28, 29, 51, 53, 54, 58), "m-d")
BUILT_IN_FORMATS |= dict.fromkeys((18, 19, 20, 21, 32, 33, 34, 35, 55, 56), "h:mm")
_EPOCHS = {False: datetime(1899, 12, 30, tzinfo=UTC), True: datetime(1904, 1, 1, tzinfo=UTC)}
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general', re.IGNORECASE)


@dataclass(frozen=True)
class Sheet:
    name: str
    values: dict[tuple[int, int], str]  # by row and column, from 1
    merges: list[Merge]
    hidden: bool
    uncalculated: bool = False


def sheets_content(sheets: Iterable[Sheet]) -> Content:
    content = Content([])
    size, uncalculated = 0, False
    for sheet in sheets:
        uncalculated |= sheet.uncalculated
        if sheet.values and sheet.hidden:
            content.warnings.append(f"工作表“{sheet.name}”是隐藏的，没有导入。")
        elif sheet.values:
            content.blocks.append(table := sheet_table(sheet.name, sheet.values, sheet.merges))
            size += sum(map(len, table.rows))
            check_cells(size)
    if uncalculated:
        content.warnings.append(
            "有些公式没有保存计算结果，这些单元格没有导入。请用 Excel 或 WPS 打开并保存后重新上传。"
        )
    return content


def shown(value: float, code: str, from_1904: bool) -> str:
    code = code.partition(";")[0][:100]
    bare = _LITERAL.sub("", code).lower()
    if re.search("[ymdh]", bare) and 0 <= value < 2_900_000:
        moment = _EPOCHS[from_1904] + timedelta(seconds=round(value * 86400))
        has_day = "d" in bare
        day = (
            f"{moment.year}年" * ("y" in bare)
            + f"{moment.month}月" * (has_day or "y" in bare)
            + f"{moment.day}日" * has_day
        )
        return day + f"{moment.hour}:{moment.minute:02}" * ("h" in bare) or f"{value:.15g}"
    number = Decimal(f"{value:.15g}") * (100 if "%" in bare else 1)
    digits = re.search(r"(0+)(?:\.(0+))?(?![.#0e])", bare) if abs(value) < 1e15 and "#." not in bare else None
    if digits and not re.search("[.][0]*#|e[+-]", bare):
        rounded = number.quantize(Decimal(10) ** -min(len(digits[2] or ""), 10), ROUND_HALF_UP)
        text = f"{rounded:f}".zfill(len(digits[1]))
    else:
        text = f"{number.normalize():f}"
    unit = re.search(r'(?:[0#]|general)[_ )\\]*"?([\u4e00-\u9fff][\u4e00-\u9fff/]*)"?[_ )]*$', code, re.IGNORECASE)
    text += "%" * ("%" in bare) + (unit[1] if unit else "")
    return Rounded(text) if abs(value) >= 1e15 else text


def sheet_table(name: str, values: dict[tuple[int, int], str], merges: list[Merge]) -> Table:
    """Only rows and columns that hold something count, however large a range the sheet claims."""
    rows, columns = (sorted({place[axis] for place in values}) for axis in (0, 1))
    size = len(rows) * len(columns)
    check_cells(size)
    grid = [[Cell(values.get((row, column), "")) for column in columns] for row in rows]
    for top, bottom, left, right in merges:
        if (top, left) not in values:
            continue
        first, last = bisect_left(columns, left), bisect_left(columns, right)
        covered = grid[bisect_left(rows, top) : bisect_left(rows, bottom)]
        size += len(covered) * (last - first)
        check_cells(size // 2)
        for cells in covered:
            cells[first:last] = covered[0][first : first + 1] * (last - first)
    return Table(grid, name, rows)
