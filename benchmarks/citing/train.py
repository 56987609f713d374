"""Refits the checker's weights, and cross-validates them across laws: python -m benchmarks.citing.train"""

import argparse
import json
from collections.abc import Mapping, Sequence
from unittest.mock import patch

import numpy as np

from benchmarks.citing.cases import Case, own_cases, shared_cases, whole_answer_cases
from benchmarks.citing.examining import alignments_of
from benchmarks.citing.scoring import Outcome, outcomes_of, print_summary
from chat.citations.checker import support
from chat.citations.checker.conflicts import objections
from chat.citations.findings import Verdict
from chat.citations.verify import verify

Example = tuple[Mapping[str, float], bool]
_FOLDS = 5
_PENALTY = 0.05
# A wrong blue badge does more harm than a missing one.
_COST_OF_WRONG_BLUE = 1.5


def examples_of(case: Case) -> list[Example]:
    """The measures of each claim that gets as far as being weighed, with its sentence's label."""
    return [
        (support.measure(alignment), outcome.sentence.label is Verdict.SUPPORTED)
        for outcome, alignment in alignments_of(case)
        if not any(objections(alignment))
    ]


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """Logistic regression in which evidence can only count for a claim, and a gap only against it."""
    names = list(examples[0][0])
    values = np.array([[measures[name] for name in names] for measures, _ in examples], dtype=float)
    labels = np.array([label for _, label in examples], dtype=float)
    mean, spread = values.mean(axis=0), values.std(axis=0) + 1e-6
    scaled, cost = (values - mean) / spread, np.where(labels, 1, _COST_OF_WRONG_BLUE)
    signs = np.array([1 if name in support.IN_FAVOUR else -1 for name in names])
    weights, bias = np.zeros(len(names)), 0.0
    for _ in range(3000):
        errors = cost * (1 / (1 + np.exp(-scaled @ weights - bias)) - labels) / cost.sum()
        weights = signs * np.maximum(0, signs * (weights - 0.3 * (scaled.T @ errors + _PENALTY * weights)))
        bias -= 0.3 * errors.sum()
    fitted = {"bias": bias - weights @ (mean / spread), **dict(zip(names, weights / spread, strict=True))}
    return {name: round(float(weight), 2) + 0.0 for name, weight in fitted.items()}


def cross_validate(examples: Mapping[Case, list[Example]]) -> list[Outcome]:
    laws = sorted({(case.set, case.law) for case in examples})
    fold_of = {law: index % _FOLDS for index, (_, law) in enumerate(laws)}
    outcomes = []
    for fold in range(_FOLDS):
        weights = fit([x for case, some in examples.items() if fold_of[case.law] != fold for x in some])
        with patch.dict(support.WEIGHTS, weights):
            for case in examples:
                if fold_of[case.law] == fold:
                    outcomes += outcomes_of(case, verify(case.answer, case.grounds).claims)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="store the weights in the checker")
    arguments = parser.parse_args()
    examples = {case: examples_of(case) for case in [*shared_cases(), *own_cases(), *whole_answer_cases()]}
    weights = fit([example for case, some in examples.items() if not case.held_out for example in some])
    print(json.dumps(weights))
    if arguments.write:
        support.WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
    outcomes = cross_validate(examples)
    sets = ("seeded", "natural", "own", "answers")
    print_summary({f"{name}, cross-validated": [o for o in outcomes if o.case.set == name] for name in sets})


if __name__ == "__main__":
    main()
