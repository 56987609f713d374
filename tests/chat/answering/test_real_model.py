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
