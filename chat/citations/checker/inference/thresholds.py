"""The asker's own figures against a rule's thresholds and bands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chat.citations.checker.clauses import SAME, Clause, Vocabulary, read_clauses
from chat.citations.checker.inference.quantities import BARE, Day, Quantity
from chat.citations.checker.inference.sums import Value, asker_values, is_among
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import Term
from knowledge.text.figures import Bound

_EXCLUSIVE = pattern("thresholds.exclusive")
_CONSTRAINT = pattern("thresholds.constraint")
_GRANTS = pattern("thresholds.grants")
_DERIVED = pattern("thresholds.derived")
_OF_EACH = pattern("thresholds.of_each")
_SERIES = pattern("thresholds.series")
_BORN = pattern("thresholds.born")
_PENALTY = pattern("clauses.penalty")
_AROUND = 40  # characters


@dataclass(frozen=True)
class Fact:
    """A figure of the asker's, with the words around it."""

    quantity: Quantity
    written: str
    words: Vocabulary


@dataclass(frozen=True)
class Threshold:
    """The limits that one clause sets on one thing: 满五年不足十年."""

    provision: Provision
    clause: Clause
    limits: tuple[Term, ...]

    @property
    def unit(self) -> str:
        return next(term.figure.unit for term in self.limits if term.figure)

    @property
    def is_constraint(self) -> bool:
        """Whether it limits what may be done (不得超过二个月) rather than whom the rule is for."""
        return bool(_CONSTRAINT.search(self.clause.text)) and not self.clause.is_condition

    def measures(self, fact: Fact) -> bool:
        return fact.quantity.unit == self.unit or (fact.quantity.unit == BARE and self.unit not in ("month", "day"))

    def admits(self, fact: Fact) -> bool:
        value = fact.quantity.value
        return all(
            not _EXCLUSIVE.search(term.word)
            if value == term.figure.value
            else (value > term.figure.value) == (term.figure.bound is Bound.AT_LEAST)
            for term in self.limits
            if term.figure
        )

    def likeness(self, fact: Fact) -> float:
        words = (term for term in self.clause.words if not term.figure and not term.is_actor)
        return sum(term.weight * score for term in words if (score := fact.words.score(term)) >= SAME - 0.2)


@dataclass(frozen=True)
class Comparison:
    threshold: Threshold
    fact: Fact
    is_met: bool


def read_facts(question: str) -> list[Fact]:
    facts = []
    for value in asker_values(question):
        if isinstance(value, Quantity) and not value.casual:
            before, after = question[: value.start][-_AROUND:], question[value.start :][:_AROUND]
            clause = re.split("[,。;?!]", before)[-1] + re.split("[,。;?!]", after)[0]
            facts.append(Fact(value, question[value.start : value.end], Vocabulary(read_clauses(clause))))
    return [*facts, *_ages(question)]


