"""A message as the finder reads it: what it mentions, its facets, and the fields that it asks for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from knowledge.items.fields import AMOUNT, Field
from knowledge.items.finding.reading.facets import ACTION, APPLICANT, Facet, facets_said
from knowledge.items.finding.reading.mentions import Mention, mentions_in, places_of, stress_at
from knowledge.items.finding.reading.phrases import edges_of
from knowledge.items.finding.reading.typos import Speller
from knowledge.items.finding.word_lists import pattern, wording
from knowledge.search.question.aspects import read_aspects
from knowledge.search.question.glossary import Glossary

# A pasted page costs no more than a long story.
LONGEST, EMBEDDED, STORY = 300, 100, 30
SLIGHT = 0.3
# In 停了，怎么恢复 the last action is the one wanted.
EARLIER_ACTION = 0.6


@dataclass(frozen=True)
class Reading:
    text: str  # without the words that ask for fields
    mentions: tuple[Mention, ...]
    facets: Mapping[Facet, float]
    fields: tuple[str, ...]
    applies: bool  # says 申请 or the like

    @property
    def subjects(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.subject]

    @property
    def things(self) -> list[Mention]:
        """The mentions other than those of its facets."""
        return [each for each in self.mentions if not any(each.typed in facet.official for facet in self.facets)]

    @property
    def is_story(self) -> bool:
        return len(self.text) > STORY

    @property
    def groups(self) -> set[str]:
        return {facet.group for facet in self.facets}

    @property
    def is_vague(self) -> bool:
        """我要办证, 丢了怎么办 and 要带什么 want something and name nothing."""
        named = [each for each in self.things if each.typed not in wording("wanting") and each.weight > SLIGHT]
        if named or any(facet.a_matter for facet in self.facets):
            return False
        return bool(self.fields or self.facets or any(word in self.text for word in wording("wanting")))

    @property
    def gist(self) -> str:
        """What is embedded: a small model knows the official words better than the everyday ones."""
        official = [next(iter(each.meanings)) for each in self.mentions if each.listed][:5]
        official += [facet.official[0] for facet in self.facets][:2]
        return " ".join([self.text[-EMBEDDED:], *(word for word in dict.fromkeys(official) if word not in self.text)])


def read(normalized: str, staff: Glossary, speller: Speller) -> Reading:
    whole = speller.mended(normalized[-LONGEST:])
    rest, amounts = pattern("amount").subn(" ", whole)
    asked = read_aspects(rest)
    text, edges = asked.matter, edges_of(asked.matter)
    cues = facets_said(text, edges)
    everyday = [found for found, facet in cues if facet.group != APPLICANT and found.phrase not in facet.official]
    if text != whole:
        # 办到哪了 and 哪里能看 share words with the asking.
        lost = [(found, facet) for found, facet in facets_said(whole, edges_of(whole)) if found.phrase not in text]
        cues += [(found, facet) for found, facet in lost if found.is_whole and found.phrase not in facet.official]
    last_clause = max((_clause_start(text, found.start) for found, facet in cues if facet.group == ACTION), default=0)
    facets = {
        facet: stress_at(found.end, text) * (EARLIER_ACTION if facet.group == ACTION and found.end < last_clause else 1)
        for found, facet in cues
    }
    fields = tuple(Field[aspect.name].value for aspect in asked.aspects) + (AMOUNT,) * bool(amounts)
    if Field.PLACE in fields and Field.LINK not in fields and any(facet.online for facet in facets):
        fields += (Field.LINK.value,)
    applies = bool(pattern("applying").search(whole) or (fields and "办" in whole))
    return Reading(text, mentions_in(text, edges, staff, places_of(everyday)), facets, fields, applies)


def _clause_start(text: str, place: int) -> int:
    return max((stop.end() for stop in re.finditer(r"\W", text[:place])), default=0)
