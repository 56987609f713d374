"""The two ways in: `search` for a list of results, `retrieve` for the passages of an answer."""

from collections.abc import Sequence

from knowledge.models import Region
from knowledge.search.enquiry import Enquiry
from knowledge.search.hits import Explanation, Hit, Retrieval
from knowledge.search.index.shelves import collection_of
from knowledge.search.question.glossary import staff_glossary
from knowledge.search.question.query import read_query
from knowledge.search.ranking.candidates import candidates
from knowledge.search.ranking.meaning import meanings_of
from knowledge.search.ranking.named_articles import named_articles
from knowledge.search.ranking.numbered import numbered
from knowledge.search.ranking.rerank import reranked
from knowledge.search.ranking.scoring import Context
from knowledge.search.selection.districts import Whereabouts
from knowledge.search.selection.passages import named_hits, once


def search(query: str, knowledge_base_ids: Sequence[int], limit: int = 10) -> list[Hit]:
    collection = collection_of(knowledge_base_ids, with_items=True)
    read = read_query(query, staff_glossary(knowledge_base_ids))
    if not len(collection) or not read.terms:
        return []
    hits = reranked(query, candidates(collection, read, meanings_of([read.gist])[0], Context(), limit).hits)
    rows = named_articles(collection, read.text).rows
    if by_number := numbered(collection, read.text):
        own = [row for document in by_number.documents for row in collection.rows_in(document.pk)]
        rows += [row for row in collection.rows_of([hit.article.pk for hit in hits]).tolist() if row in own] + own[
            :limit
        ]
    return once(named_hits(collection, rows, hits) + hits)[:limit]


def retrieve(
    question: str,
    knowledge_base_ids: Sequence[int],
    earlier_questions: Sequence[str] = (),
    *,
    region: Region | None = None,
    cited: Sequence[int] = (),
) -> Retrieval:
    """`cited` are the ids of the articles that the conversation's answers have cited, the latest answer's first."""
    return explain(question, knowledge_base_ids, earlier_questions, region=region, cited=cited).retrieval


def explain(
    question: str,
    knowledge_base_ids: Sequence[int],
    earlier_questions: Sequence[str] = (),
    *,
    region: Region | None = None,
    cited: Sequence[int] = (),
) -> Explanation:
    whereabouts = Whereabouts(region)
    collection = collection_of(knowledge_base_ids, whereabouts.reach)
    enquiry = Enquiry(collection, staff_glossary(knowledge_base_ids), whereabouts, cited)
    return enquiry.answer(question, earlier_questions)
