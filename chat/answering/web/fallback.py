"""Whether, and with which words, an app takes a question to the web."""

from django.conf import settings

from chat.exchange import Exchange
from knowledge.search.question.query import read_query

SHORT_QUESTION = 12


def web_query(exchange: Exchange) -> str:
    """Empty where the web is not to be searched."""
    if not (exchange.app.searches_web and settings.SEARXNG_URL):
        return ""
    if leans_on_earlier(exchange.question):
        for turn in reversed(exchange.earlier):
            if not leans_on_earlier(turn.question):
                return f"{turn.question} {exchange.question}"
    return exchange.question


def leans_on_earlier(question: str) -> bool:
    """要多少钱 names no subject of its own."""
    return len(question) <= SHORT_QUESTION and not any(each.subject for each in read_query(question, {}).concepts)
