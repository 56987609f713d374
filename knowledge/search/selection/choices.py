"""The matters to choose from when a question names none: 我要办证, 需要带什么材料."""

import re

import rjieba

from knowledge.models import Article
from knowledge.search.hits import Hit
from knowledge.search.index.collection import Collection
from knowledge.search.index.standing import read_title
from knowledge.search.question.matter import PATTERNS, WORDS, is_paper, is_vague, papers_named, point_of, stages_in
from knowledge.search.question.query import Concept, Query, read_query
from knowledge.search.ranking.sides import settles
from knowledge.text.spelling import normalize

MOST_CHOICES = 5
_TITLES = PATTERNS.section("titles")
_ANY_PAPER = re.compile("[证卡]")
_BEFORE_THE_EVENT = re.compile("^(?:请问|我|的|那|这|个|张|证件|[证卡])+")


def is_answered_as_asked(query: Query, article: Article) -> bool:
    """A centre's FAQ may have 上班时间是几点 itself."""
    wordings = [article.clause] * bool(
        WORDS["asking"].search(normalize(article.clause))
    ) + article.phrasings.splitlines()
    return any(is_vague(read_query(text, {})) and point_of(text) == point_of(query.text) for text in wordings)


def choices_for(collection: Collection, query: Query, ranked: list[Hit]) -> list[str]:
    aspects, stages = query.asked.aspects, stages_in(query.text)
    fitting = [
        hit.article
        for hit in ranked
        if (not aspects or any(settles(hit.article, aspect) for aspect in aspects))
        and (not stages or stages & stages_in(hit.article.clause + hit.article.text))
    ]
    matters = [_matter_of(article) for article in fitting]
    if not aspects and not stages:
        matters += [_titled(title.text) for title in collection.titles[: 20 * MOST_CHOICES]]
    distinct = list(dict.fromkeys(filter(None, matters)))
    if _ANY_PAPER.search(query.asked.matter):
        distinct.sort(key=lambda matter: not is_paper(matter))
    return [_question(matter, query) for matter in distinct[:MOST_CHOICES]]


def _matter_of(article: Article) -> str:
    if matter := _titled(article.document.title):
        return matter
    asked = read_query(article.clause, {})
    named = papers_named(asked) or [concept for concept in asked.concepts if concept.subject]
    return named[0].spellings[0] if named else ""


def _titled(title: str) -> str:
    """The service that a title names. 民法典 and 关于…的通知 name none."""
    matter = read_title(title).matter
    if not matter or WORDS["general"].fullmatch(matter) or len(rjieba.cut(matter, False)) > 8:
        return ""
    is_service = is_paper(matter) or _TITLES["service"].search(matter) or Concept((matter,), 1.0).subject
    return matter if is_service or _TITLES["guide"].search(title) else ""


def _question(matter: str, query: Query) -> str:
    if stages_in(query.text):
        rest = _BEFORE_THE_EVENT.sub("", query.text).rstrip("?。!")
        return f"{matter}怎么{rest[1:]}" if rest.startswith(("要", "想")) else matter + rest
    asked = [PATTERNS.table["sides"][aspect]["question"] for aspect in query.asked.aspects]
    if not asked:
        return f"{matter}怎么办理"
    return "办" * is_paper(matter) + matter + "，".join([asked[0], *(text.removeprefix("的") for text in asked[1:])])
