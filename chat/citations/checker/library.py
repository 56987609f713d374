"""Finding the provisions that may bear on a claim. Only those are ever parsed."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from chat.citations.checker.clauses import SAME, Clause, Link, Vocabulary
from chat.citations.checker.provisions import Provision, Source
from chat.citations.checker.terms import Term
from chat.citations.findings import Passage
from knowledge.text.spelling import fold

_ALL_READ_UP_TO = 120
_CANDIDATES = 40
_POSTINGS_READ = 8_000
# Each figure of a claim is compared with every figure of its kind, so those of the candidates are limited too.
_FIGURES_READ = 300


class Candidates:
    """Provisions, with an index from words to the provisions that hold them."""

    def __init__(self, provisions: Sequence[Provision]) -> None:
        self.provisions = provisions
        self._holders: dict[Clause, list[Provision]] = defaultdict(list)
        for provision in provisions:
            for clause in provision.in_context:
                self._holders[clause].append(provision)
        self.vocabulary = Vocabulary(self._holders)

    def links(self, term: Term) -> dict[Provision, list[Link]]:
        found: dict[Provision, list[Link]] = {}
        for link in self.vocabulary.matches(term):
            for provision in self._holders[link.clause]:
                found.setdefault(provision, []).append(link)
        return found

    def holders(self, term: Term) -> list[Provision]:
        """The provisions that have a word of the same meaning."""
        return [p for p, links in self.links(term).items() if any(link.score >= SAME for link in links)]


class Library:
    def __init__(self, passages: Sequence[Passage], question: str) -> None:
        self.sources = sources = [Source(number, passage) for number, passage in enumerate(passages, 1)]
        self._provisions = [provision for source in sources for provision in source.provisions]
        self._figures = [
            len(re.findall(r"[\d.]+|[一二三四五六七八九十百千万]+", each.text)) for each in self._provisions
        ]
        self._is_small = len(self._provisions) <= _ALL_READ_UP_TO and sum(self._figures) <= _FIGURES_READ
        asked = _pairs(question)
        for source in sources:
            text = fold(source.passage.document[:200] + source.passage.clause[:200]) + source.text[:2_000]
            source.relevance = sum(pair in text for pair in asked) / (len(asked) or 1)

    def candidates(self, text: str, hints: Sequence[int] = ()) -> Candidates:
        if self._is_small:
            return self._everything
        votes: Counter[int] = Counter()
        budget = _POSTINGS_READ
        for posting in sorted(filter(None, map(self._postings.get, _pairs(text))), key=len):
            rarity = len(self._provisions).bit_length() + 1 - len(posting).bit_length()
            for index in posting[:budget]:
                votes[index] += rarity
            budget = max(0, budget - len(posting))
        ranked = [index for index, _ in votes.most_common()]
        marked = [index for index in ranked if self._provisions[index].source.number in hints]
        chosen = {*self._affordable(ranked[:_CANDIDATES]), *self._affordable(marked[: _CANDIDATES // 4])}
        return Candidates([self._provisions[index] for index in sorted(chosen)])

    def _affordable(self, ranked: list[int]) -> list[int]:
        before = accumulate((self._figures[index] for index in ranked), initial=0)
        return [index for index, spent in zip(ranked, before, strict=False) if spent < _FIGURES_READ]

    @cached_property
    def _everything(self) -> Candidates:
        return Candidates(self._provisions)

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        postings = defaultdict(list)
        for index, provision in enumerate(self._provisions):
            heading = fold(provision.source.passage.clause[:40])
            for pair in _pairs(f"{provision.text} {heading} {provision.lead.text[-60:] if provision.lead else ''}"):
                postings[pair].append(index)
        return postings


def _pairs(text: str) -> dict[str, None]:
    """Pairs of Chinese characters, and whole numbers and English words, each once and in order."""
    return dict.fromkeys(re.findall(r"(?=([一-鿿]{2}))", text) + re.findall(r"[a-z]+|\d+", text))
