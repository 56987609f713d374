"""Documents that a question names by their 发文字号."""

import re
from dataclasses import dataclass

from knowledge.models import Document
from knowledge.search.index.collection import Collection
from knowledge.search.question.document_numbers import DocumentNumber, document_number
from knowledge.text.numerals import to_chinese
from knowledge.text.spelling import normalize

# What people say around a number when they want the document itself.
_ITSELF = re.compile("[这那][个份]|主要|具体|内容|全文|原文|文件|通知|规定|[说讲写]了?的?|查一?下?|看一?下?|看看")


@dataclass(frozen=True)
class Numbered:
    documents: list[Document]  # none if these knowledge bases lack it
    before: str
    after: str
    asked: DocumentNumber

    def is_quoted_in(self, text: str) -> bool:
        parts = (document_number(part + "号") for part in normalize(text).split("号")[:-1])
        return any(own and _fits(self.asked, own) for own in parts)

    @property
    def rest(self) -> str:
        return _ITSELF.sub(" ", f"{self.before} {self.after}")

    @property
    def by_title(self) -> str:
        """The question with the title in place of the number."""
        return f"{self.before}《{self.documents[0].title}》{self.after}"


def numbered(collection: Collection, text: str) -> Numbered | None:
    if not (asked := document_number(text)):
        return None
    serial = rf"(^|[^0-9])0*{asked.serial} ?号|{to_chinese(asked.serial)}号"
    candidates = Document.objects.filter(knowledge_base__in=collection.knowledge_base_ids, number__regex=serial)
    present = set(collection.document_ids)
    shared = {
        document: asked.code_shared(own)
        for document in candidates.order_by("-issued_on", "-pk")
        if document.pk in present and (own := document_number(normalize(document.number))) and _fits(asked, own)
    }
    most = max(shared.values(), default=0)
    documents = [document for document, length in shared.items() if length == most]
    code = most if documents else min(len(asked.before), 4) * asked.has_code
    return Numbered(documents, text[: asked.start].rstrip()[: -code or None], text[asked.end :], asked)


def _fits(asked: DocumentNumber, own: DocumentNumber) -> bool:
    shared = asked.code_shared(own)
    is_same_code = shared >= min(len(asked.before), len(own.before), 3)
    return asked.may_be(own) and (is_same_code or not asked.has_code)
