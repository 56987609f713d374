"""Matter first, then field, as a citizen meets it with no model."""

import pytest

from govqa.demo import FOLDER
from knowledge.importing import import_file
from knowledge.models import KnowledgeBase
from knowledge.search import retrieve, search
from tests.knowledge.search.conftest import Talk, clauses, labels
from tests.support.library import make_app, make_document

STALLS = {
    "第一条": "为了规范摊位证管理，制定本条例。",
    "第二条": "公民年满十八周岁，符合有固定住所、有经营技能条件之一的，可以依照本条例的规定申领摊位证。",
    "第三条": "摊位证由区城市管理部门签发，每年签注一次。持证人应当在期满前三十日内到区城市管理部门办理签注手续。",
    "第四条": "申领摊位证，应当向街道办事处提交本人居民身份证和照片。\n"
    "对符合摊位证办理条件的，街道办事处应当自受理之日起十日内发放摊位证。",
    "第五条": "摊位证持有人符合规定条件的，可以申请办理固定店面。",
    "第六条": "首次申领摊位证免收工本费。补领摊位证应当缴纳工本费。",
    "第七条": "对符合摊位证办理条件但拒绝办理的工作人员，依法给予处分。",
}


@pytest.fixture(params=["local_model", "keywords_only"])
def embedder(request):
    request.getfixturevalue(request.param)


@pytest.fixture
def demo(embedder):
    """The demo's documents, without its catalogue."""
    base = KnowledgeBase.objects.create(slug="residence", name="居住证")
    for path in sorted((FOLDER / "residence").glob("示例市居住*")):
        import_file(base, path.read_bytes(), path.name)
    return base


def test_the_side_that_is_asked_about_comes_first_where_every_article_names_the_subject(embedder):
    bases = [make_document("摊位证暂行条例", STALLS).knowledge_base_id]
    expected = {"摊位证办理条件是什么？": "第二条", "谁能办摊位证": "第二条", "办摊位证要多久": "第四条"}
    expected |= {"办摊位证花钱不": "第六条", "摊位证到期了去哪办签注": "第三条"}
    for question, clause in expected.items():
        assert clauses(retrieve(question, bases).hits)[0] == clauses(search(question, bases))[0] == clause, question
    assert "第三条" not in clauses(retrieve("摊位证怎么办理", bases).hits)[:2]


def test_the_demo_answers_each_side_of_the_matter(demo, http):
    talk = Talk(http, make_app(demo.documents.first()))
    assert talk.first_clauses("办居住证需要什么？", "要多久？", "多少钱？", "去哪办", "要带身份证吗") == [
        "第五条",
        "第七条",
        "第十条",
        "第六条",
        "第五条",
    ]
    assert talk.first_clauses("办居住证要多久") == ["第七条"]
    assert talk.first_clauses("居住登记要带什么") == ["所需材料"]
    assert talk.first_clauses("办居住证要多久", "那居住登记呢", "咨询电话是多少") == ["第七条", "办理时限和费用", None]
    applying = [source["clause"] for source in talk.ask("居住证怎么办理？")[0]["sources"]]
    assert {"第四条", "第五条"} <= set(applying)
    assert "第八条" not in applying


def test_another_paper_is_not_covered(demo, http):
    talk = Talk(http, make_app(demo.documents.first()))
    for question in ["身份证丢了怎么补办？", "驾驶证到期怎么换证", "摊位证丢了怎么补办", "办身份证需要什么材料"]:
        assert talk.ask(question)[0]["outcome"] == "not_found", question
    assert not retrieve("那身份证丢了怎么办", [demo.pk], ["办居住证要带什么"]).hits
    assert clauses(retrieve("有居住证能申领驾驶证吗", [demo.pk]).hits)[0] == "第十一条"


def test_a_question_that_names_no_matter_gets_choices_that_each_have_an_answer(centre):
    found = retrieve("需要带什么材料", centre)
    assert (found.hits, sorted(found.choices)) == ([], ["办居住证需要带什么材料", "办普通护照需要带什么材料"])
    assert [clauses(retrieve(choice, centre, ["需要带什么材料"]).hits)[0] for choice in sorted(found.choices)] == [
        "第三条",
        "申请材料",
    ]
    assert clauses(retrieve("护照", centre, ["需要带什么材料"]).hits)[0] == "申请材料"
    assert {"居住证怎么办理", "普通护照怎么办理"} <= set(retrieve("我要办证", centre).choices)
    assert not retrieve("需要带什么材料", centre, ["护照怎么办理"]).choices


def test_nothing_is_asked_where_only_one_matter_fits_or_a_faq_has_the_very_question(keywords_only):
    bases = [make_document().knowledge_base_id]
    assert clauses(retrieve("需要带什么材料", bases).hits)[0] == "第三条"
    make_document("普通护照办理指南", {"办理时间": "工作日9:00至17:00。"})
    make_document("常见问题", {"上班时间是几点？": "大厅工作日8:30开门。"})
    assert clauses(retrieve("几点上班", bases).hits)[0] == "上班时间是几点？"


def test_the_matter_outlasts_many_follow_ups(centre):
    earlier = ["护照怎么办理", "要带什么", "要多久", "谁能办", "去哪办"]
    assert labels(retrieve("多少钱", centre, earlier).hits)[0] == "普通护照办理指南 收费标准"


@pytest.mark.parametrize("request_for_more", ["详细一点", "没看懂"])
def test_asking_for_more_goes_on_in_the_same_guide(centre, request_for_more):
    first = retrieve("办护照要什么材料", centre).hits
    cited = [hit.article.pk for hit in first]
    for known in (cited, ()):
        more = retrieve(request_for_more, centre, ["办护照要什么材料"], cited=known)
        assert {hit.article.document.title for hit in more.hits} == {"普通护照办理指南"}
        assert set(clauses(more.hits)) == {"申请条件", "办理时限", "收费标准"}
        assert clauses(more.further) == ["申请材料"]
    cited = [hit.article.pk for hit in more.hits] + cited
    assert "就是这些" in retrieve("还有吗", centre, ["办护照要什么材料", request_for_more], cited=cited).note
    assert not retrieve(request_for_more, centre).hits
    assert not retrieve(request_for_more, centre, ["今天天气怎么样"]).hits


def test_chat_asks_which_matter_and_then_gives_more_of_it(demo, http):
    talk = Talk(http, make_app(demo.documents.first()))
    assert talk.ask("我要办证")[0]["outcome"] == "clarify"
    menu, answer, more = talk.ask("需要带什么材料", "办居住证需要带什么材料", "详细一点")
    assert "办居住证需要带什么材料" in [option["message"] for option in menu["options"]]
    assert [source["clause"] for source in answer["sources"]] == ["第五条"]
    assert {source["clause"] for source in more["sources"]} == {"第四条", "第六条", "第七条"}
