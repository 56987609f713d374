"""Edits by staff. Search follows each of them."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Max, QuerySet

from knowledge.items.fields import Field
from knowledge.models import Article, Document, IndexedArticle, ServiceItem
from knowledge.search import index_articles
from knowledge.search.tasks import schedule_catch_up
from knowledge.versions import lock_knowledge_base, resequence

MOST_AT_ONCE = 100  # more would hold up the request, so the worker embeds them
DOCUMENT_FIELDS = ["title", "number", "issuer", "issued_on", "effective_on", "expires_on", "official_url", "region"]
ARTICLE_FIELDS = ["clause", "text", "chapter", "section", "phrasings", "region", "effective_on", "expires_on"]


def reindex(articles: Sequence[Article]) -> None:
    """Embeds after the commit. Should the process die first, the mark makes the catch-up job do it."""
    if articles:
        IndexedArticle.objects.filter(article__in=articles).update(terms_version=0)
        transaction.on_commit(
            lambda: index_articles(articles) if len(articles) <= MOST_AT_ONCE else schedule_catch_up()
        )


def save_with_history(row: Article | Document, user: User | None) -> None:
    row._history_user = user  # type: ignore[union-attr]
    row.save()


@transaction.atomic
def save_article(article: Article, user: User | None = None) -> None:
    lock_knowledge_base(article.document.knowledge_base_id)
    if article.pk and not article.history.exists():
        # Imports write no history, for speed: the imported words enter it with the first edit.
        imported = Article.objects.filter(pk=article.pk)
        Article.history.bulk_history_create(imported, default_date=article.document.created_at)
    save_with_history(article, user)
    follow_agency(article.document)
    # A field that is brought back may take over its item's vectors from another.
    reindex(list(article.document.articles.all()) if hasattr(article.document, "item") else [article])


@transaction.atomic
def insert_article(article: Article, position: int | None, user: User | None = None) -> None:
    """With no position, at the end."""
    lock_knowledge_base(article.document.knowledge_base_id)
    siblings = article.document.articles
    article.position = (siblings.aggregate(last=Max("position"))["last"] or 0) + 1 if position is None else position
    siblings.filter(position__gte=article.position).update(position=F("position") + 1)
    save_article(article, user)


@transaction.atomic
def move_article(article: Article, step: int) -> None:
    lock_knowledge_base(article.document.knowledge_base_id)
    articles = list(article.document.articles.only("position", "document"))
    at = articles.index(article)
    articles.insert(max(at + step, 0), articles.pop(at))
    moved = []
    for position, each in enumerate(articles, 1):
        if each.position != position:
            each.position = position
            moved.append(each)
    Article.objects.bulk_update(moved, ["position"])
    reindex([article])


@transaction.atomic
def delete_article(article: Article, user: User | None = None) -> None:
    lock_knowledge_base(article.document.knowledge_base_id)
    article._history_user = user  # type: ignore[attr-defined]
    article.delete()
    follow_agency(article.document)
    # Indexing any of its articles makes every process load the document afresh.
    # The oldest, as that one carries an item's vectors.
    reindex(list(article.document.articles.order_by("pk")[:1]))


def follow_agency(document: Document) -> None:
    """An item's 实施主体 is both a field and a column by which items are told apart."""
    if hasattr(document, "item"):
        agency = document.articles.filter(clause=Field.AGENCY).values_list("text", flat=True).first() or ""
        ServiceItem.objects.filter(pk=document.pk).update(agency=agency[:300])


@transaction.atomic
def save_document(document: Document, user: User | None = None) -> None:
    lock_knowledge_base(document.knowledge_base_id)
    stored = Document.objects.get(pk=document.pk)
    save_with_history(document, user)
    for series in {stored.series, document.series}:
        resequence(series)
    if stored.title != document.title:
        reindex(list(document.articles.only("document")))
    elif stored.region_id != document.region_id:
        reindex(list(document.articles.all()[:1]))


def deleted_articles(document: Document) -> QuerySet[Any]:
    """The history records from which its deleted articles can be brought back."""
    deletions = Article.history.filter(document=document, history_type="-").exclude(id__in=document.articles.all())
    latest = deletions.order_by("id", "-history_id").distinct("id").values("history_id")
    records: QuerySet[Any] = Article.history.filter(history_id__in=latest).select_related("history_user")
    return records
