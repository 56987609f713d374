"""Whether the best articles are about the question at all. Scores can't say: something always comes first."""

from knowledge.models import Article
from knowledge.search.candidates import Candidates
from knowledge.search.collection import Collection
from knowledge.search.query import Query
from knowledge.search.text import normalize

THRESHOLD = 0.5


def whole_text(article: Article) -> str:
    fields = [article.document.title, article.chapter, article.section, article.clause, article.text, article.phrasings]
    return normalize("\n".join(fields))


def relevance(collection: Collection, query: Query, found: Candidates) -> float:
    texts = [whole_text(hit.article) for hit in found.hits[:3]]
    concepts = query.concepts
    total = sum(concept.weight for concept in concepts) + 0.3
    return 2 * max((sum(c.weight * c.presence(text) for c in concepts) / total for text in texts), default=0.0)
