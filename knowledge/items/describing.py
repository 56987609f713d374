"""A comparison in words: the report, and the warnings that staff must read."""

from collections.abc import Iterator, Sequence

from django.db.models import prefetch_related_objects

from knowledge.items.comparing import EVERYDAY, LABELS, NAME, REGION, Comparison, Pair, Values
from knowledge.items.exports import Export
from knowledge.items.fields import Field
from knowledge.items.report import MOST_LISTED, Report, shortened
from knowledge.models import Document, ServiceItem
from knowledge.regions import all_regions

_MOST_NAMED = 5


def report_of(comparison: Comparison, export: Export) -> Report:
    regions = {region.pk: region.name for region in all_regions()}

    def entry(name: str, code: str, region: int | None) -> dict[str, object]:
        return {"name": name, "code": code, "region": regions.get(region or 0, "")}

    def row_entry(pair: Pair) -> dict[str, object]:
        return entry(pair.row.name, pair.row.code, pair.values.get(REGION))

    def changes(pair: Pair) -> Iterator[list[str]]:
        now = _current(pair)
        for key, value in pair.changes.items():
            sides = [
                regions.get(side or 0, "") if key == REGION else shortened(side or "") for side in (now.get(key), value)
            ]
            yield [LABELS.get(key, key), *sides]
        if pair.item and pair.item.dropped:
            yield ["状态", "已撤回", "已发布"]

    prefetch_related_objects([pair.item.document for pair in comparison.changed if pair.item], "articles")
    others = dict.fromkeys(name for row in export.rows for name in row.fields if name not in {*Field})
    return Report(
        {kind: len(getattr(comparison, kind)) for kind in ("added", "changed", "unchanged", "missing")},
        [row_entry(pair) for pair in comparison.added[:MOST_LISTED]],
        [row_entry(pair) | {"changes": list(changes(pair))} for pair in comparison.changed[:MOST_LISTED]],
        [entry(str(item), item.code, item.document.region_id) for item in comparison.missing[:MOST_LISTED]],
        list(others),
    )


def warnings_of(comparison: Comparison, export: Export, held: Sequence[Pair]) -> list[str]:
    known = [pair for pair in (*comparison.changed, *comparison.unchanged) if pair.item and not pair.item.dropped]
    hidden = [pair for pair in known if pair.item and pair.item.document.status != Document.Status.PUBLISHED]
    held_ids = set(map(id, held))
    overwritten = [pair for pair in comparison.changed if id(pair) not in held_ids and _overwrites_an_edit(pair)]
    notes = {
        "在目录里标为停用，按缺少处理": [row.name for row in export.inactive],
        "在后台改过的内容与目录这次的修改冲突，以目录为准，原来的内容留在修改记录里": _names(overwritten),
        "的编码在别的区划已经有了，按不同的事项新增，那些区划的不受影响": _names(comparison.twins),
        "不是草稿，存为草稿的导入不会改动它们，请由发布员导入": _names(held),
        "是草稿或已被撤回，不会用于回答，需要时请在后台发布": _names(hidden),
    }
    more = len(comparison.faults) - MOST_LISTED
    return [
        *export.warnings,
        *comparison.faults[:MOST_LISTED],
        *[f"另有 {more} 行没有导入。"] * (more > 0),
        *(f"有 {len(names)} 个事项{note}：{_first(names)}。" for note, names in notes.items() if names),
    ]


def _current(pair: Pair) -> Values:
    item: ServiceItem | None = pair.item
    if not item:
        return {}
    fields = {article.clause: article.text for article in item.document.articles.all()}
    return {**fields, NAME: item.document.title, REGION: item.document.region_id, EVERYDAY: item.everyday}


def _overwrites_an_edit(pair: Pair) -> bool:
    now, before = _current(pair), pair.item.exported if pair.item else {}
    return any((now.get(key) or None) not in {before.get(key), value or None} for key, value in pair.changes.items())


def _names(pairs: Sequence[Pair]) -> list[str]:
    return [pair.row.name for pair in pairs]


def _first(names: list[str]) -> str:
    return "、".join(names[:_MOST_NAMED]) + "等" * (len(names) > _MOST_NAMED)
