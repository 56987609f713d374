"""What a question asks of a table's rows: 南湖区, 永安中路支行, 周六能办."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import rjieba

from knowledge.search.question import matter
from knowledge.search.question.query import Query
from knowledge.search.selection.table import WORDS, Column, Table, spelled
from knowledge.search.word_lists import word_list

LAST_CHARACTERS, LONGEST_VALUE = 200, 20
_CLAUSE_END = re.compile("[,。;?!]")


@dataclass(frozen=True)
class Filter:
    column: str
    words: str  # for the citizen
    rows: frozenset[int]
    is_flag: bool = False

    @property
    def names_a_row(self) -> bool:
        return len(self.rows) == 1 and not self.is_flag


def filters_in(query: Query, table: Table) -> list[Filter]:
    text = spelled(query.text[-LAST_CHARACTERS:])
    found = [*_values(text, table), *_absent_places(text, table)]
    for everyday, officials in query.translations.items():
        # The glossary's word stands in for the asker's only where it is a cell's whole value or a subject.
        if not any(everyday in each.words for each in found) and any(
            c.subject for c in query.concepts if c.spellings[0] == everyday
        ):
            found += filter(None, [_filter(officials[0], table)])
    found += [flag for column in table.columns if column.is_yes_or_no and (flag := _flag(text, column, table))]
    return [each for each in found if len(each.rows) < len(table.rows) or each.is_flag]


def rows_passing(filters: list[Filter]) -> list[int]:
    """Two values of one column are alternatives. Whether a named row says yes or no is the answer, not a filter."""
    is_named = any(each.names_a_row for each in filters)
    by_column: dict[str, frozenset[int]] = {}
    for each in filters:
        if not (is_named and each.is_flag):
            by_column[each.column] = by_column.get(each.column, frozenset()) | each.rows
    return sorted(frozenset.intersection(*by_column.values()))


def _values(text: str, table: Table) -> Iterator[Filter]:
    """The longest runs of whole words that some cell holds."""
    edges = [0, *accumulate(map(len, rjieba.cut(text, False)))]
    reach = 0
    for number, start in enumerate(edges):
        if start < reach:
            continue
        for end in reversed(edges[number + 1 : number + LONGEST_VALUE]):
            phrase = text[start:end]
            is_held = len(phrase) > 1 and any(phrase in column.values for column in table.columns)
            if is_held and (found := _filter(phrase, table)):
                reach = end
                yield found
                break


def _filter(phrase: str, table: Table) -> Filter | None:
    columns = [column for column in table.columns if not column.is_yes_or_no]
    if phrase.isascii() and len(phrase) < 4:
        return None
    if whole := next((column for column in columns if phrase in column.rows), None):
        # 身份证 is also in 临时身份证, but the row of that very name is the one meant.
        return Filter(whole.name, phrase, frozenset(whole.rows[phrase]))
    words = rjieba.cut(phrase, False)
    is_idle = all(len(word) == 1 or word in word_list("filler.txt") for word in words) and len(phrase) < 3
    is_heading = phrase in table.heading or any(phrase in column.name for column in table.columns)
    if is_idle or is_heading or not (phrase[0].isalnum() and phrase[-1].isalnum()):
        return None
    if matter.WORDS["general"].fullmatch(phrase) and not matter.stages_in(phrase):
        return None
    pattern = re.compile(r"(?<!\d)" * phrase[0].isdigit() + re.escape(phrase) + r"(?!\d)" * phrase[-1].isdigit())
    for column in sorted(columns, key=lambda column: len(column.values)):
        if pattern.search(column.values):
            rows = frozenset().union(*(rows for value, rows in column.rows.items() if pattern.search(value)))
            return Filter(column.name, phrase, rows)
    return None


def _absent_places(text: str, table: Table) -> Iterator[Filter]:
    """Asked for a district that the table lacks, the other districts' rows are no answer."""
    for column in table.columns:
        endings = {
            found[0] if (found := WORDS["division"].fullmatch(v[-1:]) or WORDS["division"].fullmatch(v[-2:])) else ""
            for v in column.rows
        }
        if all(endings):
            tagged = rjieba.tag(text, False)
            for (word, tag), (following, _) in zip(tagged, [*tagged[1:], ("", "")], strict=True):
                place = word + following * (following in endings)
                is_known = word in table.heading or any(word in other.values for other in table.columns)
                if tag == "ns" and len(place) > 2 and place.endswith(tuple(endings)) and not is_known:
                    yield Filter(column.name, place, frozenset())


def _flag(text: str, column: Column, table: Table) -> Filter | None:
    point = WORDS["whether"].sub("", column.name)
    points = re.findall("周.", point) or [point]
    clause = next((part for part in _CLAUSE_END.split(text) if any(each in part for each in points)), None)
    if len(point) < 2 or point.startswith("#") or clause is None or point in table.heading:
        return None
    yes = frozenset().union(*(rows for value, rows in column.rows.items() if WORDS["yes"].fullmatch(value)))
    if WORDS["denial"].search(clause):
        return Filter(column.name, f"{column.name}：否", frozenset(range(len(table.rows))) - yes, is_flag=True)
    return Filter(column.name, f"{column.name}：是", yes, is_flag=True)
