"""The ways in which a claim can depart from the provisions that it restates."""

from collections.abc import Iterator
from dataclasses import replace

from chat.citations.checker.clauses import SAME
from chat.citations.checker.conflicts import actors, additions, conditions, modality, numbers, polarity
from chat.citations.checker.conflicts.objection import Objection
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import HEAVY
from chat.citations.findings import Reason

__all__ = ["Objection", "objections", "objections_of_rivals"]

_COMPARISONS = (
    numbers.changed_figure,
    numbers.outside_range,
    polarity.added_denial,
    polarity.dropped_denial,
    polarity.opposite_list,
    polarity.ignored_exception,
    polarity.unfounded_denial,
    polarity.dropped_refusal,
    modality.made_optional,
    modality.changed_force,
    actors.changed_actor,
    actors.changed_role,
    conditions.opposite_word,
    conditions.changed_joiner,
    conditions.changed_reach,
    conditions.changed_start,
    conditions.dropped_condition,
    conditions.mixed_cases,
    conditions.other_case,
    conditions.other_row,
    additions.added_item,
    additions.added_clause,
    additions.replaced_thing,
    additions.figure_for_something_else,
)


def objections(alignment: Alignment) -> Iterator[Objection]:
    for compare in _COMPARISONS:
        for pair in alignment.pairs:
            yield from compare(pair, alignment)


def objections_of_rivals(alignment: Alignment) -> Iterator[Objection]:
    """Conflicts with a provision that fits the claim nearly as well, and alone has some of its words."""
    statement = alignment.statement
    aligned = {term for pair in alignment.pairs for term in pair.firm}
    plain = [term for term in statement.words if not term.figure and not term.is_actor]
    rivals = dict.fromkeys(
        p for term in plain if term.weight >= HEAVY and term not in aligned for p in alignment.holders(term)
    )
    own = sum(term.weight for term in plain if term in aligned)
    for provision in rivals:
        rival = Alignment(statement, [Pair(clause, provision) for clause in statement.clauses], alignment.candidates)
        if provision in alignment.provisions or sum(
            t.weight for t in plain if provision.vocabulary.score(t) >= SAME
        ) < max(own - 0.5, 2):
            continue
        for objection in objections(rival):
            if objection.reason in (Reason.NUMBER, Reason.ACTOR, Reason.MODALITY) and not statement.circumstances:
                yield replace(objection, reason=Reason.UNCONFIRMED)
