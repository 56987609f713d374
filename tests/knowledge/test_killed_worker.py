import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import psycopg

from govqa.postgres import connection_settings
from tests.knowledge.support import rule
from tests.support.processes import Installation, child
from tests.support.serving import wait_until

ROUTE = "/api/v1/knowledge-bases/rules/documents"


def age_heartbeats(home):
    """Saves waiting the half minute after which a silent worker counts as dead."""
    database = connection_settings(home)
    with psycopg.connect(host=str(database["HOST"]), user=database["USER"], dbname=database["NAME"]) as connection:
        connection.execute("UPDATE procrastinate_workers SET last_heartbeat = now() - interval '1 minute'")


def test_a_killed_import_resumes_and_nothing_is_half_published(model_server, tmp_path):
    (tmp_path / "old.md").write_bytes(rule())
    embedder = {"GOVQA_EMBEDDING_BASE_URL": model_server.url, "GOVQA_EMBEDDING_MODEL": "embedder"}
    with Installation(tmp_path / "home", **embedder) as installation, ThreadPoolExecutor() as pool:
        server = installation.serve("--workers", 1)
        installation.run("import_documents", tmp_path / "old.md", "--knowledge-base", "rules")
        with httpx2.Client(base_url=server.url, headers=installation.key("--manage", "--rate", 0), timeout=90) as http:

            def in_force():
                return [document["is_in_force"] for document in http.get(ROUTE).json()["documents"]]

            held = threading.Event()
            model_server.embeddings_pause = (held,)
            upload = pool.submit(http.post, ROUTE, files={"file": ("new.md", rule("免费", "2023年1月1日"))})
            try:
                wait_until(lambda: "工本费为免费" in str(model_server.embedding_requests))
                child(server, "worker").kill()
            finally:
                held.set()
            assert in_force() == [True, False]
            age_heartbeats(installation.home)
            address = upload.result().json()["status_url"]
            wait_until(lambda: http.get(address).json()["status"] == "imported", seconds=120)
            assert in_force() == [False, True]
