"""From everyday words to those of items' names: the staff's glossary, our own list, and search's for the rest."""

from collections.abc import Iterator
from functools import cache

from knowledge.items.finding.reading.phrases import Found, Phrases
from knowledge.items.finding.word_lists import lines_of
from knowledge.search.question.glossary import Glossary, starter, translations

# How surely a phrase means its first official word, and each of the later ones. Search's are meant for statutes.
OWN, BORROWED = (1.0, 0.8), (0.8, 0.6)
Meanings = dict[str, float]


@cache
def own_words() -> Glossary:
    entries: dict[str, tuple[str, ...]] = {}
    for line in lines_of("everyday/*.txt"):
        everyday, _, official = line.partition("=")
        for phrase in everyday.split():
            words = official.split() or [word for word in everyday.split() if word != phrase]
            entries[phrase] = tuple(dict.fromkeys([*entries.get(phrase, ()), *words]))
    return entries


def listed_in(text: str, edges: set[int], staff: Glossary) -> Iterator[tuple[Found, Meanings]]:
    for found in _phrases().found_in(text, edges):
        if found.phrase not in staff:
            yield found, _meanings(own_words()[found.phrase], *OWN)
    for phrase, official in staff.items():
        if phrase in text:
            yield _last(phrase, text), dict.fromkeys(official, 1.0)


def borrowed_in(text: str) -> Iterator[tuple[Found, Meanings]]:
    for phrase in translations(text, {}):
        yield _last(phrase, text), _meanings(starter()[phrase], *BORROWED)


def _last(phrase: str, text: str) -> Found:
    return Found(phrase, start := text.rfind(phrase), start + len(phrase))


def _meanings(official: tuple[str, ...], first: float, later: float) -> Meanings:
    return {word: later if place else first for place, word in enumerate(official)}


@cache
def _phrases() -> Phrases:
    return Phrases(own_words())
