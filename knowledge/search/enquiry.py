"""A question in a conversation, from its words to what chat should do with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from knowledge.search.hits import Explanation, Hit, Retrieval
from knowledge.search.index.collection import Collection
from knowledge.search.question.aspects import asks_for_more
from knowledge.search.question.cues import is_courtesy
from knowledge.search.question.glossary import Glossary
from knowledge.search.question.matter import is_vague
from knowledge.search.question.query import Query, read_query
from knowledge.search.ranking.conversation import Conversation, Turn
from knowledge.search.ranking.named_articles import named_articles, without_citations
from knowledge.search.ranking.numbered import Numbered, numbered
from knowledge.search.ranking.relevance import THRESHOLD
from knowledge.search.ranking.rerank import reranked
from knowledge.search.ranking.sides import is_unlisted
from knowledge.search.selection.choices import MOST_CHOICES, choices_for, is_answered_as_asked
from knowledge.search.selection.districts import Whereabouts
from knowledge.search.selection.more import MORE, more_of
from knowledge.search.selection.passages import PASSAGES, named_hits, once, passages, with_referred
from knowledge.search.selection.rows import names_a_row, with_rows
from knowledge.text.spelling import RUN

EARLIER_QUESTIONS, REMEMBERED = 3, 20
SHOWN_TO_STAFF = 10


@dataclass(frozen=True)
class Enquiry:
    collection: Collection
    glossary: Glossary
    whereabouts: Whereabouts
    cited: Sequence[int]

    def answer(self, question: str, earlier: Sequence[str], page: int = 0) -> Explanation:
        query = read_query(question, self.glossary)
        if len(self.collection) and asks_for_more(question):
            return self._more(query, earlier)
        if not len(self.collection) or is_courtesy(query):
            # A question in a script that search cannot read has no words either, but needs a person.
            courteous = is_courtesy(query) and bool(RUN.search(query.text))
            return Explanation(Retrieval([], is_courtesy=courteous), query)
        if by_number := numbered(self.collection, query.text):
            return self._by_number(query, by_number)
        history = self._history(earlier)
        if history and (place := self._only_a_place(query)):
            query = read_query(place + self.whereabouts.without_places(history.pop().text), self.glossary)
        return self._by_name(query, history) or self._by_words(query, history, page)

    def _history(self, earlier: Sequence[str]) -> list[Query]:
        """The last few real questions, the first of which says what they are about."""
        read = [read_query(text, self.glossary) for text in earlier[-REMEMBERED:] if not asks_for_more(text)]
        read = [query for query in read if not (is_courtesy(query) or self._only_a_place(query))]
        older, recent = read[:-EARLIER_QUESTIONS], read[-EARLIER_QUESTIONS:]
        if all(map(is_vague, recent[:1])):
            recent[:1] = [query for query in older if not is_vague(query)][-1:] or recent[:1]
        return [self._with_title(query) for query in recent]

    def _with_title(self, query: Query) -> Query:
        by_number = numbered(self.collection, query.text)
        return read_query(by_number.by_title, self.glossary) if by_number and by_number.documents else query

    def _only_a_place(self, query: Query) -> str:
        """那海珠区呢 asks the last question again, of that place."""
        place = next((name for name in self.whereabouts.names if name in query.text), "")
        return place if place and not read_query(self.whereabouts.without_places(query.text), {}).words else ""

    def _without_region(self, query: Query) -> Query:
        """A region's name only misleads where articles are marked with that region, or where none has the name."""
        idle = [
            name
            for name, region in self.whereabouts.names.items()
            if name in query.text
            and (region.pk in self.collection.regions or not len(self.collection.rows_holding(name)))
        ]
        return read_query(re.sub("|".join(map(re.escape, idle)), "", query.text), self.glossary) if idle else query

    def _by_name(self, query: Query, history: list[Query]) -> Explanation | None:
        named = named_articles(self.collection, query.text, [read.text for read in history])
        if named.rows or named.missing:
            hits = named_hits(self.collection, named.rows, [])
            settled = self.whereabouts.settle(hits) if len({hit.article.document_id for hit in hits}) > 1 else None
            if settled and settled.to_ask:
                return Explanation(Retrieval([], regions=list(settled.to_ask), relevance=1.0), query, hits)
            hits = with_referred(self.collection, settled.hits if settled else hits)
            return Explanation(Retrieval(hits, named.missing, named.follows_up, relevance=1.0), query, hits)
        if named.is_elsewhere:
            # Articles of the same number, or of a law with a like name, must not pass for the one asked for.
            return self._by_words(read_query(without_citations(query.text), self.glossary), [])
        return None

    def _by_number(self, query: Query, found: Numbered) -> Explanation:
        rest = read_query(found.rest, self.glossary)
        if not found.documents:
            # Another document may repeal or amend it.
            quoting = [hit for hit in self._turn([query]).found.hits if found.is_quoted_in(hit.article.text)]
            missing = "" if quoting else "没有找到这个文号的现行文件。"
            return Explanation(Retrieval(quoting[:PASSAGES], missing, relevance=1.0), query, quoting)
        if len({document.number for document in found.documents}) > 1:
            choices = [f"{found.before}{each.number}{found.after}" for each in found.documents[:MOST_CHOICES]]
            return Explanation(Retrieval([], choices=choices, relevance=1.0), query)
        rows = [row for document in found.documents for row in self.collection.rows_in(document.pk)]
        titled = read_query(found.by_title, self.glossary)
        if named := [row for row in named_articles(self.collection, titled.text).rows if row in rows]:
            hits = named_hits(self.collection, named, [])
        else:
            ranked = self._turn([titled, rest]).found.hits if rest.words else []
            hits = [hit for hit in ranked if hit.article.document in found.documents]
            hits = hits or named_hits(self.collection, rows[:PASSAGES], [], "点名的文号")
        return Explanation(replace(passages(self.collection, hits), relevance=1.0), query, hits)

    def _by_words(self, query: Query, history: list[Query], page: int = 0) -> Explanation:
        turn = self._turn([*history, query])
        ranked = turn.found.hits
        if turn.is_vague and (entries := [hit for hit in ranked if is_answered_as_asked(turn.query, hit.article)]):
            turn = replace(turn, found=replace(turn.found, hits=entries), relevance=1.0)
        elif turn.is_vague:
            choices = choices_for(self.collection, turn.query, ranked)
            if len(choices) == 1 and turn.query.asked.aspects:
                turn = self._turn([read_query(choices[0], self.glossary)])
            elif choices:
                return Explanation(
                    Retrieval([], choices=choices, relevance=turn.relevance), query, ranked[:SHOWN_TO_STAFF]
                )
        if is_unlisted(query, [hit.article for hit in turn.found.hits]):
            turn = replace(turn, relevance=0.0)
        if turn.relevance < THRESHOLD and not names_a_row(self.collection, query, ranked):
            refusal = Retrieval([], follows_up=turn.follows_up, relevance=turn.relevance)
            return Explanation(refusal, turn.query, ranked[:SHOWN_TO_STAFF])
        asked = [*history[len(history) - turn.depth :], query]
        ranked = reranked(" ".join(read.text for read in asked[-2:]), turn.found.hits)
        found = replace(
            self._select(ranked, asked, page), follows_up=turn.follows_up, relevance=max(turn.relevance, THRESHOLD)
        )
        return Explanation(found, turn.query, once(found.hits + ranked[:SHOWN_TO_STAFF]))

    def _select(self, ranked: list[Hit], asked: list[Query], page: int) -> Retrieval:
        settled = self.whereabouts.settle(ranked)
        found = passages(self.collection, settled.hits)
        if settled.to_ask:
            return Retrieval([], regions=list(settled.to_ask), general=found.hits)
        return with_rows(self.collection, replace(found, note=settled.note), asked, page)

    def _more(self, query: Query, earlier: Sequence[str]) -> Explanation:
        real = [n for n, text in enumerate(earlier) if not (asks_for_more(text) or is_courtesy(read_query(text, {})))]
        if not real:
            return Explanation(more_of(self.collection, self.cited, []), query)
        page = 1 + sum(map(asks_for_more, earlier[real[-1] :]))
        last = replace(self, cited=()).answer(earlier[real[-1]], earlier[: real[-1]], page)
        if any(hit.text for hit in last.retrieval.hits[:1]) or not (last.retrieval.hits or self.cited):
            return replace(last, retrieval=replace(last.retrieval, follows_up=True))
        cited = self.cited or [hit.article.pk for hit in last.retrieval.hits[:MORE]]
        found = more_of(self.collection, cited, last.retrieval.hits)
        return Explanation(found, query, found.hits)

    def _turn(self, queries: list[Query]) -> Turn:
        conversation = Conversation(self.collection, self.glossary, list(self.whereabouts.names))
        return conversation.last_turn([self._without_region(query) for query in queries])
