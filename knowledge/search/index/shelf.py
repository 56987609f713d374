"""One knowledge base's documents in force, or its service items."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowledge.search.index.scope import Scope
from knowledge.search.index.segments import Segment
from knowledge.search.index.standing import Title


class Entry(NamedTuple):
    stamp: int
    title: Title
    region: int | None


class Shelf:
    """Its segments may also hold rows that are no longer live."""

    def __init__(
        self, knowledge_base_id: int, of_items: bool, segments: list[Segment], entries: dict[int, Entry], total: int
    ) -> None:
        self.knowledge_base_id = knowledge_base_id
        self.of_items = of_items
        self.segments = segments
        self.entries = entries  # by document id
        self.total = total
        own = (limits.region for segment in segments for limits in segment.limits.values())
        self.regions = frozenset(filter(None, [*own, *(entry.region for entry in entries.values())]))

    def parts(self, scope: Scope) -> Iterator[tuple[Segment, NDArray[np.bool_]]]:
        """Each segment, and which of its rows are live and in scope."""
        for segment in self.segments:
            current = {d: e for d, stamp in segment.stamps.items() if (e := self.entries.get(d)) and e.stamp == stamp}
            live = np.isin(segment.document_ids, [d for d, entry in current.items() if scope.covers(entry.region)])
            for row, limits in segment.limits.items():
                if entry := current.get(int(segment.document_ids[row])):
                    live[row] = scope.admits(limits, entry.region)
            yield segment, live
