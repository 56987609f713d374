"""`import_documents` on the corpus as Markdown, against the embedder plus bare pgvector inserts and index.

python -m benchmarks.import_speed [--home EMPTY_FOLDER] [--every N]

The embedder is timed once, inside the import, and that time counts on both sides.
"""

import io
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.corpus import govqa_in, laws, parser_with_home


def write_markdown(folder: Path, every: int) -> None:
    for number, (title, rows) in enumerate(list(laws().items())[::every]):
        paragraphs = [f"# {title}", *(f"{row['clause']} {row['text']}".replace("\n", "\n\n") for row in rows)]
        (folder / f"{number:04}.md").write_text("\n\n".join(paragraphs), encoding="utf-8")


def timed_import(folder: Path) -> tuple[float, float]:
    """Seconds in all, and seconds inside the embedder."""
    from django.core.management import call_command

    from knowledge.search.embedding.embedder import current_embedder

    embedder = current_embedder()
    embed, spans = embedder.embed, []
    if embed(["居住证"], bulk=True) is None:
        raise SystemExit(embedder.problem)

    def timed_embed(texts: Sequence[str], *, bulk: bool) -> Any:
        started = time.perf_counter()
        vectors = embed(texts, bulk=bulk)
        spans.append(time.perf_counter() - started)
        return vectors

    with patch.object(embedder, "embed", timed_embed):
        started = time.perf_counter()
        call_command("import_documents", str(folder), "--knowledge-base", "statutes", stdout=io.StringIO())
        return time.perf_counter() - started, sum(spans)


def timed_bare_load() -> float:
    """The fastest way there is: one COPY of the same vectors, and the index built afterwards."""
    from django.db import connection

    from knowledge.models import VectorSpace
    from knowledge.search.index.spaces import TABLE

    with connection.cursor() as cursor:
        cursor.execute(f"SELECT article_id, vector::text FROM {TABLE}")
        rows = cursor.fetchall()
        cursor.execute(f"CREATE TABLE bare (article_id bigint, vector halfvec({VectorSpace.objects.get().dimensions}))")
        started = time.perf_counter()
        with cursor.copy("COPY bare FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        cursor.execute("CREATE INDEX ON bare USING hnsw (vector halfvec_ip_ops)")
        seconds = time.perf_counter() - started
        cursor.execute("DROP TABLE bare")
    return seconds


def measure(every: int) -> None:
    from knowledge.models import Article, WindowVector

    if Article.objects.exists():
        raise SystemExit("This benchmark needs an empty home.")
    with tempfile.TemporaryDirectory() as folder:
        write_markdown(Path(folder), every)
        total, embedding = timed_import(Path(folder))
    bare = timed_bare_load()
    print(f"{Article.objects.count()} articles, {WindowVector.objects.count()} windows")
    print(f"import {total:.1f} s; embedder {embedding:.1f} s; bare inserts and index {bare:.1f} s")
    print(f"ratio {total / (embedding + bare):.2f}")


if __name__ == "__main__":
    parser = parser_with_home(__doc__)
    parser.add_argument("--every", type=int, default=1, help="import only every Nth law")
    arguments = parser.parse_args()
    with govqa_in(arguments.home):
        measure(arguments.every)
