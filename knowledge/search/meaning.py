"""How close articles are to a question in meaning, on a scale that all embedders share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.models import VectorSpace
from knowledge.search.collection import Collection, Scores
from knowledge.search.embedding.embedder import Vectors, current_embedder
from knowledge.search.spaces import LEAST_CONTRAST, existing_space, open_space
from knowledge.search.tasks import schedule_catch_up
from knowledge.search.vectors import cosines


@dataclass(frozen=True)
class Meaning:
    space: VectorSpace
    vector: Vectors

    def closeness(self, collection: Collection, also: Sequence[int]) -> Scores:
        """For each row, about 0 if unrelated and 1 if it answers; NaN if it is neither near nor in `also`."""
        by_article = cosines(self.space, self.vector, collection, also)
        rows, values = collection.rows_of(list(by_article)), np.fromiter(by_article.values(), float)
        closeness = np.full(len(collection), np.nan)
        closeness[rows[rows >= 0]] = values[rows >= 0]
        return (closeness - self.space.unrelated) / (self.space.related - self.space.unrelated)


def meaning_of(text: str) -> Meaning | None:
    embedder = current_embedder()
    vectors = embedder.embed([text])
    if vectors is None:
        return None
    space = existing_space(embedder, vectors.shape[1])
    if not space and open_space(embedder, vectors.shape[1]):
        schedule_catch_up()
    return Meaning(space, vectors[0]) if space and space.related - space.unrelated >= LEAST_CONTRAST else None
