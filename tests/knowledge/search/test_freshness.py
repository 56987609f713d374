import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from knowledge.evaluation.measures import vectors_alone
from knowledge.models import Article, Document, KnowledgeBase
from knowledge.search import index_articles, search
from knowledge.search.index import shelves, vectors
from tests.knowledge.search.conftest import clauses
from tests.support.library import make_document


def test_only_documents_in_force_are_found_though_nobody_tells_search(service):
    bases = [make_document().knowledge_base_id]
    today, day = timezone.localdate(), timedelta(1)
    changes = [
        ({"status": "withdrawn"}, False),
        ({"status": "published"}, True),
        ({"effective_on": today + day}, False),
        ({"effective_on": today, "expires_on": today}, True),
        ({"superseded_on": today}, False),
        ({"superseded_on": None}, True),
        ({"knowledge_base": KnowledgeBase.objects.create(slug="other", name="other")}, False),
    ]
    for change, found in changes:
        Document.objects.update(**change)
        assert bool(search("居住证签注", bases)) == found, change


def test_a_document_comes_into_force_with_the_date(service, monkeypatch):
    tomorrow = timezone.localdate() + timedelta(1)
    bases = [make_document(effective_on=tomorrow).knowledge_base_id]
    assert not search("居住证", bases)
    monkeypatch.setattr(timezone, "localdate", lambda: tomorrow)
    assert search("居住证", bases)


def test_edits_and_deletions_show_at_once(service):
    bases = [make_document().knowledge_base_id]
    article = search("签注", bases)[0].article
    article.text = "居住证实行电子亮码。"
    article.save()
    index_articles([article])
    assert search("电子亮码", bases)[0].article == article
    assert not any("关键词" in hit.reasons for hit in search("签注", bases))
    article.delete()
    assert "第五条" not in clauses(search("居住证电子亮码", bases))


def test_an_unchanged_article_is_not_embedded_again(service):
    document = make_document()
    service.embedding_requests.clear()
    index_articles(list(document.articles.all()))
    assert service.embedding_requests == []


def test_a_process_that_followed_many_changes_agrees_with_a_new_one(keywords_only, monkeypatch):
    monkeypatch.setattr(shelves, "SEGMENT_DOCUMENTS", 5)
    chance, documents = random.Random(1), []
    words = ["居住证", "护照", "签注", "工本费", "材料", "照片"]

    def results():
        return [(hit.article.pk, round(hit.score, 6)) for hit in search("居住证签注的工本费", bases, 100)]

    for step in range(40):
        if step < 2 or chance.random() < 0.5:
            texts = {f"第{n}条": "".join(chance.choices(words, k=4)) for n in (1, 2)}
            documents.append(make_document(f"文件{step}", texts))
        elif chance.random() < 0.5:
            Document.objects.filter(pk=chance.choice(documents).pk).update(status=chance.choice(["draft", "published"]))
        else:
            articles = chance.choice(documents).articles
            articles.update(text="".join(chance.choices(words, k=3)))
            index_articles(list(articles.all()))
        bases = [documents[0].knowledge_base_id]
        followed = results()
        with monkeypatch.context() as fresh:
            fresh.setattr(shelves, "_slots", {})
            assert results() == followed


def test_searches_and_edits_run_side_by_side(service):
    document = make_document()

    def work(number):
        try:
            if number % 4 == 0:
                document.articles.filter(clause="第一条").update(text=f"第{number}次修改。")
                index_articles(list(Article.objects.all()))
            return clauses(search("签注", [document.knowledge_base_id]))[0]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(24))) == {"第五条"}


def test_a_small_knowledge_base_beside_a_large_one_loses_nothing(service, monkeypatch):
    make_document("别处的办法", {f"第{n}条": f"居住证每年签注{n}次。" for n in range(1, 401)}, base="large")
    bases = [make_document().knowledge_base_id]
    exact = vectors_alone("居住证每年签注", bases)
    assert len(exact) >= 3
    assert {article.document.knowledge_base_id for article in exact} == set(bases)
    monkeypatch.setattr(vectors, "EXACT_ARTICLES", 0)
    monkeypatch.setattr(vectors, "EXACT_SHARE", 0)
    assert vectors_alone("居住证每年签注", bases) == exact
