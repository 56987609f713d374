"""One word put in the place of another."""

from collections.abc import Iterator
from itertools import chain, groupby, product

from chat.citations.checker.claims import demands
from chat.citations.checker.clauses import RELATED, SAME, Clause, likeness
from chat.citations.checker.conflicts.objection import Objection, differs
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import HEAVY, LIGHT, Term
from chat.citations.findings import Reason

_LONGEST_RUN = 2
# In a looser rewording, a new word is more likely a synonym that no list has.
# The doubt goes against the claim sooner where it says what to bring or pay.
_NEAR_VERBATIM, _NEAR_FOR_DEMAND = 0.93, 0.85


def replaced_word(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim and its source agree on both sides of a word, and differ in that word: 由银行销毁 for 由银行封存."""
    if not pair.main or pair.clause.is_label or pair.clause.text in pair.provision.text:
        return
    for before, run, after in _gaps(pair):
        if len(run) > _LONGEST_RUN or not _is_near_verbatim(run, pair, alignment):
            continue
        # The dictionary cuts a word that it lacks into characters, each of half the weight.
        is_cut_up = len(run) > 1 and all(len(term.word) == 1 for term in run)
        heavy = [term for term in run if (term.weight >= HEAVY or is_cut_up) and not term.figure]
        crossed = [term for term in heavy if _is_from_parallel(term, before, after, pair)]
        new = crossed or [term for term in heavy if not _is_accounted_for(term, pair, alignment)]
        is_enclosed = bool((before and after) or crossed)
        gaps = _between(before, after, pair.main)
        short = [gap for gap in gaps if sum(term.weight > LIGHT for term in gap) <= _LONGEST_RUN + is_enclosed]
        for term, old in product(new, chain(*short, _subject(run, pair.clause, pair.main))):
            if _displaces(term, old, pair, alignment) and (is_enclosed or _is_same_class(term, old)):
                yield differs(Reason.UNCONFIRMED, pair, alignment, pair.clause, pair.main)


def _is_from_parallel(term: Term, before: Term | None, after: Term | None, pair: Pair) -> bool:
    """The provision has the word, but in a like clause about another case: 小型车可以网办，大型车须到现场."""
    clauses = {link.clause for link in pair.options[term] if link.score == 1 and link.clause in pair.provision.clauses}
    parallel = [clause for clause in clauses if clause.roles & {"may", "must", "not"} and not clause.is_condition]
    anchors = filter(None, (before, after))
    return any(link.clause in parallel for anchor in anchors for link in pair.options[anchor])


def _displaces(term: Term, old: Term, pair: Pair, alignment: Alignment) -> bool:
    """A vague word such as 情况 is reworded freely, but not into a thing that the article never names."""
    said = sum(link.score >= SAME for link in alignment.said.matches(old))
    mains = {other.main for other in alignment.pairs if other.provision is pair.provision}
    stated = sum(link.score == 1 and link.clause in mains for link in pair.provision.vocabulary.matches(old))
    if old.figure or said >= stated or _share_root(term.word, old.word):
        return False
    return old.weight >= HEAVY or (term.weight >= 1 and alignment.known[term] <= 0.5)


def _share_root(word: str, other: str) -> bool:
    """Rival words share a character in the same place (初审, 复审). In another place it marks kin (修理, 维修)."""
    is_crossed = word[0] == other[-1] or word[-1] == other[0]
    return is_crossed and not word.isascii() and word[0] != other[0] and word[-1] != other[-1]


def _is_same_class(term: Term, other: Term) -> bool:
    """At the edge of a clause, a verb where the source has its subject is only a change of order."""
    return not ((term.kind == "verb" and other.is_actor) or (other.kind == "verb" and term.is_actor))


def _gaps(pair: Pair) -> Iterator[tuple[Term | None, list[Term], Term | None]]:
    """Each run of words that the source clause lacks, with the words on either side."""

    def is_shared(term: Term) -> bool:
        return any(link.score >= SAME and link.clause is pair.main for link in pair.options[term])

    words = [term for term in pair.clause.words if term.weight > LIGHT or is_shared(term)]
    for shared, group in groupby(range(len(words)), key=lambda index: is_shared(words[index])):
        indexes = list(group)
        first, end = indexes[0], indexes[-1] + 1
        if not shared:
            yield words[first - 1] if first else None, words[first:end], words[end] if end < len(words) else None


def _between(before: Term | None, after: Term | None, source: Clause) -> Iterator[list[Term]]:
    """What the source has between two words. None stands for an end of the clause."""

    def places(term: Term) -> list[int]:
        return [index for index, other in enumerate(source.words) if likeness(term, other) >= SAME]

    for start in places(before) if before else [-1]:
        ends = [end for end in (places(after) if after else [len(source.words)]) if end > start]
        if ends:
            yield source.words[start + 1 : ends[0]]


def _subject(run: list[Term], clause: Clause, source: Clause) -> list[Term]:
    """If the run is all that stands before the claim's 可以 or 应当, what stands before the source's."""
    mine, theirs = ([term for term in some.words if not term.governed_by] for some in (clause, source))
    return theirs if mine == run and mine != clause.words and theirs != source.words else []


def _is_accounted_for(term: Term, pair: Pair, alignment: Alignment) -> bool:
    if any(link.score >= RELATED for link in pair.options[term]):
        return True
    if pair.main and len(term.word) > 1 and not term.word.isascii() and set(term.word) <= set(pair.main.text):
        return True  # an abbreviation, such as 年报 for 年度报告
    holders = alignment.candidates.holders(term)
    is_listed = any(other.is_listed_with(pair.provision) or other in alignment.provisions for other in holders)
    return is_listed or (alignment.statement.addresses_asker and alignment.statement.echoes(term, pair.clause))


def _is_near_verbatim(run: list[Term], pair: Pair, alignment: Alignment) -> bool:
    rest = [(t, p) for p in alignment.pairs if p.provision is pair.provision for t in p.clause.words if t not in run]
    kept = sum(t.weight * (1 if p.firm[t].score == 1 else 0.3) for t, p in rest if t in p.firm)
    needed = _NEAR_FOR_DEMAND if demands(pair.clause) else _NEAR_VERBATIM
    return kept >= max(1.5, needed * sum(term.weight for term, _ in rest))
