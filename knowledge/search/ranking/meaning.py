"""How close articles are to a question in meaning, on a scale that all embedders share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.models import VectorSpace
from knowledge.search.embedding.embedder import Vectors, current_embedder, unit
from knowledge.search.index.collection import Collection, Scores
from knowledge.search.index.spaces import existing_space
from knowledge.search.index.vectors import cosines
from knowledge.search.tasks import schedule_catch_up

# A long story ends with its question, and some services refuse long input.
LONGEST_QUESTION = 180
# A fair embedder puts an answer this far along the way from an unrelated text to an identical one.
USUAL_CONTRAST = 0.4


@dataclass(frozen=True)
class Meaning:
    space: VectorSpace
    vector: Vectors

    @property
    def _range(self) -> float:
        return max(1 - self.space.unrelated, 0.01)

    @property
    def _contrast(self) -> float:
        return (self.space.related - self.space.unrelated) / self._range

    @property
    def is_telling(self) -> bool:
        """An embedder that knows little Chinese may help to rank, but must not decide what is out of scope."""
        return self._contrast >= USUAL_CONTRAST / 2

    def leaning(self, other: "Meaning | None", share: float) -> "Meaning":
        return Meaning(self.space, unit(self.vector + share * other.vector)) if other else self

    def closeness(self, collection: Collection, also: Sequence[int]) -> Scores:
        """For each row, about 0 if unrelated and 1 if it answers; NaN if it is neither near nor in `also`."""
        by_article = cosines(self.space, self.vector, collection, also)
        rows, values = collection.rows_of(list(by_article)), np.fromiter(by_article.values(), float)
        closeness = np.full(len(collection), np.nan)
        closeness[rows[rows >= 0]] = values[rows >= 0]
        if collection.is_item.any():
            # Only an item's name has a vector, and it speaks for all the item's fields.
            of_names = np.fmax.reduceat(closeness, collection.first_rows)[collection.document_of]
            closeness = np.where(collection.is_item[collection.document_of], of_names, closeness)
        return (closeness - self.space.unrelated) / (max(self._contrast, USUAL_CONTRAST) * self._range)


def meanings_of(texts: Sequence[str]) -> Sequence[Meaning | None]:
    """None for each text while search has to run on keywords."""
    embedder = current_embedder()
    vectors = embedder.embed([text[-LONGEST_QUESTION:] for text in texts])
    if vectors is None:
        return [None] * len(texts)
    space = existing_space(embedder, vectors.shape[1])
    if not space:
        schedule_catch_up()
        return [None] * len(texts)
    return [Meaning(space, vector) for vector in vectors]
