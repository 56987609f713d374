"""Sums that are written out, such as （3500 − 800）× 20% = 540元, done again."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from chat.citations.checker.inference.quantities import BARE, Quantity, read_quantities

_NUMBER = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d{1,15}(?:\.\d{1,6})?"
_UNIT = r"(?:[%‰]|[一-鿿]{1,5})?(?:/[一-鿿]{1,3})*(?:\([^()\d]{1,10}\))?"
_OPERAND = rf"(?:[一-鿿]{{0,8}} ?\( ?){{0,3}}[一-鿿]{{0,8}} ?(?:{_NUMBER}) ?{_UNIT}(?: ?\)){{0,3}}"
_SIGNS = "-+−–×x*÷/=≈"
_EQUATION = re.compile(rf"(?=[(\d])(?:{_OPERAND})(?: ?[{_SIGNS}] ?{_OPERAND}){{1,30}}")
_TOKEN = re.compile(rf"(?P<number>(?:{_NUMBER}) ?{_UNIT})|[{_SIGNS}()]")
# Dates, ranges and phone numbers have dashes and slashes too.
_IS_SUM = re.compile("[+−×x*÷=≈]")
_MONTH = re.compile(r"\d月(?!薪|工资)")
_SUMS = dict.fromkeys("-−–", operator.sub) | {"+": operator.add}
_PRODUCTS = dict.fromkeys("×x*", operator.mul) | dict.fromkeys("÷/", operator.truediv)


@dataclass(frozen=True)
class Number:
    quantity: Quantity
    written: float  # 3 for 3年, and 0.2 for 20%
    precision: float

    @property
    def converted(self) -> float:
        """36 for 3年."""
        return self.written if self.quantity.unit == "percent" else self.quantity.value


Token = Number | str


@dataclass(frozen=True)
class Equation:
    start: int
    end: int
    operands: list[Quantity]
    result: Quantity
    correct: float | None  # what it comes to, if that is not what it says


def read_equations(text: str) -> Iterator[Equation]:
    """Those of folded text. A sum with no equals sign, as in a table's cell, gives its result too."""
    for match in _EQUATION.finditer(text):
        if not _IS_SUM.search(match[0]):
            continue
        sides: list[list[Token]] = [[]]
        for token in _TOKEN.finditer(text, *match.span()):
            if token[0] in "=≈":
                sides.append([])
            else:
                sides[-1].append(_number(token) if token["number"] else token[0])
        sides = [_balanced(side) for side in sides]
        has_a_date = _MONTH.search(text, max(0, match.start() - 2), match.end() + 3)
        if any(len(side) > 1 for side in sides) and not has_a_date:
            yield _equation(match, sides)


def _number(token: re.Match[str]) -> Number:
    digits = re.match(rf"({_NUMBER}) ?(万|[%‰])?", token[0])
    assert digits  # a token starts with its number
    scale = {"万": 10_000, "%": 0.01, "‰": 0.001}.get(digits[2], 1)
    written = float(digits[1].replace(",", "")) * scale
    read = next((each for each in read_quantities(token[0]) if isinstance(each, Quantity) and not each.start), None)
    quantity = Quantity(read.value if read else written, read.unit if read else BARE, *token.span())
    return Number(quantity, written, scale * 10.0 ** -len(digits[1].partition(".")[2]))


def _balanced(side: list[Token]) -> list[Token]:
    """Without the brackets of a remark that the sum stands in."""
    extra = side.count("(") - side.count(")")
    return side[extra:] if extra >= 0 else side[:extra]


def _equation(match: re.Match[str], sides: list[list[Token]]) -> Equation:
    working = next(side for side in sides if len(side) > 1)
    operands = [token.quantity for token in working if isinstance(token, Number)]
    stated = next((side[0] for side in reversed(sides) if len(side) == 1 and isinstance(side[0], Number)), None)
    # 3年 × 12 counts the years, whereas 2年 + 3个月 needs them as months.
    readings = [
        [_value(side, read) for side in sides]
        for read in (operator.attrgetter("written"), operator.attrgetter("converted"))
    ]
    value = readings[0][sides.index(working)]
    # A rounded result is right, but one that is out by a whole step is not.
    slack = min(stated.precision, abs(value) / 10) * (0.99 if value % 1 or "≈" in match[0] else 0) if stated else 0
    if stated and stated.precision >= 100:  # in 80 × 1.2 = 96万元 the 万 belongs to both sides
        readings.append(
            [each * (10_000 if len(side) > 1 else 1) for each, side in zip(readings[0], sides, strict=True)]
        )
    holds = any(all(abs(each - values[0]) <= slack + 1e-6 for each in values) for values in readings)
    return Equation(
        *match.span(), operands, stated.quantity if stated else Quantity(value, BARE), None if holds else value
    )


def _value(side: list[Token], read: Callable[[Number], float]) -> float:
    """Not a number where the sum is malformed, and so equal to nothing."""
    tokens = side[::-1]

    def chain(signs: dict[str, Callable[[float, float], float]], part: Callable[[], float]) -> float:
        value = part()
        while tokens and isinstance(sign := tokens[-1], str) and sign in signs:
            tokens.pop()
            value = signs[sign](value, part())
        return value

    def total() -> float:
        return chain(_SUMS, lambda: chain(_PRODUCTS, factor))

    def factor() -> float:
        token = tokens.pop()
        if isinstance(token, Number):
            return read(token)
        value = total()
        tokens.pop()
        return value

    try:
        return total()
    except (IndexError, ZeroDivisionError):
        return float("nan")
