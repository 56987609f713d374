import pytest

from chat.models import App
from knowledge.regions import region_named
from tests.chat.catalogue import CITY, LICENCE, PARKING, body, cited, codes
from tests.support.library import make_document, make_item

WHERE = f"{PARKING}在哪里办"
EAST, WEST = [("EAST", "办理地点")], [("WEST", "办理地点")]


@pytest.mark.parametrize("reply", ["2", "西山区", "我住在西山", "不在东湖区，在西山区"])
def test_the_district_is_asked_for_only_where_the_answer_differs(talk, reply):
    same = talk(f"{PARKING}要什么材料")
    assert same["outcome"] == "quoted"
    assert "东湖区、西山区相同" in body(same)
    menu = talk("在哪里办")
    assert (menu["outcome"], menu["sources"], codes(menu)) == ("clarify", [], ["EAST", "WEST"])
    assert cited(talk(reply)) == WEST
    assert cited(talk("电话呢")) == [("WEST", "咨询电话")]
    assert cited(talk("那东湖区呢")) == [("EAST", "咨询电话")]


def test_the_question_comes_before_the_conversation_the_caller_and_the_default(ask, talk):
    App.objects.update(default_region=region_named("东湖区"))
    assert cited(ask(WHERE)) == EAST
    assert cited(talk(WHERE, region="西山区")) == WEST
    assert cited(talk(WHERE)) == WEST
    assert cited(talk(f"东湖区的{WHERE}", region="西山区")) == EAST
    assert cited(talk(WHERE, region="西山区")) == EAST
    assert cited(talk(f"测试市的{WHERE}", region="西山区")) == EAST


def test_a_changed_region_wins_over_the_conversation(talk):
    assert talk("我在东湖区")["outcome"] == "small_talk"
    assert cited(talk(WHERE)) == EAST
    assert cited(talk("在哪里办", region="西山区")) == WEST


@pytest.mark.parametrize("region", ["火星区", "", None, 7, {"a": 1}, "\x00", "区" * 5000], ids=range(7))
def test_a_region_that_is_not_known_counts_as_none(ask, region):
    assert ask(WHERE, region=region)["outcome"] == "clarify"


def test_the_region_above_answers_and_a_neighbour_never_does(ask, talk):
    assert ask(LICENCE, region="南港区")["sources"][0]["region"] == "测试市"
    assert not {"EAST", "WEST"} & {code for code, _ in cited(ask(WHERE, region="南港区"))}
    talk(WHERE)
    result = talk("南港区")
    assert (result["outcome"], result["sources"]) == ("not_found", [])
    assert "南港区" in body(result)


@pytest.mark.parametrize("reply", ["都不是", "不知道", WHERE])
def test_with_no_district_the_city_answers_or_else_a_person(ask, talk, reply):
    talk(WHERE)
    assert talk(reply)["outcome"] == "not_found"
    make_item(PARKING, code="CITY", region=CITY, 办理地点="市民中心")
    menu = ask(WHERE)
    assert codes(menu) == ["EAST", "WEST"]
    assert cited(ask(reply, conversation_id=menu["conversation_id"])) == [("CITY", "办理地点")]
    assert cited(ask(WHERE, region="南港区")) == cited(ask(WHERE, region="测试市")) == [("CITY", "办理地点")]


def test_a_district_beyond_the_five_can_be_typed(talk):
    for name in ["甲山区", "乙山区", "丙山区", "丁山区"]:
        make_item(PARKING, code=name, region=f"{CITY}/{name}", 办理地点=f"{name}大厅")
    menu = talk(WHERE)
    assert len(menu["options"]) == 5
    assert "丁山区" not in menu["answer"]
    assert cited(talk("丁山区")) == [("丁山区", "办理地点")]


def test_documents_that_differ_by_district_are_asked_about_too(talk):
    for name, amount in [("东湖区", "一百"), ("西山区", "二百")]:
        articles = {"第一条": f"高龄津贴的标准为每人每月{amount}元。"}
        make_document(f"{name}高龄津贴发放办法", articles, region=region_named(name))
    menu = talk("高龄津贴的标准是多少")
    assert [option["label"] for option in menu["options"]] == ["东湖区", "西山区"]
    assert [source["region"] for source in talk("2")["sources"]] == ["西山区"]
    assert [source["region"] for source in talk("那东湖区呢")["sources"]] == ["东湖区"]
