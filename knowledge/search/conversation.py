"""Decides how much of the conversation a question leans on, with no model."""

import math
from dataclasses import dataclass, replace
from functools import cache

import rjieba

from knowledge.search.candidates import Candidates, candidates
from knowledge.search.collection import Collection
from knowledge.search.meaning import Meaning
from knowledge.search.query import Concept, Query
from knowledge.search.ranking import Context, places_in
from knowledge.search.relevance import THRESHOLD, relevance, whole_text
from knowledge.search.terms import label_of
from knowledge.search.text import RUN, data_lines, normalize

EARLIER_MEANING, FADING = 0.4, 0.6
SHORT_QUESTION = 12


@dataclass(frozen=True)
class Turn:
    """A question, read with whatever it leans on."""

    query: Query
    meaning: Meaning | None
    context: Context
    found: Candidates
    relevance: float
    follows_up: bool = False


@cache
def cues(kind: str) -> frozenset[str]:
    return frozenset(
        word for line in data_lines("conversation.txt") if line.split()[0] == kind for word in line.split()[1:]
    )


def is_courtesy(query: Query) -> bool:
    return all(word in cues("courtesy") for run in RUN.findall(query.text) for word in rjieba.cut(run, False))


def next_turn(collection: Collection, query: Query, meaning: Meaning | None, last: Turn | None) -> Turn:
    places = (places_in(collection, last.query.text) or last.context.places) if last else ()
    context = Context(places=places)
    if last and not any(cue in query.text[:SHORT_QUESTION] for cue in cues("new_topic")):
        if turn := _following(collection, query, meaning, last, places):
            return turn
    found = candidates(collection, query, meaning, context)
    return Turn(query, meaning, context, found, relevance(collection, query, found))


def _following(
    collection: Collection, query: Query, meaning: Meaning | None, last: Turn, places: tuple[str, ...]
) -> Turn | None:
    return None
