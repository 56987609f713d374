"""From a question to the matter that it is about."""

from collections.abc import Sequence

from knowledge.items.fields import Field
from knowledge.items.finding.catalogue import catalogue_of
from knowledge.items.finding.copies import candidates_of
from knowledge.items.finding.matters import MAX_CANDIDATES, Certainty, Matter
from knowledge.models import Region
from knowledge.regions import all_regions
from knowledge.search.question.aspects import read_aspects
from knowledge.search.question.query import read_query
from knowledge.search.terms import pairs


def find_matter(
    question: str,
    knowledge_base_ids: Sequence[int],
    *,
    region: Region | None = None,
    current: int | None = None,
    earlier: Sequence[str] = (),
) -> Matter | None:
    """None if the knowledge bases hold no items in force. `current` is the item last answered about."""
    if not (catalogue := catalogue_of(knowledge_base_ids)):
        return None
    asked = read_aspects(question)
    query = read_query(asked.matter, {})
    words = [*query.words, *(word for official in query.translations.values() for word in official)]
    said = {pair for word in [asked.matter, *words] for pair in pairs(word)}
    scores = [len(said & name) / max(1, len(name)) for name in catalogue.index.pairs]
    follows_up = max(scores) < 0.3 and current in catalogue.entry_of
    if follows_up and current:
        scores[catalogue.entry_of[current]] = 1.0
    order = sorted(range(len(scores)), key=lambda entry: -scores[entry])[:MAX_CANDIDATES]
    lineages = {each.pk: each.lineage() for each in all_regions()}
    found = [each for n in order for each in candidates_of(catalogue.copies[n], scores[n], region, lineages)]
    best, second, *_ = [*(each.score for each in found), 0.0, 0.0]
    if best < 0.3:
        certainty = Certainty.NONE if set(query.words) - {"办", "办证", "办理", "办事", "证"} else Certainty.VAGUE
    else:
        certainty = Certainty.SURE if best - second > 0.15 else Certainty.SEVERAL
    return Matter(certainty, found[:MAX_CANDIDATES], tuple(Field[each.name] for each in asked.aspects), follows_up)
