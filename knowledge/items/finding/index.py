"""The names of a catalogue's matters, ready to be compared with a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.search.embedding.embedder import Vectors
from knowledge.search.terms import pairs
from knowledge.text.spelling import normalize, squeeze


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
        self.pairs = [set(pairs(squeeze(normalize(entry.name)))) for entry in entries]
