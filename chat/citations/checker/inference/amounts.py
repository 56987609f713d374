"""Sums whose arithmetic is right, but which leave out a step that their rule lays down."""

from collections.abc import Iterator, Sequence

from chat.citations.checker.inference.quantities import BARE, Quantity, is_close, read_quantities
from chat.citations.checker.inference.sums import Working
from chat.citations.checker.inference.thresholds import Fact
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.provisions import Provision

_CAP = pattern("sums.cap")
_PER = pattern("sums.per")
_DEDUCTED = pattern("sums.deducted")
_ABOVE = pattern("sums.above")


def _amounts(text: str, unit: str = "yuan") -> Iterator[Quantity]:
    return (each for each in read_quantities(text) if isinstance(each, Quantity) and each.unit == unit)


def ignored_ceiling(text: str, working: Working, rules: Sequence[Provision]) -> Provision | None:
    """A ceiling for each month or each person does not bind a total."""
    sums = [each.value for each in working.results if isinstance(each, Quantity) and each.unit == "yuan"]
    ceilings = {
        amount.value: rule
        for rule in rules
        for clause in rule.clauses
        if not clause.is_condition and set(_PER.findall(clause.text)) <= set(_PER.findall(text))
        for amount in _amounts(clause.text)
        if _CAP.search(clause.text, 0, amount.end)
    }
    is_over = len(sums) == 1 and ceilings and max(ceilings) < sums[0] < 2 * max(ceilings)
    return ceilings[max(ceilings)] if is_over else None


def ignored_deduction(working: Working, facts: Sequence[Fact], rules: Sequence[Provision]) -> Provision | None:
    """The rate is for the part above a floor, and the sum applies it to the asker's whole amount."""
    wholes = [fact.quantity for fact in facts if fact.quantity.unit in ("yuan", BARE)]
    results = [each.value for each in working.results if isinstance(each, Quantity)]
    for rule in rules:
        floors = [
            amount.value
            for amount in _amounts(rule.text)
            if _DEDUCTED.search(rule.text, 0, amount.start) or _ABOVE.match(rule.text, amount.end)
        ]
        for rate in _amounts(rule.text, "percent") if floors else ():
            for whole in (each for each in wholes if each.value > min(floors)):
                is_written = any(whole.equals(one) and rate.equals(other) for one, other in working.products)
                if is_written or any(is_close(whole.value * rate.value / 100, result) for result in results):
                    return rule
    return None
