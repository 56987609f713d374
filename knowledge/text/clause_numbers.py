"""Reads 第N条 however it is written."""

import re
from typing import NamedTuple

from knowledge.text.numerals import CHINESE, to_chinese, to_number

_NUMBER = rf"(?:{CHINESE}|\d{{1,9}})"


class ClauseNumber(NamedTuple):
    number: int
    insertion: int = 0  # 第一百三十三条之一

    def __str__(self) -> str:
        return f"第{to_chinese(self.number)}条" + (f"之{to_chinese(self.insertion)}" if self.insertion else "")


def clause_pattern(*, damaged: bool = False, english: bool = False) -> re.Pattern[str]:
    """`damaged`: the 第 or the 条 may be lost, as in a scan. `english`: "Article 8" counts too."""
    optional = "?" * damaged
    chinese = (
        rf"(?P<opening>第){optional}\s?(?P<number>{_NUMBER})(?:\s?(?P<closing>[条條])){optional}"
        r"(?:之(?P<insertion>[一二三四五六七八九十]{1,3}|\d{1,2}))?"
    )
    return re.compile(chinese + r"|\b(?i:article) (?P<english>\d{1,4})" * english)


CLAUSE = clause_pattern()
CLAUSE_OR_ARTICLE = clause_pattern(english=True)
# After a law's name people often leave out the 第.
BARE_CLAUSE = re.compile(rf"(?<=[法典例定则释》])\s*({_NUMBER}条)(?!件)")


def number_of(match: re.Match[str]) -> ClauseNumber:
    """For a match of any `clause_pattern`."""
    return ClauseNumber(to_number(match["number"] or match["english"]), to_number(match["insertion"] or ""))


def clause_number(clause: str) -> ClauseNumber | None:
    """The number in a label such as 第九条; None for a heading or a question."""
    match = CLAUSE.match(clause)
    return number_of(match) if match else None


def clauses_named(text: str) -> set[ClauseNumber]:
    return set(map(number_of, CLAUSE_OR_ARTICLE.finditer(text)))
