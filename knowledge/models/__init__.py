from knowledge.models.documents import Article, Document
from knowledge.models.library import Department, KnowledgeBase

__all__ = ["Article", "Department", "Document", "KnowledgeBase"]
