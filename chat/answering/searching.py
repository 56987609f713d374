"""Asks search on behalf of a question, and copies what it finds."""

from collections.abc import Sequence

from chat.answering.matters.menus import read_menu
from chat.answering.matters.picking import picked
from chat.answering.matters.subject import Subject
from chat.answering.values import Question, Turn
from chat.links import page_url, source_url
from chat.masking import mask, storable
from chat.models import Citation
from chat.models.memory import Asking, Menu, Option, Request
from knowledge.models import Article
from knowledge.search import Retrieval, retrieve


def retrieve_for(question: Question, subject: Subject, rewritten: str = "") -> Retrieval:
    """Among documents other than items, whose fields are given only once their matter is settled."""
    return retrieve(
        rewritten or subject.request.question,
        subject.knowledge_base_ids,
        [] if rewritten else as_meant(question.history),
        region=subject.place.region,
        cited=subject.memory.cited,
    )


def as_meant(turns: Sequence[Turn]) -> list[str]:
    """The earlier questions, masked, with a pick such as 2 read as what it picked."""
    questions = [turn.question for turn in turns]
    for at, turn in enumerate(turns[:-1]):
        if written := read_menu(turn.answer):
            menu = Menu(written.asking, Request(), tuple(Option(label, label) for label in written.labels))
            if option := picked(questions[at + 1], menu):
                questions[at + 1] = questions[at] if written.asking is Asking.REGION else option.label
    return [mask(storable(text)) for text in questions]


def copy_of(article: Article, number: int, question: Question, rows: str = "", code: str = "") -> Citation:
    """`rows` are the part of a table that was asked for."""
    document = article.document
    return Citation(
        number=number,
        article=article,
        document=document.title,
        clause=article.clause,
        text=rows or article.text,
        whole_text=article.text if rows else "",
        code=code,
        region=str(article.region or document.region or ""),
        url=source_url(article, question.app, question.site_url),
        page_url=page_url(article, question.app, question.site_url),
        official_url=document.official_url,
        issuer=document.issuer,
        document_number=document.number,
        effective_on=document.effective_on,
    )
