import json

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error

from knowledge.models import Document
from tests.support.library import make_key

AWKWARD = ["\x00", "居住证\x00签注", "\ud800", "居住证\udfff", "' OR 1=1 --", "%", "\\", "\u202e", "😀" * 50]


@pytest.fixture
def manager(app, monkeypatch):
    monkeypatch.setattr("chat.doors.api.documents.WAIT_SECONDS", 0)  # no worker runs here
    return make_key(can_manage=True, rate=0)


def test_generated_requests_never_cause_a_server_error(site, manager):
    schema = schemathesis.openapi.from_url(f"{site}/api/v1/openapi.json")
    known = {"app_id": "permits", "slug": "permits", "document_id": Document.objects.get().pk}
    statuses = []
    for operation in (result.ok() for result in schema.get_all_operations()):
        valid, invalid = (operation.as_strategy(mode) for mode in schemathesis.GenerationMode)

        @settings(
            derandomize=True,
            max_examples=15,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(valid | invalid)
        def send(case):
            statuses.append(case.call_and_validate(headers=manager, checks=[not_a_server_error]).status_code)
            # Again with names that exist, so that the body gets past the look-up.
            case.path_parameters = {name: known.get(name, value) for name, value in case.path_parameters.items()}
            statuses.append(case.call_and_validate(headers=manager, checks=[not_a_server_error]).status_code)

        send()
    assert {200, 404, 422} <= set(statuses)


def test_awkward_text_never_causes_a_server_error(http, manager):
    document = Document.objects.get()
    for text in AWKWARD:
        passage = {"document": text, "clause": text, "text": text}
        for method, path, body in [
            ("POST", "apps/permits/chat/llm", {"message": text}),
            ("POST", "apps/permits/chat/llm", {"message": "签注", "conversation_id": text}),
            ("POST", "apps/permits/search", {"query": text}),
            ("POST", "verify", {"answer": text, "question": text, "passages": [passage]}),
            ("PATCH", f"documents/{document.pk}", {"title": text, "issuer": text}),
        ]:
            response = http.request(method, f"/api/v1/{path}", content=json.dumps(body), headers=manager)
            assert response.status_code < 500, (path, text)
    for path in ["/api/v1/apps/%00/search", "/apps/%00/", "/admin/login/?next=%00"]:
        assert http.post(path, json={"query": "签注"}, headers=manager).status_code == 400


def test_the_docs_page_works_under_the_content_policy(page):
    page.goto("/api/v1/docs")
    page.get_by_text("逐句核对一段回答").wait_for()
    assert page.get_by_text("检索条文").is_visible()
