"""The ways in which a claim can depart from the provisions that it restates."""

from collections.abc import Iterator

from chat.citations.checker.conflicts import actors, additions, conditions, modality, numbers, polarity
from chat.citations.checker.conflicts.objection import Objection
from chat.citations.checker.pairs import Alignment

__all__ = ["Objection", "objections"]

_COMPARISONS = (
    numbers.changed_figure,
    numbers.outside_range,
    polarity.added_denial,
    polarity.dropped_denial,
    polarity.opposite_list,
    polarity.ignored_exception,
    modality.made_optional,
    modality.changed_force,
    actors.changed_actor,
    actors.changed_role,
    conditions.opposite_word,
    conditions.changed_joiner,
    conditions.changed_reach,
    conditions.changed_start,
    conditions.dropped_condition,
    conditions.other_row,
    additions.added_item,
    additions.added_clause,
)


def objections(alignment: Alignment) -> Iterator[Objection]:
    for compare in _COMPARISONS:
        for pair in alignment.pairs:
            yield from compare(pair, alignment)
