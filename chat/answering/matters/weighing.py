"""In an app that holds both, whether a question is for its service items or for its other documents."""

from collections.abc import Sequence

from chat.answering.matters.words import matter_of, pattern
from knowledge.items.fields import AMOUNT, Field
from knowledge.items.finding import Candidate, Certainty, Matter
from knowledge.models import ServiceItem
from knowledge.search import Retrieval
from knowledge.search.question.query import Concept
from knowledge.text.spelling import normalize
from knowledge.text.titles import spoken_key, title_key

# By how much of the question's words one side must explain more than the other, where the other is the likelier.
LEAD = 0.25
SOUND_RELEVANCE = 0.5
# What a law or a guide sets for a whole family of items.
COMMON_FIELDS = {Field.CONDITIONS, Field.MATERIALS, Field.TIME, Field.FEE}


def names_a_document(question: str, matter: Matter, retrieval: Retrieval) -> bool:
    """By its title, an article or its number. An item's own name may hold a title too."""
    text = spoken_key(normalize(question))
    titles = {spoken_key(title_key(hit.article.document.title)) for hit in retrieval.hits}
    named = [spoken_key(normalize(each.name)) for each in matter.candidates]
    longest_name = max((len(name) for name in named if name in text), default=0)
    is_titled = any(title in text and len(title) > longest_name for title in titles)
    return bool(retrieval.missing) or retrieval.relevance >= 1 or is_titled


def documents_fit_better(question: str, matter: Matter, retrieval: Retrieval) -> bool:
    if matter.certainty is Certainty.NONE:
        return True
    if matter.certainty is Certainty.VAGUE:
        return bool(retrieval.hits or retrieval.regions or (retrieval.choices and not matter.candidates))
    if not retrieval.hits:
        return False
    rest = normalize(question).replace(normalize(matter.candidates[0].name), "")
    if pattern("about_rules").search(rest) or AMOUNT in matter.fields:
        return documents_cover(question, matter.candidates[0], retrieval)
    if retrieval.relevance < SOUND_RELEVANCE or not set(matter.fields) <= COMMON_FIELDS:
        return False
    concepts = matter_of(question).concepts
    by_item = _explained(concepts, _words_for(matter.candidates[0]))
    if matter.certainty is Certainty.SEVERAL and matter.fields:
        return _explained(concepts, retrieval.hits[0].article.document.title) >= by_item
    return _by_text(concepts, retrieval) > by_item + (LEAD if matter.fields or pattern("errand").search(rest) else 0)


def documents_cover(question: str, item: Candidate, retrieval: Retrieval) -> bool:
    """Whether they explain the question nearly as well as the item does."""
    if not retrieval.hits:
        return False
    concepts = matter_of(question).concepts
    return _by_text(concepts, retrieval) > _explained(concepts, _words_for(item)) - LEAD


def _by_text(concepts: Sequence[Concept], retrieval: Retrieval) -> float:
    articles = [hit.article for hit in retrieval.hits[:2]]
    return max(_explained(concepts, f"{each.document.title} {each.clause} {each.text}") for each in articles)


def _words_for(candidate: Candidate) -> str:
    everyday = ServiceItem.objects.filter(pk__in=candidate.item_ids).values_list("everyday", "phrasings")
    return " ".join([candidate.label, *(words for row in everyday for words in row)])


def _explained(concepts: Sequence[Concept], text: str) -> float:
    text, total = normalize(text), sum(concept.weight for concept in concepts)
    return sum(concept.weight * concept.presence(text) for concept in concepts) / total if total else 0.0
