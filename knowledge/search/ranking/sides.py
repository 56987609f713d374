"""Where every article repeats the subject, what counts is which side of it an article settles, and at what stage."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from knowledge.models import Article
from knowledge.search.question.aspects import Aspect
from knowledge.search.question.matter import SIDES, WORDS, papers_named, particulars, sides_asked, stages_in
from knowledge.search.question.query import Concept, Query
from knowledge.search.terms import label_of

ASKED_SIDE, OTHER_STAGE = 0.7, -0.5
# 怎么办理 asks for these, though for none of them in particular.
_OF_APPLYING = {Aspect.CONDITIONS: 0.6, Aspect.MATERIALS: 0.6, Aspect.PLACE: 0.5, Aspect.STEPS: 0.5}
# The more else a question says, the less its asking words decide.
DILUTION = 0.3
APART_FROM_SUBJECT, UNNAMED = 0.6, 0.3
EARLIER_MATTER = 0.5
LOOKED_AT = 600
SIDE, STAGE = "所问的方面", "不是所问的环节"
_PUNCTUATION = str.maketrans("，：；（）％？", ",:;()%?")


def settles(article: Article, side: str) -> bool:
    patterns = SIDES[side]
    return bool(patterns["heading"].search(label_of(article)) or patterns["text"].search(_plain(article.text)))


def is_unlisted(query: Query, articles: Sequence[Article]) -> bool:
    """A phone number or opening hours are unmistakable, so articles that show none have none to give."""
    aspects = query.asked.aspects
    if not aspects or not set(aspects) <= {Aspect.PHONE, Aspect.HOURS} or len(particulars(query)) > 1:
        return False
    return not any(settles(article, aspect) for article in articles for aspect in aspects)


@dataclass(frozen=True)
class Wanted:
    query: Query
    topic: Query | None = None  # the questions that it follows up

    def parts(self, articles: Sequence[Article]) -> list[dict[str, float]]:
        """Matter first: the right side of another matter earns little."""
        if not self._sides:
            return [{} for _ in articles]
        held = [UNNAMED + self._matter_held(article) for article in articles]
        return [self._parts(article, own / max(held)) for article, own in zip(articles, held, strict=True)]

    def is_about(self, title: str) -> bool:
        return self.topic is not None or any(word in title for word in self._subjects)

    def is_all_in(self, title: str) -> bool:
        """Whether the title says all that the question does but for the side, so that words tell no article apart."""
        is_titled = all(any(word in title for word in concept.spellings[:2]) for concept in self._particulars)
        return is_titled and not self._sides.keys().isdisjoint(Aspect) and not stages_in(self.query.text)

    def _matter_held(self, article: Article) -> float:
        words = f"{article.document.title} {article.clause} {article.phrasings} {article.text}"
        return sum(weight for weight, spellings in self._matter if any(spelling in words for spelling in spellings))

    @cached_property
    def _matter(self) -> list[tuple[float, tuple[str, ...]]]:
        earlier = particulars(self.topic) if self.topic else []
        shares = [
            *((1.0, concept) for concept in self._particulars),
            *((EARLIER_MATTER, concept) for concept in earlier),
        ]
        return [(share * c.weight, c.spellings[:2]) for share, c in shares if len(c.spellings[:2][-1]) > 1]

    def _parts(self, article: Article, on_the_matter: float) -> dict[str, float]:
        label, text = label_of(article), _plain(article.text)
        found = [weight * self._evidence(side, label, text) for side, weight in self._sides.items()]
        return {
            SIDE: ASKED_SIDE * self._focus * on_the_matter * max(found),
            STAGE: OTHER_STAGE * self._focus * self._is_of_another_stage(label, text),
        }

    @cached_property
    def _sides(self) -> dict[str, float]:
        asked = sides_asked(self.query)
        is_plain = not stages_in(self.query.text) and len(self._particulars) <= 2
        if not asked and is_plain and WORDS["how_to_apply"].search(self.query.text):
            return {str(aspect): weight for aspect, weight in _OF_APPLYING.items()}
        return dict.fromkeys(asked, 1.0)

    @cached_property
    def _particulars(self) -> list[Concept]:
        return particulars(self.query)

    @cached_property
    def _focus(self) -> float:
        return 1 / (1 + DILUTION * max(0, sum(concept.weight for concept in self._particulars) - 1))

    @cached_property
    def _subjects(self) -> list[str]:
        return [word for concept in self.query.concepts if concept.subject for word in concept.spellings[:2]]

    @cached_property
    def _is_procedure(self) -> bool:
        return any(WORDS["handling"].search(q.text) or papers_named(q) for q in filter(None, [self.query, self.topic]))

    @cached_property
    def _stages(self) -> frozenset[str]:
        """Empty for a first application, which is what people mean unless they say otherwise."""
        own = stages_in(self.query.gist)
        is_its_own = own or WORDS["applying"].search(self.query.text)
        return own if is_its_own or not self.topic else stages_in(self.topic.gist)

    def _evidence(self, side: str, label: str, text: str) -> float:
        patterns = SIDES[side]
        if patterns["heading"].search(label):
            return 1.0
        if not (found := patterns["text"].search(text)):
            return 0.0
        sentence = text[text.rfind("。", 0, found.start()) + 1 : (text + "。").index("。", found.end())]
        is_together = not self._subjects or any(word in sentence for word in self._subjects)
        return 1.0 if is_together else APART_FROM_SUBJECT

    def _is_of_another_stage(self, label: str, text: str) -> bool:
        if self._sides.keys().isdisjoint(Aspect) or not self._is_procedure:
            return False
        if not self._stages:
            opening = label if stages_in(label) else label + re.split("[。:]", text, maxsplit=1)[0]
            return bool(stages_in(opening)) and not WORDS["applying"].search(opening)
        own = stages_in(label + text) - {"holding"}
        return bool(own) and own.isdisjoint(self._stages)


def _plain(text: str) -> str:
    return text[:LOOKED_AT].translate(_PUNCTUATION)
