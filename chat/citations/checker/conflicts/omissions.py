"""A rule given without something that it depends on."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from chat.citations.checker.clauses import SAME, Clause, Vocabulary
from chat.citations.checker.conflicts.objection import Objection
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import LIGHT, Term
from chat.citations.findings import Reason

_APPROVAL = pattern("clauses.approval")
_SPECIAL = pattern("clauses.special")
_ROUTINE = pattern("clauses.routine")
_JOINT = pattern("clauses.joint")
_NARROWING = pattern("clauses.narrowing")
_REFERS_BACK = pattern("claims.refers_back")
# A part of which less than this share is said has been left out.
_TOUCHED = 0.25


class Part(NamedTuple):
    start: int
    end: int
    words: list[Term]
    is_decisive: bool  # otherwise it may only set the scene, which the question has done already


def dropped_condition(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim states as the rule what the provision says of one case only."""
    statement, provision = alignment.statement, pair.provision
    if not pair.main or pair.main not in provision.clauses or _REFERS_BACK.search(statement.text):
        return
    # An answer seldom repeats the case that the asker is plainly in, unless it is laying down the rule or a figure.
    is_placed = statement.lead_in or any(clause.is_condition or clause.is_label for clause in statement.clauses)
    is_general = not is_placed and not statement.addresses_asker and alignment.share >= 0.85
    sets_scene = not (is_general or pair.has_figure) or pair.clause.is_condition or statement.circumstances
    for part in _conditions(pair, alignment):
        if (part.is_decisive or not sets_scene) and _is_unsaid(part, pair, alignment):
            text = provision.source.passage.text[part.start : part.end]
            yield Objection(Reason.UNCONFIRMED, pair, f"回答没有提到原文的条件“{text}”")


def _conditions(pair: Pair, alignment: Alignment) -> Iterator[Part]:
    provision, main = pair.provision, pair.main
    assert main
    clauses = [main]
    for clause in provision.leading_to(main):
        if clauses[0].terms and clauses[0].terms[0].role == "or":
            break
        clauses.insert(0, clause)
    # An item that the claim gives as a case, and a condition that it gives in part, are needed to their ends.
    for clause in provision.clauses[provision.clauses.index(main) + 1 :]:
        if not _JOINT.match(clause.text) or not (clause.is_condition or provision.lead):
            break
        clauses.append(clause)
    last = max(
        (
            at
            for at, clause in enumerate(clauses)
            if clause.is_condition or (_JOINT.match(clause.text) and at < len(clauses) - 1)
        ),
        default=-1,
    )
    last = len(clauses) - 1 if clauses[-1] is not main else last
    for at, clause in enumerate(clauses):
        if at <= last and not _ROUTINE.search(clause.text):
            is_joined = any(_JOINT.search(other.text) for other in clauses[: last + 1])
            cuts = [0, *(joint.start() for joint in _JOINT.finditer(clause.text)), len(clause.text)]
            for start, end in pairwise(cuts):
                if clause is not main or len(cuts) > 2:
                    is_special = bool(_SPECIAL.search(clause.text, start, end))
                    if is_special or is_joined or clause.is_condition:
                        yield _part(clause, start, end, is_special or (is_joined and (at, start) != (0, 0)))
        for found in (*_APPROVAL.finditer(clause.text), *_NARROWING.finditer(clause.text)):
            if clause is not main or any(
                link.clause is main and link.term.start >= clause.start + found.end() for link in pair.firm.values()
            ):
                yield _part(clause, *found.span(), True)


def _part(clause: Clause, start: int, end: int, is_decisive: bool) -> Part:
    start, end = clause.start + start, clause.start + end
    return Part(start, end, [term for term in clause.words if start <= term.start < end], is_decisive)


def _is_unsaid(part: Part, pair: Pair, alignment: Alignment) -> bool:
    statement, provision = alignment.statement, pair.provision
    # Words that the rule itself repeats say nothing of its condition.
    outside = [t for clause in filter(None, [pair.main]) for t in clause.words if not part.start <= t.start < part.end]
    title = Vocabulary(provision.source.title)
    own = [
        t
        for t in part.words
        if not t.is_actor and title.score(t) < 1 and all(t.word != other.word for other in outside)
    ]
    if sum(term.weight for term in own) <= 2 * LIGHT:
        return False
    known = [alignment.said, statement.told, statement.asked]
    touched = [
        term for term in own if any(each.score(term) >= (SAME - 0.2 if part.is_decisive else 0.5) for each in known)
    ]
    return sum(term.weight for term in touched) < _TOUCHED * sum(term.weight for term in own)


def shortened_list(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """Some of the conditions that must all be met, given as the conditions."""
    lead, statement = pair.provision.lead, alignment.statement
    if (
        not lead
        or statement.lead_in
        or "any" in lead.roles
        or not re.search("(?:具备|符合|满足)(?:以下|下列|如下)", lead.text)
    ):
        return
    items = [other for other in alignment.neighbours(lead) if other.lead is lead]
    unsaid = [item for item in items if item not in alignment.provisions and _share_said(item, alignment) < 0.5]
    drawn_on = [each for each in alignment.pairs if each.provision in items]
    gives_rule = any(
        link.clause in lead.clauses and term.weight > LIGHT
        for each in alignment.pairs
        for term, link in each.firm.items()
    )
    if (
        unsaid
        and gives_rule
        and (
            len({each.provision for each in drawn_on}) > 1
            or pair.clause.roles & {"may", "must"}
            or any("may" in c.roles for c in statement.clauses)
        )
    ):
        yield Objection(Reason.UNCONFIRMED, Pair(pair.clause, lead), "回答没有列全必须同时具备的条件")


def _share_said(item: Provision, alignment: Alignment) -> float:
    words = [term for clause in item.clauses for term in clause.words]
    return max(alignment.said.share_of(words), alignment.statement.told.share_of(words))
