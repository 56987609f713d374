"""The office or party that acts."""

from collections.abc import Iterator

from chat.citations.checker.clauses import SAME, Clause, Vocabulary, likeness
from chat.citations.checker.conflicts.objection import Objection, differs, unfounded
from chat.citations.checker.lexicon import PARTIES
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import Term
from chat.citations.findings import Reason


def changed_actor(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim names an office or party that the provision does not."""
    for term in pair.clause.words:
        if not term.is_actor or term in pair.firm:
            continue
        is_office, nearby = term.kind == "office", alignment.stands_near(term, pair)
        if any(p.is_listed_with(pair.provision) for p in alignment.holders(term)):
            continue
        resembles = term in pair.links and (pair.links[term].term.is_actor or pair.links[term].score > 0.6)
        if not is_office and (
            resembles
            or (alignment.statement.asked.score(term) == 1 and not nearby)
            or not (nearby or term.word in PARTIES)
        ):
            continue  # perhaps an everyday word for the same person
        for clause in pair.provision.stated:
            for other in clause.words:
                if not other.is_actor or Vocabulary([pair.clause]).score(other) >= SAME:
                    continue
                signs = _same_place(term, pair.clause, other, clause)
                replaced = is_office and other.kind == "office" and alignment.said.score(other) < SAME
                if signs + replaced + (is_office and not nearby and (signs > 0 or clause is pair.main)) >= 2:
                    yield differs(Reason.ACTOR, pair, alignment, term, other)
                    return
        if is_office and not alignment.holders(term):
            yield unfounded(pair, alignment, term)


def changed_role(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The provision names the claim's actor, but another one stands where the claim puts it."""
    for term, link in pair.firm.items():
        if not term.is_actor or not pair.main:
            continue
        own = max(_same_place(term, pair.clause, x.term, x.clause) for x in pair.options[term] if x.score >= SAME)
        for other in pair.main.words:
            if any(
                x.term in pair.main.words and x.score >= SAME and x.term is not link.term for x in pair.options[term]
            ):
                break  # named twice, in two roles
            if not other.is_actor or likeness(term, other) >= SAME or _are_listed_together(link.term, other):
                continue
            unsaid = Vocabulary([pair.clause]).score(other) < SAME
            displaced = _same_place(term, pair.clause, other, pair.main) >= own + (2 if unsaid else 3)
            if displaced or _are_swapped(term, other, pair):
                yield differs(Reason.ACTOR, pair, alignment, term, other)
                return


def _are_swapped(term: Term, other: Term, pair: Pair) -> bool:
    """甲向乙 for 乙向甲."""
    link = pair.firm[term]
    partner = next((mine for mine, theirs in pair.firm.items() if theirs.term is other), None)
    if partner is None or link.clause is not pair.main:
        return False
    mine = _preposition(term, pair.clause), _preposition(partner, pair.clause)
    return mine[0] != mine[1] and mine == (_preposition(other, link.clause), _preposition(link.term, link.clause))


def _are_listed_together(one: Term, other: Term) -> bool:
    return min(abs(one.start - other.end), abs(other.start - one.end)) <= 1


def _same_place(term: Term, clause: Clause, other: Term, source: Clause) -> int:
    """How many signs there are that two actors fill the same place: the words before and after, and the preposition."""
    mine, theirs = clause.words.index(term), source.words.index(other)
    signs = 0
    for a, b in (
        (clause.words[mine + 1 : mine + 3], source.words[theirs + 1 : theirs + 4]),
        (clause.words[max(0, mine - 1) : mine], source.words[max(0, theirs - 2) : theirs]),
    ):
        signs += sum(any(likeness(x, y) >= SAME for y in b) for x in a)
    return signs + (_preposition(term, clause) == _preposition(other, source) != "")


def _preposition(term: Term, clause: Clause) -> str:
    for earlier in reversed(clause.terms[: clause.terms.index(term)][-9:]):
        if earlier.word in ("由", "向", "到", "去", "经", "对", "与"):
            return "向" if earlier.word in "到去" else earlier.word
        if earlier.is_actor:
            break
    return ""
