"""Asks SearXNG for official pages."""

import asyncio
import logging
import re
from dataclasses import dataclass
from typing import Any

import httpx2
from django.conf import settings

from chat.citations.escaping import one_line
from chat.masking import mask
from knowledge.fetching import official_url, tls_context

log = logging.getLogger(__name__)

SEARCH_SECONDS = 10
LONGEST_TITLE, LONGEST_SNIPPET = 200, 1000
# At the start of a word, these choose SearXNG's engine, language or timeout, or send the query to another site.
OPERATOR = re.compile(r"(?<!\S)[!:<]+")
MASKED = re.compile(r"（\w{3,4}已隐去）")
DOMAIN_NAME = re.compile(r".+\.[a-z][a-z0-9-]*")


class SearchFailed(Exception):
    pass


@dataclass(frozen=True)
class Result:
    url: str
    title: str
    snippet: str


async def search_official(question: str) -> list[Result]:
    """Best first, an address once."""
    reply = await ask(query_for(question))
    entries = reply.get("results") if isinstance(reply, dict) else None
    if not isinstance(entries, list) or (not entries and reply.get("unresponsive_engines")):
        log.warning("SearXNG gave no list of results, or its engines did not respond")
        raise SearchFailed
    results: dict[httpx2.URL, Result] = {}
    for entry in entries:
        if isinstance(entry, dict) and (url := official_url(text_of(entry, "url"))):
            title, snippet = one_line(text_of(entry, "title")), one_line(text_of(entry, "content"))
            results.setdefault(url, Result(str(url), title[:LONGEST_TITLE], snippet[:LONGEST_SNIPPET]))
    return list(results.values())


def query_for(question: str) -> str:
    """Without `site:`, few of the results would be official."""
    words = OPERATOR.sub("", MASKED.sub(" ", mask(one_line(question))))
    sites = " OR ".join(f"site:{domain}" for domain in settings.WEB_DOMAINS if DOMAIN_NAME.fullmatch(domain))
    return one_line(f"{words} {sites}")


async def ask(query: str) -> Any:
    parameters = {"q": query, "format": "json", "language": "zh-CN"}
    try:
        async with (
            asyncio.timeout(SEARCH_SECONDS),
            httpx2.AsyncClient(verify=tls_context(), trust_env=False, timeout=None) as client,
        ):
            response = await client.get(f"{settings.SEARXNG_URL.removesuffix('/search')}/search", params=parameters)
        if response.status_code == 200:
            return response.json()
        hint = ": add json to search.formats in its settings.yml" if response.status_code == 403 else ""
        log.warning("SearXNG answered %d%s", response.status_code, hint)
    except (httpx2.HTTPError, TimeoutError, ValueError) as error:
        log.warning("SearXNG failed: %s", type(error).__name__)  # The error's own text may hold the question.
    raise SearchFailed


def text_of(entry: dict[str, Any], field: str) -> str:
    value = entry.get(field)
    return value if isinstance(value, str) else ""
