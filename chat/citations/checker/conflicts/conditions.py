"""When a rule applies: conditions dropped, added, reversed or joined differently."""

from collections.abc import Iterator

from chat.citations.checker.clauses import SAME, Clause, Vocabulary, likeness
from chat.citations.checker.conflicts.objection import Objection, differs, quote
from chat.citations.checker.lexicon import OPPOSITES, pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import HEAVY, LIGHT, Term
from chat.citations.findings import Reason

_APPROVAL = pattern("clauses.approval")
_SPECIAL = pattern("clauses.special")
_STARTING_POINT = pattern("clauses.starting_point")
_ROUTINE = pattern("clauses.routine")
_REFERS_BACK = pattern("claims.refers_back")


def opposite_word(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """之前 for 之后, 省 for 县, 复印件 for 原件."""
    said = Vocabulary([pair.clause])
    touched = [clause for clause in pair.provision.stated if clause is pair.main or pair.affinity[clause] >= HEAVY]
    for term in pair.clause.words:
        if term.word not in OPPOSITES or (term in pair.firm and pair.firm[term].clause in touched):
            continue
        for clause in pair.provision.stated:
            for other in clause.words:
                opposed = other.word in OPPOSITES[term.word] and bool(other.denied_by) == bool(term.denied_by)
                if (
                    opposed
                    and said.score(other) < SAME
                    and ((_is_plain(term, other) and clause in touched) or _share_neighbour(term, other, clause, pair))
                ):
                    yield differs(Reason.CONDITION, pair, alignment, pair.clause, clause)
                    return


def _is_plain(term: Term, other: Term) -> bool:
    """Verbs and single characters have many uses, so they are opposed only next to the same word."""
    return all(len(word.word) > 1 and word.kind != "verb" for word in (term, other))


def _share_neighbour(term: Term, other: Term, clause: Clause, pair: Pair) -> bool:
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
    if ("any" in said and "any" not in stated and (stated & {"all", "and"} or (lists and "or" not in stated))) or (
        "all" in said and "all" not in stated and ("any" in stated or ("or" in stated and "and" not in stated))
    ):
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
    clause, stated = pair.clause, pair.provision.stated
    roles = {role for other in stated for role in other.roles}
    if not pair.main:
        return
    if "only" in clause.roles and not roles & {"only", "provided"} and sum(other.denies for other in stated) < 2:
        limited = [
            term for term in clause.words if term.start > next(t for t in clause.terms if t.role == "only").start
        ]
        has_alternatives = any("or" in other.roles or "、" in other.text for other in stated)
        adds_words = any(term.weight >= HEAVY and term not in pair.firm for term in limited)
        narrows = (
            adds_words
            or clause.is_condition
            or "provided" in _roles(alignment)
            or (has_alternatives and alignment.said.share_of(pair.main.words) < 0.8)
        )
        if (
            limited
            and narrows
            and not any(t.denied_by and t.denied_by.word != "非" for t in pair.main.words)
            and not any(term in alignment.statement.circumstances for term in limited)
        ):
            yield differs(Reason.CONDITION, pair, alignment, clause, pair.main)
    if "regardless" in clause.roles and "regardless" not in roles:
        waived = pair.main.is_condition or _APPROVAL.search(pair.main.text)
        if waived and not clause.denies and len(alignment.provisions) == 1 and not pair.provision.lead:
            yield differs(Reason.CONDITION, pair, alignment, clause, pair.main)


def _roles(alignment: Alignment) -> set[str]:
    return {role for clause in alignment.statement.clauses for role in clause.roles}


def changed_start(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """A period counted from another event."""
    mine = _start(pair.clause)
    theirs = [(words, clause) for clause in pair.provision.stated if (words := _start(clause))]
    if mine and theirs and not any(likeness(a, b) >= 0.4 for a in mine for words, _ in theirs for b in words):
        # The article may define its starting point in another sentence.
        is_near = all(alignment.stands_near(term, pair) for term in mine)
        yield differs(Reason.UNCONFIRMED if is_near else Reason.CONDITION, pair, alignment, pair.clause, theirs[0][1])


def _start(clause: Clause) -> list[Term]:
    event = _STARTING_POINT.search(clause.text)
    inside = (t for t in clause.words if event and event.start(1) <= t.start - clause.start < event.end(1))
    return [term for term in inside if term.weight > LIGHT]


def unsaid_conditions(pair: Pair, alignment: Alignment) -> Iterator[Clause]:
    """The conditions of the restated rule that neither the claim nor the question touches."""
    statement = alignment.statement
    if not pair.main or pair.clause.is_condition or _REFERS_BACK.search(statement.text) or statement.circumstances:
        return
    is_alternative = pair.main.text.startswith("或")
    for clause in pair.provision.leading_to(pair.main):
        if is_alternative:
            break
        is_alternative = clause.text.startswith("或")
        if not (clause.is_condition or _APPROVAL.search(clause.text)) or _ROUTINE.search(clause.text):
            continue
        # Words that the rule itself repeats say nothing of its condition.
        rule = Vocabulary([pair.main, *pair.provision.source.title])
        own = [term for term in clause.words if rule.score(term) < 1 and not term.is_actor]
        touched = [term for term in own if alignment.said.score(term) >= 0.6 or statement.asked.score(term) >= 0.5]
        if sum(term.weight for term in touched) < 0.2 * sum(term.weight for term in own):
            yield clause


def dropped_condition(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim states as the rule what the provision says of one case only."""
    statement = alignment.statement
    has_own = any(clause.is_condition or clause.is_label for clause in statement.clauses)
    is_general = not has_own and not statement.lead_in and "您" not in statement.text and alignment.share >= 0.85
    has_figure = any(term.figure and not term.figure.casual for term in pair.firm)
    for clause in unsaid_conditions(pair, alignment):
        if is_general or has_figure or _SPECIAL.search(clause.text):
            yield Objection(Reason.UNCONFIRMED, pair, f"回答没有提到原文的条件“{quote(pair.provision, clause)}”")


def mixed_cases(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The condition of one case, with what follows from another case of the same article."""
    earlier = alignment.pairs[: alignment.pairs.index(pair) + 1]
    case = next(
        (
            p
            for p in reversed(earlier)
            if p.clause.is_condition
            or p.clause.is_label
            or (p is earlier[0] and any(t.figure for t in p.firm) and any(t.figure for t in pair.firm))
        ),
        pair,
    )
    provision = pair.provision
    if case.provision is provision or case.provision.source is not provision.source or len(provision.clauses) < 2:
        return
    opening = provision.clauses[0]
    if Vocabulary([pair.clause]).share_of(opening.words) >= 0.4:
        return
    unsaid = [term for term in opening.words if term.weight >= HEAVY and alignment.said.score(term) < SAME]
    if (
        (
            any(t.figure for t in unsaid)
            or len(unsaid) > 0.5 * len(opening.words)
            or (opening.is_condition and unsaid and pair.provision.sentence == case.provision.sentence)
        )
        and opening is not pair.main
        and Pair(case.clause, provision).found < case.found - 0.7
    ):
        yield Objection(Reason.UNCONFIRMED, pair, f"原文的这一句说的是“{quote(provision, opening)}”")


def other_case(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim's condition is that of a parallel provision: 批发 with what is laid down for 零售."""
    provision = pair.provision
    if pair is not alignment.pairs[0] or len(alignment.provisions) > 1 or len(provision.clauses) < 2:
        return
    opening = provision.clauses[0]
    for term in pair.clause.words:
        if term.weight < HEAVY or term.is_actor or (term in pair.links and pair.links[term].score > 0.6):
            continue
        for other in alignment.holders(term):
            if other.source is not provision.source or Vocabulary(other.clauses[:1]).score(term) < SAME:
                continue
            own = [t for t in opening.words if t.weight >= HEAVY and other.vocabulary.score(t) < SAME]
            is_parallel = other.vocabulary.share_of(t for c in provision.clauses[1:] for t in c.words) >= 0.5
            if own and is_parallel and alignment.said.share_of(own) < 0.5 and not other.is_listed_with(provision):
                yield Objection(
                    Reason.UNCONFIRMED, Pair(pair.clause, other), f"原文的这一句说的是“{quote(provision, opening)}”"
                )


def other_row(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """A table's figure holds only for what its row is about."""
    row = pair.provision
    others = [other for other in alignment.neighbours(row) if other.is_row and other is not row.lead]
    if not row.is_row or not others or not any(term.figure for term in pair.firm):
        return
    words = [term for clause in row.clauses if not clause.is_label for term in clause.words if not term.figure]
    own = [term for term in words if not all(other.vocabulary.score(term) == 1 for other in others)]
    statement = alignment.statement
    is_strange = any(alignment.known[term] <= 0.55 and term.weight >= HEAVY for term in statement.words)
    told = [alignment.said] if is_strange else [alignment.said, statement.asked]
    if own and not any(vocabulary.score(term) >= SAME for vocabulary in told for term in own):
        yield Objection(Reason.UNCONFIRMED, pair, "无法确认回答说的是表格里的这一行")
