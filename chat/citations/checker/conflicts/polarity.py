"""Whether a thing is done or not, and whether it may or must be."""

from collections.abc import Iterator

from chat.citations.checker.alignment import Alignment, Pair
from chat.citations.checker.clauses import SAME, Clause
from chat.citations.checker.conflicts.objection import Objection, differs, unfounded
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.terms import HEAVY, LIGHT, Term
from chat.citations.findings import Reason

_DIRECTIONS = pattern("claims.directions")
_EITHER_WAY = pattern("claims.either_way")
_PROVISO = pattern("clauses.proviso")
_STRICT = ("必须", "一律", "强制", "务必", "必定", "必然", "一定会", "应当", "应", "须", "must", "shall")


def _denied(clause: Clause) -> list[list[Term]]:
    """The words under each denial of a clause."""
    scopes: dict[Term, list[Term]] = {}
    for term in clause.words:
        if term.denied_by:
            scopes.setdefault(term.denied_by, []).append(term)
    return list(scopes.values())


def added_denial(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    if _EITHER_WAY.search(pair.clause.text) or any(t.figure and t.figure.is_free for t in pair.firm):
        return
    for scope in _denied(pair.clause):
        if any(link.term.denied_by for term in scope for link in pair.options[term]):
            continue
        if pair.main and len(_denied(pair.main)) >= len(_denied(pair.clause)):
            continue
        affirmed = [pair.firm[term] for term in scope if term in pair.firm and term.weight > LIGHT]
        if affirmed and not _is_converse(pair):
            yield differs(Reason.NEGATION, pair, alignment, pair.clause, affirmed[0].clause)


def _is_converse(pair: Pair) -> bool:
    """ "未经同意不得转让" says the same as "经同意方可转让"."""
    needed = any(clause.roles & {"provided", "must"} for clause in pair.provision.stated)
    return needed and len(_denied(pair.clause)) == 2


def dropped_denial(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    clause = pair.clause
    if any(term.figure and term.figure.is_free for term in pair.firm):
        return
    for term, link in pair.firm.items():
        denial = link.term.denied_by
        if not denial or term.denied_by or term.weight <= LIGHT or term.is_actor or denial.role == "not_after":
            continue
        scope = [word for word in link.clause.words if word.denied_by is denial]
        kept = [mine for mine, other in pair.links.items() if other.term in scope]
        if any(mine.denied_by for mine in kept) or len(_denied(clause)) >= len(_denied(link.clause)):
            continue
        if link.clause is not pair.main and _is_affirmed_too(term, pair):
            continue
        if sum(mine.weight for mine in kept) < 0.5 * min(3, sum(word.weight for word in scope)):
            continue
        denials = sum(len(_denied(other)) for other in pair.provision.stated)
        if denials > 1 and any(other.roles & {"provided", "must"} for other in alignment.statement.clauses):
            continue
        if any(other.denies for other in alignment.statement.lead_in) or _states_exception(pair, alignment):
            continue
        yield differs(Reason.NEGATION, pair, alignment, clause, link.clause)
        return


def _is_affirmed_too(term: Term, pair: Pair) -> bool:
    return any(link.score >= SAME and not link.term.denied_by for link in pair.options[term])


def _states_exception(pair: Pair, alignment: Alignment) -> bool:
    provisos = [clause for clause in pair.provision.clauses if _PROVISO.search(clause.text) and not clause is pair.main]
    return any(alignment.said.share_of(clause.words) >= 0.6 for clause in provisos)


def opposite_list(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """An item of the list of those who may not, given in a list of those who may, or the reverse."""
    lead, introduction = pair.provision.lead, alignment.statement.lead_in
    if not lead or not introduction or pair is not alignment.pairs[0]:
        return
    heading = Pair(introduction[-1], lead)
    if heading.main and heading.firm and heading.main.denies != heading.clause.denies and not pair.clause.denies:
        yield Objection(Reason.NEGATION, pair, "这一项在原文里属于意思相反的清单")


def changed_force(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    clause = pair.clause
    governed = [(term, link) for term, link in pair.firm.items() if term.force and not term.is_actor]
    forces = {_force(link.term, link.clause, pair) for _, link in governed}
    if "optional" in clause.roles or _EITHER_WAY.search(clause.text):
        stated = {role for other in pair.provision.stated for role in other.roles}
        if not stated & {"optional", "may"} or (forces == {"must"} and "optional" not in stated):
            yield (
                differs(Reason.MODALITY, pair, alignment, clause, pair.main)
                if pair.main
                else unfounded(pair, alignment, clause)
            )
        return
    for force, opposite in (("must", "may"), ("must", "optional"), ("may", "must")):
        links = [link for term, link in governed if term.force == force and not term.denied_by]
        theirs = [_force(link.term, link.clause, pair) for link in links]
        if opposite in theirs and force not in theirs and _is_plain_change(force, pair):
            yield differs(Reason.MODALITY, pair, alignment, clause, links[theirs.index(opposite)].clause)
            return


def _force(term: Term, clause: Clause, pair: Pair) -> str:
    """A clause that opens with 并 goes on under the 应当 or 可以 of the one before, and an item under its lead's."""
    stated = pair.provision.stated
    if term.force or clause not in stated:
        return term.force
    index = stated.index(clause)
    if index and clause.terms[0].role in ("and", "or") and stated[index - 1].terms:
        return stated[index - 1].terms[-1].force
    return ""


def _is_plain_change(force: str, pair: Pair) -> bool:
    clause = pair.clause
    if force == "must":
        return any(term.word in _STRICT for term in clause.terms) or pair.share >= 0.8
    hedged = any(term.word in ("可能", "有可能", "能", "能够", "有权") for term in clause.terms)
    governed = [term for term in clause.words if term.force == "may" and term.weight >= HEAVY]
    literal = sum(term in pair.firm for term in governed) >= 0.7 * len(governed)
    return literal and not hedged and not _DIRECTIONS.search(clause.text) and "provided" not in clause.roles
