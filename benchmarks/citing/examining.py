"""The checker's alignment of each labelled sentence, for fitting its weights and for weighing its comparisons."""

from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from benchmarks.citing.cases import Case
from benchmarks.citing.scoring import Outcome, outcomes_of
from chat.citations.checker import Checker
from chat.citations.checker.checker import Examined
from chat.citations.checker.pairs import Alignment
from chat.citations.findings import Reason
from chat.citations.verify import verify
from knowledge.text.spelling import squeeze


def alignments_of(case: Case) -> Iterator[tuple[Outcome, Alignment]]:
    """For each sentence that is a claim of its own, and no quotation."""
    seen: dict[str, Examined] = {}
    examine = Checker.examine

    def record(checker: Checker, text: str, *arguments: Any) -> Examined:
        examined = seen[squeeze(text)] = examine(checker, text, *arguments)
        return examined

    with patch.object(Checker, "examine", record):
        claims = verify(case.answer, case.grounds).claims
    for outcome in outcomes_of(case, claims):
        text = case.answer[outcome.sentence.start : outcome.sentence.end]
        examined = seen.get(squeeze(outcome.claims[0].text)) if len(outcome.claims) == 1 else None
        is_whole = examined and len(squeeze(examined.statement.original)) <= len(squeeze(text)) + 4
        if examined and is_whole and examined.alignment and examined.finding.reason is not Reason.QUOTATION:
            yield outcome, examined.alignment
