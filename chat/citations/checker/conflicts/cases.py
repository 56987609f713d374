"""Rules taken out of the case that they are for."""

from collections.abc import Iterator

from chat.citations.checker.clauses import SAME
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


def _of_another_case(pair: Pair, provision: Provision) -> Objection:
    return Objection(Reason.UNCONFIRMED, pair, f"原文的这一句说的是“{quote(provision, provision.clauses[0])}”")
