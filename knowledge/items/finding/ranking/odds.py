"""From evidence to the chance that each entry is meant."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from knowledge.items.finding.matters import MAX_CANDIDATES
from knowledge.items.finding.ranking.evidence import Evidence
from knowledge.items.finding.ranking.postings import Column, Rows
from knowledge.items.finding.word_lists import table

NOTHING = "nothing"
# The chance that the first needs to be answered, and that a menu needs to be offered.
SURE, WORTH_A_MENU = 0.4, 0.28
# How many times likelier than the second.
LEAD = 2.5


@dataclass(frozen=True)
class Odds:
    """The best entries with their chances. What these lack of 1 is the chance that the catalogue has no such item."""

    rows: list[int]
    chances: list[float]

    @property
    def has_a_leader(self) -> bool:
        first, second, *_ = [*self.chances, 0.0, 0.0]
        return first >= max(SURE, LEAD * second)

    def chance_of(self, row: int) -> float:
        return self.chances[self.rows.index(row)] if row in self.rows else 0.0

    def led_by(self, row: int) -> "Odds":
        others = [other for other in self.rows if other != row]
        return Odds([row, *others], [1.0] + [0.0] * len(others))


def fitted_weights(evidence: Evidence) -> Mapping[str, float]:
    weights: dict[str, float] = table("weights")["hybrid" if "meaning" in evidence else "keywords"]
    return weights


def scores_of(evidence: Evidence) -> Column:
    """Above 0, an entry is likelier than none at all."""
    weights = fitted_weights(evidence)
    scores: Column = np.sum([weights[name] * column for name, column in evidence.items()], axis=0) - weights[NOTHING]
    return scores


def odds_of(scores: Column, among: Rows | None = None) -> Odds:
    rows = np.arange(len(scores)) if among is None else among
    best = rows[np.argsort(-scores[rows], kind="stable")[: 2 * MAX_CANDIDATES]]
    weights = np.exp(scores[best].astype(float))
    return Odds(best.tolist(), (weights / (1 + weights.sum())).tolist())
