"""Sets an export beside the items that a knowledge base has."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from knowledge.items.exports import Export, Row
from knowledge.items.exports.cells import code_key
from knowledge.items.fields import Field
from knowledge.items.place_names import UnclearRegion
from knowledge.models import Document, KnowledgeBase, Region, ServiceItem
from knowledge.regions import ensure_region
from knowledge.text.spelling import squeeze

Values = dict[str, Any]  # an item's fields by name, and the three below
NAME, REGION, EVERYDAY = "#name", "#region", "#everyday"
LABELS = {NAME: "事项名称", REGION: "所属区划", EVERYDAY: "日常用语"}


@dataclass
class Pair:
    row: Row
    values: Values
    item: ServiceItem | None = None

    @property
    def changes(self) -> Values:
        """What this export says otherwise than the last one did. Staff's edits of the rest stand."""
        before = self.item.exported if self.item else {}
        return {key: value for key, value in self.values.items() if (value or None) != before.get(key)}


@dataclass
class Comparison:
    added: list[Pair] = field(default_factory=list)
    changed: list[Pair] = field(default_factory=list)
    unchanged: list[Pair] = field(default_factory=list)
    missing: list[ServiceItem] = field(default_factory=list)
    # Added beside an item of the same code, in a region that the export does not cover.
    twins: list[Pair] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def compare(base: KnowledgeBase, export: Export) -> Comparison:
    """Call it in a transaction, with the knowledge base locked: it creates the regions that the export names."""
    comparison = Comparison(faults=list(export.faults))
    unread = set(export.unread)
    region_of = cache(ensure_region)
    pairs: dict[tuple[str, int | None], Pair] = {}
    scopes = set()
    for row, is_active in [*((row, True) for row in export.rows), *((row, False) for row in export.inactive)]:
        try:
            pair = Pair(row, _values(row, region_of(row.region) if row.region else None))
        except UnclearRegion as error:
            comparison.faults.append(f"{row.place}（{row.name[:30]}）没有导入：{error}。")
            unread.add(code_key(row.code))
            continue
        scopes.add(_scope(pair.values))
        # Two spellings of one region hide a duplicate from the reader.
        if is_active and (first := pairs.setdefault((row.code.upper(), pair.values.get(REGION)), pair)) is not pair:
            comparison.faults.append(
                f"{row.place}（{row.name[:30]}）没有导入：编码 {row.code} 与{first.row.place}重复。"
            )
    has_regions = any(isinstance(scope, int) for scope in scopes)
    items = list(ServiceItem.objects.filter(document__knowledge_base=base).select_related("document").order_by("pk"))
    _match(list(pairs.values()), items, scopes)
    for pair in pairs.values():
        if not pair.item or pair.item.document.importing:
            comparison.added.append(pair)
        else:
            (comparison.changed if pair.changes or pair.item.dropped else comparison.unchanged).append(pair)
    present = {pair.item.pk for pair in pairs.values() if pair.item}
    elsewhere = {code_key(item.code) for item in items if item.pk not in present}
    comparison.twins = [pair for pair in comparison.added if code_key(pair.row.code) in elsewhere]
    comparison.missing = [
        item
        for item in items
        if item.pk not in present
        and item.document.status != Document.Status.WITHDRAWN
        and _scope(item.exported, by_region=has_regions) in scopes
        and not {code_key(item.code), item.exported.get(NAME)} & unread
    ]
    return comparison


def _values(row: Row, region: Region | None) -> Values:
    values: Values = {NAME: row.name, **row.fields}
    if row.region is not None:
        values[REGION] = region.pk if region else None
    if row.everyday is not None:
        values[EVERYDAY] = row.everyday
    return values


def _scope(values: Values, by_region: bool = True) -> int | str:
    """An export covers the regions of its rows, and the agencies of those that have none."""
    return (by_region and values.get(REGION)) or squeeze(values.get(Field.AGENCY) or "")


def _match(pairs: list[Pair], items: list[ServiceItem], scopes: set[int | str]) -> None:
    """By code. An item of a region that the export does not cover is another district's, which shares the code."""
    free = defaultdict(list)
    for item in items:
        free[code_key(item.code)].append(item)
    untouchable = set(Region.objects.values_list("pk", flat=True)).difference(scopes)

    def is_same(pair: Pair, item: ServiceItem) -> bool:
        return pair.values.get(REGION) == item.exported.get(REGION) and pair.row.code == item.code

    def is_here(pair: Pair, item: ServiceItem) -> bool:
        return pair.values.get(REGION) in {item.exported.get(REGION), item.document.region_id}

    def has_moved(pair: Pair, item: ServiceItem) -> bool:
        if pair.values.get(REGION):
            return item.exported.get(REGION) not in untouchable
        return len(free[code_key(item.code)]) == 1 or _scope(pair.values) == _scope(item.exported, by_region=False)

    for fits in (is_same, is_here, has_moved):
        for pair in pairs:
            candidates = free[code_key(pair.row.code)]
            if not pair.item and (found := next((item for item in candidates if fits(pair, item)), None)):
                pair.item = found
                candidates.remove(found)
