"""Decides how much of the conversation a question leans on, with no model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from knowledge.search.index.collection import Collection
from knowledge.search.question.cues import OPENING, has_cue, opens_a_topic, strays
from knowledge.search.question.glossary import Glossary
from knowledge.search.question.matter import is_vague, papers_handled, papers_named, particulars, treats
from knowledge.search.question.query import Concept, Query, read_query
from knowledge.search.ranking.candidates import Candidates, candidates
from knowledge.search.ranking.meaning import Meaning, meanings_of
from knowledge.search.ranking.papers import about_the_paper
from knowledge.search.ranking.relevance import THRESHOLD, relevance
from knowledge.search.ranking.scoring import Context, places_in
from knowledge.text.spelling import normalize

EARLIER_MEANING, FADING = 0.25, 0.6
STANDS_ALONE = 0.4
_ELLIPTICAL = re.compile(r"(?:那么?)?(.{1,12}?)的?呢\W*|(?:那么?|换成|改成)(.{1,6}?)\W*")


@dataclass(frozen=True)
class Turn:
    """A question, read with whatever it leans on."""

    query: Query
    meaning: Meaning | None
    context: Context
    found: Candidates
    relevance: float
    depth: int  # how many earlier questions it leans on

    @property
    def follows_up(self) -> bool:
        return self.depth > 0

    @property
    def is_vague(self) -> bool:
        """Neither the question nor any that it leans on says which matter it is about."""
        return not self.context.topic and is_vague(self.query)


@dataclass(frozen=True)
class Conversation:
    collection: Collection
    glossary: Glossary
    region_names: Sequence[str] = ()

    def last_turn(self, queries: Sequence[Query]) -> Turn:
        first, *later = zip(queries, meanings_of([query.gist for query in queries]), strict=True)
        home = tuple(name for name in self.region_names if name in self.collection.by_place)
        turn = self._turn(*first, Context(home=home))
        for query, meaning in later:
            turn = self._next_turn(query, meaning, turn)
        return turn

    def _turn(self, query: Query, meaning: Meaning | None, context: Context, depth: int = 0) -> Turn:
        found = candidates(self.collection, query, meaning, context)
        found = replace(found, hits=about_the_paper(query, found.hits))
        return Turn(query, meaning, context, found, relevance(self.collection, query, found), depth)

    def _next_turn(self, query: Query, meaning: Meaning | None, last: Turn) -> Turn:
        # A place, once named, holds through changes of topic.
        context = Context(
            places=places_in(self.collection, last.query.text) or last.context.places, home=last.context.home
        )
        if not opens_a_topic(query):
            is_answered = last.relevance >= THRESHOLD and last.found.hits
            follow = self._after_menu if last.is_vague else self._after_answer if is_answered else self._after_refusal
            if turn := follow(query, meaning, context, last):
                return turn
        return self._turn(query, meaning, context)

    def _after_menu(self, query: Query, meaning: Meaning | None, context: Context, last: Turn) -> Turn | None:
        """居住证, in reply to which matter 需要带什么材料 is about, asks for its materials."""
        if query.asked.aspects or len(particulars(query)) > 2 or not self._subjects(query):
            return None
        asked = read_query(f"{query.text.rstrip('?。')}{last.query.text}", self.glossary)
        return self._turn(asked, meanings_of([asked.gist])[0], context, last.depth + 1)

    def _after_refusal(self, query: Query, meaning: Meaning | None, context: Context, last: Turn) -> Turn | None:
        """要多少钱 after a question that was out of scope is still about that, not about whatever has a fee."""
        if self._subjects(query):
            return self._asked_again(query, context, last, "")
        if len(query.text) > OPENING and not has_cue(query):
            return None
        return self._turn(
            last.query.joined(query), meaning and meaning.leaning(last.meaning, 1.0), context, last.depth + 1
        )

    def _after_answer(self, query: Query, meaning: Meaning | None, context: Context, last: Turn) -> Turn | None:
        documents = self._documents(last)
        leading = max(documents, key=documents.__getitem__)
        title = normalize(self.collection.titles[leading].text)
        known = [concept for concept in query.concepts if self.collection.mentions(leading, concept.spellings)]
        matters = [matter for matter in self.collection.by_matter if matter in query.text and matter not in title]
        if matters and (turn := self._asked_again(query, context, last, title)):
            return turn
        topic = last.context.topic.joined(last.query) if last.context.topic else last.query
        in_hand = " ".join([title, *(word for paper in papers_handled(topic) for word in paper.spellings)])
        if any(paper.presence(in_hand) < 1 for paper in papers_handled(query)):
            return self._asked_again(query, context, last, title)
        brought = [
            paper for paper in papers_named(query) if paper in known and not treats(query.text, paper.spellings[0])
        ]
        subjects = [concept for concept in self._subjects(query) if concept not in brought]
        new = [concept for concept in subjects if concept.presence(f"{title} {last.query.text}") < 1]
        moved = places_in(self.collection, query.text)
        replaces = moved or any(concept not in known or self.collection.is_titled(concept) for concept in new)
        if replaces and (turn := self._asked_again(query, context, last, title)):
            return turn
        cued = has_cue(query)
        if any(concept not in known for concept in new) or strays(query, known, cued):
            return None
        # A subject that the last document also has starts afresh only if the question stands by itself.
        if subjects and not cued and (alone := self._turn(query, meaning, context)).relevance >= STANDS_ALONE:
            return alone
        terms = {term: FADING * weight for term, weight in last.context.terms.items()} | last.query.terms
        context = replace(
            context,
            terms=terms,
            documents={} if moved else documents,
            topic=topic,
            row=int(self.collection.rows_of([last.found.hits[0].article.pk])[0]),
        )
        meaning = meaning and meaning.leaning(last.meaning, EARLIER_MEANING)
        found = candidates(self.collection, query, meaning, context)
        found = replace(found, hits=about_the_paper(topic, found.hits) or found.hits)
        return Turn(query, meaning, context, found, last.relevance, last.depth + 1)

    def _subjects(self, query: Query) -> list[Concept]:
        return [concept for concept in query.concepts if concept.subject or self.collection.is_titled(concept)]

    def _documents(self, last: Turn) -> dict[int, float]:
        """The documents that the last answer drew on, the first at 1."""
        hits = last.found.hits[2::-1]
        numbers = self.collection.document_of[self.collection.rows_of([hit.article.pk for hit in hits])].tolist()
        drawn = {n: max(0.0, 1 - 2 * (hits[-1].score - hit.score)) for n, hit in zip(numbers, hits, strict=True)}
        # A rule and its FAQ are about one matter, and the next answer may be in either.
        leading = self.collection.titles[numbers[-1]]
        kin = [
            n
            for n in self.collection.by_matter.get(leading.matter, [])
            if self.collection.titles[n].places == leading.places
        ]
        return {numbers[-1]: 1.0} | drawn | dict.fromkeys(kin, 1.0)

    def _asked_again(self, query: Query, context: Context, last: Turn, title: str) -> Turn | None:
        """After 居住证要多少钱, 那护照呢 asks 护照要多少钱, and 那白河呢 asks the same of another place."""
        if not (short := _ELLIPTICAL.fullmatch(query.text)) or len(query.concepts) > 2:
            return None
        old = [*context.places] if places_in(self.collection, query.text) else []
        if not old or any(concept.subject for concept in query.concepts):
            old += [c.spellings[0] for c in last.query.concepts if c.subject or c.spellings[0] in title]
        else:
            context = replace(context, terms=last.context.terms)
        rest = re.sub("|".join(map(re.escape, [word for word in old if word not in query.text])), "", last.query.text)
        asked = read_query((short[1] or short[2]) + rest, self.glossary)
        return self._turn(asked, meanings_of([asked.gist])[0], context, last.depth + 1)
