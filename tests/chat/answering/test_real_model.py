"""Optional: the client against a real inference server. docs/development.md says how to start one."""

import os

import pytest

from chat.models import Message

SERVER = os.environ.get("REAL_MODEL_URL")


@pytest.mark.skipif(not SERVER, reason="REAL_MODEL_URL is not set")
def test_a_real_server_streams_a_reply_that_is_checked(ask, settings):
    settings.OPENAI_BASE_URL = SERVER
    settings.CHAT_MODEL = os.environ.get("REAL_MODEL_NAME", "HuggingFaceTB/SmolLM2-135M-Instruct")
    settings.CHAT_OPTIONS = {"max_tokens": 60}
    settings.MODEL_TIMEOUT = 300
    result = ask("居住证多久签注一次？", stream=True)[-1][1]
    message = Message.objects.get()
    assert message.raw_reply.strip()
    assert message.failure in {"", "回复达到长度上限", "模型的回复里没有可用的内容"}
    assert result["answer"] == message.answer
    assert "来源说明" in result["answer"]


@pytest.mark.skipif(not SERVER, reason="REAL_MODEL_URL is not set")
def test_a_real_server_answers_the_judges_call(http, key, settings):
    settings.OPENAI_BASE_URL = SERVER
    settings.JUDGE_MODEL = os.environ.get("REAL_MODEL_NAME", "HuggingFaceTB/SmolLM2-135M-Instruct")
    settings.JUDGE_OPTIONS, settings.JUDGE_TIMEOUT = {"max_tokens": 200}, 300
    passages = [{"document": "办法", "text": "公安机关应当自受理之日起十五日内发放居住证。"}]
    request = {"answer": "公安机关会在受理后15天内发放居住证。", "passages": passages}
    result = http.post("/api/v1/verify", json=request, headers=key, timeout=600).json()
    assert result["claims"][0]["verdict"] == "supported"
    # A small model's ruling may be useless, but it must have arrived.
    unusable = [["回复达到长度上限"], ["复核模型对 1 句话没有给出可用的判定"]]
    assert result["claims"][0]["decided_by"] == "judge" or result["judge_failures"] in unusable
