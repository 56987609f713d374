"""Finds the arithmetic behind a figure whose working is not written out."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product
from typing import NamedTuple

from chat.citations.checker.inference.quantities import BARE, Day, Quantity

# With more operands than this, or more steps than two, nearly any round figure could be reached.
MOST_OPERANDS = 14
_MOST_PARTS = 4
_COUNTS = (BARE, "one", "time", "copy")


class Step(NamedTuple):
    value: float
    unit: str
    used: int  # a bit for each operand
    is_difference: bool = False


class Goal(NamedTuple):
    quantity: Quantity
    is_difference: bool | None = None  # as its words say: 还差 is one, and 一共 is not


def is_derived(goal: Goal, operands: Sequence[Quantity], needed: int, steps: int = 1) -> bool:
    """Whether one or two operations give the goal, using at least one of the first `needed` operands, if any."""
    given = [Step(each.value, each.unit, 1 << at) for at, each in enumerate(operands[:MOST_OPERANDS])]
    wanted = (1 << needed) - 1 if needed else -1
    first = [step for pair in combinations(given, 2) for step in _combined(*pair)]
    found: Iterator[Step] = chain(first, *map(_converted, given))
    if steps > 1:
        pairs = (pair for pair in product(first, given) if not pair[0].used & pair[1].used)
        found = chain(found, _totals(first, goal.quantity), (step for pair in pairs for step in _combined(*pair)))
    return any(
        _is_written_as(step, goal.quantity) and step.used & wanted and goal.is_difference in (None, step.is_difference)
        for step in found
    )


def is_total(target: Quantity, parts: Sequence[Quantity]) -> bool:
    alike = [part.value for part in parts if part.unit in (target.unit, BARE)][:MOST_OPERANDS]
    groups = (group for size in range(2, _MOST_PARTS + 1) for group in combinations(alike, size))
    return any(target.equals(Quantity(sum(group), target.unit)) for group in groups)


def _is_written_as(step: Step, target: Quantity) -> bool:
    """A result with a fraction may be rounded."""
    value = round(step.value, 0 if target.value % 1 == 0 else 2) if step.value > 20 else step.value
    return abs(value - target.value) < 0.0051 and _unit_of(step.unit, target.unit) is not None


def _unit_of(one: str, other: str) -> str | None:
    """The unit of a sum or a difference. People leave out 元 and the like, but not the unit of a time or a rate."""
    if one == other:
        return one
    named = other if one in _COUNTS else one if other in _COUNTS else None
    return None if named in ("month", "day", "working day", "minute", "percent") else named


def _combined(one: Step, other: Step) -> Iterator[Step]:
    used = one.used | other.used
    if unit := _unit_of(one.unit, other.unit):
        yield Step(one.value + other.value, unit, used)
        yield Step(abs(one.value - other.value), unit, used, is_difference=True)
    for amount, by in ((one, other), (other, one)):
        if (amount.unit, by.unit) == ("year", "month"):
            yield from (Step(amount.value + sign * by.value / 12, "year", used) for sign in (1, -1))
        if unit == "yuan" and by.value:  # how many monthly sums, or what share
            ratio = amount.value / by.value
            yield from (Step(math.ceil(ratio), "month", used), Step(100 * ratio, "percent", used))
        if (amount.unit, by.unit) == ("minute", "day"):
            yield Step(abs(amount.value - by.value * 24 * 60), "minute", used, is_difference=True)
        if amount.unit == by.unit == "year":
            yield Step(abs(amount.value - by.value) * 12, "month", used, is_difference=True)
        for factor in _factors(by, amount.unit):
            yield Step(amount.value * factor, amount.unit, used)
            yield Step(amount.value / factor, amount.unit, used)


def _factors(step: Step, of_unit: str) -> list[float]:
    if step.unit == "percent":
        factors = [step.value / 100, 1 - step.value / 100, 1 + step.value / 100]
    elif step.unit == "month":
        factors = [step.value, step.value / 12, math.ceil(step.value / 12), step.value // 12]
    else:
        factors = [step.value] * (step.unit not in ("yuan", "year"))
    is_squared = step.unit == of_unit != BARE
    return [factor for factor in dict.fromkeys(factors) if factor > 0 and factor != 1 and not is_squared]


def _converted(step: Step) -> Iterator[Step]:
    """3年8个月按4年算, 60日 as 2个月, and a year's worth of a monthly sum."""
    if step.unit == "month":
        for years in (math.ceil(step.value / 12), step.value // 12, math.ceil(step.value / 6) / 2):
            yield from (
                Step(years * scale, unit, step.used) for scale, unit in ((12, "month"), (1, "month"), (1, "year"))
            )
        yield Step(step.value * 30, "day", step.used)
    elif step.unit == "day":
        yield from (Step(step.value / 30, "month", step.used), Step(step.value * 24 * 60, "minute", step.used))
    elif step.unit == "year":
        yield Step(step.value * 12, "month", step.used)
    elif step.unit in ("yuan", BARE):
        yield from (Step(step.value * 12, step.unit, step.used), Step(step.value / 12, step.unit, step.used))


def _totals(products: list[Step], target: Quantity) -> Iterator[Step]:
    """a × b + c × d."""
    by_value = {round(step.value, 2): step for step in products}
    for step in products:
        rest = by_value.get(round(target.value - step.value, 2))
        if rest and not rest.used & step.used and (unit := _unit_of(step.unit, rest.unit)):
            yield Step(target.value, unit, step.used | rest.used)


def is_reached(target: Day, days: Sequence[Day], periods: Sequence[Quantity], may_be_next: bool) -> bool:
    """Whether a date is another, moved by one or two periods.

    Periods are counted with or without their first day, so the day before will do. The day after does only for a
    start: as a deadline it would send someone to the counter too late.
    """
    moves = [move for period in periods[:MOST_OPERANDS] if (move := _move(period))]
    moves += [(a[0] + b[0], a[1] + b[1]) for a, b in combinations(moves, 2) if a != b or a[1]]
    return any(
        target.agrees(day.later(sign * months, sign * count + (slack if day.day else 0)))
        for day, (months, count), sign in product(days[:MOST_OPERANDS], [(0, 0), *moves], (1, -1))
        for slack in (0, -1, 1)[: 3 if may_be_next or sign < 0 < months + count else 2]
    )


def _move(period: Quantity) -> tuple[int, int] | None:
    count = round(period.value)
    return {"month": (count, 0), "year": (12 * count, 0), "day": (0, count)}.get(period.unit)
