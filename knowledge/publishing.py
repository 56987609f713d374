"""Changes of what is in force. Each is one transaction, so no question sees both versions or neither."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from knowledge.models import Document
from knowledge.versions import lock_knowledge_base, resequence


class NotPublishable(Exception):
    """The message is for staff, in Chinese."""


def publish(document: Document, user: User | None = None) -> None:
    if not document.articles.exists():
        raise NotPublishable(f"《{document.title}》没有条文，不能发布。")
    set_status(document, Document.Status.PUBLISHED, user)


def withdraw(document: Document, user: User | None = None) -> None:
    set_status(document, Document.Status.WITHDRAWN, user)


@transaction.atomic
def set_status(document: Document, status: Document.Status, user: User | None) -> None:
    lock_knowledge_base(document.knowledge_base_id)
    document.refresh_from_db()
    if document.importing:
        raise NotPublishable(f"《{document.title}》还在导入，请稍后再试。")
    document.status = status
    if status == Document.Status.PUBLISHED:
        document.published_at = document.published_at or timezone.now()
    document._history_user = user  # type: ignore[attr-defined]
    document.save()
    resequence(document.series)
    document.refresh_from_db()
