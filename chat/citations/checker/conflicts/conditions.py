"""When a rule applies: conditions dropped, added, reversed or joined differently."""

from collections.abc import Iterator

from chat.citations.checker.alignment import Alignment, Pair
from chat.citations.checker.clauses import SAME, Clause, Vocabulary
from chat.citations.checker.conflicts.objection import Objection, differs, quote, unfounded
from chat.citations.checker.lexicon import OPPOSITES, pattern
from chat.citations.checker.terms import HEAVY, Term
from chat.citations.findings import Reason

_APPROVAL = pattern("clauses.approval")
_ROUTINE = pattern("clauses.routine")
_REFERS_BACK = pattern("claims.refers_back")


def opposite_word(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """之前 for 之后, 省 for 县, 复印件 for 原件."""
    said = Vocabulary([pair.clause])
    touched = [
        clause for clause in pair.provision.stated if clause is pair.main or pair.affinity[clause] >= HEAVY * 100
    ]
    for term in pair.clause.words:
        if term.word not in OPPOSITES or (term in pair.firm and pair.firm[term].clause in touched):
            continue
        for clause in touched:
            for other in clause.words:
                opposed = other.word in OPPOSITES[term.word] and bool(other.denied_by) == bool(term.denied_by)
                if opposed and said.score(other) < SAME and _share_neighbour(term, other, clause, pair):
                    yield differs(Reason.CONDITION, pair, alignment, pair.clause, clause)
                    return


def _share_neighbour(term: Term, other: Term, clause: Clause, pair: Pair) -> bool:
    if len(term.word) > 1 and len(other.word) > 1 and term.word not in ("申请", "提交", "受理"):
        return True
    mine, theirs = pair.clause.words.index(term), clause.words.index(other)
    around = clause.words[max(0, theirs - 1) : theirs + 2]
    beside = pair.clause.words[max(0, mine - 1) : mine + 2]
    return any(link.term in around and link.score >= SAME for word in beside for link in pair.options[word])


def changed_joiner(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """One of the conditions for all of them, or all for one."""
    stated = {role for clause in pair.provision.stated for role in clause.roles}
    said = pair.clause.roles
    whole = pair.main or pair.provision.stated[-1]
    lists = pair.provision.lead or pair.provision.text.endswith(":")
    if "any" in said and not stated & {"any", "or"} and (stated & {"all", "and"} or lists):
        yield differs(Reason.CONDITION, pair, alignment, pair.clause, whole)
    elif "all" in said and stated & {"any", "or"} and not stated & {"all", "and"}:
        yield differs(Reason.CONDITION, pair, alignment, pair.clause, whole)
    for index, term in enumerate(pair.clause.terms):
        if term.role in ("or", "and") and not term.denied_by:
            between = _joiners_between(pair.clause.terms[:index], pair.clause.terms[index + 1 :], pair)
            opposite = {"and"} if term.role == "or" else {"or"}
            if between == opposite:
                yield differs(Reason.CONDITION, pair, alignment, pair.clause, whole)


def _joiners_between(before: list[Term], after: list[Term], pair: Pair) -> set[str]:
    left = next((pair.firm[term] for term in reversed(before) if term in pair.firm), None)
    right = next((pair.firm[term] for term in after if term in pair.firm), None)
    if not left or not right or left.clause is not right.clause or left.term.denied_by:
        return set()
    first, last = sorted((left.term.start, right.term.start))
    return {term.role for term in left.clause.terms if first < term.start < last and term.role in ("or", "and", "with")}


def changed_reach(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """只有 narrows a rule and 无论 widens it."""
    stated = {role for clause in pair.provision.stated for role in clause.roles}
    clause = pair.clause
    if "only" in clause.roles and not stated & {"only", "provided", "not"}:
        first = next(term for term in clause.terms if term.role == "only")
        limited = [term for term in clause.words if term.start > first.start]
        if limited and not any(term in alignment.statement.circumstances for term in limited):
            yield (
                differs(Reason.CONDITION, pair, alignment, clause, pair.main)
                if pair.main
                else unfounded(pair, alignment, clause)
            )
    if "regardless" in clause.roles and "regardless" not in stated and pair.share < 0.5:
        yield unfounded(pair, alignment, clause)


def dropped_condition(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim states as the rule what the provision says of one case only."""
    statement, clauses = alignment.statement, pair.provision.clauses
    if pair.main not in clauses or pair.clause.is_condition or _REFERS_BACK.search(statement.text):
        return
    for clause in clauses[: clauses.index(pair.main)]:
        if not (clause.is_condition or _APPROVAL.search(clause.text)) or _ROUTINE.search(clause.text):
            continue
        # Words that the rule itself repeats say nothing of its condition.
        rule = Vocabulary([pair.main, *pair.provision.source.title])
        own = [term for term in clause.words if rule.score(term) < 1]
        if not own or any(term in statement.circumstances for term in statement.words):
            continue
        if max(alignment.said.share_of(own), statement.asked.share_of(own)) < 0.2:
            yield Objection(Reason.UNCONFIRMED, pair, f"回答没有提到原文的条件“{quote(pair.provision, clause)}”")
            return
