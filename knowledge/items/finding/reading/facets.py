"""What tells the items of a family apart: the action (补领), the kind of service (查询) and the applicant (外国人)."""

import re
from dataclasses import dataclass
from functools import cache

from knowledge.items.finding.reading.phrases import Found, Phrases
from knowledge.items.finding.word_lists import table, wording

ACTION, SERVICE, APPLICANT = GROUPS = ("action", "service", "applicant")
_DENIED = re.compile("(?:没有?|不是要?|不想|不用|不需要|不打算|并非|未)$")


@dataclass(frozen=True)
class Facet:
    group: str
    name: str
    official: tuple[str, ...]
    or_else: str = ""
    usual: bool = False
    only_if_asked: bool = False
    online: bool = False
    a_matter: bool = False


@cache
def all_facets() -> tuple[Facet, ...]:
    return tuple(
        Facet(
            group,
            name,
            tuple(words["official"].split()),
            words.get("or_else", ""),
            **dict.fromkeys(words.get("traits", ()), True),
        )
        for group in GROUPS
        for name, words in table("facets")[group].items()
    )


def facets_named(name: str) -> set[Facet]:
    """Those of an item, by its normalized name."""
    found = {facet for word in _official().findall(_plainer(name)) for facet in _cues()[word] if word in facet.official}
    # 遗失补发申领 is no first application, but 首次、补发 is both.
    special = {facet.group for facet in found if not facet.usual}
    return {facet for facet in found if not (facet.usual and facet.group in special) or "、" in name}


def without_facets(name: str, groups: set[str]) -> str:
    return _official().sub(
        lambda word: " " if any(f.group in groups for f in _cues()[word[0]]) else word[0], _plainer(name)
    )


def facets_said(text: str, edges: set[int]) -> list[tuple[Found, Facet]]:
    return [
        (found, facet)
        for found in _phrases().found_in(text, edges)
        if not _DENIED.search(text, max(0, found.start - 3), found.start)
        for facet in _cues()[found.phrase]
    ]


def _plainer(name: str) -> str:
    for unclear, plain in table("wording")["plainer_names"].items():
        name = name.replace(unclear, plain)
    return name


@cache
def _cues() -> dict[str, list[Facet]]:
    cues: dict[str, list[Facet]] = {phrase: [] for phrase in wording("misleading")}
    for facet in all_facets():
        for phrase in [*facet.official, *table("facets")[facet.group][facet.name]["everyday"].split()]:
            cues.setdefault(phrase, []).append(facet)
    return cues


@cache
def _phrases() -> Phrases:
    return Phrases(_cues())


@cache
def _official() -> re.Pattern[str]:
    words = sorted({word for facet in all_facets() for word in facet.official}, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, words)))
