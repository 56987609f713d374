"""Decides whether a message stays on the last matter, moves within its family, answers a menu or starts afresh."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from knowledge.items.finding.exact_names import named_in
from knowledge.items.finding.matters import FAR_BEHIND, Certainty
from knowledge.items.finding.ranking.index import HELD
from knowledge.items.finding.ranking.odds import Odds
from knowledge.items.finding.ranking.ranker import Ranker
from knowledge.items.finding.reading.facets import ACTION, SERVICE, without_facets
from knowledge.items.finding.reading.mentions import is_brought
from knowledge.items.finding.reading.message import Reading
from knowledge.items.finding.word_lists import pattern, wording
from knowledge.search.question.aspects import asks_for_more

REMEMBERED = 4
EARLIER_STRESS = 0.8
# The weight of words that the last matter can't account for, from which a message is about something else.
STRAYING, IN_PASSING = 0.6, 0.3
# How much better a relative must fit the new words to take over.
GAIN = 0.3


@dataclass(frozen=True)
class Turn:
    certainty: Certainty
    odds: Odds
    fields: tuple[str, ...]


@dataclass(frozen=True)
class Conversation:
    """All texts are normalized. `current` is the row of the entry last answered about."""

    ranker: Ranker
    current: int | None
    earlier: Sequence[str]

    def turn(self, question: str) -> Turn:
        now = self.ranker.read(question)
        if named := named_in(question, self.ranker):
            fields = self._carried(question, named.rest).fields
            return Turn(Certainty.SURE, self.ranker.odds(now).led_by(named.row), fields)
        if pattern("new_topic").match(question):
            return self._ranked(now)
        if self.current is not None and not self._has_left(self.current):
            turn = self._after_answer(question, now, self.current)
        else:
            turn = self._after_no_answer(question, now) if self.earlier else None
        return turn or self._ranked(self._carried(question, now))

    def _has_left(self, current: int) -> bool:
        """Whether the citizen has since asked about something else, and got a menu or no item."""
        for question in reversed(self.earlier[-REMEMBERED:]):
            reading = self.ranker.read(question)
            if subjects := [each for each in reading.subjects if not is_brought(each, question)]:
                if self.ranker.index.naming(subjects)[current] >= HELD:
                    return False
                return self.ranker.odds(reading).chance_of(current) < FAR_BEHIND
        return False

    def _ranked(self, reading: Reading, odds: Odds | None = None) -> Turn:
        odds = odds or self.ranker.odds(reading)
        certainty = Certainty.VAGUE if reading.is_vague else self.ranker.certainty(reading, odds)
        return Turn(certainty, odds, reading.fields)

    def _carried(self, question: str, now: Reading) -> Reading:
        """After 护照丢了要多少钱, 那身份证呢 asks the same of another paper. So does 身份证 after 要多少钱."""
        if not self.earlier:
            return now
        last = self.ranker.read(self.earlier[-1])
        if not _is_elliptical(question) and not (last.is_vague and (self.current is None or not last.fields)):
            return now
        return replace(
            now, facets=now.facets or last.facets, fields=now.fields or last.fields, applies=now.applies or last.applies
        )

    def _after_answer(self, question: str, now: Reading, current: int) -> Turn | None:
        index = self.ranker.index
        if self._has_new_subject(question, now, current):
            return None
        if now.subjects and now.applies and not now.facets and not pattern("pointing").search(question):
            # 居住证怎么申请 is a whole question, whatever was said of 居住证 before.
            return self._staying(now, current) if now.fields and not pattern("applying").search(question) else None
        name = self.ranker.read(without_facets(index.names[current], now.groups))
        joint = _joined(replace(name, fields=self.ranker.read(self.earlier[-1]).fields if self.earlier else ()), now)
        fit = index.accounting_for(now.mentions) + index.families.serving(now.facets)
        kin = index.kin_of(current)
        better = kin[fit[kin] > fit[current] + GAIN]
        strays = self._strays(question, now, current)
        if len(better) and not self._strays(question, now, int(better[np.argmax(fit[better])])):
            moved = self._ranked(joint, self.ranker.odds(joint, better))
            if moved.certainty is not Certainty.NONE and (now.facets or not now.fields or strays):
                return moved
        if strays or not (now.fields or now.facets or pattern("asking").search(question) or asks_for_more(question)):
            return None
        other = [facet for facet in now.facets if facet.group == ACTION and not facet.usual]
        if (other or (SERVICE in now.groups and not now.fields)) and not set(now.facets) & index.families.facets_of(
            current
        ):
            return self._ranked(joint, self.ranker.odds(joint, np.delete(np.arange(len(index)), current)))
        return self._staying(now if now.things else self._carried(question, now), current)

    def _staying(self, now: Reading, current: int) -> Turn:
        return Turn(Certainty.SURE, self.ranker.odds(now).led_by(current), now.fields)

    def _after_no_answer(self, question: str, now: Reading) -> Turn | None:
        """The last reply was a menu, or about no item, so what was asked then still stands."""
        before = self._standing_question()
        if not before.mentions or before.is_vague:
            return None
        known = {word for mention in before.mentions for word in mention.meanings}
        joint = _joined(before, now)
        odds = self.ranker.odds(joint)
        new = [mention for mention in now.subjects if known.isdisjoint(mention.meanings)]
        if new and self.ranker.index.naming(before.subjects or before.mentions, new)[odds.rows[0]] < HELD:
            return None
        if not new and now.subjects and (now.fields or now.applies):
            return None
        return None if self._strays(question, now, odds.rows[0]) else self._ranked(joint, odds)

    def _standing_question(self) -> Reading:
        standing = self.ranker.read(self.earlier[-1])
        for text in reversed(self.earlier[-REMEMBERED:-1]):
            if standing.subjects or any(mention.weight > STRAYING for mention in standing.mentions):
                break
            standing = _joined(self.ranker.read(text), standing)
        return standing

    def _has_new_subject(self, question: str, now: Reading, current: int) -> bool:
        index = self.ranker.index
        new = [each for each in now.subjects if index.naming([each])[current] < HELD and not is_brought(each, question)]
        return bool(new) and not (index.naming(new)[index.families.of(current)] >= HELD).any()

    def _strays(self, question: str, now: Reading, row: int) -> bool:
        """Words in the asking clause name a matter (养鸽子要什么材料); elsewhere they may be a mere circumstance."""
        *_, asking = re.findall(r"[^,.;!?。]+", question) or [""]
        strange = [
            each
            for each in now.things
            if not (
                self.ranker.index.knows(row, each) or each.typed in wording("incidental") or is_brought(each, question)
            )
        ]
        weight = sum(each.weight * (1 if each.listed or each.typed in asking else IN_PASSING) for each in strange)
        if pattern("pointing").search(question):
            return weight > 2 * STRAYING
        return weight > (STRAYING if now.fields or now.facets or len(strange) < len(now.things) else STRAYING / 3)


def _is_elliptical(question: str) -> bool:
    return bool(pattern("elliptical").fullmatch(question))


def _joined(before: Reading, now: Reading) -> Reading:
    faded = (replace(each, stress=EARLIER_STRESS * each.stress) for each in before.mentions)
    mentions = {each.typed: each for each in (*faded, *now.mentions)}
    kept = {facet: stress for facet, stress in before.facets.items() if facet.group not in now.groups}
    # 丢了 asks the last question again, and 丢了怎么办 a general one.
    text, fields = f"{before.text} {now.text}", now.fields or (() if pattern("how").search(now.text) else before.fields)
    return Reading(text, tuple(mentions.values()), {**kept, **now.facets}, fields, now.applies or before.applies)
