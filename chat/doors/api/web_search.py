"""Web search."""

from ninja import Router
from pydantic import BaseModel, Field

from chat.doors.api.errors import ERRORS
from chat.doors.api.keys import KeyedRequest
from chat.doors.web_search import WebResult, search_web
from chat.exchange import MAX_QUESTION_LENGTH

router = Router(tags=["问答"])


class WebSearchRequest(BaseModel):
    query: str = Field(min_length=1, max_length=MAX_QUESTION_LENGTH)


@router.post(
    "/web-search",
    response={200: WebResult, **ERRORS},
    summary="搜索官方网站并总结",
    operation_id="chat_api_web_web_search",
)
async def web_search(request: KeyedRequest, body: WebSearchRequest) -> WebResult:
    return await search_web(body.query)
