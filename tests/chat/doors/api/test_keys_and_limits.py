import io
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command

from chat.models import ApiKey, App, Message
from tests.chat.doors.api.test_chat import FIFTEEN_DAYS, HOW_LONG
from tests.support.library import make_app, make_document, make_key
from tests.support.serving import wait_until

CHAT = "/api/v1/apps/permits/chat/llm"
SEARCH = "/api/v1/apps/permits/search"


def command(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def test_commands_make_an_app_and_a_working_key_that_is_stored_hashed(http):
    make_document()
    command("create_app", "permits", "--name", "居住证", "--knowledge-base", "permits", "--key-only")
    secret = command("create_api_key", "--app", "permits", "--rate", "0").strip()
    assert not App.objects.get().is_public
    assert secret not in str(ApiKey.objects.values().get())
    assert http.post(SEARCH, json={"query": "签注"}, headers={"Authorization": f"Bearer {secret}"}).status_code == 200


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["create_app", "x", "--name", "x", "--knowledge-base", "absent"], "没有这个知识库"),
        (["create_app", "123", "--name", "x", "--knowledge-base", "permits"], "不能只有数字"),
        (["create_app", "permits", "--name", "x", "--knowledge-base", "permits"], "已存在"),
        (["create_api_key", "--app", "absent"], "没有这个应用"),
        (["create_api_key", "--rate", "-1"], "--rate"),
    ],
)
def test_commands_name_what_is_wrong(app, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        command(*arguments)


@pytest.mark.parametrize("path", [CHAT, SEARCH])
def test_outsiders_are_refused(http, app, path):
    request = {"message": HOW_LONG, "query": HOW_LONG}
    other = make_app(slug="other")
    other_key = make_key(other)
    for headers, status in [
        ({}, 401),
        ({"Authorization": "Bearer gq_guess"}, 401),
        (make_key(app, revoked=True), 401),
        (other_key, 403),
    ]:
        response = http.post(path, json=request, headers=headers)
        assert (response.status_code, "密钥" in response.json()["detail"]) == (status, True)
    other.delete()
    assert http.post(path, json=request, headers=other_key).status_code == 403


@pytest.mark.parametrize(
    ("path", "request_body", "status", "cause"),
    [
        (CHAT, {"message": "问" * 2001}, 422, "2000"),
        (CHAT, {"message": " \n"}, 422, "请输入问题"),
        (CHAT, {}, 422, "message"),
        (CHAT, {"message": "问", "conversation_id": "x", "stream": True}, 404, "对话"),
        (SEARCH, {"query": "问", "limit": 101}, 422, "100"),
        ("/api/v1/apps/absent/search", {"query": "问"}, 404, "没有这个应用"),
        ("/api/v1/absent", {}, 404, "没有这个接口"),
        ("/api/v1/verify", {"answer": "字" * 20001, "passages": []}, 422, "20000"),
        ("/api/v1/verify", {"answer": "字", "passages": [{"document": "甲", "text": "乙"}] * 51}, 422, "50"),
    ],
)
def test_bad_requests_name_their_cause(http, key, path, request_body, status, cause):
    response = http.post(path, json=request_body, headers=key)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_an_oversized_body_is_refused_before_it_is_sent(site):
    with socket.create_connection(("127.0.0.1", int(site.rpartition(":")[2])), timeout=10) as connection:
        connection.sendall(b"POST /api/v1/verify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_an_oversized_chunked_body_is_refused(http, key):
    response = http.post("/api/v1/verify", content=(b" " * 2**20 for _ in range(17)), headers=key)
    assert (response.status_code, "16 MB" in response.json()["detail"]) == (413, True)


def test_a_keys_rate_is_exact_under_parallel_requests(http, app):
    headers = make_key(app, rate=5)
    with ThreadPoolExecutor(12) as pool:
        responses = list(pool.map(lambda _: http.post(SEARCH, json={"query": "签注"}, headers=headers), range(12)))
    assert sorted(response.status_code for response in responses) == [200] * 5 + [429] * 7
    assert all(0 < int(each.headers["Retry-After"]) <= 60 for each in responses if each.status_code == 429)


def test_past_the_daily_budget_answers_are_quotations(ask, model, app):
    app.daily_model_budget = 1
    app.save()
    model.will_say(f"{FIFTEEN_DAYS}。")
    assert [ask(HOW_LONG)["status"] for _ in range(2)] == ["answered", "quoted"]
    assert len(model.requests) == 1
    assert "额度" in Message.objects.last().failure


def test_past_capacity_a_question_is_turned_away_until_there_is_room(ask, http, key, model, settings):
    settings.MAX_ANSWERS = 1
    go_on = threading.Event()
    model.will_say(go_on, f"{FIFTEEN_DAYS}。")
    with ThreadPoolExecutor() as pool:
        first = pool.submit(ask, HOW_LONG)
        wait_until(lambda: model.requests)
        refused = http.post(CHAT, json={"message": HOW_LONG, "stream": True}, headers=key)
        go_on.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
    assert first.result()["status"] == "answered"
    assert ask(HOW_LONG)["status"] == "quoted"


@pytest.mark.parametrize("path", ["/api/v1/knowledge-bases/permits/documents", "/admin/knowledge/upload/add/"])
def test_only_those_who_may_upload_can_send_a_large_body(http, key, path):
    assert http.post(path, content=(b" " * 2**20 for _ in range(17)), headers=key).status_code == 413


def test_a_manager_can_send_a_large_file(http, app, monkeypatch):
    monkeypatch.setattr("chat.doors.api.documents.WAIT_SECONDS", 0)
    files, headers = {"file": ("large.txt", b" " * 17 * 2**20)}, make_key(can_manage=True)
    assert http.post("/api/v1/knowledge-bases/permits/documents", files=files, headers=headers).status_code == 202


def test_a_visitor_cannot_dodge_the_rate_with_a_forwarding_header(http, app, settings):
    settings.VISITOR_RATE = 2
    headers = {"X-GovQA-Visitor": "a" * 64, "X-Requested-With": "fetch"}
    statuses = [
        http.post(
            "/apps/permits/ask/", data={"question": HOW_LONG}, headers=headers | {"X-Forwarded-For": f"127.0.1.{n}"}
        ).status_code
        for n in range(3)
    ]
    assert statuses == [200, 200, 429]
