"""详细一点 and 没看懂: more of the document that the last answer drew on."""

from collections.abc import Sequence

import numpy as np

from knowledge.search.hits import Hit, Retrieval
from knowledge.search.index.collection import Collection
from knowledge.search.ranking.candidates import articles_at
from knowledge.search.ranking.phrases import is_formality

MORE, NEAREST = 3, 30
SAME_DOCUMENT = "同一份文件"


def more_of(collection: Collection, cited: Sequence[int], ranked: list[Hit]) -> Retrieval:
    """`ranked` answers the last real question. What was cited goes to a model again, which may have to explain it."""
    seen = collection.rows_of(cited).tolist()
    if not seen or seen[0] < 0:
        return Retrieval([], follows_up=True)
    own = np.flatnonzero(collection.document_of == collection.document_of[seen[0]])
    # What follows the cited article, then what comes before it.
    nearest = own[np.argsort(np.abs(own - seen[0] - 0.6))[:NEAREST]].tolist()
    relevant = [row for row in collection.rows_of([hit.article.pk for hit in ranked]).tolist() if row in own]
    rows = [*(row for row in seen if row in own), *relevant, *nearest]
    hits = {row: Hit(article, 0.0, {SAME_DOCUMENT: 0.0}) for row, article in articles_at(collection, rows).items()}
    again = [hit for row, hit in hits.items() if row in seen]
    fresh = [hit for row, hit in hits.items() if row not in seen and not is_formality(hit.article)]
    if not fresh:
        return Retrieval(again[:MORE], follows_up=True, note="这份文件里相关的内容就是这些。", relevance=1.0)
    return Retrieval(fresh[:MORE], follows_up=True, further=again[:MORE] + fresh[MORE : 3 * MORE], relevance=1.0)
