"""Keeps an answer's record, and forgets it on request or with age."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from chat.answering.draft import Draft
from chat.citations.findings import Verdict
from chat.citations.pieces import Marker
from chat.exchange import Exchange
from chat.models import Citation, Conversation, Counter, Message
from chat.models.conversations import CLAIMS, PIECES
from knowledge.models import Article


def complete_record(draft: Draft) -> None:
    message, claims = draft.message, draft.claims
    message.pieces = PIECES.dump_python(draft.pieces, mode="json")
    message.claims = CLAIMS.dump_python(claims, mode="json")
    message.claim_count = len(claims)
    message.supported_count = sum(claim.finding.verdict == Verdict.SUPPORTED for claim in claims)
    message.marked_count = sum(claim.marker != Marker.MISSING for claim in claims)
    message.marked_right_count = sum(claim.marker == Marker.RIGHT for claim in claims)
    message.corrected_count = sum(not claim.shown and claim.finding.verdict != Verdict.SUPPORTED for claim in claims)


@transaction.atomic
def store(exchange: Exchange, conversation: Conversation, is_new: bool) -> None:
    """Safe to repeat, whether or not an earlier attempt was committed."""
    message, sources = exchange.draft.message, exchange.draft.sources
    if is_new:
        conversation.save()
    elif not Conversation.objects.select_for_update().filter(pk=conversation.pk, owner=conversation.owner).exists():
        return  # Its owner deleted it while this answer was being written.
    message.conversation, message.question = conversation, exchange.question
    message.save()
    # So, too, may staff have deleted an article.
    cited = Article.objects.filter(pk__in=[source.article_id for source in sources if source.article_id])
    remaining = set(cited.values_list("pk", flat=True))
    for source in sources:
        source.message = message
        if source.article_id not in remaining:
            source.article = None
    message.citations.all().delete()
    Citation.objects.bulk_create(sources)


@transaction.atomic
def erase(conversations: QuerySet[Conversation]) -> None:
    """Removes every word and the link to the owner. Statuses, counts and timings stay, for the statistics."""
    ids = list(conversations.values_list("pk", flat=True))
    Conversation.objects.filter(pk__in=ids).update(owner="")
    Citation.objects.filter(message__conversation__in=ids).delete()
    Message.objects.filter(conversation__in=ids).update(
        question="", answer="", raw_reply="", comment="", pieces=[], claims=[], prompt=[], retrieved=[], erased=True
    )


def delete_expired() -> None:
    cutoff = timezone.now() - timedelta(days=settings.RETENTION_DAYS)
    Message.objects.filter(created_at__lt=cutoff).only("pk").delete()
    Conversation.objects.filter(created_at__lt=cutoff, messages=None).delete()
    Counter.objects.filter(expires_at__lt=timezone.now()).delete()
