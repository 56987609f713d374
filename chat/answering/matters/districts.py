"""Where the citizen is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chat.answering.matters.unlisted import stand_in, unlisted_district_in
from chat.answering.matters.words import gist, pattern
from chat.models import App
from chat.models.memory import Memory
from knowledge.models import Region
from knowledge.regions import all_regions, names_of, region_named, regions_in
from knowledge.text.spelling import simplified

LONGEST_NAME = 200


@dataclass(frozen=True)
class Whereabouts:
    said: Region | None = None  # in this message or an earlier one
    given: Region | None = None  # by the picker, the widget or the caller
    default: Region | None = None

    @property
    def stated(self) -> Region | None:
        return self.said or self.given

    @property
    def region(self) -> Region | None:
        return self.stated or self.default

    def after_saying(self, region: Region | None) -> "Whereabouts":
        """To name 广州市 is not to leave 天河区."""
        known = self.stated.lineage() if self.stated else []
        return (
            self if region is None or (region in known and region.pk != Region.UNLISTED) else replace(self, said=region)
        )

    def kept_in(self, memory: Memory) -> Memory:
        said, given = (region.pk if region else None for region in (self.said, self.given))
        unlisted = self.said.name if self.said and said == Region.UNLISTED else ""
        return replace(memory, said_region_id=said, given_region_id=given, unlisted_district=unlisted)


def whereabouts(app: App, memory: Memory, given: str | None = None, is_new: bool = False) -> Whereabouts:
    """`given` is None if the door has sent none this time. A name that is not known counts as no region."""
    ids = (memory.said_region_id, memory.given_region_id, app.default_region_id)
    regions: dict[int | None, Region] = {region.pk: region for region in all_regions()} if any(ids) else {}
    said, before, default = (regions.get(pk) for pk in ids)
    if memory.said_region_id == Region.UNLISTED:
        said = stand_in(memory.unlisted_district, app.knowledge_base_ids())
    if given is None:
        return Whereabouts(said, before, default)
    now = region_named(given, app.knowledge_base_ids()) if 0 < len(given) <= LONGEST_NAME else None
    return Whereabouts(None if is_new or now != before else said, now, default)


def region_said(text: str, knowledge_base_ids: Sequence[int]) -> Region | None:
    """The last place that a message names without denying it, or the narrowest within that."""
    denial, text = pattern("denial").pattern, simplified(text)
    named = regions_in(text, knowledge_base_ids)
    named = [each for each in named if not re.search(f"(?:{denial})(?:{_any_name([each])})", text)]
    within = [each for each in named if named[-1] in each.lineage()]
    listed = max(within, key=lambda each: len(each.lineage()), default=None)
    unlisted = unlisted_district_in(text, knowledge_base_ids)
    return unlisted if unlisted and (not listed or listed in unlisted.lineage()) else listed


def without_regions(text: str, knowledge_base_ids: Sequence[int]) -> str:
    unlisted = unlisted_district_in(text, knowledge_base_ids)
    if not (named := regions_in(text, knowledge_base_ids) + ([unlisted] if unlisted else [])):
        return text
    names = _any_name([above for region in named for above in region.lineage()])
    return re.sub(f"(?:{pattern('denial').pattern})?(?:{names})", "", simplified(text))


def is_only_a_place(text: str, knowledge_base_ids: Sequence[int]) -> bool:
    """Of a message that names a region: 我在天河区, 那越秀呢."""
    return not gist(without_regions(text, knowledge_base_ids))


def _any_name(regions: Sequence[Region]) -> str:
    names = {name for region in regions for name in names_of(region)}
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
