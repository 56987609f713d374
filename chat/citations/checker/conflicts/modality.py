"""Whether a thing may be done or must be."""

from collections.abc import Iterator

from chat.citations.checker.clauses import Link
from chat.citations.checker.conflicts.objection import Objection, differs
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import Term
from chat.citations.findings import Reason

_DIRECTIONS = pattern("claims.directions")
_EITHER_WAY = pattern("claims.either_way")
_STRICT = pattern("clauses.strict")
_OFFERS_MEASURES = pattern("clauses.offers_measures")
_HEDGE = pattern("claims.hedge")


def made_optional(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    clause, stated = pair.clause, pair.provision.roles
    is_optional = "optional" in clause.roles or _EITHER_WAY.search(clause.text)
    if pair.main and is_optional and not clause.is_condition and "optional" not in stated:
        forces = {modal.role for link in pair.firm.values() if (modal := _modal(link, pair))}
        if "may" not in stated or forces == {"must"}:
            yield differs(Reason.MODALITY, pair, alignment, clause, pair.main)


def changed_force(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    for mine in pair.clause.terms:
        if mine.role not in ("may", "must"):
            continue
        links = [_in_rule(term, pair) for term in pair.firm if term.governed_by is mine and not term.is_actor]
        theirs = [(modal, link) for link in links if (modal := _modal(link, pair))]
        # The word nearest the modal decides: further on, the source may have passed to another.
        if not theirs or any(modal.role == mine.role for modal, _ in theirs[:2]):
            continue
        modal, link = theirs[0]
        is_strict = any(term.role == "must" and _STRICT.fullmatch(term.word) for term in pair.clause.terms)
        if is_strict if mine.role == "must" else _softens(mine, modal, pair, alignment):
            yield differs(Reason.MODALITY, pair, alignment, pair.clause, link.clause)
        elif mine.role == "must" and pair.share >= 0.85 and not pair.clause.is_condition:
            yield differs(Reason.UNCONFIRMED, pair, alignment, pair.clause, link.clause)


def _in_rule(term: Term, pair: Pair) -> Link:
    """愿意签订的，可以签订 has the word twice, and the rule is in the second."""
    link = pair.firm[term]
    rule = [clause for clause in pair.provision.stated if not clause.is_condition]
    others = (other for other in pair.options[term] if other.score >= link.score and other.clause in rule)
    return link if link.clause in rule or pair.clause.is_condition else next(others, link)


def _modal(link: Link, pair: Pair) -> Term | None:
    """The 应当 or 可以 over a source word. One holds on over commas, until a new condition begins."""
    if link.term.governed_by or link.clause.is_condition or link.clause.roles & {"may", "must"}:
        return link.term.governed_by
    for earlier in pair.provision.leading_to(link.clause):
        if earlier.is_condition:
            break
        if earlier.terms and earlier.terms[-1].governed_by:
            return earlier.terms[-1].governed_by
    lead = pair.provision.lead
    return lead.clauses[-1].terms[-1].governed_by if lead and _OFFERS_MEASURES.search(lead.text) else None


def _softens(mine: Term, modal: Term, pair: Pair, alignment: Alignment) -> bool:
    clause = pair.clause
    if modal.role != "must" or not _STRICT.fullmatch(modal.word) or mine.word[0] == "能" or _HEDGE.search(clause.text):
        return False
    governed = [term for term in clause.words if term.governed_by is mine]
    literal = sum(term.weight for term in governed if term in pair.firm) / sum(term.weight for term in governed)
    if _DIRECTIONS.search(clause.text) and not pair.provision.source.text.startswith("先", modal.end):
        following = pair.provision.source.text[modal.end : modal.end + 2]
        return literal == 1 and not alignment.statement.addresses_asker and mine.word + following in clause.text
    return literal >= 0.7 and pair.share >= 0.7
