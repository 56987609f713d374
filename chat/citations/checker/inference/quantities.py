"""Figures as things to reckon with: 3年8个月 is one length of time, and 2026年3月1日 one day."""

import calendar
import math
import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby

from chat.citations.checker.lexicon import pattern
from knowledge.text.figures import Figure, read_figures
from knowledge.text.numerals import to_number

BARE = "number"
_HEADS = pattern("sums.heads")
_NOT_RECKONED = ("phone", "area code", "clock", "weekday", "floor")
_ANY_YEAR = 2001


@dataclass(frozen=True)
class Quantity:
    value: float
    unit: str
    start: int = 0
    end: int = 0
    casual: bool = False

    def equals(self, other: "Quantity") -> bool:
        """A bare number takes the other's unit: 月薪8000 is 8000元, and the 4 of "× 4" is 4年 or 4个月."""
        if self.unit == other.unit:
            return is_close(self.value, other.value)
        if {self.unit, other.unit} == {"month", "year"}:
            return is_close(*(each.value * (12 if each.unit == "year" else 1) for each in (self, other)))
        bare, named = (self, other) if self.unit == BARE else (other, self)
        scale = {"month": 12, "minute": 60, "percent": 100, "kilogram": 1000, "metre": 1000}.get(named.unit, 1)
        return bare.unit == BARE and (is_close(bare.value, named.value) or is_close(bare.value * scale, named.value))


@dataclass(frozen=True)
class Day:
    """A date, of which 0 stands for a part that was not given."""

    year: int
    month: int
    day: int
    start: int = 0
    end: int = 0

    @property
    def parts(self) -> tuple[int, int, int]:
        return self.year, self.month, self.day

    def agrees(self, other: "Day") -> bool:
        """Whether the other has no part that differs, and has this one's finest part."""
        pairs = list(zip(self.parts, other.parts, strict=True))
        finest = [theirs for mine, theirs in pairs if mine][-1:]
        return all(finest) and all(mine == theirs for mine, theirs in pairs if mine and theirs)

    def later(self, months: int = 0, days: int = 0) -> "Day":
        year, month = divmod((self.year or _ANY_YEAR) * 12 + (self.month or 1) - 1 + months, 12)
        if not 1000 < year < 9000 or abs(days) > 100_000:
            return self
        day = min(self.day or 1, calendar.monthrange(year, month + 1)[1])
        moved = date(year, month + 1, day) + timedelta(days=days)
        return Day(*(part * bool(given) for part, given in zip(moved.timetuple(), self.parts, strict=False)))

    def until(self, other: "Day") -> list[Quantity]:
        """The time between two dates, counted with and without the last day or month."""
        years = other.year - self.year if self.year and other.year else 0
        if not (self.month and other.month):
            return [Quantity(abs(years) * 12, "month")] if years else []
        months = years * 12 + other.month - self.month
        months += 12 * (months < 0 and not (self.year and other.year))
        if months < 0:
            return []
        spans = [Quantity(months - (other.day < self.day and other.day > 0), "month")]
        spans += [Quantity(months + 1, "month")] * (other.day >= 28 or not other.day)
        if self.day and other.day:
            first = self._on(self.year or other.year or _ANY_YEAR)
            last = other._on(first.year + (first.month - 1 + months) // 12)
            spans += [Quantity((last - first).days + extra, "day") for extra in (0, 1)]
        return spans

    def _on(self, year: int) -> date:
        return date(year, self.month, min(self.day, calendar.monthrange(year, self.month)[1]))


def is_close(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=0.0051)


def read_quantities(text: str) -> list[Quantity | Day]:
    """Those of folded text, in order."""
    found: list[Quantity | Day] = []
    for (start, end), group in groupby(read_figures(text), key=lambda figure: (figure.start, figure.end)):
        first, *others = group
        if first.measure.startswith("date"):
            found += _day([first, *others])
        elif first.measure not in _NOT_RECKONED:
            quantity = Quantity(first.value, first.unit, start, end, first.casual)
            if found and isinstance(last := found[-1], Quantity) and _continues(last, quantity, text):
                found[-1] = replace(last, value=last.value + quantity.value, end=end)
            else:
                found.append(quantity)
    heads = (
        Quantity(to_number(match[1] or "二"), "one", *match.span(), casual=True) for match in _HEADS.finditer(text)
    )
    return sorted([*found, *heads], key=lambda each: each.start)


def hours_between(text: str) -> list[Quantity]:
    """下午2点停到5点 is three hours."""
    clocks = [figure for figure in read_figures(text) if figure.measure == "clock"]
    if len(clocks) != 2:
        return []
    return [Quantity((clocks[1].value - clocks[0].value) % (12 * 60), "minute", clocks[0].start, clocks[1].end)]


def _day(parts: list[Figure]) -> list[Day]:
    values = {figure.unit: int(figure.value) for figure in parts}
    day = Day(values.get("年", 0), values.get("月", 0), values.get("日", 0) % 100, parts[0].start, parts[0].end)
    return [day] if day.month <= 12 and day.day <= 31 and any(day.parts) else []


def _continues(years: Quantity, months: Quantity, text: str) -> bool:
    joint = re.search("年[零又 ]?$", text[years.start : months.start])
    return bool(joint) and years.unit == months.unit == "month" and months.value < 12 and not years.casual
