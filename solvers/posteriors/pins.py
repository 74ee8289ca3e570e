"""Take out the nodes that can have only one class. Each one halves the work, or cuts the graph."""

from collections import Counter
from dataclasses import replace
from functools import partial, reduce
from operator import add, mul, sub

import numpy as np

from ..models import Log
from ..models.block import BlockModel
from ..models.energy import Energy, Table
from ..models.fields import Ints
from ..models.tables import each


class Pins:
    """A node's own factor of 0 rules a class out for good: unlike an edge's, nothing cancels it."""

    possible: bool
    """False if the nodes' own factors and the sizes already rule out every assignment."""

    def __init__(self, model: BlockModel) -> None:
        self._model, self._whole = model, model.energy()
        energy, k = self._whole, model.classes
        allowed = each(lambda cost: not cost.zeros, energy.node_tables).astype(bool)
        sizes = energy.allowed
        allowed &= np.array(sizes.high) > 0
        choices = allowed.sum(axis=1)[energy.node_kinds]
        self.classes: Ints = allowed.argmax(axis=1)[energy.node_kinds]
        self.free = choices > 1
        self._taken = np.bincount(self.classes[~self.free], minlength=k)
        fits = (self._taken <= sizes.high).all() and np.maximum(self._taken, sizes.low).sum() <= energy.nodes
        self.possible = bool(choices.all() and fits)
        if not self.free.any():  # An engine needs a node.
            self.free[0] = True
            self._taken[self.classes[0]] -= 1

    def rest(self) -> tuple[Energy, Log]:
        """The energy E of the free nodes, and the constant c for which the log of the joint is c − E."""
        energy = _from_first_entries(self._folded())
        sizes = energy.sizes or [energy.nodes] + [0] * (energy.classes - 1)
        # Any one assignment tells the constant.
        z = self.classes.copy()
        z[self.free] = np.repeat(np.arange(energy.classes), sizes)
        return energy, self._model.score(z[None])[0] + _at(energy, z[self.free])

    def _folded(self) -> Energy:
        """A free node's edges to pinned nodes join its own table."""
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
        own = each(
            add, energy.node_tables, np.array([_weighed(self._taken, row) for row in energy.pair_table])
        )
        tables = [
            reduce(
                partial(each, add),
                (each(partial(mul, n), energy.edge_tables[edge]) for edge, n in edges),
                own[kind],
            )
            for kind, edges in seen
        ]
        return replace(
            energy,
            node_kinds=np.array(kinds),
            node_tables=np.array(tables),
            ends=place[energy.ends[inner]],
            edge_kinds=energy.edge_kinds[inner],
            sizes=energy.sizes and tuple((energy.sizes - self._taken).tolist()),
            ranges=energy.ranges and energy.ranges.without(self._taken),
        )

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


def _from_first_entries(energy: Energy) -> Energy:
    """The same less a constant, so that a table that tells no classes apart is all 0."""
    nodes, edges, pairs = energy.node_tables, energy.edge_tables, energy.pair_table
    return replace(
        energy,
        node_tables=each(sub, nodes, nodes[:, :1]),
        edge_tables=each(sub, edges, edges[:, :1, :1]),
        pair_table=each(sub, pairs, pairs[:1, :1]),
    )


def _at(energy: Energy, z: Ints) -> Log:
    """`Energy.at` by counts, since a sum of two `Log`s is slow. Pairs are left out: they are 0 when the
    sizes are fixed, and when all nodes have the first class."""
    k, (u, v) = energy.classes, energy.ends.T
    return _weighed(np.bincount(energy.node_kinds * k + z), energy.node_tables) + _weighed(
        np.bincount((energy.edge_kinds * k + z[u]) * k + z[v]), energy.edge_tables
    )


def _weighed(counts: Ints, costs: Table) -> Log:
    used = np.flatnonzero(counts)
    return Log.total(zip(counts[used].tolist(), costs.flat[used], strict=True))
