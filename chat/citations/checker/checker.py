"""One claim in, one finding out."""

from collections.abc import Sequence
from functools import cached_property

from chat.citations.checker import support
from chat.citations.checker.alignment import align
from chat.citations.checker.clauses import Vocabulary, read_clauses
from chat.citations.checker.conflicts import Objection, objections, objections_of_rivals
from chat.citations.checker.disagreement import disagreeing
from chat.citations.checker.evidence import quotation, supporting_words, whole
from chat.citations.checker.library import Candidates, Library
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.provisions import Provision
from chat.citations.checker.references import short_title
from chat.citations.checker.spelling import fold
from chat.citations.checker.statements import Statement, read_statement
from chat.citations.checker.terms import Term
from chat.citations.findings import Finding, Passage, Reason, Verdict

# No sentence is this long. Only the start of a longer claim is read, so it is never supported.
LONGEST_CLAIM = 600
_LONGEST_QUESTION = 2_000
_SUPPORTED_FROM = 0.65
_ACTED_ON = ("money", "time", "phone", "date 日")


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
        return [short_title(passage.document) for passage in self._passages]

    def check(self, text: str, lead_in: str = "", hints: Sequence[int] = ()) -> Finding:
        """`lead_in` introduces a list item or heads a table row. `hints`, the passages cited, only break ties."""
        statement = read_statement(text[:LONGEST_CLAIM], lead_in[-LONGEST_CLAIM:], self._asked, self._titles)
        candidates = self._library.candidates(fold(f"{text[:LONGEST_CLAIM]} {lead_in[-40:]}"))
        if not statement.clauses or not candidates.provisions:
            return _without_basis(statement, candidates)
        alignment = align(statement, candidates, hints)
        finding = _judge(alignment)
        if len(text) > LONGEST_CLAIM and finding.reason in (Reason.QUOTATION, Reason.REWORDING, Reason.NO_BASIS):
            reason = Reason.UNCONFIRMED if finding.evidence else Reason.INVENTED_FIGURE
            return Finding(Verdict.UNSUPPORTED, reason, finding.evidence, "这句话太长，无法核对")
        return finding


def _judge(alignment: Alignment) -> Finding:
    restated = [pair for pair in alignment.pairs if _restates(pair, alignment)]
    quoted = quotation(alignment)
    raised = [*objections(alignment), *_wrong_references(alignment)] or list(objections_of_rivals(alignment))
    if quoted:
        raised = [x for x in raised if x.reason is Reason.REFERENCE or alignment.statement.lead_in]
    for objection in raised:
        if _is_conflict(objection, restated, alignment):
            return Finding(Verdict.CONFLICT, objection.reason, whole([objection.pair.provision]), objection.detail)
    if not raised and quoted:
        return Finding(Verdict.SUPPORTED, Reason.QUOTATION, (quoted,), disagreeing=disagreeing(alignment))
    if (
        not raised
        and any(pair.main for pair in alignment.pairs)
        and support.likelihood(support.measure(alignment)) >= _SUPPORTED_FROM
    ):
        evidence = supporting_words(alignment)
        return Finding(Verdict.SUPPORTED, Reason.REWORDING, evidence, disagreeing=disagreeing(alignment))
    if restated and (not alignment.statement.is_advice or alignment.share >= 0.6):
        detail = raised[0].detail if raised else "无法确认这句话与原文意思一致"
        return Finding(Verdict.UNSUPPORTED, Reason.UNCONFIRMED, whole(pair.provision for pair in restated), detail)
    return _without_basis(alignment.statement, alignment.candidates)


def _is_conflict(objection: Objection, restated: list[Pair], alignment: Alignment) -> bool:
    """Only a claim that keeps close to its source can be said to contradict it. Figures need less."""
    if objection.reason is Reason.UNCONFIRMED or not any(pair.clause is objection.pair.clause for pair in restated):
        return False
    return (
        objection.reason in (Reason.NUMBER, Reason.REFERENCE) or alignment.share >= 0.55 or objection.pair.share >= 0.7
    )


def _restates(pair: Pair, alignment: Alignment) -> bool:
    """Whether a clause, or the run of clauses that it is in, is close enough to its provision to be about it."""
    run = [other for other in alignment.pairs if other.provision is pair.provision]
    found = sum(other.found for other in run)
    if found >= 0.4 * sum(other.clause.weight for other in run) and any(other.main for other in run):
        return found >= 1 or alignment.share >= 0.6
    return any(other.main and other.share >= 0.6 and other.found >= 2 for other in run)


def _wrong_references(alignment: Alignment) -> list[Objection]:
    sources = [provision.source for provision in alignment.provisions]
    pair = max(alignment.pairs, key=lambda pair: pair.found)
    passage = pair.provision.source.passage
    return [
        Objection(
            Reason.REFERENCE, pair, f"回答说出自{reference.written}，原文是《{passage.document}》{passage.clause}"
        )
        for reference in alignment.statement.references
        if not any(reference.names(source) or reference.is_mentioned_in(source) for source in sources)
    ]


def _without_basis(statement: Statement, candidates: Candidates) -> Finding:
    """A claim that restates nothing is the model's own, unless it holds a figure that people would act on."""
    borrowed: list[Provision] = []
    for term in statement.words:
        if not _is_acted_on(term, statement):
            continue
        holder = next((p for p, links in candidates.links(term).items() if any(x.score == 1 for x in links)), None)
        if holder is None:
            return Finding(Verdict.UNSUPPORTED, Reason.INVENTED_FIGURE, detail=f"资料里没有“{statement.quote(term)}”")
        borrowed.append(holder)
    if borrowed:
        return Finding(
            Verdict.UNSUPPORTED, Reason.UNCONFIRMED, whole(borrowed), "资料里有这个数字，但无法确认说的是同一件事"
        )
    return Finding(Verdict.UNSUPPORTED, Reason.NO_BASIS)


def _is_acted_on(term: Term, statement: Statement) -> bool:
    figure = term.figure
    return bool(figure and figure.measure in _ACTED_ON and not figure.casual and term not in statement.circumstances)
