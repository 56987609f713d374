"""One matter's copies in several regions, and which of them may answer a citizen."""

from collections.abc import Sequence
from dataclasses import dataclass

from chat.answering.matters.districts import Whereabouts
from chat.answering.matters.fields import Item
from knowledge.items.finding.catalogue import catalogue_of
from knowledge.items.finding.copies import candidates_of
from knowledge.models import Document
from knowledge.regions import all_regions


@dataclass(frozen=True)
class Copies:
    every: list[Item]
    nearest: Item | None  # of the citizen's region, or the nearest above
    below: list[Item]  # any of these may be theirs, if they said more exactly where they are

    @property
    def possible(self) -> list[Item]:
        return [self.nearest, *self.below] if self.nearest else self.below


def copies_for(item_ids: Sequence[int], knowledge_base_ids: Sequence[int], place: Whereabouts) -> Copies:
    every, region = _copies_of(item_ids, knowledge_base_ids), place.region
    by_region = {item.region: item for item in every}
    nearest = next((by_region[at] for at in [*(region.lineage() if region else ()), None] if at in by_region), None)
    if nearest and place.stated and nearest.region == place.stated:
        return Copies(every, nearest, [])
    below = [item for item in every if item.region and (not region or region in item.region.lineage()[1:])]
    return Copies(every, nearest, below)


def _copies_of(item_ids: Sequence[int], knowledge_base_ids: Sequence[int]) -> list[Item]:
    """In every region: the ids were found for the one that the citizen had given then."""
    catalogue = catalogue_of(knowledge_base_ids)
    known = next((pk for pk in item_ids if catalogue and pk in catalogue.entry_of), None)
    if not catalogue or known is None:
        return []
    regions = {region.pk: region for region in all_regions()}
    lineages = {pk: region.lineage() for pk, region in regions.items()}
    namesakes = candidates_of(catalogue.copies[catalogue.entry_of[known]], 0, None, lineages)
    ids = next(matter.item_ids for matter in namesakes if known in matter.item_ids)
    documents = Document.objects.filter(pk__in=ids).select_related("item").prefetch_related("articles").order_by("pk")
    return [Item(document, regions.get(document.region_id or 0)) for document in documents]
