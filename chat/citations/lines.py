"""A line of an answer: what its Markdown prefix says it is."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from knowledge.text.numerals import to_chinese, to_number

_CHINESE = tuple(map(to_chinese, range(1, 100)))
_CIRCLED = tuple("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳")
_ARABIC = tuple(str(number) for number in range(1, 100))
_NUMERAL = "[一二三四五六七八九十]{1,3}"
BULLET = re.compile(
    rf"(?:[-*+](?=\s)|-(?=[\u3400-\u9fff])|[•·●▪]|(?P<plain>\d{{1,2}})(?:[.．](?!\d)|[)）]|、(?!\d))"
    rf"|[(（](?P<enclosed>\d{{1,2}}|{_NUMERAL})[)）]|(?P<chinese>{_NUMERAL})、(?!{_NUMERAL})|(?P<circled>[①-⑳]))\s*"
)
_MARGIN = re.compile(r"(?P<quote>(?:\s*>)+ ?)?(?P<indent>\s*)(?:(?P<hashes>#{1,6})(?!#)\s*)?")


class Shape(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    ITEM = auto()
    ROW = auto()


@dataclass(frozen=True)
class Bullet:
    template: str = "- "
    numerals: tuple[str, ...] = ()

    @property
    def is_markdown(self) -> bool:
        return self.template in ("- ", "{}. ")

    def write(self, number: int) -> str:
        return self.template.format(self.numerals[number - 1] if 0 < number <= len(self.numerals) else number)


@dataclass(eq=False)
class Line:
    shape: Shape = Shape.PARAGRAPH
    after_blank: bool = True
    quoted: bool = False
    indent: int = 0
    level: int = 0  # a heading's number of hashes
    bullet: Bullet = Bullet()
    number: int = 0
    serial_title: str = ""  # of a table's header, if its first column numbers the rows
    keeps_number: bool = False  # a source's item does, even where others are left out
    inside: "Line | None" = None  # the list item that holds this line


def read_bullet(found: re.Match[str]) -> tuple[Bullet, int]:
    """The style and number of a match of BULLET."""
    if not found.lastgroup:
        return Bullet(), 0
    numeral = found[found.lastgroup]
    template = {"plain": "{}. ", "enclosed": "（{}）", "chinese": "{}、", "circled": "{} "}[found.lastgroup]
    if numeral in _CIRCLED:
        return Bullet(template, _CIRCLED), _CIRCLED.index(numeral) + 1
    return Bullet(template, _ARABIC if numeral.isdecimal() else _CHINESE), to_number(numeral)


def read_line(text: str, after_blank: bool) -> tuple[Line, int]:
    """The line that starts with this text, and the length of its prefix."""
    margin = _MARGIN.match(text)
    assert margin  # every part of the pattern is optional
    line = Line(after_blank=after_blank, quoted=bool(margin["quote"]), indent=len(margin["indent"].expandtabs(4)))
    if margin["hashes"]:
        line.shape, line.level = Shape.HEADING, len(margin["hashes"])
    elif bullet := BULLET.match(text, margin.end()):
        line.shape = Shape.ITEM
        line.bullet, line.number = read_bullet(bullet)
        return line, bullet.end()
    elif "|" in text:
        line.shape = Shape.ROW
    return line, margin.end()


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))]


def is_table_rule(text: str) -> bool:
    return "|" in text and "-" in text and not text.strip("|-: \t")
