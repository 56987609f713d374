"""Search against one query embedding plus one bare HNSW query, turn by turn, and this process's memory.

python -m benchmarks.search_speed [--home FOLDER] [--times 10]

--times fills the knowledge base with copies, so give it a home of its own.
"""

import resource
import time
from collections.abc import Callable

import numpy as np

from benchmarks.corpus import govqa_in, laws, load_corpus, parser_with_home, read_cases

# Each copy gets the stored keywords of its original, and its vectors blended with those of an unrelated window.
COPY = """
    CREATE TEMPORARY TABLE shift AS SELECT copy, copy * 10000000::bigint AS by FROM generate_series(1, {copies}) copy;
    INSERT INTO knowledge_document SELECT (jsonb_populate_record(d, jsonb_build_object('id', id + by))).*
        FROM knowledge_document d, shift WHERE knowledge_base_id = {base};
    INSERT INTO knowledge_indexeddocument (document_id, stamp) SELECT d.id, stamp
        FROM knowledge_indexeddocument, shift, knowledge_document d WHERE d.id = document_id + by;
    INSERT INTO knowledge_article ({article_columns}, id, document_id)
        SELECT {article_columns}, a.id + by, document_id + by FROM knowledge_article a, shift
        WHERE document_id + by IN (SELECT id FROM knowledge_document) ORDER BY a.id + by;
    INSERT INTO knowledge_indexedarticle (article_id, terms, terms_version, digest, space_id)
        SELECT a.id, terms, terms_version, digest, space_id FROM knowledge_indexedarticle, shift, knowledge_article a
        WHERE a.id = article_id + by ORDER BY a.id;
    CREATE TEMPORARY TABLE numbered AS SELECT *, row_number() OVER (ORDER BY id) - 1 AS n FROM knowledge_windowvector;
    INSERT INTO knowledge_windowvector (article_id, space_id, vector)
        SELECT a.id, own.space_id, l2_normalize(own.vector + other.vector)
        FROM numbered own, shift, numbered other, knowledge_article a
        WHERE other.n = (own.n + copy * 7919) % (SELECT count(*) FROM numbered) AND a.id = own.article_id + by
        ORDER BY a.id;
"""


def multiply(base: int, times: int) -> None:
    from django.db import connection, transaction

    from knowledge.models import Article, Document

    if Document.objects.filter(knowledge_base=base).count() > len(laws()):
        return
    columns = [f'"{field.column}"' for field in Article._meta.concrete_fields if field.name not in {"id", "document"}]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT indexname, indexdef FROM pg_indexes WHERE indexdef LIKE '%USING hnsw%'")
        name, definition = cursor.fetchone()
        cursor.execute(f"DROP INDEX {name}; SET LOCAL maintenance_work_mem = '2GB'")
        cursor.execute(COPY.format(copies=times - 1, base=base, article_columns=", ".join(columns)))
        # A rougher graph is built in half the time, and both sides query the same one.
        definition = definition.replace(" WHERE ", " WITH (ef_construction = 32) WHERE ")
        cursor.execute(f"SET LOCAL max_parallel_maintenance_workers = 0; {definition}; ANALYZE")


def milliseconds(work: Callable[[str], object], question: str) -> float:
    started = time.perf_counter()
    work(question)
    return 1000 * (time.perf_counter() - started)


def measure(times: int, count: int) -> None:
    from django.core.wsgi import get_wsgi_application
    from django.db import connection
    from django.urls import resolve

    from knowledge.models import Article, KnowledgeBase, VectorSpace
    from knowledge.search import search, warm_up
    from knowledge.search.embedding.embedder import current_embedder
    from knowledge.search.index.spaces import TABLE, indexed_part
    from knowledge.search.index.vectors import literal

    base = KnowledgeBase.objects.filter(slug="statutes").values_list("pk", flat=True).first() or load_corpus()
    if times > 1:
        multiply(base, times)
    space = VectorSpace.objects.get()
    order = f"{indexed_part(space, 'vector')} <#> %s::halfvec"

    def bare(question: str) -> None:
        vectors = current_embedder().embed([question])
        assert vectors is not None
        with connection.cursor() as cursor:
            sql = f"SELECT article_id FROM {TABLE} WHERE space_id = {space.pk} ORDER BY {order} LIMIT 10"
            cursor.execute(sql, [literal(vectors[0])])
            cursor.fetchall()

    # All that a web process imports counts towards its memory.
    get_wsgi_application()
    resolve("/admin/")
    print(f"warm-up {milliseconds(lambda _: warm_up(), '') / 1000:.1f} s")
    timings: dict[Callable[[str], object], list[float]] = {bare: [], lambda question: search(question, [base]): []}
    for number, case in enumerate(read_cases("stard.jsonl")[:count]):
        # Whichever goes second finds the index's pages cached, so they take turns.
        for work in list(timings)[:: 1 if number % 2 else -1]:
            timings[work].append(milliseconds(work, case["question"]))
    (bare_50, bare_95), (ours_50, ours_95) = (np.percentile(values, [50, 95]) for values in timings.values())
    print(f"{Article.objects.filter(document__knowledge_base=base).count()} articles, {count} questions")
    print(f"bare p50 {bare_50:.1f} ms, p95 {bare_95:.1f} ms; search p50 {ours_50:.1f} ms, p95 {ours_95:.1f} ms")
    print(
        f"p95 ratio {ours_95 / bare_95:.2f}; peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB"
    )


if __name__ == "__main__":
    parser = parser_with_home(__doc__)
    parser.add_argument("--times", type=int, default=1)
    parser.add_argument("--questions", type=int, default=400)
    arguments = parser.parse_args()
    with govqa_in(arguments.home):
        measure(arguments.times, arguments.questions)
