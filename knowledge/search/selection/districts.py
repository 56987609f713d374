"""Whose rules answer: those of the asker's region, the nearest above it, or none until the asker says where."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from knowledge.models import Article, Region
from knowledge.regions import all_regions, names_of
from knowledge.search.hits import Hit
from knowledge.search.index.scope import region_of
from knowledge.search.index.standing import read_title
from knowledge.search.question.matter import WORDS, point_of
from knowledge.search.terms import label_of, pairs
from knowledge.text.spelling import normalize, squeeze

# Another district's best article answers the same question if it scores this close, however it is worded.
RIVAL = 0.25
ALIKE_HEADINGS, ALIKE_TEXTS = 0.7, 0.55
NEARER = "本地的规定"
_LOCAL = {Region.Level.DISTRICT, Region.Level.STREET}


@dataclass(frozen=True)
class Settled:
    hits: list[Hit]
    to_ask: Sequence[Region] = ()  # then `hits` are those that hold whatever the reply
    note: str = ""


@dataclass(frozen=True)
class Whereabouts:
    region: Region | None

    @cached_property
    def _tree(self) -> dict[int, Region]:
        return {region.pk: region for region in all_regions()}

    @cached_property
    def lineage(self) -> list[Region]:
        return self._tree.get(self.region.pk, self.region).lineage() if self.region else []

    @cached_property
    def names(self) -> dict[str, Region]:
        """Of the region and those above it, the longest first."""
        named = [(name, region) for region in self.lineage for name in sorted(names_of(region))]
        return dict(sorted(named, key=lambda each: -len(each[0])))

    @property
    def reach(self) -> frozenset[int] | None:
        """The regions to search: those below are searched only to learn whether to ask."""
        if not self.region:
            return None
        below = [region for region in self._tree.values() if self.region in region.lineage()]
        return frozenset(region.pk for region in self.lineage + below)

    def settle(self, ranked: list[Hit]) -> Settled:
        if not any(region_of(hit.article) for hit in ranked):
            return Settled(ranked)
        own = self._applying(ranked)
        rivals = self._rivals(ranked)
        regions = [region for hit in rivals if self._is_below(hit) and (region := self._region(hit))]
        if not regions or (self.region and any(self._region(hit) == self.region for hit in rivals)):
            return Settled(own)
        deepest = max(regions, key=lambda region: len(region.lineage()))
        within = Whereabouts(deepest)
        theirs = within._applying(ranked)
        if len(rivals) > 1 and len({self._bare(hit.article.text) for hit in rivals}) == 1:
            return Settled(own if len(regions) < len(rivals) else self._agreed(theirs, ranked))
        if self.region or not set(regions) <= set(within.lineage) or (len(rivals) > 1 and deepest.level in _LOCAL):
            to_ask = [region for region in regions if not any(region in other.lineage()[1:] for other in regions)]
            above = [region for region in regions if all(region in other.lineage()[1:] for other in to_ask)]
            general = own if len(regions) < len(rivals) else []
            if above:
                general = Whereabouts(max(above, key=lambda region: len(region.lineage())))._applying(ranked)
            return Settled(general, [region for region in self._tree.values() if region in to_ask])
        # One place alone has a rule on this, so there is nothing to choose between.
        has_neighbours = len(theirs) < len(ranked) or deepest.level in _LOCAL
        return Settled(theirs, note=f"以下内容适用于{deepest.name}。" if has_neighbours else "")

    def _applying(self, ranked: list[Hit]) -> list[Hit]:
        return self._nearest_first([hit for hit in ranked if not self._is_below(hit)])

    def _region(self, hit: Hit) -> Region | None:
        return self._tree.get(region_of(hit.article) or 0)

    def _is_below(self, hit: Hit) -> bool:
        return self._region(hit) not in [None, *self.lineage]

    def _rivals(self, ranked: list[Hit]) -> list[Hit]:
        """The best hit, and each other region's answer to the same question."""
        best, found = ranked[0], {}
        for hit in ranked:
            is_close = self._is_below(best) and self._is_below(hit) and hit.score >= best.score - RIVAL
            if self._region(hit) not in found and (hit is best or is_close or self._are_alike(best, hit)):
                found[self._region(hit)] = hit
        return list(found.values())

    def _agreed(self, theirs: list[Hit], ranked: list[Hit]) -> list[Hit]:
        """Of one district's hits, those that another district's repeat."""
        said = [(self._region(hit), self._bare(hit.article.text)) for hit in ranked]
        return [
            hit
            for hit in theirs
            if not self._is_below(hit)
            or any(region != self._region(hit) and text == self._bare(hit.article.text) for region, text in said)
        ]

    def _nearest_first(self, ranked: list[Hit]) -> list[Hit]:
        distance = {region: steps for steps, region in enumerate([*self.lineage, None])}
        ordered: dict[int, Hit] = {}
        for hit in ranked:
            nearer = [
                other
                for other in ranked
                if distance[self._region(other)] < distance[self._region(hit)] and self._are_alike(hit, other)
            ]
            for place, each in enumerate([*sorted(nearer, key=lambda other: distance[self._region(other)]), hit]):
                raised = replace(each, score=hit.score, reasons=each.reasons | {NEARER: hit.score - each.score})
                if not (place and _is_faq_entry(each.article)):
                    ordered.setdefault(each.article.pk, hit if each is hit else raised)
        return list(ordered.values())

    def _are_alike(self, one: Hit, other: Hit) -> bool:
        """Whether they settle the same point."""
        first, second = one.article, other.article
        if label_of(first) and label_of(second):
            if _is_faq_entry(first) and _is_faq_entry(second):
                return point_of(self._bare(first.clause)) == point_of(self._bare(second.clause))
            labels = _overlap(self._bare(label_of(first)), self._bare(label_of(second)))
            titles = [
                self._bare(read_title(article.document.title).matter or article.document.title)
                for article in (first, second)
            ]
            if labels >= ALIKE_TEXTS and _overlap(*titles) >= ALIKE_HEADINGS:
                return True
        return (
            _overlap(self._bare(first.text), self._bare(second.text)) >= ALIKE_TEXTS
            and abs(one.score - other.score) <= 2 * RIVAL
        )

    @cached_property
    def _any_name(self) -> re.Pattern[str]:
        names = sorted({name for region in self._tree.values() for name in names_of(region)}, key=len, reverse=True)
        return re.compile("|".join(map(re.escape, names)))

    def without_places(self, text: str) -> str:
        return self._any_name.sub("", text)

    def _bare(self, text: str) -> str:
        return self.without_places(squeeze(normalize(text)))


def _is_faq_entry(article: Article) -> bool:
    return bool(article.region_id) or bool(WORDS["asking"].search(normalize(article.clause)))


def _overlap(one: str, other: str) -> float:
    first, second = set(pairs(one)), set(pairs(other))
    return 2 * len(first & second) / (len(first) + len(second)) if first and second else float(one == other)
