"""Rules taken out of the case that they are for."""

from collections.abc import Iterator

from chat.citations.checker.clauses import SAME, Vocabulary
from chat.citations.checker.conflicts.objection import Objection, quote
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import HEAVY
from chat.citations.findings import Reason


def mixed_cases(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The condition of one case, with what follows from another case of the same article."""
    case, provision = _case_of(pair, alignment), pair.provision
    if case.provision is provision or case.provision.source is not provision.source or len(provision.clauses) < 2:
        return
    opening = provision.clauses[0]
    if opening is pair.main or pair.vocabulary.share_of(opening.words) >= 0.4:
        return
    unsaid = [term for term in opening.words if term.weight >= HEAVY and alignment.said.score(term) < SAME]
    is_sibling = opening.is_condition and provision.sentence == case.provision.sentence
    is_other = len(unsaid) > 0.5 * len(opening.words) or any(term.figure or is_sibling for term in unsaid)
    if is_other and Pair(case.clause, provision).found < case.found - 0.7:
        objection = _of_another_case(pair, provision)
        is_other_band = pair.has_figure and case.has_figure and any(term.figure for term in unsaid)
        yield Objection(Reason.NUMBER, case, objection.detail) if is_other_band else objection


def _case_of(pair: Pair, alignment: Alignment) -> Pair:
    """The clause of the claim that says which case a later one is about."""
    earlier = alignment.pairs[: alignment.pairs.index(pair) + 1]
    named = [other for other in earlier if other.clause.is_condition or other.clause.is_label]
    return named[-1] if named else earlier[0] if earlier[0].has_figure and pair.has_figure else pair


def other_case(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim's condition is that of a parallel provision: 批发 with what is laid down for 零售."""
    provision = pair.provision
    if pair is not alignment.pairs[0] or len(alignment.provisions) > 1 or len(provision.clauses) < 2:
        return
    for term in pair.clause.words:
        if term.weight < HEAVY or term.is_actor or (term in pair.links and pair.links[term].score > 0.6):
            continue
        for other in alignment.candidates.holders(term):
            if _is_parallel(provision, other) and Vocabulary(other.clauses[:1]).score(term) >= SAME:
                own = [t for t in provision.clauses[0].words if t.weight >= HEAVY and other.vocabulary.score(t) < SAME]
                if own and alignment.said.share_of(own) < 0.5:
                    yield _of_another_case(pair, provision)


def _is_parallel(provision: Provision, other: Provision) -> bool:
    if other.source is not provision.source or other.is_listed_with(provision):
        return False
    return other.vocabulary.share_of(term for clause in provision.clauses[1:] for term in clause.words) >= 0.5


def _of_another_case(pair: Pair, provision: Provision) -> Objection:
    return Objection(Reason.UNCONFIRMED, pair, f"原文的这一句说的是“{quote(provision, provision.clauses[0])}”")


def other_row(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """A table's figure holds only for what its row is about."""
    row, statement = pair.provision, alignment.statement
    if not row.is_row or not pair.has_figure:
        return
    others = [other for other in alignment.neighbours(row) if other.is_row and other is not row.lead]
    words = [term for clause in row.clauses if not clause.is_label for term in clause.words if not term.figure]
    own = [term for term in words if not all(other.vocabulary.score(term) == 1 for other in others)]
    names_a_thing = any(alignment.known[term] <= 0.55 and term.weight >= HEAVY for term in statement.words)
    told = [alignment.said] if names_a_thing else [alignment.said, statement.asked]
    if own and not any(vocabulary.score(term) >= SAME for vocabulary in told for term in own):
        yield Objection(Reason.UNCONFIRMED, pair, "无法确认回答说的是表格里的这一行")
