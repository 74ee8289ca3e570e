"""Take out the nodes that can have only one class. Each one halves the work, or cuts the graph."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ..models import Log
from ..models.energy import Energy, Table
from ..models.fields import Ints


class Pins:
    """A node's own factor of 0 rules a class out for good: unlike an edge's, nothing cancels it."""

    possible: bool
    """False if the nodes' own factors and the sizes already rule out every assignment."""

    def __init__(self, energy: Energy) -> None:
        self._whole, k = energy, energy.classes
        allowed = np.array([[not cost.zeros for cost in row] for row in energy.node_tables])
        if energy.sizes is not None:
            allowed &= np.array(energy.sizes) > 0
        choices = allowed.sum(axis=1)[energy.node_kinds]
        self.classes: Ints = allowed.argmax(axis=1)[energy.node_kinds]
        self.free = choices > 1
        self._taken = np.bincount(self.classes[~self.free], minlength=k)
        self.possible = bool(choices.all() and (energy.sizes is None or (self._taken <= energy.sizes).all()))
        if not self.free.any():  # An engine needs a node.
            self.free[0] = True
            self._taken[self.classes[0]] -= 1

    def rest(self) -> Energy:
        """The energy of the free nodes, up to a constant. Their edges to pinned nodes join their own tables."""
        energy, free = self._whole, self.free
        if free.all():
            return energy
        place, inner = free.cumsum() - 1, free[energy.ends].all(axis=1)
        felt: list[list[tuple[int, int]]] = [[] for _ in range(free.sum())]
        for near, far in (energy.ends.T, energy.ends.T[::-1]):
            mixed = free[near] & ~free[far]
            columns = place[near[mixed]], energy.edge_kinds[mixed], self.classes[far[mixed]]
            for node, kind, pinned in zip(*(column.tolist() for column in columns), strict=True):
                felt[node].append((kind, pinned))
        seen: dict[tuple[int, frozenset[tuple[tuple[int, int], int]]], int] = {}
        kinds = [
            seen.setdefault((kind, frozenset(Counter(edges).items())), len(seen))
            for kind, edges in zip(energy.node_kinds[free].tolist(), felt, strict=True)
        ]
        own = energy.node_tables + [_weighed(self._taken, row) for row in energy.pair_table]
        tables = [sum((energy.edge_tables[edge] * n for edge, n in edges), own[kind]) for kind, edges in seen]
        return replace(
            energy,
            node_kinds=np.array(kinds),
            node_tables=np.array(tables),
            ends=place[energy.ends[inner]],
            edge_kinds=energy.edge_kinds[inner],
            sizes=energy.sizes and tuple((energy.sizes - self._taken).tolist()),
        )

    def assignment(self, rest: Ints) -> Ints:
        z = self.classes.copy()
        z[self.free] = rest
        return z

    def marginals(self, rest: Table) -> Table:
        whole = np.zeros((len(self.free), rest.shape[1]), rest.dtype)
        whole[range(len(whole)), self.classes] = 1
        whole[self.free] = rest
        return whole

    def together(self, rest: Table, marginals: Table) -> Table:
        """With a pinned node, the probability is the other's marginal for its class."""
        whole = marginals[:, self.classes]
        whole[~self.free] = whole.T[~self.free]
        whole[np.ix_(self.free, self.free)] = rest
        return whole


def _weighed(counts: Ints, costs: Table) -> Log:
    return Log.total(zip(counts.tolist(), costs, strict=True))
