"""A chat model for the load benchmark: six sentences from the prompt's passages, a few characters at a time."""

import asyncio
import json
import re
import sys
from collections.abc import AsyncIterator

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.routing import Route

SECONDS = 20
CHUNKS = 200
PASSAGE = re.compile(r"文献名称：(.+)\n条款号：(.+)\n链接：.+\n内容：([^。\n]{1,80})")


def reply_to(prompt: str) -> str:
    passages = PASSAGE.findall(prompt) or [("示例办法", "第一条", "申请人应当提交身份证")]
    # Reworded a little, so that the checker cannot stop at an exact match.
    facts = [
        f"按照规定，{words.replace('应当', '应')} [[知识库:{title}:{clause}]]。" for title, clause, words in passages
    ]
    return "".join((facts * 5)[:5]) + "建议您办理前先打电话咨询 [[AI建议]]。"


async def chunks(text: str) -> AsyncIterator[str]:
    loop = asyncio.get_running_loop()
    started = loop.time()
    for index in range(CHUNKS):
        await asyncio.sleep(started + SECONDS * (index + 1) / CHUNKS - loop.time())
        content = text[len(text) * index // CHUNKS : len(text) * (index + 1) // CHUNKS]
        choice = {"index": 0, "delta": {"content": content}, "finish_reason": "stop" if index == CHUNKS - 1 else None}
        yield f"data: {json.dumps({'id': 'load', 'object': 'chat.completion.chunk', 'choices': [choice]})}\n\n"
    yield "data: [DONE]\n\n"


async def complete(request: Request) -> StreamingResponse:
    prompt = (await request.json())["messages"][-1]["content"]
    return StreamingResponse(chunks(reply_to(prompt)), media_type="text/event-stream")


if __name__ == "__main__":
    application = Starlette(routes=[Route("/v1/chat/completions", complete, methods=["POST"])])
    uvicorn.run(application, port=int(sys.argv[1]), log_level="warning")
