"""Search as outside programs see it."""

from pydantic import BaseModel

from chat.exchange import valid_question
from chat.links import source_url
from chat.masking import mask
from chat.models import App
from chat.refusals import Refusal
from knowledge.search import search

MAX_RESULTS = 100


class SearchHit(BaseModel):
    document: str
    document_id: int
    clause: str
    text: str
    score: float
    url: str


class SearchResult(BaseModel):
    results: list[SearchHit]


def search_app(app: App, query: str, limit: int, site_url: str) -> SearchResult:
    if not 1 <= limit <= MAX_RESULTS:
        raise Refusal(422, f"limit 应当在 1 到 {MAX_RESULTS} 之间。")
    hits = search(mask(valid_question(query)), app.knowledge_base_ids(), limit)
    return SearchResult(
        results=[
            SearchHit(
                document=hit.article.document.title,
                document_id=hit.article.document_id,
                clause=hit.article.clause,
                text=hit.article.text,
                score=hit.score,
                url=source_url(hit.article, app, site_url),
            )
            for hit in hits
        ]
    )
