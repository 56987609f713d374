import uuid

import pytest

from knowledge.search import embedder_state
from tests.support.library import make_document, make_key

PASSPORT = {
    "申请条件": "中国公民因前往外国定居、探亲、学习、就业、旅行等非公务原因出国的，可以申请普通护照。",
    "申请材料": "居民身份证、近期免冠照片一张、出入境证件申请表。",
    "办理时限": "自受理之日起七个工作日内签发。",
    "收费标准": "每本一百二十元。",
}
FAQ = {
    "公积金可以用来付房租吗？": "可以。本人及配偶在本市无自有住房且租赁住房的，每季度可以提取一次。",
    "社会保障卡遗失了如何处理？": "先拨打服务热线挂失，再到合作银行网点补领，当场可取。",
    "用人单位解除劳动合同有补偿吗？": "按劳动者在本单位工作的年限，每满一年支付一个月工资的经济补偿。",
}


@pytest.fixture
def service(transactional_db, model_server, settings):
    """The scripted embedding service, under a new name so that no earlier test's failure is remembered."""
    settings.EMBEDDING_BASE_URL = model_server.url
    settings.EMBEDDING_MODEL = f"scripted-{uuid.uuid4()}"
    model_server.dimensions = 256
    return model_server


@pytest.fixture
def local_model(transactional_db, missing):
    if not embedder_state().available:
        missing("the default embedding model can't be downloaded")


@pytest.fixture
def keywords_only(service):
    service.embeddings_down = True


@pytest.fixture(params=["local_model", "keywords_only"])
def centre(request):
    """A small service centre's knowledge base ids, with the default embedder and with none."""
    request.getfixturevalue(request.param)
    make_document("普通护照办理指南", PASSPORT)
    make_document("常见问题", FAQ)
    return [make_document().knowledge_base_id]


def labels(hits):
    return [str(hit.article) for hit in hits]


def clauses(hits):
    return [hit.article.clause for hit in hits]


class Talk:
    """Conversations with an app over the API."""

    def __init__(self, http, app):
        self._http, self._url, self._key = http, f"/api/v1/apps/{app.slug}/chat/llm", make_key(app)

    def ask(self, *messages):
        replies = []
        for message in messages:
            body = {"message": message, "conversation_id": replies[-1]["conversation_id"] if replies else None}
            replies.append(self._http.post(self._url, json=body, headers=self._key).raise_for_status().json())
        return replies

    def first_clauses(self, *messages):
        return [reply["sources"][0]["clause"] if reply["sources"] else None for reply in self.ask(*messages)]
