"""A claim as the checker reads it: clauses, and apart from them the laws and articles that it names."""

import re
from dataclasses import dataclass
from functools import cached_property

from chat.citations.checker.clauses import Clause, Vocabulary, read_clauses
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.matters import periods_in
from chat.citations.checker.named_laws import Reference, read_references
from chat.citations.checker.terms import Term
from knowledge.text.spelling import fold

_FRAMING = pattern("claims.framing")
_ADVICE = pattern("claims.advice")
_CIRCUMSTANCE = pattern("claims.circumstance")
_OPINION = pattern("claims.opinion")
_ASKER = pattern("claims.asker")
_DEMAND = pattern("claims.demand")
_BARE_ANSWER = pattern("claims.bare_answer")


@dataclass(frozen=True)
class Statement:
    original: str
    text: str  # folded, with references and framing blanked out
    clauses: list[Clause]
    references: list[Reference]
    lead_in: list[Clause]
    before: str  # folded
    question: str  # folded
    asked: Vocabulary
    circumstances: list[Term]  # figures that describe the asker, taken from the question

    @property
    def words(self) -> list[Term]:
        return [term for clause in self.clauses for term in clause.words]

    @cached_property
    def told(self) -> Vocabulary:
        """What the answer has said just before."""
        return Vocabulary(read_clauses(self.before))

    @cached_property
    def periods(self) -> set[str]:
        """What kind of period it gives, if any. A bare 三十天 is of the kind that was asked about."""
        if not any(term.figure and term.figure.measure == "time" for term in self.words):
            return set()
        is_bare = sum(term.weight for term in self.words if not term.figure) < 1
        own = periods_in(",".join(clause.text for clause in [*self.lead_in, *self.clauses]))
        return own or (periods_in(self.question) if is_bare else set())

    @property
    def is_advice(self) -> bool:
        return bool(_ADVICE.search(self.text))

    @property
    def is_opinion(self) -> bool:
        """Hedged, or drawn as a conclusion."""
        return bool(_OPINION.search(self.text))

    def echoes(self, term: Term, clause: Clause) -> bool:
        """Whether a word is the asker's own. The asker's guess is no source for an office or a demand."""
        return term.kind != "office" and not demands(clause) and self.asked.score(term) >= 0.65

    @property
    def addresses_asker(self) -> bool:
        return bool(_ASKER.search(self.text))

    def quote(self, part: Term | Clause) -> str:
        return self.original[part.start : part.end]


def read_statement(
    text: str, lead_in: str, before: str, question: str, asked: Vocabulary, titles: list[str]
) -> Statement:
    references, folded = read_references(fold(text), titles)
    for filler in (_FRAMING, _BARE_ANSWER):
        folded = filler.sub(lambda match: " " * len(match[0]), folded)
    clauses = [clause for clause in read_clauses(folded) if clause.words or clause.roles - {"", "turn"}]
    circumstances = [term for clause in clauses for term in clause.words if _is_circumstance(term, clause, asked)]
    introduction = read_clauses(read_references(fold(lead_in), titles)[1])
    return Statement(text, folded, clauses, references, introduction, fold(before), question, asked, circumstances)


def demands(clause: Clause) -> bool:
    """Whether the clause says what must be brought, paid or met. The asker's guess is no source for that."""
    return bool(_DEMAND.search(clause.text))


def _is_circumstance(term: Term, clause: Clause, asked: Vocabulary) -> bool:
    if not term.figure or term.figure.is_free or term.figure.measure == "phone" or asked.score(term) < 1:
        return False
    before, after = clause.text[: term.start - clause.start], clause.text[term.end - clause.start :]
    if _DEMAND.search(before) or term.governed_by or re.search("内|within", term.word):
        return False
    if term.figure.measure not in ("time", "money") or (after.startswith("的") and not demands(clause)):
        return True
    return bool(_CIRCUMSTANCE.search(clause.text)) and not demands(clause) and "may" not in clause.roles
