"""A district that the tree lacks. Whoever lives there is in none of the listed ones, and gets no neighbour's answer."""

from collections.abc import Iterator, Sequence

import rjieba

from chat.answering.matters.words import pattern
from knowledge.models import Region
from knowledge.regions import all_regions, names_of, regions_served
from knowledge.search.question.aspects import LAST_CHARACTERS
from knowledge.text.spelling import normalize


def unlisted_district_in(text: str, knowledge_base_ids: Sequence[int]) -> Region | None:
    if not (names := list(_districts_named(normalize(text[-LAST_CHARACTERS:])))):
        return None
    listed = {name for region in all_regions() for name in names_of(region) if len(name) > 2}
    unlisted = [name for name in names if not any(each in name or name in each for each in listed)]
    return stand_in(unlisted[-1], knowledge_base_ids) if unlisted else None


def stand_in(name: str, knowledge_base_ids: Sequence[int]) -> Region | None:
    """Beside the districts that the knowledge tells apart. None if it has no such districts."""
    districts = [each for each in regions_served(knowledge_base_ids) if each.level == Region.Level.DISTRICT]
    if not districts:
        return None
    common = (above for above in districts[0].lineage()[1:] if all(above in each.lineage() for each in districts))
    return Region(pk=Region.UNLISTED, name=name, level=Region.Level.DISTRICT, parent=next(common, None))


def _districts_named(text: str) -> Iterator[str]:
    """By the dictionary's place names, which leave out 小区 and 服务区, or by how the citizen speaks of it."""
    text = pattern("elsewhere").sub(" ", text)
    end = 0
    for word, part_of_speech in rjieba.tag(text, False):
        end += len(word)
        if word[-1] not in "区县" or (part_of_speech != "ns" and len(word) > 1):
            continue
        spoken = (found[1] for found in pattern("own_district").finditer(text) if found.end(1) == end)
        name = word if len(word) > 2 else next(spoken, "")
        if name and not pattern("kind_of_area").search(name):
            yield name
