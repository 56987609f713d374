"""A question that has been let in. Everything that can refuse it happens here, before a stream's 200."""

import threading
import uuid
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.conf import settings

from chat.answering.draft import Draft
from chat.answering.values import Turn as Turn
from chat.masking import storable
from chat.models import App, Conversation
from chat.refusals import Refusal

MAX_QUESTION_LENGTH = 2000
REMEMBERED_TURNS = 3


@dataclass(eq=False)
class Exchange:
    app: App
    question: str
    site_url: str = ""  # links in the answer start with it
    conversation: Conversation | None = None  # without one nothing is stored, as when staff try a prompt
    earlier: Sequence[Turn] = ()
    instructions: str = ""  # in place of the app's prompt
    within_budget: bool | None = None  # None: the app's daily budget decides
    draft: Draft = field(default_factory=Draft)


# Weak, so that a stream which is never started frees its place too.
under_way: weakref.WeakSet[object] = weakref.WeakSet()
admission = threading.Lock()


def begin(
    app: App,
    question: str,
    *,
    owner: str,
    door: Conversation.Door,
    site_url: str,
    conversation_id: str | None = None,
    earlier: Sequence[Turn] = (),
) -> Exchange:
    """`earlier` is for protocols whose client keeps the conversation."""
    question = valid_question(question)
    if conversation_id:
        conversation = find_conversation(app, owner, conversation_id)
        latest = conversation.messages.order_by("-created_at").values_list("question", "answer")[:REMEMBERED_TURNS]
        earlier = [Turn(*turn) for turn in latest][::-1]
    else:
        conversation = Conversation(app=app, owner=owner, door=door)
    exchange = Exchange(app, question, site_url, conversation, earlier[-REMEMBERED_TURNS:])
    take_place(exchange)
    return exchange


def take_place(holder: object) -> None:
    with admission:
        if len(under_way) >= settings.MAX_ANSWERS:
            raise Refusal(503, "现在提问的人太多，请稍后再试。", retry_after=5)
        under_way.add(holder)


@contextmanager
def within_capacity() -> Iterator[None]:
    """For work that costs as much as an answer but belongs to no app."""
    holder = Draft()
    take_place(holder)
    try:
        yield
    finally:
        under_way.discard(holder)


def valid_question(question: str) -> str:
    if len(question) > MAX_QUESTION_LENGTH:
        raise Refusal(422, f"问题太长，最多 {MAX_QUESTION_LENGTH} 个字。")
    question = storable(question).strip()
    if not question:
        raise Refusal(422, "请输入问题。")
    return question


def find_conversation(app: App, owner: str, conversation_id: str) -> Conversation:
    try:
        return app.conversations.get(pk=uuid.UUID(conversation_id), owner=owner)
    except (ValueError, Conversation.DoesNotExist):
        raise Refusal(404, "没有找到这段对话，请开始新的对话。") from None
