"""Whether the best articles are about the question at all. Scores can't say: something always comes first."""

import math
from collections.abc import Sequence

import rjieba

from knowledge.models import Article
from knowledge.search.hits import Hit
from knowledge.search.index.collection import Collection
from knowledge.search.question.matter import WORDS, particulars
from knowledge.search.question.query import Concept, Query
from knowledge.search.ranking.candidates import Candidates
from knowledge.search.terms import heading_of, label_of
from knowledge.text.spelling import normalize

THRESHOLD = 0.22
# Log odds, adjusted from a logistic regression on knowledge bases of ten articles to a statute book.
WEIGHTS = {
    "in_article": 2.3,
    "in_heading": 2.4,
    "in_document": 2.9,
    "agreement": 2.4,
    "a_subject_unknown": -1.0,
    "all_subjects_unknown": -1.4,
    "subject_in_passing": -0.8,
    "size": 0.15,
    "closeness": 1.6,
}
BIAS = -6.8
FEW = 3  # the things that a short question mentions
# On keywords alone, the words stand in for the closeness that usually goes with them.
USUAL_CLOSENESS, CLOSENESS_PER_WORDS = 0.65, 0.7
# An English question shares no words with Chinese documents, so its meaning must decide alone.
FOREIGN_CLOSENESS, FOREIGN_STEEPNESS = 0.95, 8


def relevance(collection: Collection, query: Query, found: Candidates) -> float:
    """From 0 to 1."""
    if not found.hits or _names_an_unknown_matter(collection, query):
        return 0.0
    signs = _signs(collection, query, found.hits)
    guess = USUAL_CLOSENESS + CLOSENESS_PER_WORDS * signs["in_article"]
    signs["closeness"] = guess if found.closeness is None else min(found.closeness, 1.8)
    odds = BIAS + sum(weight * signs[name] for name, weight in WEIGHTS.items())
    if found.closeness is not None and all(map(str.isascii, query.words)) and len(query.words) > 1:
        odds = max(odds, FOREIGN_STEEPNESS * (signs["closeness"] - FOREIGN_CLOSENESS))
    return 1 / (1 + math.exp(-odds))


def _names_an_unknown_matter(collection: Collection, query: Query) -> bool:
    """In 有限公司注销要什么材料 the words that any guide has must not outweigh the one that none has."""
    things = particulars(query)
    if len(things) > FEW or not (query.asked.aspects or WORDS["handling"].search(query.text) or "多少" in query.text):
        return False
    # 育儿补贴 is two words, and unknown if either is.
    matters = [[each for each in things if each.spellings[0] in subject] for subject in query.subjects]
    matters += [[each] for each in things if each.subject]
    matters = [words for words in matters if words] or [[each] for each in things if _is_a_name(each)]
    return bool(matters) and all(any(_is_unknown(collection, each.spellings) for each in words) for words in matters)


def _is_unknown(collection: Collection, spellings: Sequence[str]) -> bool:
    return not any(len(collection.rows_holding(word)) for word in spellings)


def _is_a_name(concept: Concept) -> bool:
    """Short words may be everyday ones for something that the documents call otherwise."""
    word = concept.spellings[0]
    return len(word) > 3 and [tag[0] for _, tag in rjieba.tag(word, False)] == ["n"]


def _signs(collection: Collection, query: Query, hits: list[Hit]) -> dict[str, float]:
    concepts, best = query.concepts, hits[0]
    subjects = [concept for concept in concepts if concept.subject]
    unknown = [_is_unknown(collection, concept.spellings[:2]) for concept in subjects]
    total = sum(concept.weight for concept in concepts) + 0.3
    headings = [_heading(hit.article) for hit in hits[:3]]
    texts = [heading + normalize(hit.article.text) for heading, hit in zip(headings, hits, strict=False)]
    headed = {c: max(map(c.presence, headings)) for c in concepts if len(c.spellings[0]) > 1}
    document = int(collection.document_of[collection.rows_of([best.article.pk])[0]])
    votes = [(math.exp(2 * (hit.score - best.score)), hit.article.document_id) for hit in hits[:8]]
    return {
        "in_article": max(sum(c.weight * c.presence(text) for c in concepts) for text in texts) / total,
        "in_heading": max((concept.weight * presence for concept, presence in headed.items()), default=0.0),
        "in_document": sum(c.weight for c in concepts if collection.mentions(document, c.spellings)) / total,
        "agreement": sum(v for v, voted in votes if voted == best.article.document_id) / sum(v for v, _ in votes),
        "a_subject_unknown": any(unknown),
        "all_subjects_unknown": bool(subjects) and all(unknown),
        "subject_in_passing": bool(subjects) and not any(headed.get(concept) == 1 for concept in subjects),
        "size": math.log(len(collection)),
    }


def _heading(article: Article) -> str:
    return normalize(f"{heading_of(article)}\n{label_of(article)}\n{article.phrasings}\n")
