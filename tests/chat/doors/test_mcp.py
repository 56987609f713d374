import asyncio

import pytest
from mcp import Client, StdioServerParameters

from chat.models import Conversation
from tests.support.library import make_app, make_key
from tests.support.processes import MANAGE, Installation

QUESTION = "居住证多久签注一次？"
PASSAGES = [{"document": "办法", "text": "居住证每年签注一次。"}]
LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
ACCEPT = {"Accept": "application/json, text/event-stream"}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_ask_and_follow_up(call_tool, mode):
    first = call_tool("ask", mode=mode, question=QUESTION).structured_content
    assert first["sources"][0]["clause"] == "第五条"
    call_tool("ask", mode=mode, question="那补领呢？", conversation_id=first["conversation_id"])
    assert Conversation.objects.get(door="mcp").messages.count() == 2


def test_the_other_tools_give_structured_results(call_tool, web):
    hits = call_tool("search_knowledge", query=QUESTION, limit=1).structured_content["results"]
    assert [hit["clause"] for hit in hits] == ["第五条"]
    claims = call_tool("verify", answer="居住证每两年签注一次。", passages=PASSAGES).structured_content["claims"]
    assert [claim["verdict"] for claim in claims] == ["conflict"]
    urls = web.finds_passport_pages()
    assert [source["url"] for source in call_tool("web_search", query="护照").structured_content["sources"]] == urls


def test_refusals_name_their_cause(call_tool):
    make_app(slug="other")
    for result, cause in [
        (call_tool("ask", question=QUESTION, app="other"), "不能用于该应用"),
        (call_tool("search_knowledge", query=QUESTION, app="other"), "不能用于该应用"),
        (call_tool("ask", headers=make_key(), question=QUESTION), "other（"),
        (call_tool("ask", question="问" * 2001), "2000"),
        (call_tool("verify", answer="答", passages=PASSAGES * 51), "最多 50 项"),
    ]:
        assert result.is_error and cause in result.content[0].text


def test_keys_and_rates_apply_at_the_http_level(http):
    assert http.post("/mcp", json=LIST_TOOLS, headers=ACCEPT).status_code == 401
    headers = ACCEPT | make_key(rate=1)
    assert http.post("/mcp", json=LIST_TOOLS, headers=headers).status_code == 200
    refused = http.post("/mcp", json=LIST_TOOLS, headers=headers)
    assert refused.status_code == 429 and int(refused.headers["Retry-After"]) > 0


def test_it_needs_no_session_and_answers_under_the_public_host_name(http, key, settings):
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = "https://qa.city.test", ["qa.city.test"]
    call = {**LIST_TOOLS, "method": "tools/call", "params": {"name": "ask", "arguments": {"question": QUESTION}}}
    response = http.post("/mcp", json=call, headers=ACCEPT | key | {"Host": "qa.city.test"})
    assert response.json()["result"]["structuredContent"]["sources"][0]["url"].startswith("https://qa.city.test/")
    assert http.post("/mcp", json=call, headers=ACCEPT | key | {"Host": "other.test"}).status_code == 400


def test_stdio_on_an_empty_home_writes_nothing_but_the_protocol(tmp_path):
    stray = []

    async def notice(message):
        stray.append(message)

    async def use(environment):
        server = StdioServerParameters(command=MANAGE[0], args=[MANAGE[1], "mcp"], env=environment)
        async with Client(server, mode="legacy", message_handler=notice) as client:
            return (await client.list_tools()).tools, await client.call_tool("ask", {"question": QUESTION})

    with Installation(tmp_path / "home") as installation:
        tools, result = asyncio.run(use(installation.environment))
    assert {tool.name for tool in tools if tool.output_schema} == {"ask", "search_knowledge", "verify", "web_search"}
    assert "没有可用的应用" in result.content[0].text
    assert stray == []
