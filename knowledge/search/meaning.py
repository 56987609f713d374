"""How close articles are to a question in meaning, on a scale that all embedders share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.models import VectorSpace
from knowledge.search.collection import Collection, Scores
from knowledge.search.embedding.embedder import Vectors, current_embedder, unit
from knowledge.search.spaces import LEAST_CONTRAST, existing_space
from knowledge.search.tasks import schedule_catch_up
from knowledge.search.vectors import cosines

# A long story ends with its question, and some services refuse long input.
LONGEST_QUESTION = 180


@dataclass(frozen=True)
class Meaning:
    space: VectorSpace
    vector: Vectors

    def leaning(self, other: "Meaning | None", share: float) -> "Meaning":
        return Meaning(self.space, unit(self.vector + share * other.vector)) if other else self

    def closeness(self, collection: Collection, also: Sequence[int]) -> Scores:
        """For each row, about 0 if unrelated and 1 if it answers; NaN if it is neither near nor in `also`."""
        by_article = cosines(self.space, self.vector, collection, also)
        rows, values = collection.rows_of(list(by_article)), np.fromiter(by_article.values(), float)
        closeness = np.full(len(collection), np.nan)
        closeness[rows[rows >= 0]] = values[rows >= 0]
        return (closeness - self.space.unrelated) / (self.space.related - self.space.unrelated)


def meanings_of(texts: Sequence[str]) -> Sequence[Meaning | None]:
    """None for each text while search has to run on keywords."""
    embedder = current_embedder()
    vectors = embedder.embed([text[-LONGEST_QUESTION:] for text in texts])
    if vectors is None:
        return [None] * len(texts)
    space = existing_space(embedder, vectors.shape[1])
    if not space:
        schedule_catch_up()
    if not space or space.related - space.unrelated < LEAST_CONTRAST:
        return [None] * len(texts)
    return [Meaning(space, vector) for vector in vectors]
