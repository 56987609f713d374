"""What the source excepts or turns down, given as if it were the rule."""

from collections.abc import Iterator

from chat.citations.checker.clauses import SAME, Vocabulary
from chat.citations.checker.conflicts.objection import Objection, differs
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import LIGHT
from chat.citations.findings import Reason

_EXCEPTS = pattern("claims.excepts")
_EXCEPTION = pattern("clauses.exception")


def ignored_exception(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim applies a rule to the very case that the source excepts from it."""
    statement, provision = alignment.statement, pair.provision
    if any(_EXCEPTS.search(clause.text) for clause in [*statement.clauses, *statement.lead_in]):
        return
    for index, clause in enumerate(provision.stated):
        around = provision.stated[max(0, index - 1) : index + 2]
        # An exception to a ban is rightly put as a permission.
        if not _EXCEPTION.search(clause.text) or any(other.forbids for other in around):
            continue
        excepted = [clause] if clause in provision.clauses else provision.clauses
        rule = Vocabulary(other for other in provision.stated if other not in excepted)
        own = [term for other in excepted for term in other.words if rule.score(term) < SAME]
        kept = sum(term.weight for term in own if term.weight > LIGHT and alignment.said.score(term) >= SAME)
        needed = 0.1 if "regardless" in pair.clause.roles else 0.7
        applies_rule = "may" in pair.clause.roles or any(other.main not in excepted for other in alignment.pairs)
        if applies_rule and kept > needed * sum(term.weight for term in own):
            yield differs(Reason.NEGATION, pair, alignment, pair.clause, clause)


def opposite_list(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """An item of the list of those who may not, given in a list of those who may, or the reverse."""
    lead, introduction = pair.provision.lead, alignment.statement.lead_in
    if not lead or not introduction or pair is not alignment.pairs[0] or pair.clause.denies:
        return
    heading = Pair(introduction[-1], lead)
    if heading.main and heading.share >= 0.5 and heading.main.denies != any(c.denies for c in introduction):
        yield Objection(Reason.NEGATION, pair, "这一项在原文里属于意思相反的清单")
