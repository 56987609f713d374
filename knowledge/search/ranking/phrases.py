"""A second look at the best candidates, now that their text is at hand."""

import math
import re

from knowledge.models import Article
from knowledge.search.hits import Hit
from knowledge.search.index.collection import Collection
from knowledge.search.ranking.named_articles import referred_rows
from knowledge.search.ranking.sides import Wanted

PHRASES, REFERRED, DEFINITION, PREAMBLE = 0.9, 0.3, 0.12, -0.3
REFERRING = 5
REPEATED_WORDS = 0.3
_PREAMBLE = re.compile(r"为.{0,200}制定本")
_DEFINITION = re.compile("是指|所称")
_FORMALITY = re.compile(r"本(?:法|条例|办法|规定|细则|通知|指南)(?:自.{0,20}[施执]行|由.{0,20}解释|只用于)")


def is_formality(article: Article) -> bool:
    """An article about the document itself, which tells a citizen nothing of their matter."""
    return bool(_PREAMBLE.match(article.text) or _FORMALITY.search(article.text[:60]))


def reconsidered(collection: Collection, wanted: Wanted, hits: dict[int, Hit]) -> list[Hit]:
    """`hits` are by row, best first."""
    text = wanted.query.text[-200:]
    triples = {text[start : start + 3] for start in range(len(text) - 2)}
    leaders = list(hits.values())[:REFERRING]
    referred = {
        row: math.exp(3 * (hit.score - leaders[0].score))
        for hit in reversed(leaders)
        for row in referred_rows(collection, hit.article)
    }
    wording = REPEATED_WORDS if any(wanted.is_all_in(hit.article.document.title) for hit in leaders) else 1.0
    result = []
    sides = wanted.parts([hit.article for hit in hits.values()])
    for (row, hit), side in zip(hits.items(), sides, strict=True):
        article = hit.article
        words = f"{article.clause}\n{article.text}\n{article.phrasings}"
        parts = {
            "连续的字句": PHRASES * sum(triple in words for triple in triples) / max(len(text), 12),
            "被靠前的条文引用": REFERRED * referred.get(row, 0.0),
            "定义": DEFINITION * bool(_DEFINITION.search(article.text)),
            "立法目的": PREAMBLE * bool(_PREAMBLE.match(article.text)),
        }
        # In a statute book the wording of a side is everywhere, so it counts only in the laws on the matter.
        share = 1.0 if wanted.is_about(article.document.title) else collection.literalness[collection.document_of[row]]
        parts = hit.reasons | parts | {name: float(share * part) for name, part in side.items()}
        parts |= {name: wording * parts[name] for name in ("关键词", "连续的字句")}
        reasons = {name: part for name, part in parts.items() if part}
        result.append(Hit(article, sum(reasons.values()), reasons))
    return sorted(result, key=lambda hit: -hit.score)
