"""Families of entries, whose names differ only in brackets and facets, and the facets of each entry."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import numpy as np

from knowledge.items.finding.ranking.names import weighted_words
from knowledge.items.finding.ranking.postings import Column, Rows
from knowledge.items.finding.reading.facets import GROUPS, Facet, all_facets, facets_named, facets_said, without_facets
from knowledge.items.finding.reading.phrases import edges_of


class Families:
    def __init__(self, names: Sequence[str], nicknames: Iterable[tuple[int, str]]) -> None:
        stems = [" ".join(weighted_words(without_facets(name.partition("(")[0], {*GROUPS}))) or name for name in names]
        self._numbers = np.unique(stems, return_inverse=True)[1]
        named = list(map(facets_named, names))
        self.having = {facet: np.array([facet in own for own in named], np.float32) for facet in all_facets()}
        self._serving = {facet: column.copy() for facet, column in self.having.items()}
        for row, nickname in nicknames:
            for _, facet in facets_said(nickname, edges_of(nickname)):
                self._serving[facet][row] = 1
        for facet, other in product(self.having, repeat=2):
            if facet.or_else == other.name:
                lacking = ~np.isin(self._numbers, self._numbers[self.having[facet] > 0])
                self._serving[facet][lacking & (self.having[other] > 0)] = 1

    def of(self, row: int) -> Rows:
        return np.flatnonzero(self._numbers == self._numbers[row])

    def facets_of(self, row: int) -> set[Facet]:
        return {facet for facet, column in self.having.items() if column[row]}

    def serving(self, facets: Mapping[Facet, float]) -> Column:
        """For each entry, the stress of the best of these that its name or its everyday words have."""
        columns = [stress * self._serving[facet] for facet, stress in facets.items()]
        best: Column = np.max([np.zeros(len(self._numbers), np.float32), *columns], axis=0)
        return best
