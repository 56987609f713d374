"""The office or party that acts."""

from collections.abc import Iterator

from chat.citations.checker.alignment import Alignment, Pair
from chat.citations.checker.clauses import SAME, Clause, Vocabulary, likeness
from chat.citations.checker.conflicts.objection import Objection, differs, unfounded
from chat.citations.checker.terms import Term
from chat.citations.findings import Reason


def changed_actor(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim names an office or party that the provision does not."""
    for term in pair.clause.words:
        if not term.is_actor or term in pair.firm:
            continue
        omitted = [
            (other, clause)
            for clause in pair.provision.stated
            for other in clause.words
            if other.is_actor and alignment.said.score(other) < SAME
        ]
        nearby = any(
            p.vocabulary.score(term) >= SAME for p in [*alignment.neighbours(pair.provision), *alignment.provisions]
        )
        for other, clause in omitted:
            both_offices = term.kind == other.kind == "office" and not nearby
            if both_offices or _same_place(term, pair.clause, other, clause) >= (1 if term.kind == "office" else 2):
                yield differs(Reason.ACTOR, pair, alignment, term, other)
                return
        if term.kind == "office" and not nearby and not _is_named_anywhere(term, alignment):
            yield unfounded(pair, alignment, term)


def _is_named_anywhere(term: Term, alignment: Alignment) -> bool:
    return any(provision.vocabulary.score(term) >= SAME for provision in alignment.candidates)


def changed_role(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The provision names the claim's actor, but another one stands where the claim puts it."""
    for term in pair.firm:
        if not term.is_actor or not pair.main:
            continue
        own = max(_same_place(term, pair.clause, x.term, x.clause) for x in pair.options[term] if x.score >= SAME)
        for other in pair.main.words:
            if not other.is_actor or likeness(term, other) >= SAME or _are_listed_together(pair.firm[term].term, other):
                continue
            unsaid = Vocabulary([pair.clause]).score(other) < SAME
            if _same_place(term, pair.clause, other, pair.main) >= own + (2 if unsaid else 3):
                yield differs(Reason.ACTOR, pair, alignment, term, other)
                return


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
    for earlier in reversed(clause.terms[: clause.terms.index(term)][-5:]):
        if earlier.word in ("由", "向", "到", "去", "经", "对", "与"):
            return "向" if earlier.word in "到去" else earlier.word
        if earlier.is_actor:
            break
    return ""
