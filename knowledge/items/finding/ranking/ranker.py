"""Reads the messages of one conversation and weighs them against one catalogue."""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import mul

from knowledge.items.finding.matters import MENU, Certainty
from knowledge.items.finding.ranking.doubts import is_absent, is_doubtful, is_one_of_many, is_unlikely
from knowledge.items.finding.ranking.evidence import Evidence, evidence_for
from knowledge.items.finding.ranking.index import Index
from knowledge.items.finding.ranking.odds import WORTH_A_MENU, Odds, odds_of, scores_of
from knowledge.items.finding.ranking.postings import Column, Rows
from knowledge.items.finding.reading.message import Reading, read
from knowledge.search.question.glossary import Glossary

UNLIKELY = 0.45


@dataclass(frozen=True)
class Ranker:
    index: Index
    glossary: Glossary
    closeness: Callable[[str], Column | None]  # of each entry to a text; None without an embedder
    _readings: dict[str, Reading] = field(default_factory=dict)

    def read(self, normalized: str) -> Reading:
        if normalized not in self._readings:
            self._readings[normalized] = read(normalized, self.glossary, self.index.speller)
        return self._readings[normalized]

    def evidence(self, reading: Reading) -> Evidence:
        return evidence_for(reading, self.index, self.closeness(reading.gist) if reading.text else None)

    def odds(self, reading: Reading, among: Rows | None = None) -> Odds:
        return odds_of(scores_of(self.evidence(reading)), among)

    def certainty(self, reading: Reading, odds: Odds) -> Certainty:
        if odds.has_a_leader and not is_doubtful(reading, self.index, odds.rows[0], odds.rows[1:MENU]):
            return Certainty.SURE
        shares = (UNLIKELY if is_unlikely(reading, self.index, row) else 1 for row in odds.rows[: 2 * MENU])
        chance = sum(map(mul, shares, odds.chances)) * (UNLIKELY if is_absent(reading, self.index) else 1)
        if chance >= WORTH_A_MENU:
            return Certainty.SEVERAL
        is_named = any(is_one_of_many(reading, self.index, row) for row in odds.rows[:MENU])
        return Certainty.SEVERAL if is_named else Certainty.NONE
