"""`import_documents` on the 2,262 service items: the first time, unchanged, and with a tenth of the phones changed.

python -m benchmarks.item_import [--home EMPTY_FOLDER]

Times are of the command inside a started process. The first includes loading the embedder.
"""

import csv
import io
import json
import tempfile
import time
from pathlib import Path

from benchmarks.corpus import DATA, govqa_in, parser_with_home

EXPORT = DATA / "service_items.csv"


def timed_import(label: str, path: Path) -> None:
    from django.core.management import call_command

    from knowledge.models import WindowVector

    before, output = set(WindowVector.objects.values_list("pk", flat=True)), io.StringIO()
    started = time.perf_counter()
    call_command("import_documents", str(path), "--knowledge-base", "items", "--json", stdout=output)
    seconds = time.perf_counter() - started
    written = len(set(WindowVector.objects.values_list("pk", flat=True)) - before)
    print(f"{label}: {seconds:.1f} s, {written} vectors written, {json.loads(output.getvalue())['items']}")


def write_next_month(path: Path) -> None:
    with EXPORT.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    for row in rows[::10]:
        row[header.index("咨询电话")] = "020-00000000"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def measure() -> None:
    from knowledge.models import Article
    from knowledge.search.index.indexing import is_behind

    if Article.objects.exists():
        raise SystemExit("This benchmark needs an empty home.")
    timed_import("first import", EXPORT)
    if is_behind():
        raise SystemExit("The embedder failed, so that time means nothing.")
    timed_import("unchanged", EXPORT)
    with tempfile.TemporaryDirectory() as folder:
        write_next_month(changed := Path(folder) / "next.csv")
        timed_import("new phones", changed)


if __name__ == "__main__":
    with govqa_in(parser_with_home(__doc__).parse_args().home):
        measure()
