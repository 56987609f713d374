"""The kinds of claim and the judge, through the API."""

import json
import re
from importlib import import_module

import pytest
from django.apps import apps

from chat.models import Message, Prompt
from tests.support.library import PERMIT, PERMIT_TITLE, make_document, make_key

FOUR_MONTHS = "我住了4个月，能申领居住证吗？"
HOW_LONG = "居住证受理后多久发放？"
REWORDED = "公安机关会在受理之日起15天内发放居住证。"
STAY = f"申领居住证须在本市居住满六个月 [[知识库:{PERMIT_TITLE}:第二条]]。"


def ruling(request, verdict):
    passage = next(each for each in request if each["clause"] == "第四条")
    evidence = [{"source": passage["number"], "quote": PERMIT["第四条"]}]
    return json.dumps({"rulings": [{"id": 1, "kind": "rule", "verdict": verdict, "evidence": evidence}]})


@pytest.fixture
def judge(model, settings):
    settings.JUDGE_MODEL = "judge"
    return model


def test_a_conclusion_and_a_sum_are_orange_and_listed_as_inferences(ask, model):
    model.will_say(f"您还不能申领。{STAY}您再住满2个月就够了。")
    result = ask(FOUR_MONTHS)
    assert [(claim["kind"], claim["verdict"], claim["decided_by"]) for claim in result["claims"]] == [
        (kind, "supported", "checker") for kind in ["conclusion", "rule", "calculation"]
    ]
    assert all(claim["sources"] for claim in result["claims"])
    assert result["answer"].startswith(f"您还不能申领 [[AI建议]]。{STAY}您再住满2个月就够了 [[AI建议]]。")
    assert "> **AI建议：**\n> - （AI推断）您还不能申领" in result["answer"]
    assert "AI推断" in result["html"]


def test_what_is_not_covered_has_no_badge_and_leads_to_a_person(ask, model):
    model.will_say("资料中没有查到居住证能否邮寄 [[AI建议]]。")
    result = ask("居住证发放后能邮寄吗？")
    assert (result["status"], result["outcome"], result["sources"]) == ("not_found", "not_found", [])
    assert result["answer"] == "资料中没有查到居住证能否邮寄。\n\n如需人工帮助，请拨打 12345。"
    assert result["claims"][0]["kind"] == "not_covered"


def test_advice_may_name_the_contacts_that_staff_list(ask, model, app):
    reply = f"{STAY}建议拨打12333咨询。建议拨打0555-7654321咨询。"
    model.will_say(reply)
    assert re.findall(r"12333|7654321", ask(FOUR_MONTHS)["answer"].split("来源说明")[0]) == ["12333"]
    app.public_contacts = "0555-7654321"
    app.save()
    model.will_say(reply)
    assert re.findall(r"12333|7654321", ask(FOUR_MONTHS)["answer"].split("来源说明")[0]) == ["7654321"]


def test_the_model_gets_more_passages_than_would_be_quoted(ask, model):
    make_document("测试市居住证签注细则", {f"第{n}条": f"第{n}类人员的居住证由第{n}窗口签注。" for n in range(1, 31)})
    model.will_say("居住证每年签注一次。")
    ask("居住证多久签注一次？")
    assert model.requests[0]["messages"][-1]["content"].count("文献名称：") == 15


def test_a_new_app_has_follow_ups_rewritten_and_first_questions_left_alone(ask, model):
    model.will_say(STAY)
    conversation = ask(FOUR_MONTHS)["conversation_id"]
    assert not model.rewriting_requests
    model.will_say("补领居住证的工本费", model="rewriting")
    model.will_say("补领居住证收取工本费二十元。")
    assert [each["clause"] for each in ask("要是弄没了呢", conversation_id=conversation)["sources"]] == ["第六条"]


def test_the_judge_is_streamed_and_its_reasoning_is_not_silence(ask, judge, settings):
    settings.JUDGE_TIMEOUT, settings.JUDGE_OPTIONS = 1.5, {"temperature": 0}
    judge.will_say(REWORDED)
    first = ask(HOW_LONG)
    assert first["claims"][0]["decided_by"] == "checker"
    judge.will_say(REWORDED)
    thinking = [{"reasoning_content": "核对"}, 0.4] * 5
    judge.will_say(*thinking, ruling(first["sources"], "conflict"), model="judge")
    result = ask(HOW_LONG)
    assert (result["claims"][0]["verdict"], result["claims"][0]["decided_by"]) == ("conflict", "judge")
    assert result["answer"].startswith(PERMIT["第四条"].rstrip("。"))
    assert (judge.requests[-1]["stream"], judge.requests[-1]["temperature"]) == (True, 0)


def test_a_failed_judge_shows_in_the_record_the_metrics_and_the_desk(ask, judge, http, admin_client):
    judge.will_say(REWORDED)
    judge.will_say(status=429, model="judge")
    assert ask(HOW_LONG)["claims"][0]["verdict"] == "supported"
    message = Message.objects.get()
    assert message.judge_calls == 1
    for page in [f"/admin/chat/message/{message.pk}/change/", "/admin/"]:
        assert "模型服务返回 429" in admin_client.get(page).text
    assert 'govqa_recent_judged_answers{result="failed"} 1.0' in http.get("/metrics", headers=make_key()).text


def test_verify_reports_a_failed_judge(http, key, judge):
    request = {"answer": REWORDED, "passages": [{"document": "办法", "text": PERMIT["第四条"]}]}
    assert http.post("/api/v1/verify", json=request, headers=key).json()["judge_failures"] == ["模型服务返回 500"]


def test_an_edited_default_prompt_is_not_upgraded(db):
    prompt = Prompt.default(Prompt.Kind.ANSWER)
    prompt.text = "请简短回答。"
    prompt.save()
    import_module("chat.migrations.0004_default_prompt").upgrade_unedited_prompt(apps, None)
    assert Prompt.default(Prompt.Kind.ANSWER).text == "请简短回答。"
