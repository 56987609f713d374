from knowledge.models.documents import Article, Document, KnownFile
from knowledge.models.library import Department, KnowledgeBase
from knowledge.models.search import (
    GlossaryEntry,
    IndexedArticle,
    IndexedDocument,
    SearchTest,
    VectorSpace,
    WindowVector,
)
from knowledge.models.uploads import Upload
from knowledge.models.web import WatchedPage

__all__ = [
    "Article",
    "Department",
    "Document",
    "GlossaryEntry",
    "IndexedArticle",
    "IndexedDocument",
    "KnowledgeBase",
    "KnownFile",
    "SearchTest",
    "Upload",
    "VectorSpace",
    "WatchedPage",
    "WindowVector",
]
