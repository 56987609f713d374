"""Reads 第N条 however it is written."""

import re
from typing import NamedTuple

import cn2an

_NUMBER = r"[0-9零〇一二两三四五六七八九十百千]{1,9}"
CLAUSE = re.compile(rf"第\s*({_NUMBER})\s*条(?:之([0-9一二三四五六七八九十]{{1,2}}))?")
# After a law's name people often leave out the 第.
BARE_CLAUSE = re.compile(rf"(?<=[法典例定则释》])\s*({_NUMBER}条)(?!件)")


class ClauseNumber(NamedTuple):
    number: int
    insertion: int = 0  # 第一百三十三条之一

    def __str__(self) -> str:
        chinese = re.sub("(?<=零)十", "一十", cn2an.an2cn(self.number))
        return f"第{chinese}条" + (f"之{cn2an.an2cn(self.insertion)}" if self.insertion else "")


def _value(numeral: str) -> int:
    digits = {character: value for value, character in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
    total = pending = 0
    for character in numeral:
        if unit := {"十": 10, "百": 100, "千": 1000}.get(character):
            total, pending = total + (pending or 1) * unit, 0
        else:
            pending = pending * 10 + (digits[character] if character in digits else int(character))
    return total + pending


def number_of(match: re.Match[str]) -> ClauseNumber:
    return ClauseNumber(_value(match[1]), _value(match[2] or ""))


def clause_number(clause: str) -> ClauseNumber | None:
    """The number in a normalized label such as 第九条; None for a heading or a question."""
    match = CLAUSE.match(clause)
    return number_of(match) if match else None
