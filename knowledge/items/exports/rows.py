"""One item as an export gives it, and the whole export."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from knowledge.items.exports.cells import BadRow, code_of, fee, readable_limit, tidy, time_limit
from knowledge.items.exports.columns import Columns, note_of
from knowledge.items.exports.grids import Record
from knowledge.items.fields import Field, is_gap
from knowledge.items.place_names import UnclearRegion, paths_of

LONGEST = {"编码": 100, "事项名称": 500, "实施主体": 300, "日常用语": 2000}
LONGEST_FIELD = 20_000
_LEVELS = ("province", "city", "district", "street")


@dataclass(frozen=True)
class Row:
    """What the export has no column for is None, or absent from `fields`. An empty cell is an empty text."""

    place: str
    code: str
    name: str
    region: str | None  # a path
    everyday: str | None
    fields: dict[str, str]


@dataclass
class Export:
    rows: list[Row] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The cells of the rows that could not be read. An item that they name is not missing.
    unread: set[str] = field(default_factory=set)
    inactive: list[Row] = field(default_factory=list)


def row_of(records: Sequence[Record], columns: Columns) -> Row:
    """An item has several records where its code is merged down over them."""

    def joined(places: Sequence[int]) -> str:
        cells = (record.cells[at] for at in places for record in records if at < len(record.cells))
        return "\n".join(dict.fromkeys(filter(None, (tidy(cell.text) for cell in cells))))

    def limit(kind: str) -> str:
        notes = "".join(note_of(columns.names[at]) for at in columns.known.get(kind, [])[:1])
        return readable_limit(values.get(kind, ""), values.get(f"{kind}_unit") or notes)

    if records[0].fault:
        raise BadRow(records[0].fault)
    values = {kind: joined(places) for kind, places in columns.known.items()}
    code = code_of(records[0].cells[columns.known["code"][0]].text if values["code"] else "")
    if values.keys() & {"promised", "legal", Field.TIME}:
        values[Field.TIME] = time_limit(limit("promised"), limit("legal"), limit(Field.TIME))
    if "charged" in values:
        values[Field.FEE] = fee(values.get(Field.FEE, ""), values["charged"])
    fields = {name.value: values[name] for name in Field if name in values}
    fields |= {name: joined(places) for name, places in columns.others.items()}
    name = values["name"].replace("\n", "")
    return _checked(Row(records[0].place, code, name, _region(values), values.get("everyday"), fields))


def _region(values: dict[str, str]) -> str | None:
    if not values.keys() & {"region", *_LEVELS}:
        return None
    try:
        paths = paths_of("/".join(values.get(level, "") for level in _LEVELS))
        named = paths_of(values.get("region", ""))
    except UnclearRegion as error:
        raise BadRow(str(error)) from error
    if len(named) > 1 or len(paths) > 1:
        raise BadRow("写了不止一个区划，请每个区划各写一行")
    above, own = (each[0] if each else () for each in (paths, named))
    return "/".join(dict.fromkeys([*own, *above] if above and above[0] in own else [*above, *own]))


def _checked(row: Row) -> Row:
    if is_gap("", row.name):
        raise BadRow("没有事项名称")
    if not any(row.fields.values()):
        raise BadRow("只有编码和名称，没有别的内容")
    for name, text in {**row.fields, "编码": row.code, "事项名称": row.name, "日常用语": row.everyday or ""}.items():
        if len(text) > (longest := LONGEST.get(name, LONGEST_FIELD)):
            raise BadRow(f"{name}超过 {longest} 字的上限")
    return row
