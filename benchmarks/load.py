"""200 streams, arriving 10 a second, through `serve`, beside the scripted model alone.

GOVQA_HOME=HOME_WITH_THE_CORPUS python -m benchmarks.load [--importing FILE]
"""

import argparse
import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx2
import numpy as np
import psutil
from django.conf import settings
from django.db import connection

from govqa.bootstrap import django_ready

QUESTIONS = Path(__file__).parents[2] / "shared" / "data" / "stard.jsonl"
STREAMS = 200
PER_SECOND = 10
APP = "load-benchmark"


@dataclass
class Peaks:
    connections: int = 0
    megabytes: float = 0


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(*arguments: str, **variables: str) -> Iterator[subprocess.Popen[bytes]]:
    command, environment = [sys.executable, "-m", *arguments], {**os.environ, **variables}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for(url: str) -> None:
    for _ in range(120):
        with suppress(httpx2.HTTPError):
            httpx2.get(url, timeout=120)
            return
        time.sleep(1)
    sys.exit(f"{url} did not start")


def prepare(knowledge_base: str) -> tuple[str, list[str]]:
    """A key, and questions that the corpus can answer, since only those reach the model."""
    from chat.models import ApiKey, App
    from knowledge.models import KnowledgeBase
    from knowledge.search import retrieve

    base = KnowledgeBase.objects.get(slug=knowledge_base)
    App.objects.get_or_create(slug=APP, name=APP)[0].knowledge_bases.set([base])
    key = ApiKey(name=APP, all_apps=True, rate=0)
    secret = key.new_secret()
    key.save()
    questions = (json.loads(line)["question"] for line in QUESTIONS.read_text(encoding="utf-8").splitlines())
    answerable = (question for question in questions if retrieve(question, [base.pk]).hits)
    return secret, [question for _, question in zip(range(STREAMS), answerable, strict=False)]


def sample(server: psutil.Process, peaks: Peaks) -> None:
    postmaster = psutil.Process(int((settings.HOME / "postgres" / "postmaster.pid").read_text().split()[0]))
    megabytes = 0.0
    for process in [server, *server.children(recursive=True), postmaster, *postmaster.children()]:
        with suppress(psutil.NoSuchProcess):
            megabytes += process.memory_full_info().pss / 2**20  # shared pages count once
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend' "
            "AND application_name <> current_setting('application_name')"
        )
        peaks.connections = max(peaks.connections, cursor.fetchone()[0])
    connection.close()
    peaks.megabytes = max(peaks.megabytes, megabytes)


async def arrivals(
    ask: Callable[[httpx2.AsyncClient, str], Awaitable[str]], questions: list[str], watch: Callable[[], None]
) -> tuple[float, Counter[str]]:
    """The 95th percentile of the time to a stream's end, and how the streams ended."""
    tls = httpx2.create_ssl_context()

    async def timed(index: int, question: str) -> tuple[float, str]:
        await asyncio.sleep(index / PER_SECOND)
        async with httpx2.AsyncClient(timeout=120, verify=tls) as client:
            started = time.monotonic()
            outcome = await ask(client, question)
            return time.monotonic() - started, outcome

    streams = asyncio.gather(*(timed(index, question) for index, question in enumerate(questions)))
    while not streams.done():
        await asyncio.to_thread(watch)
        await asyncio.wait([streams], timeout=2)
    seconds, outcomes = zip(*streams.result(), strict=True)
    return float(np.percentile(seconds, 95)), Counter(outcomes)


def measure(model_url: str, site: str, secret: str, questions: list[str], options: argparse.Namespace) -> None:
    async def ask_model(client: httpx2.AsyncClient, question: str) -> str:
        response = await client.post(f"{model_url}/chat/completions", json={"messages": [{"content": question}]})
        return str(response.status_code)

    async def ask_govqa(client: httpx2.AsyncClient, question: str) -> str:
        request, headers = {"message": question, "stream": True}, {"Authorization": f"Bearer {secret}"}
        response = await client.post(f"{site}/api/v1/apps/{APP}/chat/llm", json=request, headers=headers)
        _, done, result = response.text.rpartition("event: done\ndata: ")
        return str(json.loads(result)["status"]) if done else f"unfinished ({response.status_code})"

    alone, _ = asyncio.run(arrivals(ask_model, questions, lambda: None))
    print(f"model alone: p95 {alone:.2f} s")
    serve = ["govqa", "serve", "--port", site.rpartition(":")[2], "--workers", str(options.workers)]
    with running(*serve, OPENAI_BASE_URL=model_url, GOVQA_CHAT_MODEL="scripted") as server:
        wait_for(f"{site}/healthz")
        for path in [None, options.importing] if options.importing else [None]:
            with ExitStack() as stack:
                importer = stack.enter_context(importing(path)) if path else None
                peaks = Peaks()
                watch = partial(sample, psutil.Process(server.pid), peaks)
                p95, outcomes = asyncio.run(arrivals(ask_govqa, questions, watch))
                label = "GovQA" if not importer else f"beside an import (running to the end: {importer.poll() is None})"
                print(f"{label}: p95 {p95:.2f} s = {p95 / alone:.3f}x, {dict(outcomes)}", end=", ")
                print(f"{peaks.connections} connections, {peaks.megabytes:.0f} MB")


@contextmanager
def importing(path: Path) -> Iterator[subprocess.Popen[bytes]]:
    from knowledge.models import KnowledgeBase

    try:
        with running("govqa", "import_documents", str(path), "--knowledge-base", APP) as process:
            yield process
    finally:
        KnowledgeBase.objects.filter(slug=APP).delete()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--knowledge-base", default="statutes")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--importing", type=Path, help="a file or folder to import during a second run")
    options = parser.parse_args()
    model_port = free_port()
    with django_ready(), running("benchmarks.scripted_model", str(model_port)):
        secret, questions = prepare(options.knowledge_base)
        wait_for(f"http://127.0.0.1:{model_port}/")
        measure(f"http://127.0.0.1:{model_port}/v1", f"http://127.0.0.1:{free_port()}", secret, questions, options)


if __name__ == "__main__":
    main()
