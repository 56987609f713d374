"""A JSON export as rows: a list of objects, alone, wrapped in a reply or one to a line."""

import json
import re
from typing import Any

from knowledge.items.exports.columns import columns_of
from knowledge.items.exports.grids import Grid, Record
from knowledge.outline.blocks import Cell
from knowledge.outline.structure import UnreadableFile
from knowledge.readers.limits import check_cells

_DEEPEST = 5
_KEY = re.compile(r'("(?:[^"\\]|\\u[0-9a-fA-F]{4}){1,40}")\s*:')
# Numbers stay as they are written: a long code would lose digits as a float.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_SPACE = re.compile(r"\s*")


def json_grid(text: str) -> Grid | None:
    keys = map(_DECODER.decode, dict.fromkeys(_KEY.findall(text[:50_000])))
    if not re.match(r"\s*[\[{]", text) or not columns_of(list(keys)):
        return None
    try:
        entries = _entries(_values(text), _DEEPEST)
    except json.JSONDecodeError as error:
        raise UnreadableFile(f"JSON 的第 {error.lineno} 行第 {error.colno} 列格式有误。请改正或重新导出。") from error
    except RecursionError as error:
        raise UnreadableFile("JSON 的层级太深。请导出为事项的列表。") from error
    names = _names(entries)
    check_cells(len(entries) * len(names))
    records = [Record("", list(map(Cell, names)))]
    for number, entry in enumerate(entries, 1):
        cells = [Cell(_text(entry.get(name), _DEEPEST)) for name in names] if isinstance(entry, dict) else []
        records.append(Record(f"第 {number} 条", cells, "" if cells else "不是一个对象"))
    return Grid(records) if entries else None


def _values(text: str) -> list[Any]:
    values, at = [], 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        value, at = _DECODER.raw_decode(text, space.end())
        values.append(value)
    return values


def _names(entries: list[Any]) -> list[str]:
    return list(dict.fromkeys(name for entry in entries if isinstance(entry, dict) for name in entry))


def _entries(values: list[Any], depth: int) -> list[Any]:
    """The first list, at any depth, whose objects have a catalogue's columns."""
    if columns_of(_names(values)):
        return values
    inner = (list(value.values()) if isinstance(value, dict) else value for value in values if depth)
    return next(filter(None, (_entries(each, depth - 1) for each in inner if isinstance(each, list))), [])


def _text(value: Any, depth: int) -> str:
    if value is None or not depth:
        return ""
    if isinstance(value, bool):
        return "是" if value else "否"
    if isinstance(value, dict):
        return "；".join(f"{name}：{text}" for name, each in value.items() if (text := _text(each, depth - 1)))
    if isinstance(value, list):
        return "\n".join(text for each in value if (text := _text(each, depth - 1)))
    return str(value)
