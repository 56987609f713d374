import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.text.titles import names_title, title_key

titles = st.builds(
    "{}{}".format,
    st.text("养犬停车居住证劳动保障物业", min_size=2, max_size=6),
    st.sampled_from(["条例", "办法", "法"]),
)
notes = st.sampled_from(["", "（2019年）", "(2019)", "（2019年修订）", "（试行）", "_2019年版"])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(titles, notes, notes, st.sampled_from(["{}", "中华人民共和国{}", "关于印发《{}》的通知", " {} "]))
def test_editions_and_wrappers_name_the_same_document(title, one, other, wrapper):
    assert title_key(wrapper.format(title + one)) == title_key(title + other) == title
    assert names_title(title + other, wrapper.format(title + one))


@pytest.mark.parametrize(
    ("named", "title", "same"),
    [
        ("居住证条例", "居住证暂行条例", True),
        ("養犬管理條例", "示例市养犬管理条例", True),
        ("劳动法", "中华人民共和国劳动合同法", False),
        ("道路交通安全法", "道路交通安全法实施条例", False),
        ("停车指南", "停车指南（南湖区）", True),
        ("停车指南（北湖区）", "停车指南（南湖区）", False),
    ],
)
def test_shortened_titles(named, title, same):
    assert names_title(named, title) is same


def test_a_year_or_district_keeps_documents_from_replacing_each_other():
    keys = {title_key(f"收费标准（{note}）", exact=True) for note in ["2019年", "2020年", "南湖区", "2020年修订"]}
    assert keys == {"收费标准2019年", "收费标准2020年", "收费标准南湖区", "收费标准"}
