"""Which provision each clause of a claim restates, and which source word each of its words stands for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from chat.citations.checker.clauses import SAME, Clause, Vocabulary
from chat.citations.checker.figures import Bound
from chat.citations.checker.provisions import Provision
from chat.citations.checker.statements import Statement
from chat.citations.checker.terms import Term

# What it costs, in term weight, to go on in another provision. It keeps a claim from being pieced together.
_WITHIN_LIST, _WITHIN_PASSAGE, _ACROSS_PASSAGES = 0.6, 0.9, 1.3
_AFTER_CONDITION = 1.0
_SHORTLIST = 12


@dataclass(frozen=True)
class Link:
    score: float
    term: Term
    clause: Clause


@dataclass(eq=False)
class Pair:
    """A clause of the claim with the provision that it restates."""

    clause: Clause
    provision: Provision

    @cached_property
    def options(self) -> dict[Term, list[Link]]:
        vocabulary = self.provision.vocabulary
        return {term: [Link(*match) for match in vocabulary.matches(term)] for term in self.clause.words}

    @cached_property
    def affinity(self) -> Counter[Clause]:
        """For each source clause, in hundredths, how much of the claim's clause it holds."""
        totals: Counter[Clause] = Counter()
        for term, links in self.options.items():
            for clause, score in {link.clause: link.score for link in sorted(links, key=lambda x: x.score)}.items():
                totals[clause] += round(100 * term.weight * score * score)
        return totals

    @cached_property
    def links(self) -> dict[Term, Link]:
        def fit(term: Term, link: Link) -> tuple[float, int, bool, float]:
            agrees = bool(term.denied_by) == bool(link.term.denied_by)
            return min(link.score, SAME), self.affinity[link.clause], agrees, link.score

        return {term: max(links, key=lambda link: fit(term, link)) for term, links in self.options.items() if links}

    @cached_property
    def firm(self) -> dict[Term, Link]:
        """The links between words of the same meaning."""
        return {term: link for term, link in self.links.items() if link.score >= SAME}

    @cached_property
    def main(self) -> Clause | None:
        """The source clause most like the claim's."""
        stated = [*self.provision.stated, *self.provision.source.heading]
        return max((clause for clause in stated if self.affinity[clause]), key=self.affinity.__getitem__, default=None)

    @cached_property
    def found(self) -> float:
        return sum(term.weight * link.score for term, link in self.links.items())

    @property
    def share(self) -> float:
        return self.found / (self.clause.weight or 1)


@dataclass(frozen=True)
class Alignment:
    statement: Statement
    pairs: list[Pair]
    candidates: Sequence[Provision]

    @cached_property
    def provisions(self) -> list[Provision]:
        return list(dict.fromkeys(pair.provision for pair in self.pairs))

    @cached_property
    def said(self) -> Vocabulary:
        return Vocabulary([*self.statement.clauses, *self.statement.lead_in])

    @cached_property
    def share(self) -> float:
        return sum(pair.found for pair in self.pairs) / (sum(pair.clause.weight for pair in self.pairs) or 1)

    def neighbours(self, provision: Provision) -> list[Provision]:
        return [other for other in self.candidates if other.source is provision.source and other is not provision]


def align(statement: Statement, candidates: Sequence[Provision], hints: Sequence[int] = ()) -> Alignment:
    """The best path through the provisions, one step for each clause of the claim."""
    gains = {p: [_gain(clause, p, statement) for clause in statement.clauses] for p in candidates}
    shortlist = _shortlist(gains)
    paths: dict[Provision, tuple[float, list[Provision]]] = {}
    bonus = {provision: _preference(provision, statement, hints) for provision in shortlist}
    for step in range(len(statement.clauses)):
        before = statement.clauses[step - 1]
        tied = _AFTER_CONDITION if before.is_condition or before.is_label else 0
        extended = {}
        for provision in shortlist:
            ways = [(score - _cost(last, provision, tied), path) for last, (score, path) in paths.items()]
            score, path = max(ways, key=lambda way: way[0], default=(0.0, []))
            extended[provision] = score + gains[provision][step] + bonus[provision], [*path, provision]
        paths = extended
    _, best = max(paths.values(), key=lambda way: way[0])
    return Alignment(statement, [Pair(*step) for step in zip(statement.clauses, best, strict=True)], candidates)


def _shortlist(gains: dict[Provision, list[float]]) -> list[Provision]:
    overall = sorted(gains, key=lambda provision: -sum(gains[provision]))[:_SHORTLIST]
    steps = range(len(gains[overall[0]]))
    return list(dict.fromkeys([*overall, *(max(gains, key=lambda p: gains[p][step]) for step in steps)]))


def _gain(clause: Clause, provision: Provision, statement: Statement) -> float:
    gain = 0.0
    for term in clause.words:
        if term in statement.circumstances:
            gain += {True: 1.5, False: -0.5, None: 0}[falls_within(term, provision)]
            continue
        fits = (score * _agreement(term, other) for score, other, _ in provision.vocabulary.matches(term))
        # A changed office must not pull the claim over to a sentence that merely names it.
        gain += min(term.weight, 0.7 if term.is_actor else 1.5) * max(fits, default=0)
    return gain


def _agreement(term: Term, other: Term) -> float:
    if term.figure and other.figure and {term.figure.bound, other.figure.bound} == set(Bound):
        return 0.6
    return 1.0 if bool(term.denied_by) == bool(other.denied_by) else 0.93


def falls_within(term: Term, provision: Provision) -> bool | None:
    """Whether the asker's figure lies in the range that the provision's first clause with such bounds sets."""
    own = term.figure
    for clause in provision.stated:
        limits = [t.figure for t in clause.words if own and t.figure and t.figure.bound and t.figure.unit == own.unit]
        if own and limits:
            return all(own.value >= x.value if x.bound is Bound.AT_LEAST else own.value <= x.value for x in limits)
    return None


def _preference(provision: Provision, statement: Statement, hints: Sequence[int]) -> float:
    """What decides between provisions that hold the claim's words equally well."""
    source = provision.source
    introduced = provision.vocabulary.share_of(term for clause in statement.lead_in for term in clause.words)
    named = sum(reference.names(source) for reference in statement.references)
    asked = statement.asked.share_of(term for clause in source.title for term in clause.words)
    brevity = 1 / (20 + len(provision.text))
    preference = introduced + 0.8 * min(named, 2) + 0.1 * asked + 0.05 * (source.number in hints) + brevity
    return (preference - 0.001 * source.number) / len(statement.clauses)


def _cost(last: Provision, provision: Provision, tied: float) -> float:
    if last is provision:
        return 0.0
    if last.is_listed_with(provision):
        return _WITHIN_LIST + tied
    return tied + (_WITHIN_PASSAGE if last.source is provision.source else _ACROSS_PASSAGES)
