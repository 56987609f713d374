"""Edits by staff. Search follows each of them."""

from django.contrib.auth.models import User

from knowledge.models import Article
from knowledge.search import index_articles


def save_article(article: Article, user: User | None = None) -> None:
    article._history_user = user  # type: ignore[attr-defined]
    article.save()
    index_articles([article])
