import pytest

from knowledge.items.finding import Certainty, find_matter
from knowledge.models import GlossaryEntry
from knowledge.regions import ensure_region
from tests.support.library import make_item

pytestmark = pytest.mark.django_db


def find(question, item, **more):
    return find_matter(question, [item.knowledge_base_id], **more)


def test_edits_and_withdrawals_show_at_the_next_question():
    item, other = make_item("高龄津贴申请"), make_item("养犬登记")
    assert find("寿星红包怎么领", item).certainty is Certainty.NONE
    item.item.phrasings = "寿星红包"
    item.item.save()
    matter = find("寿星红包怎么领", item)
    assert (matter.certainty, matter.candidates[0].item_ids) == (Certainty.SURE, (item.pk,))
    item.status = "withdrawn"
    item.save()
    assert [each.item_ids for each in find("寿星红包怎么领", item).candidates] == [(other.pk,)]


def test_the_staffs_glossary_works_at_once():
    item = make_item("居住证申领")
    assert find("蓝本本怎么申请", item).certainty is Certainty.NONE
    GlossaryEntry.objects.create(everyday="蓝本本", official="居住证")
    assert find("蓝本本怎么申请", item).certainty is Certainty.SURE


def test_a_follow_up_may_ask_for_a_column_of_the_catalogues_own():
    item = make_item("居住证申领", 是否支持邮寄="支持", 到现场次数="1次")
    matter = find("到现场次数是多少", item, current=item.pk, earlier=["居住证申领"])
    assert (matter.follows_up, matter.fields) == (True, ("到现场次数",))
    assert find("居住证申领支持邮寄吗", item).fields == ("是否支持邮寄",)


def test_naming_another_district_keeps_the_matter_and_the_field():
    east, west = (make_item("居住证申领", region=f"示例市{name}") for name in ["东湖区", "西山区"])
    matter = find("那西山区呢", east, region=west.region, current=east.pk, earlier=["东湖区居住证申领在哪办"])
    assert (matter.follows_up, matter.fields, matter.candidates[0].item_ids) == (True, ("办理地点",), (west.pk,))


def test_a_sibling_does_not_stand_in_for_a_neighbours_item():
    item = make_item("居住证申领", region="示例市")
    make_item("居住证补领", region="示例市东湖区")
    assert find("居住证丢了", item, region=ensure_region("示例市西山区")).certainty is Certainty.NONE


def test_the_menu_leaves_out_what_is_far_behind():
    item, *_ = map(make_item, ["社会保障卡申领", "社会保障卡补领", "养犬登记"])
    matter = find("我要办社保卡", item)
    assert [each.name for each in matter.menu] == ["社会保障卡申领", "社会保障卡补领"]
    assert len(matter.candidates) == 3


def test_it_works_on_keywords_while_the_embedder_is_down(settings, model_server):
    item, _ = map(make_item, ["社会保障卡补领", "社会保障卡申领"])
    settings.EMBEDDING_BASE_URL = f"{model_server.url}/nowhere"
    matter = find("社保卡丢了", item)
    assert (matter.certainty, matter.candidates[0].item_ids) == (Certainty.SURE, (item.pk,))
