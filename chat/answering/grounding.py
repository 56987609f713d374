"""Finds what an answer may rest on: passages from the app's knowledge, and services to recommend."""

from dataclasses import dataclass
from importlib.resources import files

from django.conf import settings

from chat.answering.llm import short_reply
from chat.citations.pieces import Recommendation
from chat.citations.stream import CutOff
from chat.database import in_database
from chat.exchange import Exchange
from chat.limits import spend_model_budget
from chat.links import page_url, source_url
from chat.masking import storable
from chat.models import Citation, Prompt
from knowledge.models import Article
from knowledge.search import Retrieval, best_match, retrieve

REWRITE_SECONDS = 5
LONGEST_REWRITE = 200


@dataclass(frozen=True)
class Found:
    missing: str  # says so where the question names an article that its law lacks
    is_courtesy: bool
    matching_app: Recommendation | None


async def find_grounds(exchange: Exchange) -> Found:
    """Puts the passages into the draft."""
    rewritten = await rewrite(exchange) if exchange.app.rewrites_questions else ""
    return await in_database(look_up, exchange, rewritten)


async def rewrite(exchange: Exchange) -> str:
    if not await in_database(may_use_model, exchange):
        return ""
    instructions = files("chat").joinpath("prompts", "rewrite.md").read_text(encoding="utf-8")
    questions = "\n".join([*(turn.question for turn in exchange.earlier), exchange.question])
    try:
        rewritten = storable(await short_reply(settings.CHAT_MODEL, instructions, questions, REWRITE_SECONDS))
    except CutOff:
        return ""
    return rewritten if len(rewritten) <= LONGEST_REWRITE else ""


def look_up(exchange: Exchange, rewritten: str) -> Found:
    retrieval = retrieve_for(exchange, rewritten)
    passages = [copy_of(hit.article, number, exchange) for number, hit in enumerate(retrieval.hits, 1)]
    offers = recommendable(exchange)
    exchange.draft.rest_on(exchange.question, passages, list(offers))
    exchange.draft.message.retrieved = [
        {
            "number": passage.number,
            "article_id": passage.article_id,
            "document": passage.document,
            "clause": passage.clause,
            "score": float(hit.score),
        }
        for passage, hit in zip(passages, retrieval.hits, strict=True)
    ]
    match = best_match(exchange.question, list(offers.values())) if offers else None
    return Found(retrieval.missing, retrieval.is_courtesy, None if match is None else list(offers)[match])


def retrieve_for(exchange: Exchange, rewritten: str) -> Retrieval:
    knowledge_base_ids = exchange.app.knowledge_base_ids()
    if rewritten and (retrieval := retrieve(rewritten, knowledge_base_ids)).hits:
        return retrieval
    return retrieve(exchange.question, knowledge_base_ids, [turn.question for turn in exchange.earlier])


def copy_of(article: Article, number: int, exchange: Exchange) -> Citation:
    document = article.document
    return Citation(
        number=number,
        article=article,
        document=document.title,
        clause=article.clause,
        text=article.text,
        url=source_url(article, exchange.app, exchange.site_url),
        page_url=page_url(article, exchange.app, exchange.site_url),
        official_url=document.official_url,
        issuer=document.issuer,
        document_number=document.number,
        effective_on=document.effective_on,
    )


def recommendable(exchange: Exchange) -> dict[Recommendation, str]:
    """Each service, with words that describe it. A key-only app has no page to link to."""
    offers = {
        Recommendation(link.name, link.slug, link.url): f"{link.name} {link.description}"
        for link in exchange.app.service_links.all()
    }
    for app in exchange.app.recommended_apps.filter(is_public=True):
        recommendation = Recommendation(app.name, app.slug, exchange.site_url + app.get_absolute_url())
        offers[recommendation] = f"{app.name} {app.description}"
    return offers


def may_use_model(exchange: Exchange) -> bool:
    """A question takes one unit of the day's budget, however many calls it needs."""
    if not settings.CHAT_MODEL:
        return False
    if exchange.within_budget is None:
        exchange.within_budget = spend_model_budget(exchange.app)
        if not exchange.within_budget:
            exchange.draft.message.failure = "今天的模型额度已经用完"
    return exchange.within_budget


def instructions_for(exchange: Exchange) -> str | None:
    """None where the model is not to be called."""
    if not may_use_model(exchange):
        return None
    return exchange.instructions or (exchange.app.prompt or Prompt.default(Prompt.Kind.ANSWER)).text
