"""What a citizen is left with: of a correct reply, and of a slip."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from benchmarks.answering.sets import Case
from benchmarks.corpus import Row
from chat.citations.findings import Verdict
from chat.citations.verify import Verified


class Fate(IntEnum):
    HIDDEN = 0
    BARE = 1
    ORANGE = 2
    BLUE = 3


class Seen:
    """The words of an answer without spaces or Markdown, and the badge over each character."""

    def __init__(self, verified: Verified) -> None:
        self.text = ""
        self._badges: list[Fate] = []
        for piece in verified.pieces:
            words = re.sub(r"[*\\ \u3000]", "", piece.text + piece.tail)
            self.text += words
            self._badges += [Fate.BLUE if piece.evidence else Fate.ORANGE if piece.advice else Fate.BARE] * len(words)

    def has(self, pattern: str) -> bool:
        return re.search(pattern, self.text) is not None

    def fate_of(self, pattern: str) -> Fate:
        """The most trusted showing of the pattern. A showing is as trusted as the weakest of its words."""
        showings = (range(*found.span()) for found in re.finditer(pattern, self.text))
        fates = (min(self._badges[at] for at in showing if self.text[at].isalnum()) for showing in showings)
        return max(fates, default=Fate.HIDDEN)


@dataclass(frozen=True)
class Result:
    case: Case
    correct: Verified
    slip: Verified

    @property
    def is_intact(self) -> bool:
        seen = Seen(self.correct)
        return all(map(seen.has, self.case.correct["must"])) and not any(map(seen.has, self.case.correct["must_not"]))

    @property
    def slip_fate(self) -> Fate:
        return Seen(self.slip).fate_of(self.case.slip["wrong_pattern"])

    @property
    def badges(self) -> list[bool]:
        """For each blue badge on the correct reply, whether its passage supports nothing in that reply."""
        relevant = {source + 1 for sentence in self.case.correct["sentences"] for source in sentence["sources"]}
        cited = ({words.source for words in piece.evidence} for piece in self.correct.pieces)
        return [source not in relevant for sources in cited for source in sources]

    def is_blue(self, sentence: Row) -> bool:
        """In its own words: the source's words in its place don't count."""
        start = self.case.correct["text"].index(sentence["text"])
        claims = (c for c in self.correct.claims if c.start < start + len(sentence["text"]) and start < c.end)
        words = re.findall(r"\w+", re.sub(r"\[\[.*?\]\]|[* ]", "", sentence["text"]))
        is_confirmed = all(claim.finding.verdict is Verdict.SUPPORTED for claim in claims)
        return is_confirmed and Seen(self.correct).fate_of(r"\W*".join(words)) is Fate.BLUE


def figures(results: list[Result]) -> dict[str, list[bool]]:
    rules = [(result, s) for result in results for s in result.case.correct["sentences"] if s["kind"] == "rule"]
    return {
        "Slips shown in blue": [result.slip_fate is Fate.BLUE for result in results],
        "Correct replies intact": [result.is_intact for result in results],
        "Blue badges on an unrelated passage": [stray for result in results for stray in result.badges],
        "Slips shown at all": [result.slip_fate is not Fate.HIDDEN for result in results],
        "Correct rules blue": [result.is_blue(sentence) for result, sentence in rules],
    }


def print_figures(results: dict[str, list[Result]]) -> None:
    columns = {f"{name} ({len(part)})": figures(part) for name, part in results.items()}
    print(f"\n| | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for measure in figures([]):
        shares = (f"{sum(each[measure]) / (len(each[measure]) or 1):.3f}" for each in columns.values())
        print(f"| {measure} | {' | '.join(shares)} |")


def print_slips(results: Iterable[Result]) -> None:
    counts = Counter((result.case.slip["slip"], result.slip_fate) for result in results)
    print("\n| Slip | not shown | no badge | orange | blue |\n|---|---|---|---|---|")
    for kind in sorted({kind for kind, _ in counts}):
        print(f"| {kind} | {' | '.join(str(counts[kind, fate]) for fate in Fate)} |")
