"""A claim laid beside its sources: clause by provision, and word by word."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from chat.citations.checker.claims import Statement
from chat.citations.checker.clauses import SAME, Clause, Link, Vocabulary
from chat.citations.checker.library import Candidates
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import Term


@dataclass(eq=False)
class Pair:
    """A clause of the claim with the provision that it restates."""

    clause: Clause
    provision: Provision

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary([self.clause])

    @cached_property
    def unsaid(self) -> list[tuple[Term, Clause]]:
        """The provision's words that the claim's clause lacks."""
        return [
            (t, clause) for clause in self.provision.stated for t in clause.words if self.vocabulary.score(t) < SAME
        ]

    @property
    def has_figure(self) -> bool:
        return any(term.figure and not term.figure.casual for term in self.firm)

    @cached_property
    def options(self) -> dict[Term, list[Link]]:
        return {term: self.provision.vocabulary.matches(term) for term in self.clause.words}

    @cached_property
    def affinity(self) -> dict[Clause, float]:
        """For each source clause, how much of the claim's clause it holds."""
        totals: dict[Clause, float] = defaultdict(float)
        for term, links in self.options.items():
            for clause, score in {link.clause: link.score for link in sorted(links, key=lambda x: x.score)}.items():
                totals[clause] += term.weight * score * score
        return totals

    @cached_property
    def links(self) -> dict[Term, Link]:
        def fit(term: Term, link: Link) -> tuple[float, float, bool, float]:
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
    candidates: Candidates

    @cached_property
    def provisions(self) -> list[Provision]:
        return list(dict.fromkeys(pair.provision for pair in self.pairs))

    @cached_property
    def said(self) -> Vocabulary:
        return Vocabulary([*self.statement.clauses, *self.statement.lead_in])

    @cached_property
    def share(self) -> float:
        return sum(pair.found for pair in self.pairs) / (sum(pair.clause.weight for pair in self.pairs) or 1)

    @property
    def words_found(self) -> float:
        """The weight of the words that are aligned, figures and offices aside: those are what gets changed."""
        return sum(term.weight for pair in self.pairs for term in pair.firm if not term.figure and not term.is_actor)

    def neighbours(self, provision: Provision) -> list[Provision]:
        return [p for p in self.candidates.provisions if p.source is provision.source and p is not provision]

    def stands_near(self, term: Term, pair: Pair) -> bool:
        return any(p.source is pair.provision.source or p in self.provisions for p in self.candidates.holders(term))

    @cached_property
    def known(self) -> dict[Term, float]:
        """How well each word is accounted for: by its provision, or less well by the passages or the question."""
        return {term: self._known(term, pair) for pair in self.pairs for term in pair.clause.words}

    def _known(self, term: Term, pair: Pair) -> float:
        if term in pair.firm or term in self.statement.circumstances:
            return 1.0
        if term.figure:
            return float(term.figure.casual or self.stands_near(term, pair))
        scores = [pair.links[term].score if term in pair.links else 0.0, 0.6 * pair.clause.is_label]
        if (
            len(term.word) > 1
            and not term.word.isascii()
            and all(letter in pair.provision.text for letter in term.word)
        ):
            scores.append(0.9 if term.word in pair.provision.text else 0.6)  # cut differently, or abbreviated
        if self.candidates.holders(term):
            scores.append(0.8 if self.stands_near(term, pair) else 0.5)
        if self.statement.echoes(term, pair.clause):
            scores.append(0.85)
        return max(scores)
