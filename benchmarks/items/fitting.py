"""A logistic choice among entries, or none of them, fitted by Newton's method and held near a prior."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
# There are few cases for so many weights.
PULL_TO_PRIOR = 2.0
STEPS, STEP = 25, 0.7


@dataclass(frozen=True)
class Choice:
    evidence: Array  # a row for each entry, the right ones first
    right: int  # how many are right; none means that the catalogue lacks the matter
    all_alike: bool = False  # the question is vague, so each right one should be as likely as the others
    weight: float = 1.0


def fitted(choices: Sequence[Choice], prior: Array) -> Array:
    """The last weight is the score of choosing nothing."""
    weights = prior.copy()
    tables = [np.pad(np.c_[each.evidence, -np.ones(len(each.evidence))], ((0, 1), (0, 0))) for each in choices]
    for _ in range(STEPS):
        slope, curve = PULL_TO_PRIOR * (weights - prior), PULL_TO_PRIOR * np.eye(len(prior))
        for choice, table in zip(choices, tables, strict=True):
            scores = table @ weights
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            mean = chances @ table
            slope += choice.weight * (chances - _wanted(choice, chances)) @ table
            curve += choice.weight * ((table.T * chances) @ table - np.outer(mean, mean))
        weights -= STEP * np.linalg.solve(curve, slope)
    return weights


def _wanted(choice: Choice, chances: Array) -> Array:
    wanted = np.zeros(len(chances))
    if choice.right:
        wanted[: choice.right] = 1.0 if choice.all_alike else chances[: choice.right]
    else:
        wanted[-1] = 1.0
    return wanted / float(wanted.sum())
