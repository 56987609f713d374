"""Changes of what is in force. Each is one transaction, so no question sees both versions or neither."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from knowledge.editing import reindex, save_with_history
from knowledge.models import Document, ServiceItem
from knowledge.models.items import new_stamp
from knowledge.versions import inherit_phrasings, lock_knowledge_base, previous_version, resequence


class NotPublishable(Exception):
    """The message is for staff, in Chinese."""


@transaction.atomic
def publish(document: Document, user: User | None = None) -> None:
    lock_finished(document)
    if not document.articles.exists():
        raise NotPublishable(f"《{document.title}》没有条文，不能发布。")
    if document.undecided:
        raise NotPublishable(f"《{document.title}》有同名的文档，请先确认它是不是其中一份的另一个版本。")
    first_time = document.published_at is None
    document.published_at = document.published_at or timezone.now()
    set_status(document, Document.Status.PUBLISHED, user)
    if first_time and (previous := previous_version(document)):
        reindex(inherit_phrasings(document, previous))


@transaction.atomic
def withdraw(document: Document, user: User | None = None) -> None:
    """The version that it had superseded, if still published, is in force again."""
    lock_finished(document)
    set_status(document, Document.Status.WITHDRAWN, user)


@transaction.atomic
def delete_document(document: Document, user: User | None = None) -> None:
    lock_knowledge_base(document.knowledge_base_id)
    document.refresh_from_db()
    document._history_user = user  # type: ignore[attr-defined]
    document.delete()
    resequence(document.series)
    transaction.on_commit(lambda: document.original.delete(save=False))


def lock_finished(document: Document) -> None:
    lock_knowledge_base(document.knowledge_base_id)
    document.refresh_from_db()
    if document.importing:
        raise NotPublishable(f"《{document.title}》还在导入，请稍后再试。")


def set_status(document: Document, status: Document.Status, user: User | None) -> None:
    document.status = status
    save_with_history(document, user)
    # Staff have the last word: no export brings back an item that they withdraw.
    ServiceItem.objects.filter(pk=document.pk).update(dropped=False, stamp=new_stamp())
    resequence(document.series)
    document.refresh_from_db()
