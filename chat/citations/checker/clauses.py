"""Clauses: the stretches between commas, which are aligned, compared and highlighted."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from chat.citations.checker.lexicon import FORBIDDING, pattern
from chat.citations.checker.terms import Term, read_terms

# A comma or colon between digits is part of a figure. Unpunctuated text is cut so that work stays linear.
_CLAUSE = re.compile(r"(?:[^,;:。!?|\n(]|\((?![^()]{1,30}除外\))|(?<=\d),(?=\d{3})|(?<=\d):(?=\d\d)){1,200}")
_CONDITION = pattern("clauses.condition")
_LONGEST_LABEL = 10
_Identity = tuple[str, str, frozenset[str]]
# Words at least this alike mean the same, or may.
SAME, RELATED = 0.8, 0.6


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

    @cached_property
    def weight(self) -> float:
        return sum(term.weight for term in self.words)

    @cached_property
    def is_condition(self) -> bool:
        return bool(_CONDITION.search(self.text))

    @cached_property
    def forbids(self) -> bool:
        return any(term.word in FORBIDDING for term in self.terms)

    @cached_property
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


class Link(NamedTuple):
    """A word that resembles the one asked about."""

    score: float
    term: Term
    clause: Clause


class Vocabulary:
    """The words of some clauses, ready to be asked which of them a term resembles."""

    def __init__(self, clauses: Iterable[Clause]) -> None:
        self._uses: dict[_Identity, list[tuple[Term, Clause]]] = {}
        self._by_key: dict[str, list[_Identity]] = defaultdict(list)
        self._matches: dict[_Identity, list[Link]] = {}
        for clause in clauses:
            for term in clause.words:
                if (identity := _identity(term)) not in self._uses:
                    for key in _keys(term):
                        self._by_key[key].append(identity)
                self._uses.setdefault(identity, []).append((term, clause))

    def matches(self, term: Term) -> list[Link]:
        if (identity := _identity(term)) not in self._matches:
            links = self._matches[identity] = []
            for other in dict.fromkeys(other for key in _keys(term) for other in self._by_key.get(key, ())):
                if score := likeness(term, self._uses[other][0][0]):
                    links += [Link(score, *use) for use in self._uses[other]]
        return self._matches[identity]

    def score(self, term: Term) -> float:
        links = self.matches(term)
        return max([link.score for link in links]) if links else 0.0

    def share_of(self, terms: Iterable[Term]) -> float:
        """How much of the terms' weight is found here."""
        scored = [(term.weight, self.score(term)) for term in terms]
        return sum(weight * score for weight, score in scored) / (sum(weight for weight, _ in scored) or 1)


def _identity(term: Term) -> _Identity:
    return term.word, term.kind, term.senses


def _keys(term: Term) -> tuple[str, ...]:
    if term.figure:
        return term.figure.measure, str(float(term.figure.value))
    return _word_keys(term.word, term.senses)


@lru_cache(maxsize=50_000)
def _word_keys(word: str, senses: frozenset[str]) -> tuple[str, ...]:
    return *sorted(senses), *("" if word.isascii() else word)


def likeness(term: Term, other: Term) -> float:
    """1 for the same word or figure, at least SAME for the same meaning, and less for a shared character."""
    if term.figure or other.figure:
        if not (term.figure and other.figure):
            return 0.0
        return 1.0 if term.figure.equals(other.figure) else 0.5 * (term.figure.measure == other.figure.measure)
    if term.word == other.word:
        return 1.0
    if term.senses & other.senses:
        return 0.9
    if term.kind == other.kind == "office" and other.word.endswith(term.word):
        return SAME
    if term.word.isascii() or (term.is_actor and other.is_actor and min(len(term.senses), len(other.senses)) > 1):
        return 0.0
    if len(term.word) > 1 and len(other.word) > 1 and (term.word in other.word or other.word in term.word):
        return SAME if len(term.word) < len(other.word) or term.kind == other.kind == "office" else 0.65
    if term.kind == "office":
        return 0.0
    shared = len(set(term.word) & set(other.word))
    return min(0.7, 1.6 * shared / (len(term.word) + len(other.word)))
