"""The office or party that acts."""

from collections.abc import Iterator

from chat.citations.checker.clauses import RELATED, SAME, Clause, Vocabulary, likeness
from chat.citations.checker.conflicts.objection import Objection, differs, unfounded
from chat.citations.checker.lexicon import PARTIES, pattern, table
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import Term
from chat.citations.findings import Reason

_PREPOSITIONS = table("prepositions")
_PLACE_LABEL = pattern("offices.place_label")
_SIDE = pattern("offices.side")


def changed_actor(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim names an office or party that the provision does not."""
    for term in pair.clause.words:
        if not term.is_actor or term in pair.firm or _may_be_the_same(term, pair, alignment):
            continue
        for other, clause in pair.unsaid:
            if other.is_actor and _replaces(term, other, clause, pair, alignment):
                yield differs(Reason.ACTOR, pair, alignment, term, other)
        if term.kind == "office" and not _is_named_nearby(term, pair, alignment):
            yield unfounded(pair, alignment, term)


def _is_named_nearby(office: Term, pair: Pair, alignment: Alignment) -> bool:
    """Another article of a law may name its office. A guide's place of business must be its own."""
    passage = pair.provision.source.passage
    holders = [other.source.passage for other in alignment.candidates.holders(office)]
    is_a_place = _PLACE_LABEL.search(alignment.statement.text) is not None
    return passage in holders if is_a_place else bool(holders)


def _may_be_the_same(term: Term, pair: Pair, alignment: Alignment) -> bool:
    """An actor from elsewhere in the same list, or an everyday word for one of the provision's parties."""
    if any(map(pair.provision.is_listed_with, alignment.candidates.holders(term))):
        return True
    if term.kind == "office":
        return False
    if term in pair.links and (pair.links[term].term.is_actor or pair.links[term].score > 0.6):
        return True
    is_everyday = term.word not in PARTIES or alignment.statement.asked.score(term) == 1
    return is_everyday and not alignment.stands_near(term, pair)


def _replaces(term: Term, other: Term, clause: Clause, pair: Pair, alignment: Alignment) -> bool:
    signs = _same_place(term, pair.clause, other, clause)
    if term.kind == "office":
        signs += (signs > 0 or clause is pair.main) and not alignment.stands_near(term, pair)
        signs += other.kind == "office" and alignment.said.score(other) < SAME
    return signs >= 2


def changed_agent(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """由商家承担 for 由消费者承担. 当事人 and 机关 are too vague to be compared as names, so their sides are."""
    found = _naming_agent(pair, alignment) if "由" in pair.clause.text else None
    if not found or pair.clause.denies != found[1].denies:
        return
    provision, source = found
    mine, theirs = _SIDE.search(pair.clause.text), _SIDE.search(source.text)
    is_other_side = mine and theirs and mine.lastgroup != theirs.lastgroup
    agents, others = _agents(pair.clause), _agents(source)
    named = [term for term in source.words if others and term.start >= others[0].start]
    is_other_party = agents and others and not any(likeness(agents[0], other) >= RELATED for other in named)
    if is_other_side or is_other_party:
        yield differs(Reason.ACTOR, Pair(pair.clause, provision), alignment, pair.clause, source)


def _naming_agent(pair: Pair, alignment: Alignment) -> tuple[Provision, Clause] | None:
    """The wrong party may have drawn the claim to a clause that merely names it."""
    if pair.main and "由" in pair.main.text:
        return pair.provision, pair.main
    rest = [term for term in pair.clause.words if not term.is_actor]
    same_sentence = (each for each in alignment.neighbours(pair.provision) if each.sentence == pair.provision.sentence)
    clauses = ((each, clause) for each in (pair.provision, *same_sentence) for clause in each.clauses)
    return next((x for x in clauses if "由" in x[1].text and Vocabulary([x[1]]).share_of(rest) >= 0.7), None)


def _agents(clause: Clause) -> list[Term]:
    return [term for term in clause.words if term.word in PARTIES and _preposition(term, clause) == "agent"]


def swapped_actors(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    for term in (term for term in pair.firm if term.is_actor):
        for other in pair.main.words if pair.main else ():
            if other.is_actor and likeness(term, other) < SAME and _are_swapped(term, other, pair):
                yield differs(Reason.ACTOR, pair, alignment, term, other)


def _are_swapped(term: Term, other: Term, pair: Pair) -> bool:
    """甲向乙 for 乙向甲."""
    link = pair.firm[term]
    partner = next((mine for mine, theirs in pair.firm.items() if theirs.term is other), None)
    if partner is None or link.clause is not pair.main:
        return False
    mine = _preposition(term, pair.clause), _preposition(partner, pair.clause)
    return mine[0] != mine[1] and mine == (_preposition(other, link.clause), _preposition(link.term, link.clause))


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
        if earlier.word in _PREPOSITIONS:
            return str(_PREPOSITIONS[earlier.word])
        if earlier.is_actor:
            break
    return ""
