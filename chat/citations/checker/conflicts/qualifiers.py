"""Which office of its kind it is, what a period is counted from, and what a sum is reckoned on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chat.citations.checker.clauses import RELATED, Clause, likeness
from chat.citations.checker.conflicts.objection import Objection, differs
from chat.citations.checker.lexicon import pattern, table
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import HEAVY, LIGHT, Term
from chat.citations.findings import Reason

_ADDRESSED = pattern("offices.addressed")
_PLACE = pattern("offices.place")
_LEVELS = {name: pattern(f"levels.{name}") for name in table("patterns")["levels"]}
_STARTING_POINT = pattern("clauses.starting_point")
_BASIS = pattern("clauses.basis")
_WHOSE = pattern("clauses.whose")


class Office(NamedTuple):
    clause: Clause
    acts: bool  # after 由, not 向
    places: list[list[Term]]  # the 登记 of 登记地, the 医院 of 医院所在地
    levels: set[str]
    name: list[Term]


def changed_office(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The office of another place or level: 登记地 for 居住地, 原机关 for 上一级机关."""
    theirs = [office for clause in pair.provision.stated for office in _offices(clause)]
    named = list(_offices(pair.clause))
    for mine in named:
        rivals = [office for office in theirs if office.acts == mine.acts] or theirs
        rivals = [office for office in rivals if office.clause is pair.main and len(named) == 1] or rivals
        if rivals and all(_is_other(mine, office, pair) for office in rivals):
            yield differs(Reason.ACTOR, pair, alignment, pair.clause, rivals[0].clause)


def office_of_another_matter(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The papers of one passage, taken to the counter of another."""
    at = alignment.pairs.index(pair)
    earlier = alignment.pairs[at - 1] if at else pair
    if earlier.provision.source is pair.provision.source or not earlier.main or any(_offices(earlier.clause)):
        return
    later = [clause for clause in earlier.provision.clauses if clause.start >= earlier.main.start][:2]
    theirs = [office for clause in later for office in _offices(clause)]
    for mine in _offices(pair.clause):
        if theirs and not any(_meet(mine.name, office.name) for office in theirs):
            yield differs(Reason.UNCONFIRMED, earlier, alignment, pair.clause, theirs[0].clause)


def _offices(clause: Clause) -> Iterator[Office]:
    for found in _ADDRESSED.finditer(clause.text):
        places = [_within(clause, place) for place in _PLACE.finditer(clause.text, *found.span())]
        levels = {name for name, cue in _LEVELS.items() if cue.search(found[0])}
        yield Office(clause, found[0][0] == "由", [place for place in places if place], levels, _within(clause, found))


def _is_other(mine: Office, theirs: Office, pair: Pair) -> bool:
    if mine.levels and theirs.levels and not mine.levels & theirs.levels:
        return True
    if mine.levels ^ theirs.levels == {"higher"} and theirs.clause is pair.main:
        return True
    heads = [office.name[-1:] for office in (mine, theirs)]
    is_named = all(head and head[0].weight >= HEAVY for head in heads) and theirs.clause is pair.main
    if is_named and not _meet(heads[0], theirs.clause.words) and not _meet(heads[1], mine.name):
        return True
    known = [term for place in theirs.places for term in place]
    if known and "anywhere" in mine.levels - theirs.levels:
        return True
    known = known or [term for term in theirs.clause.words if theirs.clause is pair.main and term.word != "所在地"]
    return bool(known) and any(not _meet(place, known) for place in mine.places)


def changed_start(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """A period counted from another event."""
    starts = [(words, clause) for clause in pair.provision.stated if (words := _phrase(clause, _STARTING_POINT))]
    mine = _phrase(pair.clause, _STARTING_POINT)
    if mine and starts and all(_is_replaced(mine, theirs) for theirs, _ in starts):
        # The article may define its starting point in another sentence.
        is_near = all(alignment.stands_near(term, pair) for term in mine)
        yield differs(Reason.UNCONFIRMED if is_near else Reason.CONDITION, pair, alignment, pair.clause, starts[0][1])


def changed_basis(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """A sum reckoned on something else: 本人工资 for 单位的平均工资, 当地 for 全国."""
    mine, theirs = _BASIS.search(pair.clause.text), _BASIS.search(pair.main.text) if pair.main else None
    if not pair.main or not mine:
        return
    whose = [{found.lastgroup for found in _WHOSE.finditer(text)} for text in (mine[0], pair.main.text)]
    is_anothers = all(whose) and not whose[0] & whose[1]
    if is_anothers or (theirs and _is_replaced(_within(pair.clause, mine), _within(pair.main, theirs))):
        yield differs(Reason.UNCONFIRMED, pair, alignment, pair.clause, pair.main)


def _phrase(clause: Clause, cue: re.Pattern[str]) -> list[Term]:
    found = cue.search(clause.text)
    return _within(clause, found) if found else []


def _within(clause: Clause, found: re.Match[str]) -> list[Term]:
    start, end = (clause.start + at for at in found.span(found.lastindex or 0))
    return [term for term in clause.words if term.start < end and start < term.end and term.weight > LIGHT]


def _is_replaced(mine: list[Term], theirs: list[Term]) -> bool:
    """Each has a word that the other lacks, and they have less in common than that."""
    new, lost = (
        [t for t in one if t.weight >= HEAVY and not _meet([t], other)]
        for one, other in ((mine, theirs), (theirs, mine))
    )
    return bool(new and lost) and 2 * sum(term.weight for term in new) >= sum(term.weight for term in mine)


def _meet(some: list[Term], others: list[Term]) -> bool:
    return any(likeness(term, other) >= RELATED for term in some for other in others)
