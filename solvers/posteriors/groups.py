"""The nodes in three groups, and the groups' assignments in tiles that cover each whole assignment once."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ..clock import Clock
from ..engines.elimination.sizes import Sizes
from ..models import Model
from ..models.energy import Energy, Table
from ..models.sizes import multinomial

SIDE = 2**10
"""The most assignments of one group in a tile."""
ONE_GROUP = 2**16
"""With no more assignments × nodes × classes than this, the first group takes all nodes."""

Share = tuple[int, ...] | None
"""How many nodes of each class a group has, if the sizes are fixed."""


class Part(NamedTuple):
    """Some assignments of one group."""

    cells: slice
    """The group's place among nodes × classes."""
    hot: Table
    """A row for each assignment, with a 1 for each node's class."""
    own: Table
    """Each one's cost within the group."""

    def cut(self, rows: slice) -> "Part":
        return Part(self.cells, self.hot[rows], self.own[rows])


class Groups:
    tile_count: int
    """About how many tiles there are."""
    cells: int
    """Of all the parts together."""

    def __init__(self, energy: Energy, count: int) -> None:
        n, k = energy.nodes, energy.classes
        self._classes, self._sizes = k, energy.allowed
        self._free = not (energy.sizes or energy.ranges)
        self._small = count * n * k <= ONE_GROUP
        self._nodes = [n, 0, 0] if self._small else [(n + 2) // 3, (n + 1) // 3, n // 3]
        self._shares: list[list[Share]]
        if self._free:
            self._shares = [[None]] * 3
        elif self._small:
            self._shares = [list(self._sizes.vectors()), [(0,) * k], [(0,) * k]]
        else:
            sizes = Sizes(energy)
            self._shares = [list(map(tuple, sizes.of(sizes.codes(g), g).tolist())) for g in self._nodes]
        self.tile_count = len(self._shares[0]) * len(self._shares[1]) // 2 + 1
        if energy.ranges:
            self.tile_count *= min(len(self._shares[2]), energy.ranges.count())
        groups = zip(self._nodes, self._shares, strict=True)
        self.cells = sum(assignments(g, k, share) * g * k for g, shares in groups for share in shares)

    def tiles(self, form: Table, clock: Clock) -> Iterator[list[Part]]:
        k, listed = self._classes, _remembered if self._small else _listed

        @cache
        def parts(group: int, share: Share) -> list[Part]:
            start, rows = sum(self._nodes[:group]), listed(self._nodes[group], k, share)
            cells, found = slice(start * k, (start + self._nodes[group]) * k), []
            step = math.ceil(len(rows) / math.ceil(len(rows) / SIDE)) if not self._small else len(rows)
            for first in range(0, len(rows), step):
                clock.check()
                hot = rows[first : first + step]
                found.append(Part(cells, hot, np.einsum("ij,ij->i", hot @ form[cells, cells], hot) / 2))
            return found

        for shares in self._fitting():
            yield from map(list, product(*map(parts, range(3), shares)))

    def _fitting(self) -> Iterator[tuple[Share, ...]]:
        """The ways to share the sizes among the groups."""
        if self._free or self._small:
            yield from product(*self._shares)
            return
        seconds, thirds = np.array(self._shares[1]), np.array(self._shares[2])
        for first in self._shares[0]:
            for i in np.flatnonzero((seconds + first <= self._sizes.high).all(axis=1)):
                for j in np.flatnonzero(self._sizes.allows(thirds + (seconds[i] + first))):
                    yield first, self._shares[1][i], self._shares[2][j]


def allowed_assignments(problem: Energy | Model) -> int:
    """How many assignments keep the sizes. With very wide ranges, all are counted."""
    allowed, k = problem.allowed, problem.classes
    if problem.ranges and allowed.count() <= 10**4:
        return sum(assignments(allowed.nodes, k, sizes) for sizes in allowed.vectors())
    return assignments(allowed.nodes, k, problem.sizes)


def assignments(nodes: int, classes: int, sizes: Share) -> int:
    if sizes is None:
        return int(classes**nodes)
    return multinomial(sizes)


def _listed(nodes: int, classes: int, sizes: Share) -> Table:
    """All assignments in lexicographic order, as one-hot rows."""
    left, choices = np.array([sizes or [nodes] * classes]), []
    for _ in range(nodes):
        earlier, chosen = np.nonzero(left)
        left = left[earlier]
        left[np.arange(len(left)), chosen] -= 1
        choices.append((earlier, chosen))
    hot = np.zeros((len(left), nodes * classes))
    rows = at = np.arange(len(left))
    for node, (earlier, chosen) in reversed(list(enumerate(choices))):
        hot[rows, node * classes + chosen[at]] = 1
        at = earlier[at]
    return hot


_remembered = lru_cache(maxsize=256)(_listed)
