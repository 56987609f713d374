"""What a message's own words say of its place in a conversation."""

from functools import cache

import rjieba

from knowledge.search.question.matter import particulars
from knowledge.search.question.query import Concept, Query
from knowledge.search.word_lists import data_lines
from knowledge.text.spelling import RUN

# How far the words that the last answer's document lacks may outweigh those that it has: with a cue, and without.
STRAYING = {True: 0.8, False: 0.3}
OPENING = 12


@cache
def _cues(kind: str) -> tuple[str, ...]:
    lines = map(str.split, data_lines("conversation.txt"))
    return tuple(word for name, *words in lines if name == kind for word in words)


def is_courtesy(query: Query) -> bool:
    return all(word in _cues("courtesy") for run in RUN.findall(query.text) for word in rjieba.cut(run, False))


def has_cue(query: Query) -> bool:
    words = rjieba.cut(query.text, False)
    points = any(cue in (words if len(cue) == 1 else query.text) for cue in _cues("pointing"))
    return points or query.text.startswith(_cues("opening"))


def strays(query: Query, known: list[Concept], cued: bool) -> bool:
    """Whether its own words lead away from the last answer's document, which has the `known` ones."""
    own = particulars(query)
    # The glossary's phrases, such as 多久能拿, are things asked of any service, whether its document says or not.
    strange = [concept for concept in own if concept not in known and concept.spellings[0] not in query.translations]
    familiar = [concept for concept in own if concept in known and len(concept.spellings[0]) > 1]
    return sum(concept.weight for concept in strange) - 2 * sum(concept.weight for concept in familiar) > STRAYING[cued]


def opens_a_topic(query: Query) -> bool:
    return any(cue in query.text[:OPENING] for cue in _cues("new_topic"))
