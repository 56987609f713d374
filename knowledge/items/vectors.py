"""The stored vectors of items' names."""

from collections.abc import Sequence

import numpy as np
from django.db.models import BinaryField, Func

from knowledge.models import VectorSpace, WindowVector
from knowledge.search.embedding.embedder import Vectors, current_embedder


def item_vectors(knowledge_base_ids: Sequence[int]) -> dict[int, list[Vectors]]:
    """By document id, whatever its status: the name with its everyday words, then, if it has any, the name alone.

    An item that waits for the current embedder is left out. Its stamp changes when its vectors arrive.
    """
    rows = WindowVector.objects.filter(
        space=VectorSpace.objects.filter(embedder=current_embedder().name).last(),
        article__document__knowledge_base__in=knowledge_base_ids,
        article__document__item__isnull=False,
    )
    # Parsing the text form would take ten times as long.
    packed = Func("vector", function="halfvec_send", output_field=BinaryField())
    vectors: dict[int, list[Vectors]] = {}
    for document, data in rows.order_by("pk").values_list("article__document", packed):
        vectors.setdefault(document, []).append(np.frombuffer(data, ">f2", offset=4).astype(np.float32))
    return vectors
