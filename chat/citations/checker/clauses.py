"""Clauses: the stretches between commas, which are aligned, compared and highlighted."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from chat.citations.checker.lexicon import pattern
from chat.citations.checker.terms import Term, read_terms

# A comma or colon between digits is part of a figure. Unpunctuated text is cut so that work stays linear.
_CLAUSE = re.compile(r"(?:[^,;:。!?|\n]|(?<=\d),(?=\d{3})|(?<=\d):(?=\d\d)){1,200}")
_CONDITION = pattern("clauses.condition")
_LONGEST_LABEL = 10


@dataclass(eq=False)
class Clause:
    start: int
    end: int
    text: str
    terms: list[Term]
    is_label: bool  # 办理地点 in "办理地点：派出所"
    words: list[Term] = field(init=False)
    roles: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.words = [term for term in self.terms if term.weight]
        self.roles = {term.role for term in self.terms}

    @property
    def weight(self) -> float:
        return sum(term.weight for term in self.words)

    @property
    def is_condition(self) -> bool:
        return bool(_CONDITION.search(self.text))

    @property
    def denies(self) -> bool:
        return "not" in self.roles or "not_after" in self.roles


def read_clauses(text: str, start: int = 0, end: int | None = None) -> list[Clause]:
    """The clauses of a stretch of folded text."""
    clauses = []
    for match in _CLAUSE.finditer(text, start, len(text) if end is None else end):
        if words := match[0].strip():
            first = match.start() + match[0].index(words)
            is_label = text.startswith(":", match.end()) and len(words) <= _LONGEST_LABEL
            clauses.append(Clause(first, first + len(words), words, read_terms(words, first), is_label))
    return clauses


class Vocabulary:
    """The words of some clauses, ready to be asked which of them a term resembles."""

    def __init__(self, clauses: Iterable[Clause]) -> None:
        self._by_key: dict[str, list[tuple[Term, Clause]]] = defaultdict(list)
        for clause in clauses:
            for term in clause.words:
                for key in _keys(term):
                    self._by_key[key].append((term, clause))

    def matches(self, term: Term) -> list[tuple[float, Term, Clause]]:
        met = {other: clause for key in _keys(term) for other, clause in self._by_key.get(key, ())}
        return [(score, other, clause) for other, clause in met.items() if (score := likeness(term, other))]

    def score(self, term: Term) -> float:
        return max((score for score, _, _ in self.matches(term)), default=0.0)

    def share_of(self, terms: Iterable[Term]) -> float:
        """How much of the terms' weight is found here."""
        scored = [(term.weight, self.score(term)) for term in terms]
        return sum(weight * score for weight, score in scored) / (sum(weight for weight, _ in scored) or 1)


def _keys(term: Term) -> list[str]:
    if term.figure:
        return [term.figure.measure]
    return [*sorted(term.senses), *([] if term.word.isascii() else term.word)]


SAME = 0.8


def likeness(term: Term, other: Term) -> float:
    """1 for the same word or figure, at least SAME for the same meaning, and less for a shared character."""
    if term.figure or other.figure:
        if not (term.figure and other.figure and term.figure.measure == other.figure.measure):
            return 0.0
        return 1.0 if term.figure.equals(other.figure) else 0.5
    if term.word == other.word:
        return 1.0
    if term.senses & other.senses:
        return 0.9
    if term.word.isascii() or (term.is_actor and other.is_actor and min(len(term.senses), len(other.senses)) > 1):
        return 0.0
    if len(term.word) > 1 and len(other.word) > 1 and (term.word in other.word or other.word in term.word):
        return SAME if len(term.word) < len(other.word) or term.kind == "office" else 0.65
    if term.kind == "office":
        return 0.0
    shared = len(set(term.word) & set(other.word))
    return min(0.7, 1.6 * shared / (len(term.word) + len(other.word)))
