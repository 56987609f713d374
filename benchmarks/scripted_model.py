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
JUDGE_SECONDS, JUDGE_CHUNKS = 1, 20
PASSAGE = re.compile(r"文献名称：(.+)\n条款号：(.+)\n链接：.+\n内容：([^。\n]{1,80})")


def reply_to(prompt: str) -> str:
    passages = PASSAGE.findall(prompt) or [("示例办法", "第一条", "申请人应当提交身份证")]
    # Reworded a little, so that the checker cannot stop at an exact match.
    facts = [
        f"按照规定，{words.replace('应当', '应')} [[知识库:{title}:{clause}]]。" for title, clause, words in passages
    ]
    return "".join((facts * 5)[:5]) + "建议您办理前先打电话咨询 [[AI建议]]。"


def rulings_on(request: str) -> str:
    """As the judge, it confirms each claim with the opening of the passage that it was written from."""
    asked = json.loads(request)
    openings = {each["source"]: re.split("[。\n]", each["text"])[0][:80] for each in asked["passages"]}
    rulings = []
    for claim in asked["claims"]:
        source = max(openings, key=lambda number: len(set(openings[number]) & set(claim["text"])))
        evidence = [{"source": source, "quote": openings[source]}]
        rulings.append({"id": claim["id"], "kind": "rule", "verdict": "supported", "evidence": evidence})
    return json.dumps({"rulings": rulings}, ensure_ascii=False)


async def chunks(text: str, seconds: float = SECONDS, count: int = CHUNKS) -> AsyncIterator[str]:
    loop = asyncio.get_running_loop()
    started = loop.time()
    for index in range(count):
        await asyncio.sleep(started + seconds * (index + 1) / count - loop.time())
        content = text[len(text) * index // count : len(text) * (index + 1) // count]
        choice = {"index": 0, "delta": {"content": content}, "finish_reason": "stop" if index == count - 1 else None}
        yield f"data: {json.dumps({'id': 'load', 'object': 'chat.completion.chunk', 'choices': [choice]})}\n\n"
    yield "data: [DONE]\n\n"


async def complete(request: Request) -> StreamingResponse:
    prompt = (await request.json())["messages"][-1]["content"]
    is_judging = prompt.startswith('{"passages"')
    stream = chunks(rulings_on(prompt), JUDGE_SECONDS, JUDGE_CHUNKS) if is_judging else chunks(reply_to(prompt))
    return StreamingResponse(stream, media_type="text/event-stream")


if __name__ == "__main__":
    application = Starlette(routes=[Route("/v1/chat/completions", complete, methods=["POST"])])
    uvicorn.run(application, port=int(sys.argv[1]), log_level="warning")
