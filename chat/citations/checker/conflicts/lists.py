"""How many of a list's items are needed, where a sentence names some of them."""

from collections.abc import Iterator

from chat.citations.checker.clauses import Clause
from chat.citations.checker.conflicts.objection import Objection, differs
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import Term
from chat.citations.findings import Reason

_TOGETHER = pattern("claims.together")
_ENOUGH = pattern("claims.enough")


def alternatives_joined(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """Two items of a 之一 list, given as if both were needed."""
    lead = pair.provision.lead or pair.provision
    if "any" not in lead.roles or _roles_said(alignment) & {"or", "any"}:
        return
    is_joint = _TOGETHER.search(alignment.statement.text) or {"with", "must"} <= pair.clause.roles
    if is_joint and len(_named(_items(lead, alignment), alignment)) > 1:
        yield differs(Reason.CONDITION, Pair(pair.clause, lead), alignment, pair.clause, _quantifier(lead))


def requirements_parted(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """Some items of a 同时符合 list, given as if they were enough."""
    lead, statement = pair.provision.lead or pair.provision, alignment.statement
    if "all" not in lead.roles or "any" in lead.roles or statement.lead_in:
        return
    items = _items(lead, alignment)
    named = _named(items, alignment)
    is_choice = len(named) > 1 and "or" in _roles_said(alignment) and not any("or" in item.roles for item in named)
    if is_choice or (0 < len(named) < len(items) and _ENOUGH.search(statement.text)):
        reason = Reason.CONDITION if is_choice else Reason.UNCONFIRMED
        yield differs(reason, Pair(pair.clause, lead), alignment, pair.clause, _quantifier(lead))


def _quantifier(lead: Provision) -> Clause:
    return next(clause for clause in lead.stated if clause.roles & {"any", "all"})


def _roles_said(alignment: Alignment) -> set[str]:
    return {role for clause in alignment.statement.clauses for role in clause.roles}


def _items(lead: Provision, alignment: Alignment) -> list[Provision]:
    return [other for other in alignment.neighbours(lead) if other.lead is lead]


def _named(items: list[Provision], alignment: Alignment) -> list[Provision]:
    return [item for item in items if alignment.said.share_of(_own_words(item, items)) >= 0.7]


def _own_words(item: Provision, items: list[Provision]) -> list[Term]:
    others = [other.vocabulary for other in items if other is not item]
    return [t for clause in item.clauses for t in clause.words if all(other.score(t) < 1 for other in others)]
