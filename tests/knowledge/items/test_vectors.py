import numpy as np

from knowledge.items.vectors import item_vectors
from knowledge.models import IndexedArticle
from knowledge.search.embedding.embedder import current_embedder
from knowledge.search.index.indexing import is_behind
from tests.support.library import make_document, make_item


def test_an_item_has_vectors_for_its_names_and_keywords_for_every_field(base):
    fields = {"受理条件": "年满十六周岁。", "咨询电话": "0000-1"}
    plain = make_item("社保卡申领", fields, knowledge_base=base)
    called = make_item("社保卡补领", fields, knowledge_base=base, everyday="补卡")
    make_document(base=base.slug)
    vectors = item_vectors([base.pk])
    assert {pk: len(own) for pk, own in vectors.items()} == {plain.pk: 1, called.pk: 2}
    assert np.allclose(vectors[called.pk][1], current_embedder().embed(["社保卡补领"])[0], atol=0.01)
    assert IndexedArticle.objects.filter(article__document=plain).count() == 2
    assert not is_behind()
