"""即可 and 都 promise that there is nothing more, so they need the whole of the rule."""

import re
from collections.abc import Iterator

from chat.citations.checker.clauses import Clause
from chat.citations.checker.conflicts.objection import Objection, quote, unfounded
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import HEAVY, Term
from chat.citations.findings import Reason

_ENOUGH = pattern("claims.enough")
_ALWAYS = pattern("claims.always")
_EVERY = pattern("claims.every")
_EXCEPTS = pattern("claims.excepts")
_APPROVES = pattern("claims.approves")
_UNIVERSAL = pattern("clauses.universal")
_PROVISO = pattern("clauses.proviso")
_APPROVAL = pattern("clauses.approval")
_RULES_OUT = pattern("conclusions.rules_out")
_JOINT = pattern("clauses.joint")
_ALL_OF = pattern("clauses.all_of")
_BETWEEN_ITEMS = re.compile("、|以及|和|及|且")


def said_of_all(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """任何 or 各类 where the source names some, and 都 where it makes an exception."""
    clause, provision = pair.clause, pair.provision
    if not pair.main or not _ALWAYS.search(clause.text):
        return
    if _EVERY.search(clause.text) and not any(_UNIVERSAL.search(each.text) for each in provision.stated):
        is_narrower = any(
            term.weight >= HEAVY and not term.is_actor and alignment.said.score(term) < 0.6 for term in pair.main.words
        )
        if is_narrower or provision.lead:
            yield unfounded(pair, alignment, clause)
    if not any(_EXCEPTS.search(each.text) for each in alignment.statement.clauses):
        following = [other for other in alignment.neighbours(provision) if 0 < other.start - provision.end <= 2]
        for other in (provision, *following):
            for proviso in other.clauses:
                is_later = other.sentence == provision.sentence and proviso.start > pair.main.start
                is_contrary = is_later and _RULES_OUT.search(proviso.text) and not _RULES_OUT.search(clause.text)
                if (_PROVISO.search(proviso.text) or is_contrary) and alignment.said.share_of(proviso.words) < 0.7:
                    yield _more(pair, other, proviso)


def said_to_be_enough(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    statement, provision = alignment.statement, pair.provision
    if not pair.main or not _ENOUGH.search(statement.text) or _ENOUGH.search(provision.text):
        return
    lead = provision.lead
    is_needed = lead is not None and bool(_ALL_OF.search(lead.text)) and "any" not in lead.roles
    for clause in provision.clauses:
        is_approval = _APPROVAL.search(clause.text) and not _APPROVES.search(statement.text + statement.before)
        is_duty = "must" in pair.main.roles or is_needed
        is_further = _JOINT.match(clause.text) and _share_said(clause.words, alignment) < 0.3
        if is_approval or (is_duty and (is_further or (clause is pair.main and _is_given_in_part(clause, alignment)))):
            yield _more(pair, provision, clause)
    if lead and is_needed and not statement.lead_in:
        for item in alignment.neighbours(lead):
            if item.lead is lead and item.clauses and _share_said(item.clauses[0].words, alignment) < 0.5:
                yield _more(pair, item, item.clauses[0])


def _is_given_in_part(clause: Clause, alignment: Alignment) -> bool:
    """Whether a row of things that are all needed lacks one."""
    cuts = [clause.start + found.start() for found in _BETWEEN_ITEMS.finditer(clause.text)]
    items: dict[int, list[Term]] = {}
    for term in clause.words:
        items.setdefault(sum(cut < term.start for cut in cuts), []).append(term)
    heavy = [[term for term in item if term.weight >= HEAVY] for item in items.values()]
    return (
        len(heavy) > 1
        and "or" not in clause.roles
        and any(item and _share_said(item, alignment) < 0.4 for item in heavy)
    )


def _share_said(words: list[Term], alignment: Alignment) -> float:
    return max(alignment.said.share_of(words), alignment.statement.told.share_of(words))


def _more(pair: Pair, provision: Provision, clause: Clause) -> Objection:
    return Objection(Reason.UNCONFIRMED, pair, f"回答说得太绝对，原文还有“{quote(provision, clause)}”")
