"""Precision, recall and conflicts stopped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from benchmarks.citing.cases import Case, Sentence
from chat.citations.findings import Reason, Verdict
from chat.citations.pieces import Claim


@dataclass(frozen=True)
class Outcome:
    case: Case
    sentence: Sentence
    claims: tuple[Claim, ...]

    @property
    def blue(self) -> bool:
        return bool(self.claims) and all(claim.finding.verdict is Verdict.SUPPORTED for claim in self.claims)

    @property
    def right(self) -> bool:
        cited = {evidence.source for claim in self.claims for evidence in claim.finding.evidence}
        return self.blue and self.sentence.label is Verdict.SUPPORTED and cited <= self.sentence.sources

    @property
    def orange(self) -> bool:
        return any(claim.finding.reason is Reason.NO_BASIS for claim in self.claims)

    @property
    def called_conflict(self) -> bool:
        return any(claim.finding.verdict is Verdict.CONFLICT for claim in self.claims)


def outcomes_of(case: Case, claims: Sequence[Claim]) -> list[Outcome]:
    return [
        Outcome(case, sentence, tuple(c for c in claims if c.start < sentence.end and sentence.start < c.end))
        for sentence in case.sentences
    ]


def share(outcomes: Sequence[Outcome], test: Callable[[Outcome], bool]) -> str:
    return f"{sum(map(test, outcomes)) / len(outcomes):.3f}" if outcomes else "-"


def print_summary(groups: dict[str, list[Outcome]]) -> None:
    print("\n| Set | sentences | precision | recall | stopped | numbers stopped", end=" ")
    print("| conflicts so called | numbers so called | supported called conflict |\n" + "|---" * 9 + "|")
    for name, outcomes in groups.items():
        supported = [o for o in outcomes if o.sentence.label is Verdict.SUPPORTED]
        conflicts = [o for o in outcomes if o.sentence.label is Verdict.CONFLICT]
        numbers = [o for o in conflicts if o.sentence.kind == "number"]
        cells = [
            *(share(some, lambda o: o.right) for some in ([o for o in outcomes if o.blue], supported)),
            *(share(some, lambda o: not o.blue) for some in (conflicts, numbers)),
            *(share(some, lambda o: o.called_conflict) for some in (conflicts, numbers, supported)),
        ]
        print(f"| {name} | {len(outcomes)} | {' | '.join(cells)} |")


def print_kinds(outcomes: Sequence[Outcome]) -> None:
    kinds: dict[tuple[str, str, str], list[Outcome]] = {}
    for outcome in outcomes:
        kinds.setdefault((outcome.case.set, outcome.sentence.label, outcome.sentence.kind), []).append(outcome)
    print("\n| Set | label | kind | sentences | blue | called conflict | left orange |\n" + "|---" * 7 + "|")
    for kind, some in sorted(kinds.items()):
        shares = [share(some, attrgetter(test)) for test in ("blue", "called_conflict", "orange")]
        print(f"| {' | '.join(kind)} | {len(some)} | {' | '.join(shares)} |")


def print_errors(outcomes: Sequence[Outcome]) -> None:
    for outcome in outcomes:
        sentence = outcome.sentence
        if not outcome.case.held_out and not outcome.right and (outcome.blue or sentence.label is Verdict.SUPPORTED):
            print(f"{sentence.label} ({sentence.kind}): {outcome.case.answer[sentence.start : sentence.end]}")
            for claim in outcome.claims:
                print(f"    {claim.finding.verdict} ({claim.finding.reason}) {claim.finding.detail}")
