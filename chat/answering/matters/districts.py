"""Where the citizen is, and which regions an app's knowledge tells apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chat.answering.matters.words import gist, pattern
from chat.models import App
from chat.models.memory import Memory
from knowledge.models import Article, Document, Region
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
        is_known = region is None or (self.stated and region in self.stated.lineage())
        return self if is_known else replace(self, said=region)

    def kept_in(self, memory: Memory) -> Memory:
        said, given = (region.pk if region else None for region in (self.said, self.given))
        return replace(memory, said_region_id=said, given_region_id=given)


def whereabouts(app: App, memory: Memory, given: str | None = None, is_new: bool = False) -> Whereabouts:
    """`given` is None if the door has sent none this time. A name that is not known counts as no region."""
    ids = (memory.said_region_id, memory.given_region_id, app.default_region_id)
    regions: dict[int | None, Region] = {region.pk: region for region in all_regions()} if any(ids) else {}
    said, before, default = (regions.get(pk) for pk in ids)
    if given is None:
        return Whereabouts(said, before, default)
    now = region_named(given) if 0 < len(given) <= LONGEST_NAME else None
    return Whereabouts(None if is_new or now != before else said, now, default)


def region_said(text: str) -> Region | None:
    """The last place that a message names without denying it, or the narrowest within that."""
    denial, text = pattern("denial").pattern, simplified(text)
    named = [each for each in regions_in(text) if not re.search(f"(?:{denial})(?:{_any_name([each])})", text)]
    within = [each for each in named if named[-1] in each.lineage()]
    return max(within, key=lambda each: len(each.lineage()), default=None)


def without_regions(text: str) -> str:
    if not (named := regions_in(text)):
        return text
    names = _any_name([above for region in named for above in region.lineage()])
    return re.sub(f"(?:{pattern('denial').pattern})?(?:{names})", "", simplified(text))


def is_only_a_place(text: str) -> bool:
    """Of a message that names a region: 我在天河区, 那越秀呢."""
    return not gist(without_regions(text))


def regions_to_offer(app: App) -> list[Region]:
    """Those that its knowledge names, with those above and beside them, in the tree's order."""
    if not (regions := all_regions()):
        return []
    documents = Document.objects.in_force().filter(knowledge_base__apps=app)
    articles = Article.objects.filter(document__in=documents, region__isnull=False).order_by()
    used = set(documents.values_list("region", flat=True).union(articles.values_list("region", flat=True)))
    above = {each for region in regions if region.pk in used for each in region.lineage()[1:]}
    return [region for region in regions if region.pk in used or region in above or region.parent in above]


def _any_name(regions: Sequence[Region]) -> str:
    names = {name for region in regions for name in names_of(region)}
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
