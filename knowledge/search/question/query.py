"""A question as search reads it: its telling words, their official equivalents, and the terms to look up."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby

import rjieba

from knowledge.search.question.aspects import Asked, read_aspects
from knowledge.search.question.glossary import Glossary, translations
from knowledge.search.question.specificity import specificity
from knowledge.search.terms import clause_term, pairs, word_term
from knowledge.search.word_lists import word_list
from knowledge.text.clause_numbers import CLAUSE, number_of
from knowledge.text.spelling import RUN, normalize

WORD, PAIR, CHARACTER = 1.1, 0.6, 1.0
TRANSLATION, LATER = 0.8, 0.4
# A pasted page costs no more than a long question.
MAX_TERMS, MAX_CONCEPTS = 400, 60


@cache
def _subjects() -> re.Pattern[str]:
    return re.compile("|".join(word_list("subjects.txt")))


@dataclass(frozen=True)
class Concept:
    """One thing that the question mentions."""

    spellings: tuple[str, ...]  # the asker's, then the official ones
    weight: float

    @property
    def subject(self) -> bool:
        """Whether it is a matter of its own, such as 护照, rather than something asked of one, such as 费用."""
        return any(map(_subjects().search, self.spellings[:2]))

    def presence(self, text: str) -> float:
        """From 0 to 1: how much of the concept a normalized text holds."""
        if any(spelling in text for spelling in self.spellings[:2]):
            return 1.0
        shares = [sum(pair in text for pair in pairs(word)) / max(1, len(word) - 1) for word in self.spellings]
        return 0.7 * max(shares)


@dataclass(frozen=True)
class Query:
    text: str  # normalized
    words: tuple[str, ...]  # without filler
    translations: Glossary
    terms: dict[str, float]

    def joined(self, later: "Query") -> "Query":
        words = tuple(dict.fromkeys(self.words + later.words))
        translated = {**self.translations, **later.translations}
        return Query(f"{self.text} {later.text}", words, translated, self.terms | later.terms)

    @cached_property
    def asked(self) -> Asked:
        return read_aspects(self.text)

    @cached_property
    def concepts(self) -> list[Concept]:
        translated = [
            Concept((phrase, *official), specificity(official[0])) for phrase, official in self.translations.items()
        ]
        own = [word for word in self.words if not any(word in phrase for phrase in self.translations)]
        return (translated + [Concept((word,), specificity(word)) for word in own])[:MAX_CONCEPTS]

    @property
    def subjects(self) -> list[str]:
        return _subjects().findall(self.text)

    @property
    def gist(self) -> str:
        """What is embedded: a small model knows the official words better than the everyday ones."""
        official = dict.fromkeys(words[0] for words in self.translations.values() if words[0] not in self.text)
        return " ".join([*list(official)[:8], self.text])


def read_query(question: str, staff_glossary: Glossary) -> Query:
    text = normalize(question).strip()
    phrases = [words for run in RUN.findall(CLAUSE.sub(" ", text)) for words in _without_filler(run)]
    words = tuple(dict.fromkeys(word for phrase in phrases for word in phrase))
    translated = translations(text, staff_glossary)
    terms = defaultdict(float, {clause_term(number_of(clause)): WORD for clause in CLAUSE.finditer(text)})
    for everyday, officials in translated.items():
        # Staff know their own documents, so their words count in full. Many guesses at one word count for less each.
        weight = 1 + LATER if everyday in staff_glossary else TRANSLATION * min(1, math.sqrt(2 / len(officials)))
        for official in officials:
            _add(terms, official, weight)
    # People tell their story first and ask last.
    for number, phrase in enumerate(phrases):
        weight = 1 + LATER * (number + 0.5) / len(phrases)
        _add(terms, "".join(phrase), weight)
        for word in phrase:
            if len(word) == 1 and not word.isascii():
                terms[word] = max(terms[word], weight * WORD)
    return Query(text, words, translated, dict(sorted(terms.items(), key=lambda term: -term[1])[:MAX_TERMS]))


def _add(terms: defaultdict[str, float], phrase: str, weight: float) -> None:
    if phrase.isascii():
        found = {word_term(phrase): WORD}
    else:
        found = dict.fromkeys(phrase, CHARACTER) | dict.fromkeys(pairs(phrase), PAIR)
    for term, share in found.items():
        terms[term] = max(terms[term], weight * share)


def _without_filler(run: str) -> list[list[str]]:
    filler = word_list("filler.txt")
    words = [run] if run.isascii() else rjieba.cut(run, False)
    return [list(group) for is_filler, group in groupby(words, filler.__contains__) if not is_filler]
