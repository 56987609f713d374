import pytest

from knowledge.items.finding import Certainty, find_matter
from knowledge.regions import ensure_region
from tests.support.library import make_document, make_item

pytestmark = pytest.mark.django_db


def find(question, item, region=None):
    return find_matter(question, [item.knowledge_base_id], region=region and ensure_region(region))


def test_a_knowledge_base_with_no_item_in_force_costs_one_query(django_assert_num_queries):
    ids = [make_document().knowledge_base_id, make_item("居住证申领", status="draft").knowledge_base_id]
    with django_assert_num_queries(1):
        assert find_matter("居住证申领", ids) is None


def test_copies_in_districts_are_one_candidate_and_a_region_takes_the_nearest():
    city, east, west = (make_item("居住证申领", region=f"示例市{name}") for name in ["", "东湖区", "西山区"])
    for region, expected in {
        None: [city, east, west],
        "示例市": [city],
        "示例市东湖区": [east],
        "示例市东湖区柳岸街道": [east],
        "示例市南湖区": [city],
    }.items():
        matter = find("居住证申领要什么材料", city, region)
        assert (matter.certainty, matter.fields) == (Certainty.SURE, ("申请材料",))
        assert [each.item_ids for each in matter.candidates] == [tuple(item.pk for item in expected)]


def test_a_neighbours_copy_is_never_offered_but_those_below_are():
    east, west = (make_item("居住证申领", region=f"示例市{name}") for name in ["东湖区", "西山区"])
    assert find("居住证申领", east, "示例市").candidates[0].item_ids == (east.pk, west.pk)
    matter = find("居住证申领", east, "示例市南湖区")
    assert (matter.certainty, matter.candidates) == (Certainty.NONE, [])


def test_two_offices_with_one_name_are_told_apart():
    item, _ = (make_item("设立审批", 实施主体=office) for office in ["省教育厅", "市教育局"])
    matter = find("设立审批", item)
    assert matter.certainty is Certainty.SEVERAL
    assert [each.label for each in matter.candidates] == ["设立审批（省教育厅）", "设立审批（市教育局）"]
    matter = find("市教育局的设立审批", item)
    assert (matter.certainty, matter.candidates[0].label) == (Certainty.SURE, "设立审批（市教育局）")
