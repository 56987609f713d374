"""Turns search results into numbered passages."""

import asyncio
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from chat.answering.web.searxng import Result
from chat.citations.findings import Passage
from chat.citations.words import terms
from chat.masking import storable
from chat.models import Citation
from knowledge.fetching import MB, FetchFailed, NotOfficial, fetch
from knowledge.outline.structure import OutlinedArticle
from knowledge.reading import UnreadableFile, read_document
from knowledge.text.clause_numbers import CLAUSE
from knowledge.text.sentences import sentence_runs

MOST_PAGES = 5
PAGE_BYTES = 5 * MB
FETCH_SECONDS = READ_SECONDS = 8
LONGEST_PAGE, LONGEST_PART = 3000, 1500
MADE_UP_HEADING = re.compile(r"(?:正文|概述|前言)(?!\w)")  # the outliner's names for text that has no heading

# Threads of their own, so that heavy pages cannot hold up name look-ups and the checker.
READERS = ThreadPoolExecutor(2, thread_name_prefix="web-reader")


async def read_results(results: Sequence[Result], question: str) -> list[Citation]:
    read = await asyncio.gather(*(read_result(result, question) for result in results[:MOST_PAGES]))
    pages: dict[str, Passage] = {}
    for page in read:
        if page and page.text:
            pages.setdefault(page.url, page)
    return [
        Citation(number=number, from_web=True, document=storable(page.document), text=storable(page.text), url=page.url)
        for number, page in enumerate(pages.values(), 1)
    ]


async def read_result(result: Result, question: str) -> Passage | None:
    """None where the result leads out of the official domains: not even its snippet can be trusted."""
    snippet = Passage(result.title or result.url, "", result.snippet, result.url)
    try:
        download = await fetch(result.url, max_bytes=PAGE_BYTES, seconds=FETCH_SECONDS)
        page = replace(snippet, url=download.url)
        reading = asyncio.get_running_loop().run_in_executor(READERS, read_page, page, download.data, question)
        return await asyncio.wait_for(reading, READ_SECONDS)
    except NotOfficial:
        return None
    except (FetchFailed, UnreadableFile, TimeoutError):
        return snippet


def read_page(page: Passage, data: bytes, question: str) -> Passage:
    outline = read_document(data, f"{page.document.replace('/', '／')}.html", ocr=False)
    parts = [part for article in outline.articles for part in parts_of(article)]
    return replace(page, document=outline.title, text="\n".join(relevant(parts, question)))


def parts_of(article: OutlinedArticle) -> Iterator[str]:
    """An article stays whole where it can, so that a rule keeps its exceptions and a list its items."""
    for part in sentence_runs(article.text, LONGEST_PART):
        yield headed(article.clause, part.strip())


def headed(clause: str, text: str) -> str:
    """办理时限：7个工作日 can be checked and quoted. On two lines, neither half says anything."""
    if not clause or MADE_UP_HEADING.match(clause):
        return text
    if CLAUSE.fullmatch(clause):
        return f"{clause} {text}"
    if clause.endswith(tuple("？?。：:")):
        return f"{clause}\n{text}"
    return f"{clause}：\n{text}" if "\n" in text else f"{clause}：{text}"


def relevant(parts: Sequence[str], question: str) -> list[str]:
    """As many parts as fit, in reading order. Those that share the page's rarer terms with the question go first."""
    asked = terms(question)
    shared = [terms(part) & asked for part in parts]
    counts = Counter(term for found in shared for term in found)
    scores = [math.fsum(math.log((len(parts) + 1) / counts[term]) for term in found) for found in shared]
    chosen, room = [], LONGEST_PAGE
    for position in sorted(range(len(parts)), key=lambda position: -scores[position]):
        if len(parts[position]) < room:
            chosen.append(position)
            room -= len(parts[position]) + 1
    return [parts[position] for position in sorted(chosen)]
