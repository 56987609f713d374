"""Hybrid search over the articles in force. docs/search.md describes how it works."""

from knowledge.search.finding import retrieve, search
from knowledge.search.hits import Hit, Retrieval
from knowledge.search.index.indexing import index_articles
from knowledge.search.similarity import best_match, similar_groups
from knowledge.search.state import EmbedderState, embedder_state, warm_up

__all__ = [
    "EmbedderState",
    "Hit",
    "Retrieval",
    "best_match",
    "embedder_state",
    "index_articles",
    "retrieve",
    "search",
    "similar_groups",
    "warm_up",
]
