import io
import runpy
from importlib.util import find_spec

import httpx2
import pytest
from django.core.management import call_command

from tests.support.processes import Installation
from tests.support.serving import free_port


@pytest.mark.parametrize(
    ("variables", "remedy"),
    [
        ({"OPENAI_BASE_URL": "api.example.com/v1"}, "http://"),
        ({"GOVQA_RETENTION_DAYS": "一年"}, "GOVQA_RETENTION_DAYS 应当是"),
        ({"DATABASE_URL": "mysql://user:hunter2@127.0.0.1/db"}, "postgresql://"),
        ({"DATABASE_URL": f"postgresql://user:hunter2@127.0.0.1:{free_port()}/db"}, "连不上数据库"),
        ({"GOVQA_CHAT_MODEL": "qwen"}, "请设置 OPENAI_BASE_URL"),
        ({"GOVQA_WEB_DOMAINS": "https://gov.cn"}, "只写域名"),
    ],
    ids=["url", "number", "engine", "database down", "model", "domains"],
)
def test_a_wrong_setting_stops_the_start_with_a_remedy(tmp_path, variables, remedy):
    result = Installation(tmp_path, **variables).attempt("serve", "--port", 0)
    assert result.returncode == 1
    assert remedy in result.stderr
    assert "Traceback" not in result.stderr
    assert "hunter2" not in result.stderr


def test_the_production_settings_pass_djangos_deployment_check(tmp_path):
    production = Installation(tmp_path, GOVQA_PUBLIC_URL="https://qa.example.gov.cn", GOVQA_TRUSTED_PROXIES="127.0.0.1")
    assert "no issues (0 silenced)" in production.run("check", "--deploy", "--fail-level", "WARNING")


def test_services_that_are_down_only_warn(tmp_path):
    down = f"http://127.0.0.1:{free_port()}/v1"
    variables = {"OPENAI_BASE_URL": down, "GOVQA_CHAT_MODEL": "chat", "HF_ENDPOINT": down}
    variables["GOVQA_EMBEDDING_MODEL"] = "example/never-downloaded"
    with Installation(tmp_path, **variables) as installation:
        server = installation.serve("--demo", "--no-jobs")
        request = {"message": "居住证办理条件是什么？"}
        result = httpx2.post(
            f"{server.url}/api/v1/apps/demo/chat/llm", json=request, headers=installation.key(), timeout=60
        )
    assert (result.json()["status"], result.json()["sources"][0]["clause"]) == ("quoted", "第四条")
    assert "连不上 OPENAI_BASE_URL" in server.log.read_text()
    assert "search runs on keywords" in server.log.read_text()


def test_every_model_change_has_its_migration(db):
    output = io.StringIO()
    call_command("makemigrations", "--check", "--dry-run", stdout=output)
    assert "No changes" in output.getvalue()


@pytest.mark.parametrize(("setting", "judge"), [("", "qwen"), ("small", "small"), ("OFF", "")])
def test_the_chat_model_is_the_judge_unless_told_otherwise(monkeypatch, setting, judge):
    monkeypatch.setenv("GOVQA_CHAT_MODEL", "qwen")
    monkeypatch.setenv("GOVQA_JUDGE_MODEL", setting)
    assert runpy.run_path(find_spec("govqa.settings").origin)["JUDGE_MODEL"] == judge
