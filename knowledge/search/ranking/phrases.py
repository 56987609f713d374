"""A second look at the best candidates, now that their text is at hand."""

import math
import re

from knowledge.search.hits import Hit
from knowledge.search.index.collection import Collection
from knowledge.search.question.query import Query
from knowledge.search.ranking.named_articles import referred_rows

PHRASES, REFERRED, DEFINITION, PREAMBLE = 0.9, 0.3, 0.12, -0.3
REFERRING = 5
_PREAMBLE = re.compile(r"为.{0,200}制定本")
_DEFINITION = re.compile("是指|所称")


def reconsidered(collection: Collection, query: Query, hits: dict[int, Hit]) -> list[Hit]:
    """`hits` are by row, best first."""
    text = query.text[-200:]
    triples = {text[start : start + 3] for start in range(len(text) - 2)}
    leaders = list(hits.values())[:REFERRING]
    referred = {
        row: math.exp(3 * (hit.score - leaders[0].score))
        for hit in reversed(leaders)
        for row in referred_rows(collection, hit.article)
    }
    result = []
    for row, hit in hits.items():
        article = hit.article
        words = f"{article.clause}\n{article.text}\n{article.phrasings}"
        parts = {
            "连续的字句": PHRASES * sum(triple in words for triple in triples) / max(len(text), 12),
            "被靠前的条文引用": REFERRED * referred.get(row, 0.0),
            "定义": DEFINITION * bool(_DEFINITION.search(article.text)),
            "立法目的": PREAMBLE * bool(_PREAMBLE.match(article.text)),
        }
        reasons = {name: part for name, part in (hit.reasons | parts).items() if part}
        result.append(Hit(article, sum(reasons.values()), reasons))
    return sorted(result, key=lambda hit: -hit.score)
