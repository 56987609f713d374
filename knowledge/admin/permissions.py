"""Who may publish, and who may edit what is published."""

from django.http import HttpRequest

from knowledge.models import Document


def may_publish(request: HttpRequest) -> bool:
    """One permission covers all that changes what citizens are told: documents, approved answers and wordings."""
    return request.user.has_perm("knowledge.publish_document")


def may_touch(request: HttpRequest, document: Document) -> bool:
    return document.status == Document.Status.DRAFT or may_publish(request)


def may_edit(request: HttpRequest, document: Document | None) -> bool:
    editable = document is None or (may_touch(request, document) and not document.importing)
    return editable and request.user.has_perm("knowledge.change_document")
