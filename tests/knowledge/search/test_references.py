import cn2an
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.search import retrieve, search
from knowledge.search.index.standing import read_title
from knowledge.search.index.windows import WINDOW, windows
from knowledge.search.question.query import read_query
from knowledge.text.clause_numbers import ClauseNumber, clause_number
from tests.knowledge.search.conftest import clauses, labels
from tests.support.library import make_document

LAW = "中华人民共和国示例合同法"


@pytest.fixture
def bases(keywords_only):
    articles = {f"第{cn2an.an2cn(n)}条": f"当事人应当遵守约定{n}。" for n in [1, 2, 3, 4, 13, 30, 1077]}
    articles["第三十条之一"] = "当事人可以协商变更。"
    articles["第四十条"] = "寄存行李的，依照本法第二条至第四条和《示例保管条例》第一条办理；适用刑法第十三条。"
    make_document("示例保管条例（试行）", {"第一条": "保管人应当妥善保管。", "第三条": "保管费另行约定。"})
    return [make_document(LAW, articles).knowledge_base_id]


def test_a_named_article_is_looked_up(bases):
    expected = {
        "示例合同法第3条": "第三条",
        "《中华人民共和国示例合同法》第十三条是什么": "第十三条",
        "请问示例合同法的第三十条": "第三十条",
        "示例合同法第30条之一": "第三十条之一",
        "示例合同法第１０７７條": "第一千零七十七条",
        "示例合同法1077条": "第一千零七十七条",
    }
    for question, clause in expected.items():
        assert labels(retrieve(question, bases).hits) == [f"{LAW} {clause}"]
        assert labels(search(question, bases))[0] == f"{LAW} {clause}"


def test_an_article_that_the_law_lacks_is_said_to_be_missing(bases):
    found = retrieve("示例保管条例第13条", bases)
    assert (found.hits, found.missing) == ([], "《示例保管条例（试行）》没有第十三条。")


def test_another_laws_article_is_never_passed_off_as_the_named_one(bases):
    for question in ["劳动示例合同法第13条", "刑法第30条", "《道路运输条例》第三条怎么说"]:
        found = retrieve(question, bases)
        assert (found.hits, found.missing) == ([], "")


def test_a_bare_number_continues_with_the_law_named_before(bases):
    found = retrieve("那第三条呢", bases, ["示例保管条例第一条"])
    assert (labels(found.hits), found.follows_up) == (["示例保管条例（试行） 第三条"], True)


def test_an_article_brings_along_those_it_refers_to(bases):
    hits = retrieve("寄存行李", bases).hits
    assert clauses(hits) == ["第四十条", "第二条", "第三条", "第四条", "第一条"]
    assert hits[-1].article.document.title == "示例保管条例（试行）"


@pytest.mark.parametrize(
    ("title", "places"),
    [
        ("广东省深圳市居住证办法", ("广东", "深圳")),
        ("关于印发《北京市公共租赁住房办法》的通知", ("北京",)),
        ("2015年广州市积分入户指南", ("广州",)),
        ("广西壮族自治区养犬规定", ("广西",)),
        ("盐城市停车办法", ("盐城",)),
        ("城市居民最低生活保障条例", ()),
        ("人力资源市场暂行条例", ()),
        ("风景名胜区条例", ()),
    ],
)
def test_a_title_tells_its_place(title, places):
    assert read_title(title).places == places


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(1, 9999), st.integers(0, 19))
def test_clause_numbers_read_back_in_any_spelling(number, insertion):
    clause = ClauseNumber(number, insertion)
    assert clause_number(str(clause)) == clause
    assert clause_number(f"第{number}条") == ClauseNumber(number)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 400), st.sampled_from(["。", "，", "\n", "；", "、、", ""])), max_size=12))
def test_windows_are_short_and_lose_no_words(runs):
    text = "".join("字" * length + mark for length, mark in runs)
    assert all(0 < len(window) <= WINDOW for window in windows(text))
    assert "".join(windows(text)).count("字") == text.count("字")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters() | st.sampled_from("第条之一十0３法《》市"), max_size=60))
def test_any_text_can_be_read_as_a_question_or_title(text):
    assert all(weight > 0 for weight in read_query(text, {}).terms.values())
    assert all(read_title(text).names)
