import asyncio

import httpx2
import openai
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


@pytest.fixture
def openai_client(site, key):
    with openai.OpenAI(base_url=f"{site}/v1", api_key=key["Authorization"].split()[1], max_retries=0) as client:
        yield client


@pytest.fixture
def call_tool(site, key):
    async def call(name, arguments, headers, mode):
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60) as http,
            Client(streamable_http_client(f"{site}/mcp", http_client=http), mode=mode) as client,
        ):
            return await client.call_tool(name, arguments)

    return lambda name, headers=key, mode="auto", **arguments: asyncio.run(call(name, arguments, headers, mode))
