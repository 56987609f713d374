"""What each comparison earns: python -m benchmarks.citing.ablation

For each, the sentences that would be blue if it alone were removed: wrong ones are its gain, right ones its cost.
"""

import argparse
from collections import defaultdict

from benchmarks.citing.cases import own_cases, shared_cases, whole_answer_cases
from benchmarks.citing.examining import alignments_of
from benchmarks.citing.mutations import mutated_cases
from chat.citations.checker import support
from chat.citations.checker.conflicts import COMPARISONS
from chat.citations.checker.conflicts.rivals import objections_of_rivals
from chat.citations.findings import Verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", nargs="+", default=[], metavar="COMPARISON", help="list the sentences too")
    arguments = parser.parse_args()
    stopped: dict[tuple[str, bool], list[str]] = defaultdict(list)
    for case in [*shared_cases(), *own_cases(), *whole_answer_cases(), *mutated_cases(100)]:
        for outcome, alignment in alignments_of(case):
            raised = {
                compare.__name__: objection
                for compare in COMPARISONS
                for pair in alignment.pairs
                for objection in compare(pair, alignment)
            }
            if not raised and (rival := next(objections_of_rivals(alignment), None)):
                raised = {objections_of_rivals.__name__: rival}
            if len(raised) == 1 and support.suffices(alignment):
                [(name, objection)] = raised.items()
                is_right = outcome.sentence.label is Verdict.SUPPORTED
                example = f"{alignment.statement.original} | {objection.detail}"
                stopped[name, is_right].append("(on a held-out law)" if case.held_out else example)
    print("| Comparison | Wrong sentences that it alone stops | Right ones |\n|---|---|---|")
    for name in (compare.__name__ for compare in (*COMPARISONS, objections_of_rivals)):
        print(f"| {name} | {len(stopped[name, False])} | {len(stopped[name, True])} |")
    for name in arguments.show:
        for is_right in (True, False):
            print(f"\n{name}, {'right' if is_right else 'wrong'}:", *stopped[name, is_right], sep="\n  ")


if __name__ == "__main__":
    main()
