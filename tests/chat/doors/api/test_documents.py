import json

import pytest
from django.core.management import CommandError, call_command

from chat.doors.api import documents
from chat.models import Citation
from knowledge.models import Upload
from knowledge.uploading import import_upload
from tests.knowledge.support import TITLE, bring, guide, rule
from tests.support.library import make_app, make_document, make_key

UPLOAD = "/api/v1/knowledge-bases/rules/documents"


@pytest.fixture
def manager(base):
    return make_key(can_manage=True)


def test_upload_list_correct_and_withdraw(http, manager, worker):
    first, again = (http.post(UPLOAD, files={"file": ("办法.md", rule())}, headers=manager).json() for _ in range(2))
    assert (first["status"], again["status"], again["document_id"]) == ("imported", "unchanged", first["id"])
    url = f"/api/v1/documents/{first['id']}"
    read = http.get(url, headers=manager).json()
    assert (read["title"], read["status"], read["articles"][1]["clause"]) == (TITLE, "published", "第二条")
    assert http.patch(url, json={"issuer": "公安局"}, headers=manager).json()["issuer"] == "公安局"
    assert http.delete(url, headers=manager).json()["status"] == "withdrawn"
    assert http.get(UPLOAD, params={"status": "withdrawn"}, headers=manager).json()["count"] == 1
    empty = http.post(UPLOAD, files={"file": ("空.md", b"")}, headers=manager)
    assert (empty.status_code, empty.json()["detail"][:5]) == (422, "文件是空的")


def test_old_answers_keep_their_words_when_a_rule_is_replaced(http, base):
    key = make_key(make_app(bring(base, rule())))

    def ask():
        question = {"message": "补领居住证的工本费是多少？"}
        return http.post("/api/v1/apps/permits/chat/llm", json=question, headers=key).json()["answer"]

    assert "二十元" in ask()
    bring(base, rule("免费", "2023年1月1日"))
    answer = ask()
    assert "免费" in answer and "二十元" not in answer
    assert Citation.objects.get(text__contains="二十元").article.document.standing == "已被新版取代"


def test_a_slow_upload_gets_a_status_address(http, manager, monkeypatch):
    monkeypatch.setattr(documents, "WAIT_SECONDS", 0)
    response = http.post(UPLOAD, files={"file": ("办法.md", rule())}, headers=manager)
    assert (response.status_code, response.json()["status"]) == (202, "waiting")
    import_upload(Upload.objects.get().pk)
    assert http.get(response.headers["Location"], headers=manager).json()["document"]["is_in_force"]


def test_a_file_that_keeps_killing_the_worker_fails(base):
    upload = Upload.objects.create(knowledge_base=base, name="a.pdf", status="working", attempts=3)
    import_upload(upload.pk)
    upload.refresh_from_db()
    assert (upload.status, "多次中断" in upload.error) == ("failed", True)


def test_keys_reach_only_what_is_theirs(http, base):
    published, draft = bring(base, rule()), bring(base, guide("东区"), as_draft=True)
    reader = make_key(make_app(published))
    stranger = make_key(make_app(make_document(), slug="other"), can_manage=True)
    url = f"/api/v1/documents/{published.pk}"
    assert http.get(url, headers=reader).status_code == 200
    assert http.get(f"/api/v1/documents/{draft.pk}", headers=reader).status_code == 404
    assert http.get(url, headers=stranger).status_code == 404
    for key, status in [(reader, 403), (stranger, 404), ({}, 401)]:
        assert http.delete(url, headers=key).status_code == status
        assert http.get(UPLOAD, headers=key).status_code == status
        assert http.post(UPLOAD, files={"file": ("a.md", rule())}, headers=key).status_code == status


def test_odd_input_gets_a_clear_answer(http, base, manager):
    url = f"/api/v1/documents/{bring(base, rule()).pk}"
    cases = [
        ({"title": "\x00"}, 422),
        ({"issuer": "a\x00b"}, 200),
        ({"issuer": "a\ud800"}, 200),
        ({"title": "长" * 501}, 422),
        ({"official_url": "javascript:alert(1)"}, 422),
        ({"expires_on": "1999-01-01"}, 422),
        ({"version_of": 10**30}, 404),
        ({"titel": "x"}, 422),
    ]
    for body, status in cases:
        assert http.patch(url, content=json.dumps(body), headers=manager).status_code == status, ascii(body)
    for route in ["documents", "uploads"]:
        assert http.get(f"/api/v1/{route}/{10**30}", headers=manager).status_code == 404
    assert http.post(UPLOAD, headers=manager).status_code == 422


def test_the_command_walks_folders_and_fails_file_by_file(base, tmp_path, capsys):
    (tmp_path / "sub").mkdir()
    for name, data in {"a.md": rule(), "sub/b.md": rule(), "~$a.docx": b"x", ".hidden": b"x", "z.txt": b""}.items():
        (tmp_path / name).write_bytes(data)
    with pytest.raises(CommandError, match="2 个文件"):
        call_command("import_documents", tmp_path, tmp_path / "missing.md", "--knowledge-base=new", "--json")
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line["status"] for line in lines] == ["imported", "unchanged", "failed", "failed"]
    assert "不存在" in lines[-1]["error"]
