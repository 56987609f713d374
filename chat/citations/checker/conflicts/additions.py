"""Inventions attached to a true sentence."""

import re
from collections.abc import Iterator
from itertools import pairwise

from chat.citations.checker.claims import demands
from chat.citations.checker.clauses import SAME
from chat.citations.checker.conflicts.objection import Objection, unfounded
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import HEAVY, Term

_PAPER_ENDING = pattern("clauses.paper_ending")
_PREREQUISITE = pattern("claims.prerequisite")
_BARRIER = pattern("claims.barrier")
_FORMALITY = pattern("claims.formality")
_NEEDS_CONSENT = pattern("clauses.needs_consent")
_NEEDS_REQUEST = pattern("clauses.needs_request")
_PRESENTS = pattern("claims.presents")
_PAPER_NAMED = re.compile(_PAPER_ENDING.pattern.removesuffix("$") + "|材料|资料|件")
_JOINED = re.compile("、|以及|连同|(?<![合兼一])并(?![非不未])|和|及(?![时其])|且")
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
    following = alignment.pairs[alignment.pairs.index(pair) + 1 :][:1]
    for then in following if clause.is_condition and pair.share < 0.7 else ():
        if (
            "provided" in then.clause.roles
            and then.share >= 0.7
            and not any(c.is_condition for c in then.provision.clauses if pair.affinity[c])
        ):
            yield unfounded(pair, alignment, clause)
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
        new = _weight([term for term in strange if is_barrier or statement.asked.score(term) < SAME])
        if new >= max(HEAVY, 0.4 * _weight(words)):
            yield unfounded(pair, alignment, strange[0])


def added_formality(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """Someone's consent, a notary or a filing, where the source needs none."""
    stated = ",".join(clause.text for provision in alignment.provisions for clause in provision.stated)
    for found in () if pair.clause.denies else _FORMALITY.finditer(pair.clause.text):
        cue = _NEEDS_CONSENT if found["consent"] else _NEEDS_REQUEST if found["request"] else re.compile(found[0])
        if not cue.search(stated):
            yield unfounded(pair, alignment, pair.clause)


def added_step(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """All of a source clause and, joined to it, something that can therefore be no rewording of it."""
    clause = pair.clause
    close = (other.main for other in reversed(alignment.pairs) if other.main and other.share >= 0.7)
    source = pair.main if pair.share >= 0.5 else next(close, None)
    telling = [term for term in source.words if term.weight >= HEAVY and not term.is_actor] if source else []
    if alignment.said.share_of(telling) < 0.85:
        return
    for start, end in pairwise([*(found.start() for found in _JOINED.finditer(clause.text)), len(clause.text)]):
        words = [term for term in clause.words if start <= term.start - clause.start < end and term.weight >= HEAVY]
        new = [term for term in words if _is_new(term, pair, alignment)]
        if _weight(new) >= max(1, 0.5 * _weight(words)):
            yield unfounded(pair, alignment, new[0])


def _is_new(term: Term, pair: Pair, alignment: Alignment) -> bool:
    is_unknown = alignment.known[term] < (0.6 if term in pair.links else 1)
    return is_unknown and not any(map(pair.provision.is_listed_with, alignment.candidates.holders(term)))


def _weight(terms: list[Term]) -> float:
    return sum(term.weight for term in terms)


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
        if _PRESENTS.search(pair.clause.text[: term.start - pair.clause.start]) and not _is_a_paper_there(
            term, pair, alignment
        ):
            yield unfounded(pair, alignment, term)
        is_elsewhere = holders and not any(
            p.is_listed_with(pair.provision) or p in alignment.provisions for p in holders
        )
        if alignment.known[term] <= (0.6 if lacks_one else 0.55) or (
            lacks_one and is_elsewhere and demands(pair.clause)
        ):
            yield unfounded(pair, alignment, term)


def _is_a_paper_there(term: Term, pair: Pair, alignment: Alignment) -> bool:
    """居住地 is no source for 居住证."""
    sources = {provision.source for provision in alignment.provisions}
    links = [x for other, some in alignment.candidates.links(term).items() if other.source in sources for x in some]
    spans = (
        (x.clause, x.term.start - x.clause.start, x.term.end - x.clause.start + 6) for x in links if x.score >= 0.6
    )
    return any(_PAPER_NAMED.search(clause.text, start, end) for clause, start, end in spans)
