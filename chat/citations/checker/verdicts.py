"""From an alignment to a finding."""

from chat.citations.checker import support
from chat.citations.checker.claims import Statement
from chat.citations.checker.conflicts import Objection, objections
from chat.citations.checker.conflicts.rivals import objections_of_rivals
from chat.citations.checker.disagreement import disagreeing
from chat.citations.checker.evidence import quotation, supporting_words, whole
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.library import Candidates
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.provisions import Provision
from chat.citations.findings import Finding, Reason, Verdict
from knowledge.text.figures import Figure

_PUBLIC_LINES = pattern("figures.public_lines")


def decide(alignment: Alignment) -> Finding:
    quoted = quotation(alignment)
    raised = _raised(alignment, is_quoted=quoted is not None)
    if not raised and quoted:
        return Finding(Verdict.SUPPORTED, Reason.QUOTATION, (quoted,), disagreeing=disagreeing(alignment))
    if not raised and support.suffices(alignment):
        evidence = supporting_words(alignment)
        return Finding(Verdict.SUPPORTED, Reason.REWORDING, evidence, disagreeing=disagreeing(alignment))
    restated = [pair for pair in alignment.pairs if _restates(pair, alignment)]
    for objection in raised:
        if objection.pair.clause in [pair.clause for pair in restated] and _contradicts(objection, alignment):
            return Finding(Verdict.CONFLICT, objection.reason, whole([objection.pair.provision]), objection.detail)
    if restated and (not alignment.statement.is_advice or alignment.share >= 0.6):
        detail = raised[0].detail if raised else "无法确认这句话与原文意思一致"
        return Finding(Verdict.UNSUPPORTED, Reason.UNCONFIRMED, whole(pair.provision for pair in restated), detail)
    return without_basis(alignment.statement, alignment.candidates)


def _raised(alignment: Alignment, is_quoted: bool) -> list[Objection]:
    # The source's own words can be wrong only in where they are said to stand, or under the wrong lead-in.
    compared = [] if is_quoted and not alignment.statement.lead_in else list(objections(alignment))
    return [*compared, *_wrong_references(alignment)] or ([] if is_quoted else list(objections_of_rivals(alignment)))


def _wrong_references(alignment: Alignment) -> list[Objection]:
    sources = [provision.source for provision in alignment.provisions]
    pair = max(alignment.pairs, key=lambda pair: pair.found)
    actual = f"《{pair.provision.source.passage.document}》{pair.provision.source.passage.clause}"
    return [
        Objection(Reason.REFERENCE, pair, f"回答说出自{reference.written}，原文是{actual}")
        for reference in alignment.statement.references
        if not any(reference.names(source) or reference.is_mentioned_in(source) for source in sources)
    ]


def _restates(pair: Pair, alignment: Alignment) -> bool:
    """Whether the clauses aligned with a provision are close enough to it to be about it."""
    run = [other for other in alignment.pairs if other.provision is pair.provision]
    found, weight = sum(other.found for other in run), sum(other.clause.weight for other in run)
    if not any(other.main for other in run):
        return False
    if found >= 0.4 * weight:
        return found >= 1 or alignment.share >= 0.6
    return (found >= 2.5 and found >= 0.3 * weight) or any(p.share >= 0.6 and p.found >= 2 for p in run)


def _contradicts(objection: Objection, alignment: Alignment) -> bool:
    """Only a claim that keeps close to its source can be said to contradict it. A figure or a name needs less."""
    if objection.reason in (Reason.NEGATION, Reason.MODALITY, Reason.CONDITION):
        is_close = alignment.share >= 0.55 or objection.pair.share >= 0.7
        return is_close and not alignment.statement.is_opinion
    return objection.reason is not Reason.UNCONFIRMED


def without_basis(statement: Statement, candidates: Candidates) -> Finding:
    """A claim that restates nothing is the model's own, unless it holds a figure that people would act on."""
    borrowed: list[Provision] = []
    for term in statement.words:
        if not term.figure or not is_acted_on(term.figure) or term in statement.circumstances:
            continue
        holders = candidates.holders(term)
        if not holders:
            return Finding(Verdict.UNSUPPORTED, Reason.INVENTED_FIGURE, detail=f"资料里没有“{statement.quote(term)}”")
        borrowed.append(holders[0])
    if borrowed:
        detail = "资料里有这个数字，但无法确认说的是同一件事"
        return Finding(Verdict.UNSUPPORTED, Reason.UNCONFIRMED, whole(borrowed), detail)
    return Finding(Verdict.UNSUPPORTED, Reason.NO_BASIS)


def is_acted_on(figure: Figure) -> bool:
    """A fee, a deadline, or a phone number other than the public hotline and the emergency lines."""
    if figure.measure == "phone":
        return not _PUBLIC_LINES.fullmatch(f"{figure.value:.0f}")
    return figure.measure in ("money", "time", "area code", "date 月", "date 日") and not figure.casual
