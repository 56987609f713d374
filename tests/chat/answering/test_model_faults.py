import threading

import pytest
from django.db import OperationalError

from chat.models import Citation, Message
from tests.chat.doors.api.test_chat import FIFTEEN_DAYS, HOW_LONG
from tests.support.library import PERMIT_TITLE
from tests.support.serving import free_port

MARKED = f"{FIFTEEN_DAYS}[[知识库:{PERMIT_TITLE}:第四条]]。"


@pytest.mark.parametrize(
    ("chunks", "options", "cause"),
    [
        ([], {"status": 429}, "429"),
        ([], {"status": 500}, "500"),
        ([], {"status": 401}, "OPENAI_API_KEY"),
        ([threading.Event()], {}, "超时"),
        ([b": keep-alive\n\n", 0.2] * 100, {}, "超时"),
        ([b"data: <html>\n\n"], {}, "无法识别"),
        ([b"data: [1, 2]\n\n"], {}, "无法识别"),
        ([{"content": {"not": "text"}}], {}, "无法识别"),
        ([], {}, "没有可用的内容"),
        ([{"reasoning_content": "想了很久。"}], {"finish": "length"}, "长度上限"),
        (["公安机关应当"], {"die": True}, "连接中断"),
    ],
)
def test_a_failing_model_gives_quotations(ask, model, settings, chunks, options, cause):
    settings.MODEL_TIMEOUT = 2 if cause == "超时" else 30
    model.will_say(*chunks, **options)
    result = ask(HOW_LONG)
    assert result["status"] == "quoted"
    assert FIFTEEN_DAYS in result["answer"]
    assert cause in Message.objects.get().failure
    assert len(model.requests) == 1


def test_an_unreachable_model_gives_quotations(ask, model, settings):
    settings.OPENAI_BASE_URL = f"http://127.0.0.1:{free_port()}/v1"
    assert ask(HOW_LONG)["status"] == "quoted"


@pytest.mark.parametrize("options", [{"finish": None}, {"finish": "length"}, {"die": True}])
def test_a_reply_cut_mid_marker_keeps_its_sources(ask, model, options):
    model.will_say(MARKED, "居住证每年签注一次[[知识", 0.1, **options)
    result = ask(HOW_LONG)
    assert result["status"] == "truncated"
    assert result["answer"].count("[[") == result["answer"].count("]]")
    assert "回答没有写完" in result["answer"]
    assert f"第四条：{FIFTEEN_DAYS}" in result["answer"].split("来源说明")[1]


@pytest.mark.parametrize(
    "reasoning",
    [
        ["先想想。", "</th", "ink>"],
        ["<think>先想想。</think>"],
        [{"reasoning_content": "先想想。"}],
        [{"reasoning": "先想想。"}],
    ],
)
def test_reasoning_is_never_shown(ask, model, reasoning):
    model.will_say(*reasoning, MARKED)
    events = ask(HOW_LONG, stream=True)
    assert events[-1][1]["status"] == "answered"
    assert "想想" not in str(events) + Message.objects.get().answer


def test_nul_and_lone_surrogates_from_the_model_are_stored_safely(ask, model):
    model.will_say(MARKED, "建议\x00提前\ud800预约。")
    assert ask(HOW_LONG)["status"] == "answered"
    assert "预约" in Message.objects.get().raw_reply


def test_earlier_answers_survive_a_failure(ask, model):
    model.will_say(MARKED)
    first = ask(HOW_LONG)
    before = Message.objects.values().get()
    assert ask("居住证多久签注一次？", conversation_id=first["conversation_id"])["status"] == "quoted"
    assert Message.objects.values().get(pk=first["message_id"]) == before


def test_an_answer_is_stored_after_its_first_transaction_fails(ask, monkeypatch):
    def fail_once(*_):
        monkeypatch.undo()
        raise OperationalError

    monkeypatch.setattr(Citation.objects, "bulk_create", fail_once)
    result = ask(HOW_LONG)
    assert Message.objects.get(conversation=result["conversation_id"]).citations.count() == len(result["sources"])
