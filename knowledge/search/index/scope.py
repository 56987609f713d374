"""Where and when an article applies."""

from collections.abc import Set
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from knowledge.models import Article


class Limits(NamedTuple):
    """An article's own, which only FAQ entries tend to have."""

    region: int | None
    effective_on: date | None
    expires_on: date | None


@dataclass(frozen=True)
class Scope:
    day: date
    regions: Set[int] | None = None  # None for all; what has no region always applies

    def covers(self, region: int | None) -> bool:
        return region is None or self.regions is None or region in self.regions

    def admits(self, limits: Limits, document_region: int | None) -> bool:
        is_current = (limits.effective_on or self.day) <= self.day <= (limits.expires_on or self.day)
        return is_current and self.covers(limits.region or document_region)


def limits_of(article: Article) -> Limits:
    return Limits(article.region_id, article.effective_on, article.expires_on)


def region_of(article: Article) -> int | None:
    return article.region_id or article.document.region_id
