"""Regions, the dates of FAQ entries, and service items beside documents."""

from datetime import timedelta

import pytest
from django.utils import timezone

from knowledge.models import Article, Document, ServiceItem
from knowledge.regions import ensure_region
from knowledge.search import index_articles, retrieve, search
from knowledge.search.index import vectors
from tests.knowledge.search.conftest import clauses, labels
from tests.support.library import make_document

WHERE, FEE = "居住证去哪里办？", "办居住证收费吗？"


@pytest.fixture
def places(keywords_only):
    paths = ["测试市", "测试市青山区", "测试市临江区", "测试市白塔区", "测试市青山区长虹街道"]
    return {region.name: region for region in map(ensure_region, (f"江南省{path}" for path in paths))}


def faq(*entries):
    document = make_document("常见问题", {})
    articles = [
        Article.objects.create(document=document, position=n, clause=clause, text=text, **fields)
        for n, (clause, text, fields) in enumerate(entries)
    ]
    index_articles(articles)
    return [document.knowledge_base_id]


def texts(hits):
    return [hit.article.text for hit in hits]


@pytest.fixture
def bases(places):
    return faq(
        (WHERE, "到居住地派出所办理。", {}),
        ("居住证在哪办", "到青山政务大厅二楼。", {"region": places["青山区"]}),
        (WHERE, "到江边路8号办理。", {"region": places["临江区"]}),
        (FEE, "青山区不收费。", {"region": places["青山区"]}),
        (FEE, "临江区不收费。", {"region": places["临江区"]}),
        ("居住证补办去哪里办？", "到原发证的派出所。", {}),
    )


def test_the_nearest_entry_answers_and_never_a_neighbours(bases, places):
    for name, answer in [
        ("青山区", "到青山政务大厅二楼。"),
        ("长虹街道", "到青山政务大厅二楼。"),
        ("白塔区", "到居住地派出所办理。"),
    ]:
        found = retrieve(WHERE, bases, region=places[name])
        assert texts(found.hits)[0] == answer
        assert [text for text in texts(found.hits + found.further) if text.startswith("到") and "原" not in text] == [
            answer
        ]
    assert texts(retrieve("居住证补办去哪里办", bases, region=places["青山区"]).hits)[0] == "到原发证的派出所。"
    assert texts(retrieve("那临江区呢", bases, [WHERE], region=places["临江区"]).hits)[0] == "到江边路8号办理。"


def test_the_district_is_asked_for_only_when_the_answer_differs(bases, places):
    for region in (None, places["测试市"]):
        found = retrieve(WHERE, bases, region=region)
        assert (found.hits, found.regions) == ([], [places["青山区"], places["临江区"]])
        assert texts(found.general)[0] == "到居住地派出所办理。"
        same = retrieve(FEE, bases, region=region)
        assert (same.regions, clauses(same.hits).count(FEE)) == ([], 1)
        assert texts(retrieve("居住证补办去哪里办", bases, region=region).hits)[0] == "到原发证的派出所。"


def test_a_lone_districts_rule_is_named_as_such_and_is_not_its_citys(places):
    bases = faq((WHERE, "到江边路8号办理。", {"region": places["临江区"]}))
    assert retrieve(WHERE, bases).note == "以下内容适用于临江区。"
    assert retrieve(WHERE, bases, region=places["测试市"]).regions == [places["临江区"]]
    assert not retrieve(WHERE, bases, region=places["青山区"]).hits


def test_documents_of_several_levels_come_nearest_first(places):
    guides = {"江南省": places["测试市"].parent, **{name: places[name] for name in ["测试市", "青山区", "临江区"]}}
    for days, (name, region) in enumerate(guides.items(), 5):
        guide = make_document(f"{name}停车证办理指南", {"办理时限": f"{days}个工作日内办结。"}, region=region)
    bases = [guide.knowledge_base_id]

    def sources(name):
        found = retrieve("停车证多久办好", bases, region=places[name])
        return [hit.article.document.region.name for hit in found.hits + found.further]

    assert sources("青山区") == ["青山区", "测试市", "江南省"]
    assert sources("测试市") == sources("白塔区") == ["测试市", "江南省"]
    Document.objects.filter(pk=guide.pk).update(region=places["白塔区"])
    assert (sources("白塔区")[0], sources("临江区")[0]) == ("白塔区", "测试市")


def test_an_entry_answers_from_its_first_day_to_its_last(keywords_only, monkeypatch):
    today, day = timezone.localdate(), timedelta(1)
    bases = faq(
        (FEE, "旧", {"expires_on": today}), (FEE, "新", {"effective_on": today + day, "expires_on": today + day})
    )
    for days, expected in enumerate([["旧"], ["新"], []]):
        monkeypatch.setattr(timezone, "localdate", lambda days=days: today + days * day)
        assert texts(retrieve(FEE, bases).hits) == texts(search(FEE, bases)) == expected


@pytest.mark.parametrize("is_large", [False, True])
def test_service_items_are_searched_but_leave_answers_from_documents_as_they_were(service, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr(vectors, "EXACT_ARTICLES", 0)
        monkeypatch.setattr(vectors, "EXACT_SHARE", 0)
    bases = [make_document().knowledge_base_id]
    before = retrieve("居住证多少钱", bases)
    for code, name in enumerate(["居住证核发", "犬类准养证核发"]):
        item = make_document(name, {"受理条件": "在本市居住。", "收费标准": "不收费。"})
        ServiceItem.objects.create(document=item, code=code)
        index_articles(list(item.articles.all()))
    assert retrieve("居住证多少钱", bases) == before
    found = search("犬类准养证收费标准", bases)
    assert labels(found)[:2] == ["犬类准养证核发 收费标准", "犬类准养证核发 受理条件"]
    assert found[0].reasons["语义"] == found[1].reasons["语义"] > 0
