"""What a question is about, apart from the words that any question about a service has."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import rjieba

from knowledge.search.question.query import Concept, Query, read_query
from knowledge.search.word_lists import Patterns, word_list

PATTERNS = Patterns("matters.toml")
WORDS = PATTERNS.section("words")
_STAGES = PATTERNS.section("stages")
SIDES = {
    name: {kind: PATTERNS.compile(source) for kind, source in side.items()}
    for name, side in PATTERNS.table["sides"].items()
}
_BEFORE, _LAST = 16, 30


class Point(NamedTuple):
    """Equal for two wordings of one question."""

    things: frozenset[str]
    aspects: frozenset[str]
    stages: frozenset[str]


def particulars(query: Query) -> list[Concept]:
    matter = query.asked.matter
    return [c for c in query.concepts if c.spellings[0] in matter and not WORDS["general"].fullmatch(c.spellings[0])]


def sides_asked(query: Query) -> list[str]:
    """Its aspects, and what else people ask of a rule at the end of a question: 会罚吗, 不服怎么办."""
    others = (name for name, side in SIDES.items() if "asks" in side and side["asks"].search(query.text[-_LAST:]))
    return [*query.asked.aspects, *others]


def is_vague(query: Query) -> bool:
    """我要办证 and 需要带什么材料 are about some service, but don't say which."""
    return bool(query.asked.aspects or WORDS["handling"].search(query.text)) and not particulars(query)


def stages_in(text: str) -> frozenset[str]:
    """The later stages of a paper's life that a normalized text speaks of, such as renewal."""
    return frozenset(name for name, pattern in _STAGES.items() if pattern.search(text))


@lru_cache(maxsize=2000)
def point_of(question: str) -> Point:
    query = read_query(question, {})
    things = frozenset(concept.spellings[:2][-1] for concept in particulars(query))
    return Point(things, frozenset(query.asked.aspects), stages_in(query.text))


def papers_named(query: Query) -> list[Concept]:
    """The certificates and cards that it names, also those that no list has, such as 摊位证."""
    papers = [concept for concept in query.concepts if any(map(is_paper, concept.spellings[:2]))]
    words = rjieba.cut(query.text, False)
    for word, ending in pairwise(words):
        is_thing = len(word) > 1 and word not in word_list("filler.txt") and not WORDS["general"].fullmatch(word)
        is_known = any(paper.spellings[0] in word + ending for paper in papers)
        if is_thing and WORDS["paper_ending"].fullmatch(ending) and not is_known:
            papers.append(Concept((word + ending,), 1.0))
    return papers


def papers_handled(query: Query) -> list[Concept]:
    """The papers that the asker wants to get, replace or renew, and not just to bring along."""
    if not (query.asked.aspects or WORDS["handling"].search(query.text)):
        return []
    return [paper for paper in papers_named(query) if treats(query.text, paper.spellings[0])]


def is_paper(word: str) -> bool:
    return bool(WORDS["paper"].fullmatch(word)) and not WORDS["not_a_paper"].fullmatch(word)


def treats(text: str, paper: str) -> bool:
    """Whether a normalized text speaks of the paper itself: 持本人身份证 does not."""
    at = text.find(paper)
    while at >= 0 and WORDS["in_passing"].search(text, max(0, at - _BEFORE), at):
        at = text.find(paper, at + 1)
    return at >= 0
