"""The two ways in: `search` for a list of results, `retrieve` for the passages of an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from knowledge.search.hits import Hit, Retrieval
from knowledge.search.index.collection import Collection
from knowledge.search.index.shelves import collection_of
from knowledge.search.question.glossary import staff_glossary
from knowledge.search.question.query import Query, read_query
from knowledge.search.ranking.candidates import articles_at, candidates
from knowledge.search.ranking.conversation import Conversation, is_courtesy
from knowledge.search.ranking.meaning import meanings_of
from knowledge.search.ranking.named_articles import named_articles, referred_rows, without_citations
from knowledge.search.ranking.relevance import THRESHOLD
from knowledge.search.ranking.rerank import reranked
from knowledge.search.ranking.scoring import PLACE, Context
from knowledge.text.spelling import RUN

PASSAGES, REFERRED_PASSAGES, EARLIER_QUESTIONS = 6, 4, 3
# The right article is nearly always among this many, and a model can tell which it is.
PASSAGES_FOR_A_MODEL = 15
# A hit this far behind the best is not worth quoting.
BEHIND = 0.7


@dataclass(frozen=True)
class Explanation:
    retrieval: Retrieval
    query: Query
    candidates: Sequence[Hit] = ()
    relevance: float = 0.0
    threshold: float = THRESHOLD


def search(query: str, knowledge_base_ids: Sequence[int], limit: int = 10) -> list[Hit]:
    collection = collection_of(knowledge_base_ids)
    read = read_query(query, staff_glossary(knowledge_base_ids))
    if not len(collection) or not read.terms:
        return []
    hits = reranked(query, candidates(collection, read, meanings_of([read.gist])[0], Context(), limit).hits)
    named = _named_hits(collection, named_articles(collection, read.text).rows, hits)
    return _once(named + hits)[:limit]


def retrieve(question: str, knowledge_base_ids: Sequence[int], earlier_questions: Sequence[str] = ()) -> Retrieval:
    explanation = explain(question, knowledge_base_ids, earlier_questions)
    return replace(explanation.retrieval, relevance=explanation.relevance)


def explain(question: str, knowledge_base_ids: Sequence[int], earlier_questions: Sequence[str] = ()) -> Explanation:
    collection = collection_of(knowledge_base_ids)
    glossary = staff_glossary(knowledge_base_ids)
    query = read_query(question, glossary)
    if not len(collection) or is_courtesy(query):
        # A question in a script that search cannot read has no words either, but needs a person.
        return Explanation(Retrieval([], is_courtesy=is_courtesy(query) and bool(RUN.search(query.text))), query)
    earlier = [read_query(text, glossary) for text in earlier_questions[-EARLIER_QUESTIONS:]]
    earlier = [read for read in earlier if not is_courtesy(read)]
    named = named_articles(collection, query.text, [read.text for read in earlier])
    if named.rows or named.missing:
        hits = _with_referred(collection, _named_hits(collection, named.rows, []))
        return Explanation(Retrieval(hits, named.missing, named.follows_up), query, hits, relevance=1.0)
    if named.is_elsewhere:
        # Articles of the same number, or of a law with a like name, must not pass for the one asked for.
        query, earlier = read_query(without_citations(query.text), glossary), []
    turn = Conversation(collection, glossary).last_turn([*earlier, query])
    if turn.relevance < THRESHOLD:
        return Explanation(Retrieval([], follows_up=turn.follows_up), turn.query, turn.found.hits[:10], turn.relevance)
    ranked = reranked(f"{earlier[-1].text} {question}" if turn.follows_up else question, turn.found.hits)
    near = _of_the_askers_place(ranked)
    hits = _with_referred(collection, [hit for hit in near[:PASSAGES] if hit.score >= ranked[0].score - BEHIND])
    further = _once(hits + near)[len(hits) : PASSAGES_FOR_A_MODEL]
    retrieval = Retrieval(hits, follows_up=turn.follows_up, further=further)
    return Explanation(retrieval, turn.query, _once(hits + ranked[:10]), turn.relevance)


def _of_the_askers_place(ranked: list[Hit]) -> list[Hit]:
    """Leaves off another place's rules when the asker's own were found."""
    is_local = ranked[0].reasons.get(PLACE, 0) > 0
    return [hit for hit in ranked if not (is_local and hit.reasons.get(PLACE, 0) < 0)]


def _named_hits(collection: Collection, rows: list[int], others: list[Hit]) -> list[Hit]:
    score = 1 + (others[0].score if others else 0.0)
    return [Hit(article, score, {"点名的条文": score}) for article in articles_at(collection, rows).values()]


def _with_referred(collection: Collection, hits: list[Hit]) -> list[Hit]:
    rows = [row for hit in hits for row in referred_rows(collection, hit.article)]
    articles = articles_at(collection, rows[: PASSAGES + REFERRED_PASSAGES]).values()
    referred = [Hit(article, 0.0, {"被其他条文引用": 0.0}) for article in articles]
    return _once(hits + referred)[: len(hits) + REFERRED_PASSAGES]


def _once(hits: list[Hit]) -> list[Hit]:
    first: dict[int, Hit] = {}
    for hit in hits:
        first.setdefault(hit.article.pk, hit)
    return list(first.values())
