"""Small knowledge bases and apps for tests."""

import json

from chat.models import ApiKey, App
from knowledge.models import Article, Document, KnowledgeBase, ServiceItem
from knowledge.regions import ensure_region
from knowledge.search import index_articles

PERMIT_TITLE = "测试市居住证管理办法"
PERMIT = {
    "第一条": "为了规范居住证管理，保障流动人口的合法权益，制定本办法。",
    "第二条": "申领居住证须在本市居住满六个月。",
    "第三条": "申领居住证，应当提交下列材料：\n（一）居民身份证；\n（二）本人近期照片；\n（三）居住地址证明。",
    "第四条": "公安机关应当自受理之日起十五日内发放居住证。",
    "第五条": "居住证每年签注一次。",
    "第六条": "首次申领居住证免收工本费。补领居住证收取工本费二十元。",
}


def make_document(title=PERMIT_TITLE, articles=PERMIT, base="permits", **fields):
    knowledge_base, _ = KnowledgeBase.objects.get_or_create(slug=base, defaults={"name": base})
    document = Document.objects.create(knowledge_base=knowledge_base, title=title, **{"status": "published", **fields})
    index_articles(
        [
            Article.objects.create(document=document, position=position, clause=clause, text=text)
            for position, (clause, text) in enumerate(articles.items())
        ]
    )
    return document


def make_item(name, fields=None, *, code=None, region=None, knowledge_base="permits", everyday="", phrasings="", **own):
    """Returns the item's document. `region` is a Region or a path, `knowledge_base` a KnowledgeBase or a slug.

    Fields go by their Chinese names, in `fields` or as keywords. Other keywords are the document's.
    """
    fields = {**(fields or {}), **{key: own.pop(key) for key in list(own) if not key.isascii()}}
    if isinstance(knowledge_base, str):
        knowledge_base, _ = KnowledgeBase.objects.get_or_create(slug=knowledge_base, defaults={"name": knowledge_base})
    region = ensure_region(region) if isinstance(region, str) else region
    own = {"status": "published", **own}
    document = Document.objects.create(knowledge_base=knowledge_base, title=name, region=region, **own)
    ServiceItem.objects.create(
        document=document,
        code=code or f"T{document.pk:06}",
        agency=fields.get("实施主体", ""),
        everyday=everyday,
        phrasings=phrasings,
    )
    index_articles(
        [
            Article.objects.create(document=document, position=position, clause=str(clause), text=text)
            for position, (clause, text) in enumerate((fields or {"咨询电话": "0000-12345"}).items(), 1)
        ]
    )
    return document


def make_app(*documents, slug="permits", name="居住证咨询", **fields):
    app = App.objects.create(slug=slug, name=name, **fields)
    app.knowledge_bases.set({document.knowledge_base for document in documents or [make_document()]})
    return app


def make_key(*apps, **fields):
    """Returns the request headers. With no apps, the key is for all."""
    key = ApiKey(name="测试", all_apps=not apps, **fields)
    secret = key.new_secret()
    key.save()
    key.apps.set(apps)
    return {"Authorization": f"Bearer {secret}"}


def read_events(response):
    """Yields (name, data) for each server-sent event of an httpx2 response."""
    name = None
    for line in response.iter_lines():
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))
