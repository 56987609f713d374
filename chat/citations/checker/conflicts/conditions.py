"""When a rule applies: conditions added, reversed or joined differently."""

from collections.abc import Iterator

from chat.citations.checker.clauses import SAME, Clause, Link
from chat.citations.checker.conflicts.objection import Objection, differs
from chat.citations.checker.lexicon import OPPOSITES, pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import HEAVY, Term
from chat.citations.findings import Reason

_ALSO_NEEDED = pattern("claims.also_needed")
_TOGETHER = pattern("claims.together")


def opposite_word(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """之前 for 之后, 省 for 县, 复印件 for 原件."""
    stated = pair.provision.stated
    touched = stated if pair.provision.is_row else [c for c in stated if c is pair.main or pair.affinity[c] >= HEAVY]
    for term in pair.clause.words:
        if term.word not in OPPOSITES or (term in pair.firm and pair.firm[term].clause in touched):
            continue
        for other, clause in pair.unsaid:
            if other.word not in OPPOSITES[term.word] or bool(other.denied_by) != bool(term.denied_by):
                continue
            if (clause in touched and _is_plain(term, other)) or _share_neighbour(term, other, clause, pair):
                yield differs(Reason.CONDITION, pair, alignment, pair.clause, clause)


def _is_plain(term: Term, other: Term) -> bool:
    """Verbs and single characters have many uses, so they are opposed only next to the same word."""
    return all(len(word.word) > 1 and word.kind != "verb" for word in (term, other))


def _share_neighbour(term: Term, other: Term, clause: Clause, pair: Pair) -> bool:
    mine, theirs = pair.clause.words.index(term), clause.words.index(other)
    around = clause.words[max(0, theirs - 1) : theirs + 2]
    beside = pair.clause.words[max(0, mine - 1) : mine + 2]
    return any(link.term in around and link.score >= SAME for word in beside for link in pair.options[word])


def one_for_all(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """之一 for 同时满足, or the reverse."""
    provision, said = pair.provision, pair.clause.roles
    stated, is_list = provision.roles, provision.lead or provision.text.endswith(":")
    needs_all = "any" not in stated and (stated & {"all", "and"} or (is_list and "or" not in stated))
    needs_one = "all" not in stated and ("any" in stated or ("or" in stated and "and" not in stated))
    if ("any" in said and needs_all) or ("all" in said and needs_one):
        yield differs(Reason.CONDITION, pair, alignment, pair.clause, pair.main or provision.stated[-1])


def changed_joiner(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """或者 between two things that the source joins with 且, or the reverse."""
    terms, clauses = pair.clause.terms, alignment.statement.clauses
    earlier = alignment.pairs[clauses.index(pair.clause) - 1] if pair.clause is not clauses[0] else None
    if earlier and pair.main and terms and terms[0].role == "and" and _ALSO_NEEDED.search(pair.clause.text):
        joiners = _joiners_between(earlier.clause.terms, terms, earlier.firm | pair.firm)
        if joiners == {"or"}:
            yield differs(Reason.CONDITION, pair, alignment, pair.clause, pair.main)
    for index, term in enumerate(terms):
        is_joint = term.role == "with" and _TOGETHER.search(pair.clause.text, 0, term.start - pair.clause.start)
        if pair.main and (term.role in ("or", "and") or is_joint):
            opposite = {"and"} if term.role == "or" else {"or"}
            if _joiners_between(terms[:index], terms[index + 1 :], pair.firm) == opposite:
                yield differs(Reason.CONDITION, pair, alignment, pair.clause, pair.main)


def _joiners_between(before: list[Term], after: list[Term], links: dict[Term, Link]) -> set[str]:
    left = next((links[term] for term in reversed(before) if term in links), None)
    right = next((links[term] for term in after if term in links), None)
    if not left or not right or left.clause is not right.clause or left.term.denied_by:
        return set()
    first, last = sorted((left.term.start, right.term.start))
    return {term.role for term in left.clause.terms if first < term.start < last and term.role in ("or", "and", "with")}


def narrowed(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """A 只有 or 只能 that the source does not have."""
    clause, provision = pair.clause, pair.provision
    only = next((term for term in clause.terms if term.role == "only"), None)
    if not only or not pair.main or provision.roles & {"only", "provided"}:
        return
    if sum(other.denies for other in provision.stated) > 1 or any(term.is_denied for term in pair.main.words):
        return  # 未经批准不得 is 只有批准才能
    limited = [term for term in clause.words if term.start > only.start]
    if not limited or any(term in alignment.statement.circumstances for term in limited):
        return
    is_condition = clause.is_condition or any("provided" in other.roles for other in alignment.statement.clauses)
    adds_words = any(term.weight >= HEAVY and term not in pair.firm for term in limited)
    has_choices = "or" in provision.roles or any("、" in other.text for other in provision.stated)
    if is_condition or adds_words or (has_choices and alignment.said.share_of(pair.main.words) < 0.8):
        yield differs(Reason.CONDITION, pair, alignment, clause, pair.main)
