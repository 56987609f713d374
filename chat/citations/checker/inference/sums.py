"""Accounts for every figure of an inference: it is the asker's, a rule's, or follows from those."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise, permutations

from chat.citations.checker.inference.derivation import MOST_OPERANDS, Goal, is_derived, is_reached, is_total
from chat.citations.checker.inference.equations import read_equations
from chat.citations.checker.inference.quantities import BARE, Day, Quantity, hours_between, read_quantities
from chat.citations.checker.lexicon import pattern

Value = Quantity | Day

_DISMISSED = pattern("sums.dismissed")
_SUGGESTS = pattern("sums.suggests")
_DIFFERENCE = pattern("sums.difference")
_TOTAL = pattern("sums.total")
_OF_THE_RULE = pattern("sums.of_the_rule")
_STARTS = pattern("sums.starts")
_STARTING_VALUE = pattern("sums.starting_value")
_NEXT_PERIOD = pattern("sums.next_period")
_SMALL = 40
_MOST_OF_ASKER = 24
# What a written sum may use without a source: the 1 of "1 − 20%", and the lengths of the calendar.
_CONSTANTS = [Quantity(value, BARE) for value in (1, 12, 30, 365, 100)]


@dataclass
class Working:
    results: list[Value] = field(default_factory=list)
    products: list[tuple[Quantity, Quantity]] = field(default_factory=list)  # neighbours in a sum without brackets
    is_guessed: bool = False  # it took a search of two steps, which may have hit on the figure by chance
    fault: str = ""
    is_final: bool = False  # no rule or sum still to come can mend the fault


def asker_values(question: str) -> list[Value]:
    """What the asker says of themselves, but not a fee or deadline that they merely ask about."""
    own = (each for each in read_quantities(question) if not _SUGGESTS.search(question[: each.start][-12:]))
    return [*islice(own, _MOST_OF_ASKER), *hours_between(question)]


def stated_values(text: str) -> list[Value]:
    """Those that a claim stands by: not the 20年 of 不是20年."""
    return [
        each
        for each in read_quantities(text)
        if not (isinstance(each, Quantity) and each.casual) and not _DISMISSED.search(text[: each.start][-12:])
    ]


def is_among(value: Value, known: Iterable[Value]) -> bool:
    if isinstance(value, Day):
        return any(isinstance(other, Day) and value.agrees(other) and (other.year or not value.year) for other in known)
    return any(isinstance(other, Quantity) and value.equals(other) for other in known)


@dataclass(frozen=True)
class Ledger:
    asker: Sequence[Value]
    rule_text: str  # folded: the provisions that the reply draws on
    in_passages: Sequence[Value]  # anywhere in the passages that those stand in
    elsewhere: Callable[[], Sequence[Value]]  # in other passages of the same documents
    earlier: Sequence[Value]  # results
    later: Sequence[Value]
    refuted: Sequence[Value]
    may_search: bool  # false while the working may still be to come

    def work_out(self, text: str) -> Working:
        working, spans = Working(), []
        for equation in read_equations(text):
            written = text[equation.start : equation.end]
            if equation.correct is not None:
                return Working([equation.result], fault=f"“{written}”算错了，应为 {equation.correct:g}", is_final=True)
            for operand in equation.operands:
                if not is_among(operand, _CONSTANTS) and not self._account_for(operand, text, working, is_operand=True):
                    return Working(
                        [equation.result], fault=f"算式里的“{text[operand.start : operand.end]}”不是资料或问题里的数"
                    )
            working.results.append(equation.result)
            working.products += pairwise(equation.operands) if "(" not in written else []
            spans.append(range(equation.start, equation.end))
        for value in stated_values(text):
            if not any(value.end - 1 in span for span in spans) and not self._account_for(value, text, working):
                return Working(fault=f"从资料和问题里的数算不出“{text[value.start : value.end]}”")
        return working

    def _account_for(self, value: Value, text: str, working: Working, is_operand: bool = False) -> bool:
        if is_among(value, [*self.asker, *self.in_passages, *self.earlier, *working.results]):
            return True
        if is_among(value, self.refuted):
            return False
        if isinstance(value, Day):
            is_found = is_among(value, self.later) or self._reaches(value, text, working)
        elif is_among(value, self.later):
            is_found = True
        elif not self.may_search and not is_operand:
            is_found = False
        elif (
            any(isinstance(each, Quantity) and each.unit in (value.unit, BARE) for each in self.later)
            and not is_operand
        ):
            is_found = self._follows_from_later(value, text, working)
        else:
            is_found = self._derives(value, text, working, is_operand)
        if is_found and not is_operand:
            working.results.append(value)
        return is_found

    def _follows_from_later(self, value: Quantity, text: str, working: Working) -> bool:
        """A figure announced before its working must be what that working comes to."""
        results = _quantities([*working.results, *self.later])
        results += [each for each in _quantities(stated_values(text)) if each.end < value.start]
        operands = [*results, *self._operands(text, working)]
        return is_total(value, results) or is_derived(Goal(value), operands, len(results))

    def _derives(self, value: Quantity, text: str, working: Working, is_operand: bool) -> bool:
        own, operands = self._own(working), self._operands(text, working)
        if is_operand:
            return self._is_operand(value, [*own, *_spans(read_quantities(text))], operands, working)
        before = text[: value.start][-8:]
        goal = Goal(value, True if _DIFFERENCE.search(before) else False if _TOTAL.search(before) else None)
        # A figure made of the rule's own alone is more often a wrong one than a sum, unless it says that it is one.
        is_of_rule = bool(_OF_THE_RULE.search(text))
        if not own and not is_of_rule:
            return False
        if is_among(value, own) or is_derived(goal, operands, 0 if is_of_rule else len(own)):
            return True
        if (goal.is_difference is False or "相加" in text) and is_total(value, operands):
            return True
        working.is_guessed = True
        if _STARTING_VALUE.search(before) and is_among(value, self.elsewhere()):
            return True
        # Small counts and periods can be made of anything in two steps.
        return bool(own) and value.value > _SMALL and is_derived(goal, operands, len(own), steps=2)

    def _is_operand(self, value: Quantity, own: list[Quantity], operands: list[Quantity], working: Working) -> bool:
        """In a written sum a number often lacks its unit, its 万, or the % of which it is the decimal."""
        readings = [value]
        if value.unit == BARE:
            readings += [replace(value, unit="month"), replace(value, unit="day"), Quantity(value.value * 10_000, BARE)]
            wholes = (0, 1) if value.value <= 2 else (0,)  # 1.2 is a rise of 20%, but 4 is none of 300%
            readings += [Quantity(abs(value.value - whole) * 100, "percent") for whole in wholes]
        if value.unit == "percent":
            readings.append(replace(value, value=value.value + 100))  # what is still owed of a rate of 300%
        if any(is_among(each, [*own, *self.in_passages]) for each in readings):
            return True
        if own and any(is_derived(Goal(each), operands, len(own)) for each in readings):
            # From a head count alone, any other small count is one step away.
            heads = [each for each in own if each.unit == "one"]
            working.is_guessed |= all(each.casual or is_among(each, heads) for each in own)
            return True
        working.is_guessed = True
        goals = (Goal(value, True), Goal(value, False))  # the width of a band, or two grants together
        return is_among(value, self.elsewhere()) or any(is_derived(goal, operands, 0) for goal in goals)

    def _own(self, working: Working) -> list[Quantity]:
        """The asker's figures, what has been worked out from them, and the times between their dates."""
        values = [*reversed(working.results), *reversed(self.earlier), *self.asker]
        return _distinct([*_quantities(values), *_spans(values)])[: MOST_OPERANDS - 4]

    def _operands(self, text: str, working: Working) -> list[Quantity]:
        named = [each for each in _quantities(read_quantities(text)) if each.casual or is_among(each, self.in_passages)]
        ruled = _quantities(read_quantities(self.rule_text))
        return [*self._own(working), *_distinct(named), *ruled]

    def _reaches(self, target: Day, text: str, working: Working) -> bool:
        days = [each for each in (*working.results, *self.earlier, *self.later, *self.asker) if isinstance(each, Day)]
        fixed = [each for each in self.in_passages if isinstance(each, Day)]
        periods = self._operands(text, working)
        if _NEXT_PERIOD.search(self.rule_text + text):
            periods = [Quantity(1, "month"), Quantity(12, "month"), *periods]
        may_be_next = bool(_STARTS.search(f"{text[: target.start][-2:]}|{text[target.end :][:2]}"))
        # The rule may fix the day, as in 次年6月30日 or 次月15日, and leave only the year or month to work out.
        if target.year and any(replace(target, year=0).agrees(each) for each in fixed if target.month):
            target = replace(target, month=0, day=0)
        elif target.day and f"月{target.day}日" in self.rule_text and is_among(Quantity(target.day, "day"), periods):
            target = replace(target, day=0)
        if may_be_next and target.month and not target.day:  # 11月底前3个月 starts in 9月
            days += [day.later(months=1) for day in days]
        return is_reached(target, [*days, *fixed], periods, may_be_next)


def _spans(values: Iterable[Value]) -> list[Quantity]:
    days = [value for value in values if isinstance(value, Day)][:4]
    return [span for first, last in permutations(days, 2) for span in first.until(last)]


def _quantities(values: Iterable[Value]) -> list[Quantity]:
    return [value for value in values if isinstance(value, Quantity)]


def _distinct(quantities: Iterable[Quantity]) -> list[Quantity]:
    return list({(each.value, each.unit): each for each in quantities}.values())
