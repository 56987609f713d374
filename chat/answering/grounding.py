"""Finds what an answer may rest on: passages from the app's knowledge, and services to recommend."""

from collections.abc import Sequence
from importlib.resources import files
from itertools import accumulate

from django.conf import settings

from chat.answering.llm import short_reply
from chat.answering.prompting import LONGEST_PASSAGE
from chat.answering.question import Budget
from chat.answering.values import Found, Question
from chat.citations.pieces import Recommendation
from chat.citations.stream import CutOff
from chat.database import in_database
from chat.links import page_url, source_url
from chat.masking import storable
from chat.models import Citation
from knowledge.models import Article
from knowledge.search import Hit, Retrieval, best_match, retrieve

REWRITE_SECONDS = 5
FURTHER_CHARACTERS = 10_000  # what the less likely passages may add to a prompt
LONGEST_REWRITE = 200


async def find_grounds(question: Question, budget: Budget) -> Found:
    app = question.app
    is_rewritten = app.rewrites_questions or (app.rewrites_follow_ups and question.earlier)
    rewritten = await rewrite(question) if is_rewritten and await budget.allows_model() else ""
    return await in_database(look_up, question, rewritten)


async def rewrite(question: Question) -> str:
    instructions = files("chat").joinpath("prompts", "rewrite.md").read_text(encoding="utf-8")
    questions = "\n".join([*(turn.question for turn in question.earlier), question.text])
    try:
        rewritten = storable(await short_reply(settings.CHAT_MODEL, instructions, questions, REWRITE_SECONDS))
    except CutOff:
        return ""
    return rewritten if len(rewritten) <= LONGEST_REWRITE else ""


def look_up(question: Question, rewritten: str) -> Found:
    retrieval = retrieve_for(question, rewritten)
    hits = [*retrieval.hits, *(_within_room(retrieval.further) if settings.CHAT_MODEL else ())]
    offers = recommendable(question)
    match = best_match(question.text, list(offers.values())) if offers else None
    return Found(
        question.text,
        passages=[copy_of(hit.article, number, question) for number, hit in enumerate(hits, 1)],
        scores=[float(hit.score) for hit in hits],
        worth_quoting=len(retrieval.hits),
        contacts=question.app.contacts,
        recommendations=list(offers),
        matching_app=None if match is None else list(offers)[match],
        missing=retrieval.missing,
        is_courtesy=retrieval.is_courtesy,
    )


def _within_room(hits: Sequence[Hit]) -> list[Hit]:
    lengths = accumulate(min(len(hit.article.text), LONGEST_PASSAGE) for hit in hits)
    return [hit for hit, length in zip(hits, lengths, strict=True) if length <= FURTHER_CHARACTERS]


def retrieve_for(question: Question, rewritten: str) -> Retrieval:
    knowledge_base_ids = question.app.knowledge_base_ids()
    if rewritten and (retrieval := retrieve(rewritten, knowledge_base_ids)).hits:
        return retrieval
    return retrieve(question.text, knowledge_base_ids, [turn.question for turn in question.earlier])


def copy_of(article: Article, number: int, question: Question) -> Citation:
    document = article.document
    return Citation(
        number=number,
        article=article,
        document=document.title,
        clause=article.clause,
        text=article.text,
        url=source_url(article, question.app, question.site_url),
        page_url=page_url(article, question.app, question.site_url),
        official_url=document.official_url,
        issuer=document.issuer,
        document_number=document.number,
        effective_on=document.effective_on,
    )


def recommendable(question: Question) -> dict[Recommendation, str]:
    """Each service, with words that describe it. A key-only app has no page to link to."""
    offers = {
        Recommendation(link.name, link.slug, link.url): f"{link.name} {link.description}"
        for link in question.app.service_links.all()
    }
    for app in question.app.recommended_apps.filter(is_public=True):
        recommendation = Recommendation(app.name, app.slug, question.site_url + app.get_absolute_url())
        offers[recommendation] = f"{app.name} {app.description}"
    return offers
