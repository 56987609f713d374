from knowledge.models.documents import Article, Document
from knowledge.models.library import Department, KnowledgeBase
from knowledge.models.search import (
    GlossaryEntry,
    IndexedArticle,
    IndexedDocument,
    SearchTest,
    VectorSpace,
    WindowVector,
)

__all__ = [
    "Article",
    "Department",
    "Document",
    "GlossaryEntry",
    "IndexedArticle",
    "IndexedDocument",
    "KnowledgeBase",
    "SearchTest",
    "VectorSpace",
    "WindowVector",
]
