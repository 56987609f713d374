"""Inventions attached to a true sentence."""

import re
from collections.abc import Iterator

from chat.citations.checker.claims import demands
from chat.citations.checker.clauses import SAME
from chat.citations.checker.conflicts.objection import Objection, unfounded
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import HEAVY, Term

_PAPER_ENDING = pattern("clauses.paper_ending")
_PREREQUISITE = pattern("claims.prerequisite")
_BARRIER = pattern("claims.barrier")
_BETWEEN_ITEMS = re.compile(r"、|以及|和|及|\band\b")


def added_item(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """One more thing to bring, in a row of things that the source does ask for."""
    clause = pair.clause
    if not (demands(clause) or alignment.statement.lead_in) or not _BETWEEN_ITEMS.search(clause.text):
        return
    cuts = [clause.start + match.start() for match in _BETWEEN_ITEMS.finditer(clause.text)]
    items: dict[int, list[Term]] = {}
    for term in clause.words:
        if term.weight >= HEAVY and term.kind != "verb":
            items.setdefault(sum(cut < term.start for cut in cuts), []).append(term)
    for item in items.values():
        strange = [term for term in item if alignment.known[term] <= 0.55]
        if len(strange) == len(item) or len(strange) > 1:
            yield unfounded(pair, alignment, strange[0])


def added_condition(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """Something that must happen first, of which the provision says nothing: 经批准后才可以, 凭居住证办理."""
    clause, statement = pair.clause, alignment.statement
    for found in _PREREQUISITE.finditer(clause.text):
        words = [t for t in clause.words if found.start() <= t.start - clause.start < found.end() and t.weight >= HEAVY]
        strange = [
            term
            for term in words
            if not term.figure
            and not term.is_actor
            and term not in pair.firm
            and not alignment.stands_near(term, pair)
            and term.word not in pair.provision.source.text
            and (term not in pair.links or pair.links[term].score < 0.6)
        ]
        is_barrier = bool(_BARRIER.search(statement.text, clause.start + found.start()))
        if sum(term.weight for term in strange if is_barrier or statement.asked.score(term) < SAME) >= HEAVY:
            yield unfounded(pair, alignment, strange[0])


def added_clause(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """A clause that says something, next to none of which is in the sources."""
    clause = pair.clause
    known = sum(term.weight * alignment.known[term] for term in clause.words)
    if (
        clause.weight >= 1.5
        and known < 0.35 * clause.weight
        and not clause.is_label
        and not alignment.statement.describes_asker(clause)
    ):
        yield unfounded(pair, alignment, clause)


def figure_for_something_else(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The source's fee or deadline, said of a thing that no source mentions."""
    if pair.has_figure:
        for term in pair.clause.words:
            if term.weight >= 1 and not term.figure and alignment.known[term] <= 0.4:
                yield unfounded(pair, alignment, term)


def replaced_thing(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """A clause that follows its source closely, but for a thing that the article nowhere names."""
    strange = [t for t in pair.clause.words if t.weight >= 1 and t.kind == "noun" and alignment.known[t] <= 0.5]
    rest = [term for term in pair.clause.words if term not in strange]
    kept = sum(term.weight for term in rest if term in pair.firm)
    if (
        strange
        and pair.main
        and not alignment.statement.addresses_asker
        and kept >= max(2, 0.85 * sum(term.weight for term in rest))
    ):
        is_dropped = any(term.weight >= 1 and alignment.said.score(term) < 0.4 for term in pair.main.words)
        if is_dropped or pair.provision.text.endswith(":"):
            yield unfounded(pair, alignment, strange[0])


def added_paper(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """A certificate or form that the article does not name, or names for another case only."""
    for term in pair.clause.words:
        if term.kind != "paper":
            continue
        lacks_one = any(_PAPER_ENDING.search(t.word) and alignment.said.score(t) < SAME for t, _ in pair.unsaid)
        holders = alignment.candidates.holders(term)
        is_elsewhere = holders and not any(
            p.is_listed_with(pair.provision) or p in alignment.provisions for p in holders
        )
        if alignment.known[term] <= (0.6 if lacks_one else 0.55) or (
            lacks_one and is_elsewhere and demands(pair.clause)
        ):
            yield unfounded(pair, alignment, term)
