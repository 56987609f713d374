import pytest

from chat.models import App
from knowledge.regions import ensure_region, region_named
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


def test_a_matter_that_only_neighbours_have_is_said_to_be_missing_unless_a_document_covers_it(ask, talk):
    make_document("居住登记办事指南", {"办理地点": "到居住地的派出所办理居住登记。"})
    result = talk(f"南港区{WHERE}")
    assert (result["outcome"], result["sources"]) == ("not_found", [])
    assert f"没有适用于南港区的“{PARKING}”" in body(result)
    assert cited(talk("那西山区呢")) == WEST
    make_document(f"{PARKING}办事指南", {"办理地点": f"{PARKING}在各街道的便民中心办理。"})
    assert "便民中心" in body(ask(WHERE, region="南港区"))


@pytest.mark.parametrize("place", ["海珠区", "北京市朝阳区", "我是莲池区的，", "测试市浦东新区", "我住在长沙县，"])
def test_a_district_that_the_tree_lacks_gets_the_citys_answer_and_never_a_neighbours(ask, talk, place):
    result = ask(place + WHERE, region="东湖区")
    assert (result["outcome"], result["sources"]) == ("not_found", [])
    make_item(PARKING, code="CITY", region=CITY, 办理地点="市民中心", 咨询电话="0000-9")
    assert cited(talk(place + WHERE, region="东湖区")) == [("CITY", "办理地点")]
    assert cited(talk("电话呢", region="东湖区")) == [("CITY", "咨询电话")]
    assert cited(talk("那西山区呢", region="东湖区")) == [("WEST", "咨询电话")]


@pytest.mark.parametrize("reply", ["海珠区", "那莲池区呢"])
def test_such_a_district_may_be_the_reply_to_the_menu(talk, reply):
    make_item(PARKING, code="CITY", region=CITY, 办理地点="市民中心")
    talk(WHERE)
    assert cited(talk(reply)) == [("CITY", "办理地点")]


@pytest.mark.parametrize(
    "aside", ["我们小区", "我住在老城区，", "我在开发区上班，", "我老家在长沙县，", "我在这个区，", "刚从海珠区搬来，"]
)
def test_other_areas_and_former_homes_are_not_the_citizens_district(ask, aside):
    assert cited(ask(aside + WHERE, region="东湖区")) == EAST


def test_a_namesake_that_the_app_knows_nothing_of_makes_no_district_ambiguous(ask):
    ensure_region("别省/别市/西山区")
    assert cited(ask(f"西山区{WHERE}")) == cited(ask(WHERE, region="西山区")) == WEST


def test_with_none_of_the_districts_the_citys_document_answers(talk):
    for name, amount in [("测试市", "五十"), ("东湖区", "一百"), ("西山区", "二百")]:
        articles = {"第一条": f"高龄津贴的标准为每人每月{amount}元。"}
        make_document(f"{name}高龄津贴发放办法", articles, region=region_named(name))
    assert talk("高龄津贴的标准是多少")["outcome"] == "clarify"
    assert [source["region"] for source in talk("都不是")["sources"]] == ["测试市"]


@pytest.mark.parametrize("question", ["有限公司注销要什么材料", "育儿补贴每年多少钱", "育儿补贴怎么领"])
def test_a_matter_that_no_document_names_is_not_answered_from_a_like_heading(ask, question):
    make_document("居住登记办事指南", {"所需材料": "办理或者注销居住登记，需要提交身份证和租房合同。"})
    make_document("常见问题", {"取暖补贴怎么领，每年多少钱？": "取暖补贴每年800元，在社区申请领取。"})
    assert ask(question)["sources"] == []