def _ages(question: str) -> Iterator[Fact]:
    """From a date of birth, the age on the one other date that the asker names."""
    days = [value for value in asker_values(question) if isinstance(value, Day) and value.year and value.month]
    born = [day for day in days if _BORN.match(question, day.end)]
    if len(born) == 1 and len(days) == 2:
        for span in born[0].until(next(day for day in days if day is not born[0]))[:1]:
            words = Vocabulary(read_clauses(re.split("[。;?!]", question[: born[0].start])[-1]))
            yield Fact(Quantity(span.value // 12, "year"), question[born[0].start : born[0].end], words)


def thresholds_of(provision: Provision) -> Iterator[Threshold]:
    for clause in provision.clauses:
        by_unit: dict[str, list[list[Term]]] = {}
        for term in clause.words:
            if term.figure and term.figure.bound:
                groups = by_unit.setdefault(term.figure.unit, [])
                last = groups[-1][-1] if groups else None
                if last and last.figure and last.figure.bound is not term.figure.bound and term.start - last.end <= 2:
                    groups[-1].append(term)
                else:
                    groups.append([term])
        yield from (Threshold(provision, clause, tuple(group)) for groups in by_unit.values() for group in groups)


def bands_of(provisions: Sequence[Provision]) -> list[list[Threshold]]:
    """Thresholds that share out one scale among the provisions of a passage, each with its own outcome."""
    scales: dict[tuple[int, str], list[Threshold]] = {}
    for provision in provisions:
        first = {each.unit: each for each in reversed(list(thresholds_of(provision))) if not each.is_constraint}
        for unit, threshold in first.items():
            if threshold.clause is not provision.clauses[-1]:
                scales.setdefault((provision.source.number, unit), []).append(threshold)
    return [scale for scale in scales.values() if len(scale) > 1 and _meet(scale)]


def _meet(scale: list[Threshold]) -> bool:
    """Whether one band ends about where another begins."""
    ends = {
        bound: {t.figure.value for each in scale for t in each.limits if t.figure and t.figure.bound is bound}
        for bound in Bound
    }
    return any(value + step in ends[Bound.AT_LEAST] for value in ends[Bound.AT_MOST] for step in (0, 1))


def outcome_of(band: Threshold) -> list[Value]:
    figures = (t.figure for clause in band.provision.clauses for t in clause.words if t.figure and t not in band.limits)
    return [Quantity(figure.value, figure.unit) for figure in figures if not figure.casual]


def band_given(scale: list[Threshold], facts: Sequence[Fact], stated: Sequence[Value]) -> Comparison | None:
    """The asker's band, and whether the claim gives its outcome. None if the claim gives no band's outcome."""
    alike = _most_alike(scale[0], [fact for fact in facts if scale[0].measures(fact)])
    own = [(band, fact) for fact in alike for band in scale if band.admits(fact)]
    claimed = [value for value in stated if not is_among(value, [fact.quantity for fact in facts])]
    for band, fact in own:
        if any(is_among(value, outcome_of(band)) for value in claimed):
            return Comparison(band, fact, True)
    is_of_another = any(is_among(value, outcome_of(band)) for band in scale for value in claimed)
    return Comparison(*own[0], False) if own and is_of_another and len(alike) == 1 else None


def _most_alike(threshold: Threshold, facts: Sequence[Fact]) -> list[Fact]:
    best = max(map(threshold.likeness, facts), default=0)
    return [fact for fact in facts if threshold.likeness(fact) == best]


def comparisons(provisions: Sequence[Provision], facts: Sequence[Fact]) -> Iterator[Comparison]:
    """Each threshold that the asker must meet, with the figure of theirs that it is surely about."""
    banded = {band.provision: band for scale in bands_of(provisions) for band in scale}
    thresholds = [each for provision in provisions for each in thresholds_of(provision)]
    for threshold in thresholds:
        band = banded.get(threshold.provision)
        own = [fact for fact in facts if threshold.measures(fact)]
        if band and (band.clause is threshold.clause or not any(band.measures(f) and band.admits(f) for f in facts)):
            continue
        if not _must_be_met(threshold) or _DERIVED.search(threshold.clause.text):
            continue
        rivals = [other for other in thresholds if other.unit == threshold.unit and other is not threshold]
        # Figures that are plainly about another threshold, and thresholds that have such a figure, drop out.
        taken = [f for f in own if any(other.likeness(f) > threshold.likeness(f) for other in rivals)]
        rivals = [o for o in rivals if _must_be_met(o) and not o.is_constraint and not any(map(o.likeness, taken))]
        own = [fact for fact in own if fact not in taken]
        alike = _most_alike(threshold, own)
        if alike and (threshold.likeness(alike[0]) or threshold.unit == "year" or (len(own) == 1 and not rivals)):
            results = {
                threshold.admits(fact): fact for fact in (own if _OF_EACH.search(threshold.clause.text) else alike)
            }
            if len(results) == 1 or _OF_EACH.search(threshold.clause.text):
                yield Comparison(threshold, results[min(results)], min(results))


def _must_be_met(threshold: Threshold) -> bool:
    """Not one of several ways to qualify, and not the condition of a refusal or a penalty."""
    provision, clause = threshold.provision, threshold.clause
    if threshold.is_constraint:
        return True
    if "or" in clause.roles or _SERIES.search(clause.text) or (provision.lead and "any" in provision.lead.roles):
        return False
    others = [other for other in provision.stated if other is not clause]
    is_adverse = any((other.denies and not other.is_condition) or _PENALTY.search(other.text) for other in others)
    return not is_adverse and any(_GRANTS.search(other.text) for other in provision.in_context)
