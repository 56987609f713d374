"""The names of a catalogue's matters, ready to be compared with a message."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.items.fields import Field, is_gap
from knowledge.items.finding.ranking.families import Families
from knowledge.items.finding.ranking.names import Bags, Vocabulary, weighted_words
from knowledge.items.finding.ranking.postings import Column, Postings, Rows
from knowledge.items.finding.reading.everyday import own_words
from knowledge.items.finding.reading.facets import GROUPS, without_facets
from knowledge.items.finding.reading.mentions import Mention, subjects_in
from knowledge.items.finding.reading.typos import Speller
from knowledge.items.finding.word_lists import subjects
from knowledge.search.embedding.embedder import Vectors
from knowledge.text.spelling import normalize, squeeze

# From this share a text has a word, not merely a piece of it.
HELD = 0.5


@dataclass(frozen=True)
class Entry:
    """All the items of one name."""

    name: str
    everyday: str = ""
    agency: str = ""
    conditions: str = ""
    materials: str = ""
    vectors: Sequence[Vectors] = ()


class Index:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.names = [normalize(entry.name) for entry in entries]
        self.by_name = {squeeze(name): row for row, name in enumerate(self.names)}
        self._by_opening: dict[str, list[str]] = {}
        for name in self.by_name:
            self._by_opening.setdefault(name[:2], []).append(name)
        everyday = [normalize(entry.everyday) for entry in entries]
        self.titles = Postings([f"{name}\n{words}" for name, words in zip(self.names, everyday, strict=True)])
        self.details = Postings([normalize(f"{each.agency}\n{each.conditions}\n{each.materials}") for each in entries])
        nicknames = [(row, name) for row, words in enumerate(everyday) for name in _nicknames(words, self.names[row])]
        self._nicknamed = np.array([row for row, _ in nicknames], np.intp)
        others = [weighted_words(name) for _, name in nicknames]

        heads = [weighted_words(name.partition("(")[0]) for name in self.names]
        tails = [
            {word: weight for word, weight in weighted_words(name).items() if word not in head}
            for name, head in zip(self.names, heads, strict=True)
        ]
        topics = [dict.fromkeys(subjects_in(name), 1.0) for name in self.names]
        self.vocabulary = Vocabulary([word for bag in [*heads, *tails, *topics, *others] for word in bag])
        self.heads, self.tails, self.topics = (Bags(bags, self.vocabulary) for bags in (heads, tails, topics))
        self._nicknames = Bags(others, self.vocabulary)
        self.speller = Speller([*self.vocabulary.numbers, *own_words(), *subjects()])

        self.families = Families(self.names, nicknames)
        bare = np.array([_is_bare(entry) for entry in entries], np.float32)
        self.bare: Column = bare - bare.min()
        self._vectors = _stacked(entries)
        self.has_vectors = self._vectors is not None

    def __len__(self) -> int:
        return len(self.names)

    def names_in(self, squeezed: str) -> Iterator[str]:
        for start in range(len(squeezed) - 1):
            alike = self._by_opening.get(squeezed[start : start + 2], ())
            yield from (name for name in alike if squeezed.startswith(name, start))

    def nicknamed(self, words: Column) -> Column:
        """How far the message says one of each entry's everyday names, all of it and with enough in it."""
        said = self._nicknames.said(words)
        best = np.zeros(len(self), np.float32)
        np.maximum.at(best, self._nicknamed, (said / self._nicknames.total.clip(0.1)) ** 3 * said.clip(0, 1))
        return best

    def accounting_for(self, mentions: Iterable[Mention]) -> Column:
        """The weight of these mentions that each name holds."""
        return sum(
            (each.weight * self.titles.holding(each.meanings) for each in mentions), np.zeros(len(self), np.float32)
        )

    def knows(self, row: int, mention: Mention) -> bool:
        return any(texts.holding(mention.meanings)[row] >= HELD for texts in (self.titles, self.details))

    def naming(self, *groups: Iterable[Mention]) -> Column:
        """How far each name has a subject of every group. The subject alone will do: 居住证 for 居住证签注."""
        held = []
        for group in groups:
            spellings = {word: sure for mention in group for word, sure in mention.meanings.items()}
            inner = {word: sure for spelling, sure in spellings.items() for word in subjects_in(spelling)}
            held.append(self.titles.holding(inner | spellings))
        least: Column = np.min(held, axis=0)
        return least

    def kin_of(self, row: int) -> Rows:
        """Its family, and the entries that share a subject with it or most of its name."""
        words = self.vocabulary.said(dict.fromkeys(weighted_words(without_facets(self.names[row], {*GROUPS})), 1.0))
        topics = self.vocabulary.said(dict.fromkeys(subjects_in(self.names[row]), 1.0))
        said = self.heads.said(words)
        alike = (said >= HELD * said[row]) & (said > 0)
        alike |= self.topics.said(np.floor(topics + 0.01)) > 0
        alike[self.families.of(row)] = True
        return np.flatnonzero(alike)

    def cosines(self, vector: Vectors) -> Column | None:
        if self._vectors is None or self._vectors.shape[2] != len(vector):
            return None
        cosines: Column = np.einsum("wrd,d->wr", self._vectors, vector).max(axis=0)
        return cosines


def _nicknames(everyday: str, name: str) -> list[str]:
    """Without the mere keywords that exports put there: 无线电,频率,注销."""
    return [
        each for each in dict.fromkeys(map(str.strip, re.split(r"[,、;\n|]", everyday))) if squeeze(each) not in name
    ]


def _is_bare(entry: Entry) -> bool:
    """With neither conditions nor materials, it is a notice or a search page rather than something to apply for."""
    return is_gap(Field.CONDITIONS, entry.conditions) and is_gap(Field.MATERIALS, entry.materials)


def _stacked(entries: Sequence[Entry]) -> Vectors | None:
    """None while some names wait for their vectors: they would lose to any that has one."""
    if not all(entry.vectors for entry in entries):
        return None
    return np.array([[entry.vectors[window] for entry in entries] for window in (0, -1)], np.float32)
