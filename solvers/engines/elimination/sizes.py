"""The class sizes that part of a graph can have, as sorted integer codes that add as the sizes do."""

from functools import cached_property

import numpy as np

from ...models.energy import Energy, Table
from ...models.fields import Ints

Places = slice | Ints


class Sizes:
    """A code's digits are the sizes of classes 1..K−1. Where the energy ignores sizes, every code is 0."""

    def __init__(self, energy: Energy) -> None:
        self.nodes, self.classes = energy.nodes, energy.classes
        self.tracked = self.classes > 1 and bool(energy.sizes or energy.ranges or energy.pair_table.any())
        self.caps = energy.allowed.high
        self._codes: dict[int, Table] = {}

    @cached_property
    def units(self) -> Table:
        """The code of one node of each class."""
        if not self.tracked:
            return np.zeros(self.classes, np.int64)
        *digits, beyond = ((self.nodes + 1) ** k for k in range(self.classes))
        return np.array([0, *digits], np.int64 if beyond < 2**62 else object)

    @cached_property
    def counts(self) -> list[float]:
        """How many codes there are for 0, 1, ..., n nodes. This does not list them."""
        counts = np.ones(self.nodes + 1)
        if self.tracked:
            counts[self.caps[0] + 1 :] = 0
            for cap in self.caps[1:]:
                running = np.minimum(counts.cumsum(), 1e100)
                counts = running.copy()
                counts[cap + 1 :] -= running[: self.nodes - cap]
        return list(counts.tolist())

    def codes(self, nodes: int) -> Table:
        if self.classes == 2 or not self.tracked:
            return np.arange(*self._span(nodes))
        if nodes not in self._codes:
            codes, left, places = self.units[:1], np.array([nodes]), sum(self.caps)
            for k in reversed(range(1, self.classes)):
                places -= self.caps[k]
                rest = left[:, None] - np.arange(min(nodes, self.caps[k]) + 1)
                earlier, size = np.nonzero((rest >= 0) & (rest <= places))
                codes, left = codes[earlier] + size * self.units[k : k + 1], rest[earlier, size]
            self._codes[nodes] = codes
        return self._codes[nodes]

    def of(self, codes: Table, nodes: int) -> Ints:
        """For codes of so many nodes, a row of sizes each."""
        sizes = (codes[:, None] // self.units[1:] % (self.nodes + 1)).astype(np.int64)
        return np.column_stack([nodes - sizes.sum(axis=1), sizes])

    def shift(self, before: int, after: int, offset: int) -> tuple[Places, Places]:
        """Which codes of `before` nodes are codes of `after` nodes once `offset` is added, and where."""
        if self.classes == 2 or not self.tracked:
            (low, high), (start, end) = self._span(before), self._span(after)
            first = max(low + offset, start)
            last = max(first, min(high + offset, end))
            return slice(first - offset - low, last - offset - low), slice(first - start, last - start)
        places, present = self.find(after, self.codes(before) + offset)
        return np.flatnonzero(present), places[present]

    def find(self, nodes: int, wanted: Table) -> tuple[Ints, Table]:
        """The place of each wanted code among those of so many nodes, and whether it is there at all."""
        codes = self.codes(nodes)
        places = codes[:-1].searchsorted(wanted)
        return places, codes[places] == wanted

    def _span(self, nodes: int) -> tuple[int, int]:
        return (max(0, nodes - self.caps[0]), min(nodes, self.caps[1]) + 1) if self.tracked else (0, 1)
