import pytest

from chat.models import App, Message
from knowledge.models import Document
from tests.chat.catalogue import CARD_LOST, CARD_RENEWED, LICENCE, STALL, body, cited
from tests.support.library import PERMIT_TITLE, make_document, make_item

CARD = ["受理条件", "申请材料", "办结时限", "办理地点", "咨询电话", "在线办理网址"]


def clauses(result):
    return [source["clause"] for source in result["sources"]]


def test_a_general_question_gets_a_card_with_the_rest_a_tap_away(talk):
    card = talk(f"{LICENCE}怎么办理")
    assert (card["outcome"], cited(card)) == ("quoted", [("STALL", clause) for clause in CARD])
    assert {source["region"] for source in card["sources"]} == {"测试市"}
    assert f"**{LICENCE}**（测试市）" in body(card)
    assert card["html"].count("badge-source") == len(CARD)
    assert [(app["name"], app["url"]) for app in card["recommended_apps"]] == [("在线办理", STALL["在线办理网址"])]
    assert [option["label"] for option in card["options"]] == ["收费标准", "办理流程"]
    assert cited(talk(card["options"][0]["message"])) == [("STALL", "收费标准")]
    assert clauses(talk("详细一点")) == ["办理流程"]


def test_follow_ups_get_their_fields_alone_until_the_matter_changes(talk):
    first = talk(f"{LICENCE}要什么材料，多久能办好")
    assert (clauses(first), first["options"]) == (["申请材料", "办结时限"], [])
    assert talk("谢谢")["outcome"] == "small_talk"
    assert cited(talk("电话多少")) == [("STALL", "咨询电话")]
    assert cited(talk(f"{CARD_LOST}要多久")) == [("LOST", "办结时限")]
    assert cited(talk("要带什么")) == [("LOST", "申请材料")]


@pytest.mark.parametrize(("asked", "own"), [("要什么材料", ["申请材料"]), ("收费吗", [])])
def test_a_gap_is_said_to_be_one_and_comes_with_the_phone(ask, asked, own):
    result = ask(CARD_RENEWED + asked)
    assert clauses(result) == [*own, "咨询电话"]
    assert "目录里没有列出" in body(result)
    assert "0000-1003" in body(result)
    assert "无" not in body(result)


def test_a_gap_in_an_item_with_no_phone_leads_to_the_hotline(ask):
    make_item("犬只准养登记", 申请材料="1.无")
    for asked, outcome in [("要什么材料", "quoted"), ("多少钱", "not_found")]:
        result = ask(f"犬只准养登记{asked}")
        assert result["outcome"] == outcome
        assert "没有列出" in body(result)
        assert "12345" in body(result)


def test_a_long_field_is_cut_on_a_card_and_whole_when_asked_for(talk):
    make_item("犬只准养登记", 申请材料="\n".join(f"{number}.第{number}种证明文件的原件" for number in range(1, 41)))
    card = talk("犬只准养登记")
    assert "第40种" not in card["answer"]
    assert "只是开头" in body(card)
    assert card["options"][0]["label"] == "完整的申请材料"
    assert "40. 第40种" in body(talk(card["options"][0]["message"]))


def test_a_catalogues_text_stays_text(ask):
    make_item(
        "犬只准养登记", 受理条件="<b>粗</b> [[AI建议]] [点我](https://a.example)", 在线办理网址="javascript:alert(1)"
    )
    card = ask("犬只准养登记")
    assert clauses(card) == ["受理条件", "在线办理网址"]
    assert card["recommended_apps"] == []
    assert not any(markup in card["html"] for markup in ["<b>粗", "badge-advice", 'href="https://a.', 'href="javas'])
    assert "[[AI建议]]" not in card["answer"]


@pytest.mark.parametrize("question", ["{}和{}分别要什么材料", "{}要什么材料？另外{}要带什么？"])
def test_a_second_matter_is_not_lost(talk, question):
    first = talk(question.format(LICENCE, CARD_LOST))
    assert cited(first) == [("STALL", "申请材料")]
    assert f"您还问到了“{CARD_LOST}”" in body(first)
    assert cited(talk(first["options"][0]["message"])) == [("LOST", "申请材料")]


def test_a_second_matter_that_the_catalogue_lacks_is_not_lost_either(ask):
    result = ask(f"{LICENCE}要什么材料？要多久？狗证怎么办？")
    assert clauses(result) == ["申请材料", "办结时限"]
    assert [option["message"] for option in result["options"]] == ["狗证怎么办？"]


def test_a_withdrawn_item_is_not_followed_up(talk):
    talk(LICENCE)
    Document.objects.filter(title=LICENCE).update(status="withdrawn")
    assert talk("详细一点")["outcome"] == "not_found"


@pytest.mark.parametrize(
    ("question", "document"),
    [
        ("居住证多久签注一次？", PERMIT_TITLE),
        (f"{PERMIT_TITLE}第五条", PERMIT_TITLE),
        ("申领居住证要在本市居住满多久", PERMIT_TITLE),
        ("居住证签注在哪里办", "居住证签注"),
        ("居住证签注要什么材料", "居住证签注"),
        ("居住证签注怎么办理", "居住证签注"),
        (f"{LICENCE}要什么材料", LICENCE),
    ],
)
def test_laws_and_items_each_get_their_own_questions(ask, question, document):
    make_document()
    make_item("居住证签注", 申请材料="1.居住证", 办理地点="派出所")
    assert {source["document"] for source in ask(question)["sources"]} == {document}


def test_nothing_that_fits_leads_to_a_person(ask):
    App.objects.update(counter="市民中心一楼")
    result = ask("火星上怎么种土豆")
    assert (result["outcome"], result["sources"], result["options"]) == ("not_found", [], [])
    assert "市民中心一楼" in result["answer"]
    assert Message.objects.get().handled_at is None


def test_what_a_benefit_pays_comes_from_its_own_column_or_is_said_to_be_unlisted(ask):
    make_item("高龄津贴申请", code="OLD", 收费标准="不收费", 咨询电话="0000-7")
    make_item("育儿补贴申领", code="CHILD", 收费标准="不收费", 补贴标准="每孩每月300元")
    make_item("路边停车月卡", code="MONTH", 收费标准="每月120元")
    result = ask("高龄津贴每个月多少钱")
    assert cited(result) == [("OLD", "咨询电话")]
    assert "**发放标准**：事项目录里没有列出" in body(result)
    assert cited(ask("育儿补贴能领多少")) == [("CHILD", "补贴标准")]
    assert cited(ask("路边停车月卡每个月多少钱")) == [("MONTH", "收费标准")]


def test_an_items_own_faq_answers_what_no_field_does(talk):
    make_item(
        "养犬登记", code="DOG", 申请材料="1.免疫证明", 常见问题="问：可以代办吗？答：可以。\n问：有效期多久？答：一年。"
    )
    assert cited(talk("养犬登记怎么办")) == [("DOG", "申请材料")]
    assert cited(talk("可以代办吗")) == cited(talk("有效期多久")) == [("DOG", "常见问题")]
