"""A table put together again from the articles that hold its rows."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache

from knowledge.models import Article
from knowledge.search.word_lists import Patterns
from knowledge.text.rows import cells_of, table_name
from knowledge.text.spelling import normalize

WORDS = Patterns("tables.toml").section("words")
_DAYS = "一二三四五六日"


@dataclass(frozen=True)
class Column:
    name: str
    rows: dict[str, set[int]]  # by value

    @cached_property
    def values(self) -> str:
        return "\n".join(self.rows)

    @cached_property
    def is_yes_or_no(self) -> bool:
        return all(WORDS["yes"].fullmatch(value) or WORDS["no"].fullmatch(value) for value in self.rows)


@dataclass(frozen=True, eq=False)
class Table:
    heading: str
    rows: list[tuple[int, str]]  # the article's id and the line
    columns: list[Column]
    remarks: dict[int, list[str]]  # by article, its lines that are no rows, such as 单位：万元


def holds_rows(article: Article) -> bool:
    if "；" not in article.text:
        return False
    names = Counter(name for line in article.text.split("\n") for name in cells_of(line, article.clause))
    return sum(count > 1 for count in names.values()) > 1 or bool(
        names and table_name(article.clause) != article.clause
    )


def table_of(article: Article, stamp: int) -> Table:
    """`stamp` is the document's, and changes with any of its articles."""
    name = table_name(article.clause)
    alone = article.pk if name == article.clause else None
    return _table(article.document_id, stamp, article.document.title, article.chapter, article.section, name, alone)


def spelled(text: str) -> str:
    """Normalized, with one name for each day of the week."""
    plain = WORDS["weekday"].sub(lambda day: f"周{day[1].replace('天', '日')}", normalize(text))
    return WORDS["weekend"].sub("周六周日", plain)


@lru_cache(maxsize=32)
def _table(document: int, stamp: int, title: str, chapter: str, section: str, name: str, alone: int | None) -> Table:
    articles = Article.objects.filter(document=document, chapter=chapter, section=section, clause__startswith=name)
    rows: list[tuple[int, str]] = []
    remarks: dict[int, list[str]] = {}
    columns: dict[str, dict[str, set[int]]] = {}
    for pk, clause, text in articles.values_list("pk", "clause", "text"):
        if pk != alone if alone else table_name(clause) != name:
            continue
        for line in text.split("\n"):
            if cells := cells_of(line, clause):
                for column, value in cells.items():
                    columns.setdefault(column, {}).setdefault(_value(value), set()).add(len(rows))
                rows.append((pk, line))
            else:
                remarks.setdefault(pk, []).append(line)
    named = [Column(spelled(column), values) for column, values in columns.items()]
    return Table(
        normalize(f"{title} {name}"), rows, [c for c in named if not WORDS["serial"].fullmatch(c.name)], remarks
    )


@lru_cache(maxsize=10_000)
def _value(cell: str) -> str:
    """周一至周六 is open on 周三, and 周六休息 is not on 周六."""
    return WORDS["weekdays"].sub(_each_day, WORDS["closed"].sub("", spelled(cell))).strip()


def _each_day(days: re.Match[str]) -> str:
    return "".join(f"周{day}" for day in _DAYS[_DAYS.index(days[1]) : _DAYS.index(days[2]) + 1])
