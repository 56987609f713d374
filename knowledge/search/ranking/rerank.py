"""An optional second opinion on the best hits, from a service with the common /rerank shape."""

import logging
import math
from functools import cache

from django.conf import settings

from knowledge.search.backoff import Backoff
from knowledge.search.hits import Hit
from knowledge.search.service import ServiceError, post_json

logger = logging.getLogger(__name__)
CANDIDATES, CHARACTERS, SECONDS = 20, 1500, 2.0
RERANKED = "重排"


@cache
def _backoff(url: str) -> Backoff:
    return Backoff()


def reranked(question: str, hits: list[Hit]) -> list[Hit]:
    """The hits as they are if there is no reranker or it fails."""
    backoff = _backoff(settings.RERANK_URL)
    if not settings.RERANK_URL or len(hits) < 2 or not backoff.ready():
        return hits
    head = hits[:CANDIDATES]
    try:
        order = _order(question, head)
    except ServiceError as error:
        backoff.failed()
        logger.warning("The reranker failed (%s) and is skipped until it is back.", error)
        return hits
    backoff.succeeded()
    # Rerankers' scales differ, so each hit takes over the score of its new place.
    return [
        Hit(head[index].article, place.score, head[index].reasons | {RERANKED: place.score - head[index].score})
        for index, place in zip(order, head, strict=True)
    ] + hits[CANDIDATES:]


def _order(question: str, hits: list[Hit]) -> list[int]:
    documents = [f"{hit.article}\n{hit.article.text}"[:CHARACTERS] for hit in hits]
    body = {"query": question, "documents": documents, "top_n": len(documents)}
    if settings.RERANK_MODEL:
        body["model"] = settings.RERANK_MODEL
    url = settings.RERANK_URL if "rerank" in settings.RERANK_URL.split("/", 3)[-1] else f"{settings.RERANK_URL}/rerank"
    reply = post_json(url, settings.RERANK_API_KEY, body, SECONDS)
    try:
        scores = {result["index"]: float(result["relevance_score"]) for result in reply["results"]}
    except (KeyError, TypeError, ValueError) as error:
        raise ServiceError("服务返回的不是排序结果") from error
    return sorted(range(len(hits)), key=lambda index: -scores.get(index, -math.inf))
