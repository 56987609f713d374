"""One claim in, one finding out."""

from collections.abc import Sequence
from functools import cached_property

from chat.citations.checker.alignment import align
from chat.citations.checker.claims import read_statement
from chat.citations.checker.clauses import Vocabulary, read_clauses
from chat.citations.checker.library import Library
from chat.citations.checker.verdicts import decide, is_acted_on, without_basis
from chat.citations.findings import Finding, Passage, Reason, Verdict
from knowledge.text.figures import read_figures, read_waivers
from knowledge.text.spelling import fold
from knowledge.text.titles import title_key

# No sentence is this long. Only the start of a longer claim is read, so it is never supported.
LONGEST_CLAIM = 600
_LONGEST_QUESTION = 2_000


class Checker:
    """Checks the claims of one answer against its passages."""

    def __init__(self, passages: Sequence[Passage], question: str = "") -> None:
        self._passages = tuple(passages)
        self._question = question[:_LONGEST_QUESTION]

    @cached_property
    def _library(self) -> Library:
        return Library(self._passages, fold(self._question))

    @cached_property
    def _asked(self) -> Vocabulary:
        return Vocabulary(read_clauses(fold(self._question)))

    @cached_property
    def _titles(self) -> list[str]:
        return [title_key(passage.document) for passage in self._passages]

    def check(self, text: str, lead_in: str = "", hints: Sequence[int] = ()) -> Finding:
        """`lead_in` introduces a list item or heads a table row. `hints`, the passages cited, only break ties."""
        statement = read_statement(text[:LONGEST_CLAIM], lead_in[-LONGEST_CLAIM:], self._asked, self._titles)
        candidates = self._library.candidates(fold(f"{text[:LONGEST_CLAIM]} {lead_in[-40:]}"))
        if statement.clauses and candidates.provisions:
            finding = decide(align(statement, candidates, hints))
        else:
            finding = without_basis(statement, candidates)
        return _partly_read(finding, text) if len(text) > LONGEST_CLAIM else finding


def _partly_read(finding: Finding, text: str) -> Finding:
    detail = "这句话太长，无法核对"
    if finding.verdict is Verdict.SUPPORTED:
        return Finding(Verdict.UNSUPPORTED, Reason.UNCONFIRMED, finding.evidence, detail)
    if finding.reason is Reason.NO_BASIS:
        folded = fold(text)
        if any(map(is_acted_on, [*read_figures(folded), *read_waivers(folded)])):
            return Finding(Verdict.UNSUPPORTED, Reason.INVENTED_FIGURE, detail=detail)
    return finding
