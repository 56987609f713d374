"""From passages to checked pieces: by the model where it works, by quotation where it does not."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from django.conf import settings

from chat.answering.draft import Draft
from chat.answering.judge import configured_judge
from chat.answering.llm import stream_reply
from chat.answering.prompting import build_messages
from chat.citations.pieces import Piece
from chat.citations.quoting import quote_passages
from chat.citations.stream import CheckedStream, CutOff
from chat.exchange import Turn
from chat.masking import storable
from chat.models import Message

QUOTING_NOTICE = "以下是相关规定的原文摘录，请对照您的情况阅读："
TRUNCATED_NOTICE = "（回答没有写完。以上内容已经核对，但可能不全，请查看原文或重新提问。）"


async def write(draft: Draft, instructions: str | None, earlier: Sequence[Turn] = ()) -> AsyncGenerator[Piece, None]:
    """Sets the status. The caller adds each piece to the draft. With no instructions the model is not called."""
    if instructions is not None:
        async with aclosing(model_pieces(draft, instructions, earlier)) as pieces:
            async for piece in pieces:
                yield piece
        # Advice alone is an answer only when the model has finished.
        if any(piece.evidence or (piece.advice and not draft.message.failure) for piece in draft.pieces):
            if draft.message.failure:
                yield paragraph(draft, TRUNCATED_NOTICE)
            else:
                draft.message.status = Message.Status.ANSWERED
            return
        draft.message.failure = draft.message.failure or "模型的回复里没有可用的内容"
    draft.message.status = Message.Status.QUOTED
    quotations = quote_passages(draft.grounds)
    draft.quotations = list(quotations.claims)
    yield paragraph(draft, f"{QUOTING_NOTICE}\n\n")
    for piece in quotations.pieces:
        yield piece


async def model_pieces(draft: Draft, instructions: str, earlier: Sequence[Turn]) -> AsyncGenerator[Piece, None]:
    message = draft.message
    message.prompt = build_messages(instructions, draft.grounds, earlier)

    async def recorded_reply() -> AsyncGenerator[str, None]:
        try:
            async with aclosing(stream_reply(message.prompt)) as reply:
                async for chunk in reply:
                    message.raw_reply += storable(chunk)
                    yield storable(chunk)
        except CutOff as cut:
            message.failure = str(cut)
            raise

    stream = CheckedStream(draft.grounds, configured_judge(), hold_reasoning=settings.CHAT_MODEL_REASONS)
    try:
        async with aclosing(recorded_reply()) as reply, aclosing(stream.pieces(reply)) as pieces:
            async for piece in pieces:
                yield piece
    finally:
        draft.claims = list(stream.claims)


def paragraph(draft: Draft, text: str) -> Piece:
    """The server's own words, set apart from whatever came before."""
    written = draft.message.answer
    gap = "" if not written or written.endswith("\n\n") else "\n" if written.endswith("\n") else "\n\n"
    return Piece(gap + text)
