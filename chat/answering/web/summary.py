"""A checked summary of official pages: on its own, or where an app's knowledge has no answer."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Literal

from django.conf import settings
from pydantic import BaseModel

from chat.answering.draft import Draft
from chat.answering.generation import paragraph, write
from chat.answering.grounding import may_use_model
from chat.answering.web.passages import read_results
from chat.answering.web.searxng import SearchFailed, search_official
from chat.citations.pieces import Piece, Style
from chat.database import in_database
from chat.doors.results import AI_NOTICE, SourceResult, source_results
from chat.exchange import Exchange, Turn, valid_question, within_capacity
from chat.masking import mask
from chat.models import Message, Prompt
from chat.refusals import Refusal

OPENING = "## 搜索结果总结\n\n以下内容来自官方网站的搜索结果，未经工作人员审核，请以网页原文为准。\n\n"

Miss = Literal["not_found", "failed"]
MISSES: dict[Miss, str] = {
    "not_found": "没有在官方网站上搜索到相关内容。",
    "failed": "网页搜索服务暂时不可用，请稍后再试。",
}


class WebResult(BaseModel):
    answer: str
    status: Literal["web", "not_found", "failed"]
    sources: list[SourceResult]
    notice: str = AI_NOTICE


async def search_web(query: str) -> WebResult:
    """Belongs to no app, so nothing is stored."""
    question, draft = mask(valid_question(query)), Draft()
    if not settings.SEARXNG_URL:
        raise Refusal(404, "没有启用网页搜索。请管理员设置 GOVQA_SEARXNG_URL。")
    with within_capacity():
        if miss := await find_pages(draft, question):
            return WebResult(answer=MISSES[miss], status=miss, sources=[])
        instructions = await in_database(web_instructions) if settings.CHAT_MODEL else None
        async with aclosing(summarise(draft, instructions)) as pieces:
            async for piece in pieces:
                draft.add(piece)
    draft.close()
    return WebResult(answer=draft.message.answer, status="web", sources=source_results(draft.sources))


async def find_pages(draft: Draft, question: str) -> Miss | None:
    """Puts the pages into the draft, or says why there are none."""
    try:
        pages = await read_results(await search_official(question), question)
    except SearchFailed:
        draft.message.failure = "网页搜索服务不可用"
        return "failed"
    if not pages:
        return "not_found"
    draft.rest_on(question, pages, style=Style.WEB)
    return None


async def summarise(
    draft: Draft, instructions: str | None, earlier: Sequence[Turn] = ()
) -> AsyncGenerator[Piece, None]:
    """The caller adds each piece to the draft."""
    yield paragraph(draft, OPENING)
    async with aclosing(write(draft, instructions, earlier)) as pieces:
        async for piece in pieces:
            yield piece
    draft.message.status = Message.Status.WEB


def web_instructions(exchange: Exchange | None = None) -> str | None:
    """None where the app may not use the model."""
    return Prompt.default(Prompt.Kind.WEB).text if exchange is None or may_use_model(exchange) else None
