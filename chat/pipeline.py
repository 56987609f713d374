"""The one path from a question to its answer. Every door calls `answer` or `complete`."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing

from django.db import DatabaseError
from django.utils import timezone

from chat.answering.draft import Delta, Draft
from chat.answering.generation import paragraph, write
from chat.answering.grounding import Found, find_grounds, instructions_for
from chat.answering.not_found import INVITATION, apology, referral
from chat.answering.storing import complete_record, store
from chat.answering.web.fallback import web_query
from chat.answering.web.summary import MISSES, find_pages, summarise, web_instructions
from chat.citations.pieces import Piece
from chat.database import in_database
from chat.exchange import Exchange, Turn, under_way
from chat.masking import mask, storable
from chat.models import Message
from chat.refusals import database_unavailable

log = logging.getLogger(__name__)

STORE_RETRY_SECONDS = (1, 2, 4, 8)


async def answer(exchange: Exchange) -> AsyncGenerator[Delta, None]:
    """Close the generator when the asker leaves: that ends the model call and keeps what was checked."""
    draft = exchange.draft
    mask_personal_data(exchange)
    try:
        found = await find_grounds(exchange)
        try:
            async with aclosing(checked_pieces(exchange, found)) as pieces:
                async for piece in pieces:
                    yield draft.add(piece)
        finally:
            source_list = draft.close()
            await asyncio.shield(keep(exchange))
    except DatabaseError as error:
        log.exception("the database failed during an answer")
        raise database_unavailable() from error
    finally:
        under_way.discard(exchange)
    if source_list.text:
        yield source_list


async def complete(exchange: Exchange) -> Draft:
    async with aclosing(answer(exchange)) as deltas:
        async for _ in deltas:
            pass
    return exchange.draft


def mask_personal_data(exchange: Exchange) -> None:
    exchange.question = mask(exchange.question)
    exchange.earlier = [Turn(mask(storable(turn.question)), mask(storable(turn.answer))) for turn in exchange.earlier]


async def checked_pieces(exchange: Exchange, found: Found) -> AsyncGenerator[Piece, None]:
    draft = exchange.draft
    if found.is_courtesy:
        # Nothing for staff to mend, so it stays off their work list.
        draft.message.status, draft.message.handled_at = Message.Status.NOT_FOUND, timezone.now()
        yield paragraph(draft, INVITATION)
        return
    query = "" if draft.passages or found.missing else await asyncio.to_thread(web_query, exchange)
    web_miss = await find_pages(draft, query) if query else None
    if draft.passages and not found.missing:
        writer, choose_prompt = (summarise, web_instructions) if query else (write, instructions_for)
        instructions = await in_database(choose_prompt, exchange)
        async with aclosing(writer(draft, instructions, exchange.earlier)) as pieces:
            async for piece in pieces:
                yield piece
    else:
        draft.message.status = Message.Status.NOT_FOUND
        yield apology(draft, exchange.app, found.missing)
        if web_miss:
            yield paragraph(draft, MISSES[web_miss])
    if found.matching_app and draft.message.status in {Message.Status.QUOTED, Message.Status.NOT_FOUND}:
        yield referral(draft, found.matching_app)


async def keep(exchange: Exchange) -> None:
    """Waits out a database restart, as the citizen has already read the answer."""
    message = exchange.draft.message
    if message.status == Message.Status.TRUNCATED and not message.failure:
        message.failure = "提问人停止了回答或离开了页面"
    complete_record(exchange.draft)
    if exchange.conversation is None:
        return
    is_new = exchange.conversation.created_at is None
    for seconds in STORE_RETRY_SECONDS:
        try:
            await in_database(store, exchange, exchange.conversation, is_new)
            return
        except DatabaseError:
            await asyncio.sleep(seconds)
    await in_database(store, exchange, exchange.conversation, is_new)
