"""The two ways in: `search` for a list of results, `retrieve` for an answer's passages."""

from collections.abc import Sequence

from knowledge.models import Article, Document
from knowledge.search.collection import Collection
from knowledge.search.glossary import staff_glossary
from knowledge.search.hits import Hit, Retrieval
from knowledge.search.meaning import meaning_of
from knowledge.search.query import read_query
from knowledge.search.ranking import rank
from knowledge.search.references import named_articles, referred_rows
from knowledge.search.shelves import collection_of


def search(query: str, knowledge_base_ids: Sequence[int], limit: int = 10) -> list[Hit]:
    collection = collection_of(knowledge_base_ids)
    read = read_query(query, staff_glossary(knowledge_base_ids))
    if not len(collection) or not read.terms:
        return []
    ranking = rank(collection, read, meaning_of(read.text))
    scored = dict.fromkeys(named_articles(collection, read.text).rows, 9.0)
    for row, score in zip(ranking.rows[:limit].tolist(), ranking.scores.tolist(), strict=False):
        scored.setdefault(row, score)
    return _hits(collection, scored)[:limit]


def retrieve(question: str, knowledge_base_ids: Sequence[int], earlier_questions: Sequence[str] = ()) -> Retrieval:
    collection = collection_of(knowledge_base_ids)
    read = read_query(question, {})
    if missing := named_articles(collection, read.text, earlier_questions).missing:
        return Retrieval([], missing)
    hits = search(question, knowledge_base_ids, 6)
    if not any(word in f"{hit.article}{hit.article.text}" for hit in hits for word in read.words if len(word) > 1):
        return Retrieval([])
    referred = {row: 0.0 for hit in hits[:2] for row in referred_rows(collection, hit.article)}
    return Retrieval(hits + [h for h in _hits(collection, referred) if all(h.article != o.article for o in hits)])


def _hits(collection: Collection, scored: dict[int, float]) -> list[Hit]:
    ids = collection.article_ids[list(scored)].tolist()
    articles = Article.objects.filter(document__in=Document.objects.in_force()).select_related("document").in_bulk(ids)
    return [Hit(articles[pk], score) for pk, score in zip(ids, scored.values(), strict=True) if pk in articles]
