"""The ways in which a claim can depart from the provisions that it restates."""

from collections.abc import Iterator

from chat.citations.checker.conflicts import (
    actors,
    additions,
    cases,
    conditions,
    denials,
    exceptions,
    fees,
    lists,
    modality,
    numbers,
    omissions,
    overstatements,
    qualifiers,
    replacements,
)
from chat.citations.checker.conflicts.objection import Objection
from chat.citations.checker.pairs import Alignment

__all__ = ["Objection", "objections"]

# The first objection names the conflict, so figures come first.
COMPARISONS = (
    numbers.changed_figure,
    numbers.other_period,
    fees.fee_of_another_case,
    fees.unfounded_charge,
    denials.added_denial,
    denials.dropped_denial,
    denials.unfounded_denial,
    exceptions.opposite_list,
    exceptions.ignored_exception,
    modality.made_optional,
    modality.changed_force,
    actors.changed_actor,
    actors.changed_agent,
    actors.swapped_actors,
    conditions.opposite_word,
    conditions.one_for_all,
    lists.alternatives_joined,
    lists.requirements_parted,
    conditions.changed_joiner,
    conditions.narrowed,
    qualifiers.changed_office,
    qualifiers.office_of_another_matter,
    qualifiers.changed_start,
    qualifiers.changed_basis,
    omissions.dropped_case,
    omissions.dropped_conjunct,
    omissions.dropped_approval,
    omissions.dropped_limit,
    overstatements.said_of_all,
    overstatements.said_to_be_enough,
    additions.added_condition,
    additions.added_formality,
    additions.added_step,
    cases.mixed_cases,
    additions.added_item,
    additions.added_paper,
    additions.replaced_thing,
    additions.figure_for_something_else,
    replacements.replaced_word,
)


def objections(alignment: Alignment) -> Iterator[Objection]:
    for compare in COMPARISONS:
        for pair in alignment.pairs:
            yield from compare(pair, alignment)
