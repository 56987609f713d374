"""The ways in which a claim can depart from the provisions that it restates."""

from collections.abc import Iterator

from chat.citations.checker.alignment import Alignment
from chat.citations.checker.conflicts import actors, conditions, numbers, polarity
from chat.citations.checker.conflicts.objection import Objection

__all__ = ["Objection", "objections"]

_COMPARISONS = (
    numbers.changed_figure,
    numbers.outside_range,
    polarity.added_denial,
    polarity.dropped_denial,
    polarity.opposite_list,
    polarity.changed_force,
    actors.changed_actor,
    actors.changed_role,
    conditions.opposite_word,
    conditions.changed_joiner,
    conditions.changed_reach,
    conditions.dropped_condition,
)


def objections(alignment: Alignment) -> Iterator[Objection]:
    for compare in _COMPARISONS:
        for pair in alignment.pairs:
            yield from compare(pair, alignment)
