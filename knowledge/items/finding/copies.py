"""The items that share a name: which of them apply in a region, and which are one matter."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from knowledge.items.finding.matters import Candidate
from knowledge.items.place_names import short_name
from knowledge.models import Region

Lineages = Mapping[int, Sequence[Region]]


@dataclass(frozen=True)
class Copy:
    id: int  # of its document
    name: str
    code: str
    agency: str
    region_id: int | None


def candidates_of(copies: Sequence[Copy], score: float, region: Region | None, lineages: Lineages) -> list[Candidate]:
    """One for each office that has the matter, as a rule just one. Empty if only neighbours have it."""
    offices = {
        office: near for office, own in _by_office(copies, lineages) if (near := _nearest(own, region, lineages))
    }
    return [
        Candidate(
            first.name,
            f"{first.name}（{office or first.agency}）" if len(offices) > 1 else first.name,
            tuple(copy.id for copy in (first, *others)),
            first.code,
            score,
        )
        for office, (first, *others) in offices.items()
    ]


def office_named(candidates: Sequence[Candidate], question: str) -> list[Candidate]:
    """Of like-named candidates, those whose office the question names."""
    return [each for each in candidates if each.label.removeprefix(each.name).strip("（）") in question]


def _by_office(copies: Sequence[Copy], lineages: Lineages) -> list[tuple[str, list[Copy]]]:
    """Copies are one matter unless a region has two: 天河区民政局 and 越秀区民政局 are one office."""
    if len({copy.region_id for copy in copies}) == len(copies):
        return [("", list(copies))]
    offices: dict[str, list[Copy]] = {}
    twins = Counter((copy.agency, copy.region_id) for copy in copies)
    for copy in copies:
        office = copy.agency
        for place in lineages.get(copy.region_id or 0, ()):
            office = office.replace(place.name, "").replace(short_name(place.name), "")
        if twins[copy.agency, copy.region_id] > 1 or not office:
            office = f"{office} 编码{copy.code}".strip()
        offices.setdefault(office, []).append(copy)
    return list(offices.items())


def _nearest(copies: list[Copy], region: Region | None, lineages: Lineages) -> list[Copy]:
    if region is None:
        return copies
    for place in lineages.get(region.pk, [region]):
        if own := [copy for copy in copies if copy.region_id == place.pk]:
            return own
    below = [copy for copy in copies if region in lineages.get(copy.region_id or 0, ())]
    return [copy for copy in copies if copy.region_id is None] or below
