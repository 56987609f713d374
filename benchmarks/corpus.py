"""The statute corpus and its question sets, and a GOVQA_HOME to measure them in."""

import argparse
import json
import lzma
import os
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from govqa.bootstrap import django_ready

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
Row = dict[str, Any]


def read_cases(name: str) -> list[Row]:
    return [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


@cache
def statutes() -> dict[int, Row]:
    with lzma.open(DATA / "statutes.jsonl.xz", "rt", encoding="utf-8") as lines:
        return {row["id"]: row for row in map(json.loads, lines)}


def laws() -> dict[str, list[Row]]:
    by_title: dict[str, list[Row]] = {}
    for row in statutes().values():
        by_title.setdefault(row["document"], []).append(row)
    return by_title


def gold_of(case: Row) -> set[tuple[str, str]]:
    return {(statutes()[gold]["document"], statutes()[gold]["clause"]) for gold in case["gold"]}


def parser_with_home(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--home", help="a GOVQA_HOME to keep and use again (default: a temporary one)")
    return parser


@contextmanager
def govqa_in(home: str | None) -> Iterator[None]:
    """Django on a private database, with no chat model or reranker. Import models only inside it."""
    with tempfile.TemporaryDirectory(prefix="govqa-benchmark-") as temporary:
        os.environ.update(GOVQA_HOME=home or temporary, DATABASE_URL="", GOVQA_CHAT_MODEL="", GOVQA_RERANK_URL="")
        os.environ.update(OPENAI_BASE_URL="", GOVQA_JUDGE_MODEL="", GOVQA_SEARXNG_URL="")
        with django_ready():
            yield


def load_corpus(slug: str = "statutes", titles: Collection[str] | None = None) -> int:
    """Publishes and indexes the laws, or those named, unless that is done. Returns the knowledge base's id."""
    from django.db import transaction

    from knowledge.models import Article, Document, KnowledgeBase
    from knowledge.search.index.indexing import catch_up, index_articles

    base, _ = KnowledgeBase.objects.get_or_create(slug=slug, defaults={"name": slug})
    present = set(base.documents.values_list("title", flat=True))
    absent = [law for law in laws().items() if law[0] not in present and (titles is None or law[0] in titles)]
    for title, rows in tqdm(absent, desc=slug, disable=None if absent else True):
        with transaction.atomic():
            document = Document.objects.create(knowledge_base=base, title=title, status=Document.Status.PUBLISHED)
            articles = Article.objects.bulk_create(
                Article(document=document, position=position, clause=row["clause"], text=row["text"])
                for position, row in enumerate(rows)
            )
        index_articles(articles)
    catch_up()
    return base.pk
