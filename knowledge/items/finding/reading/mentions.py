"""The things that a text mentions, each with its official words and its weight."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import rjieba

from knowledge.items.finding.reading.everyday import Meanings, borrowed_in, listed_in
from knowledge.items.finding.reading.phrases import Found
from knowledge.items.finding.reading.typos import Speller
from knowledge.items.finding.word_lists import pattern, subjects, wording
from knowledge.search.question.glossary import Glossary
from knowledge.search.question.specificity import TELLING, specificity
from knowledge.search.word_lists import word_list
from knowledge.text.spelling import RUN

# People tell their story first and ask last.
ENDING, OPENING_STRESS = 40, 0.55
MAX_MENTIONS = 40
HOMOPHONE = 0.6
# Numbers, times, places, pronouns, adverbs and set phrases are rare words that say little of the matter.
ASIDE = 0.3
_ASIDES = frozenset(["m", "mq", "q", "t", "ns", "f", "s", "r", "d", "c", "p", "z", "i", "y", "o", "a", "ad"])


@dataclass(frozen=True)
class Mention:
    typed: str
    meanings: Meanings  # its spellings, each with how surely it is meant
    weight: float
    stress: float = 1.0
    listed: bool = False  # in our own lists or the staff's, so it bears on some service
    subject: bool = False  # a matter of its own, such as 护照


def stress_at(end: int, text: str) -> float:
    return max(OPENING_STRESS, min(1.0, 1 - (len(text) - end - ENDING) / (3 * ENDING)))


@lru_cache(maxsize=20_000)
def subjects_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_subject().findall(text)))


def is_empty(word: str) -> bool:
    return word in wording("empty") or word in word_list("filler.txt") or word.isdigit() or not RUN.fullmatch(word)


def is_brought(mention: Mention, question: str) -> bool:
    """In 要带身份证吗 the paper is wanted for the matter in hand."""
    before, typed, after = question.partition(mention.typed)
    return bool(typed and (pattern("bringing").search(before) or pattern("as_a_copy").match(after)))


def places_of(phrases: Iterable[Found]) -> set[int]:
    return {place for found in phrases if found.is_whole for place in range(found.start, found.end)}


def mentions_in(text: str, edges: set[int], staff: Glossary, explained: set[int]) -> tuple[Mention, ...]:
    """The weightiest first. Words at the places already explained count only if they are listed."""
    listed = list(listed_in(text, edges, staff))
    taken = places_of(found for found, _ in listed)
    for match in _subject().finditer(text):
        if not taken.issuperset(range(*match.span())) and edges.intersection(match.span()):
            listed.append((Found(match[0], *match.span()), {match[0]: 1.0}))
    taken = explained | places_of(found for found, _ in listed)
    borrowed = [(found, meanings) for found, meanings in borrowed_in(text) if taken.isdisjoint(places_of([found]))]
    mentions = [
        *(_phrase(text, *each, listed=False) for each in borrowed),
        *_words(text, taken | places_of(found for found, _ in borrowed)),
        *(_phrase(text, *each, listed=True) for each in listed),
    ]
    # 装电表 and 通电 are one mention of 报装.
    distinct = {next(iter(each.meanings)): each for each in sorted(mentions, key=_force) if each.weight}
    return tuple(sorted(distinct.values(), key=_force, reverse=True)[:MAX_MENTIONS])


def _force(mention: Mention) -> float:
    return mention.weight * mention.stress


def _phrase(text: str, found: Found, meanings: Meanings, listed: bool) -> Mention:
    first = next(iter(meanings))
    spellings = {word: sure for word, sure in meanings.items() if not is_empty(word)}
    spellings |= {found.phrase: 1.0} if found.is_whole else {}
    if listed:
        subject = bool(subjects_in(first) or subjects_in(found.phrase))
        weight = 1.0 if subject else max(specificity(first), TELLING)
    else:
        subject, weight = len(found.phrase) > 2 and bool(subjects_in(first)), specificity(found.phrase)
    stress = stress_at(found.end, text)
    return Mention(found.phrase, spellings, 0.0 if is_empty(first) else weight, stress, listed, subject)


def _words(text: str, taken: set[int]) -> Iterator[Mention]:
    end = 0
    for word, part_of_speech in rjieba.tag(text, False):
        start, end = end, end + len(word)
        if not is_empty(word) and 2 * len(taken.intersection(range(start, end))) < len(word):
            meanings = {word: 1.0} | dict.fromkeys(_subject_speller().alike(word), HOMOPHONE)
            weight = specificity(word) * (ASIDE if part_of_speech in _ASIDES else 1)
            paper = text.startswith(tuple(wording("papers")), end) or (len(word) > 2 and word[-1] in wording("papers"))
            yield Mention(word, meanings, weight, stress_at(end, text), subject=paper and weight > TELLING)


@cache
def _subject() -> re.Pattern[str]:
    return re.compile("|".join(sorted(subjects(), key=len, reverse=True)))


@cache
def _subject_speller() -> Speller:
    return Speller(subjects())
