"""Fits the finder's weights on the open cases, and prints how cross-validation ranks the right item.

python -m benchmarks.items.train [--home FOLDER] [--write]
"""

import random
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.corpus import govqa_in, parser_with_home
from benchmarks.items.fitting import Array, Choice, fitted
from benchmarks.items.sets import OPEN, SHARED_EVEN, Case, case_set

if TYPE_CHECKING:
    from knowledge.items.finding.ranking.index import Index
    from knowledge.items.finding.ranking.ranker import Ranker

PRIOR: dict[str, float] = tomllib.loads(Path(__file__).with_name("prior.toml").read_text(encoding="utf-8"))
FOLDS, RIVALS, TINY = 5, 80, 12
# Each case is also asked of catalogues that lack its item, and of tiny ones, for less than its own weight.
ALTERED = 0.15


def choices_of(case: Case, right: list[int], index: "Index", ranker: Callable[["Index"], "Ranker"]) -> Iterator[Choice]:
    """The first is the case as it stands."""
    from knowledge.items.finding.ranking.index import Index
    from knowledge.text.spelling import normalize

    def evidence_in(catalogue: "Index") -> Array:
        own = ranker(catalogue)
        evidence = own.evidence(own.read(normalize(case.question)))
        return np.array([evidence[name] for name in list(PRIOR)[:-1]], float).T

    evidence, vague = evidence_in(index), case.expect == "clarify"
    order = np.argsort(-evidence @ list(PRIOR.values())[:-1], kind="stable")
    rivals = [int(row) for row in order[:RIVALS] if row not in right]
    yield Choice(evidence[right + rivals], len(right), vague)
    if case.expect == "answer":
        yield Choice(evidence[rivals], 0, weight=ALTERED)
        chance = random.Random(case.question)
        others = [chance.choice(rivals[5:]), *chance.sample(sorted({*range(len(index))} - {*right}), TINY - 1)]
        tiny = evidence_in(Index([index.entries[row] for row in [right[0], *others]]))
        yield Choice(tiny, 1, weight=2 * ALTERED)
        yield Choice(tiny[1:], 0, weight=ALTERED)


def trained(cases: Sequence[Sequence[Choice]], names: list[str]) -> dict[str, float]:
    kept = [list(PRIOR).index(name) for name in names[:-1]]
    cases = [[Choice(c.evidence[:, kept], c.right, c.all_alike, c.weight) for c in case] for case in cases]
    prior, ranks = np.array([PRIOR[name] for name in names]), []
    for fold in range(FOLDS):
        weights = fitted([each for n, case in enumerate(cases) if n % FOLDS != fold for each in case], prior)
        for first, *_ in cases[fold::FOLDS]:
            if first.right and not first.all_alike:
                scores = first.evidence @ weights[:-1]
                ranks.append(int((scores > scores[: first.right].max()).sum()))
    print(
        f"{len(ranks)} questions:", *(f"first {n}: {np.mean(np.array(ranks) < n):.2f}" for n in (1, 5, 30)), sep="   "
    )
    return dict(zip(names, fitted([each for case in cases for each in case], prior).tolist(), strict=True))


def train(index: "Index", rows: Mapping[str, int], ranker: Callable[["Index"], "Ranker"]) -> str:
    """The text of weights.toml. `rows` gives each code's entry."""
    cases = [
        list(choices_of(case, sorted({rows[code] for code in case.codes}), index, ranker))
        for case in case_set(OPEN) + case_set(SHARED_EVEN)
        if not case.history and (case.codes or case.expect == "not_found")
    ]
    lines = ["# Written by `python -m benchmarks.items.train --write`."]
    for model, names in {"hybrid": list(PRIOR), "keywords": [name for name in PRIOR if name != "meaning"]}.items():
        print(f"{model:9}", end="")
        lines += ["", f"[{model}]", *(f"{name} = {weight:.2f}" for name, weight in trained(cases, names).items())]
    return "\n".join(lines) + "\n"


def main(write: bool) -> None:
    from benchmarks.items.asking import catalogue_app
    from knowledge.items.finding.catalogue import catalogue_of
    from knowledge.items.finding.finder import ranker_for
    from knowledge.items.finding.word_lists import DATA

    ids = catalogue_app().knowledge_base_ids()
    catalogue = catalogue_of(ids)
    assert catalogue
    rows = {copy.code: row for row, copies in enumerate(catalogue.copies) for copy in copies}
    weights = train(catalogue.index, rows, lambda index: ranker_for(index, ids))
    if write:
        (DATA / "weights.toml").write_text(weights, encoding="utf-8")
    else:
        print(weights)


if __name__ == "__main__":
    parser = parser_with_home(__doc__)
    parser.add_argument("--write", action="store_true", help="replace the weights that the finder uses")
    arguments = parser.parse_args()
    with govqa_in(arguments.home):
        main(arguments.write)
