"""The one form under every problem."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .fields import Ints
from .logs import Log
from .sizes import Ranges

Table = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Energy:
    """E(z) = Σ_i u_i(z_i) + Σ_edges T_ij(z_i, z_j) + g(sizes of z), up to a constant and a positive scale.

    Nodes and edges share their tables by kind. `g` is infinite away from `sizes`, if those are fixed;
    otherwise it charges `pair_table[z_i, z_j]` to every pair i < j, joined or not. Every K × K table is
    symmetric, and `pair_table` is all zero when the sizes are fixed.

    A model fills the tables with exact costs (integers or `Log`s). An engine that minimises gets
    integers, and each table's smallest entry is then 0.
    """

    node_kinds: Ints
    node_tables: Table
    ends: Ints
    edge_kinds: Ints
    edge_tables: Table
    pair_table: Table
    sizes: tuple[int, ...] | None
    ranges: Ranges | None = None
    """In place of `sizes`: `g` is as for free sizes within these, and infinite outside."""

    @property
    def allowed(self) -> Ranges:
        """The sizes as ranges, whether they are fixed, free or neither."""
        return Ranges.of(self.nodes, self.classes, self.sizes, self.ranges)

    @property
    def nodes(self) -> int:
        return len(self.node_kinds)

    @property
    def classes(self) -> int:
        return len(self.pair_table)

    @property
    def logarithmic(self) -> bool:
        return isinstance(self.pair_table[0, 0], Log)

    @property
    def unary(self) -> Table:
        """u, as nodes × classes."""
        return self.node_tables[self.node_kinds]

    @cached_property
    def coupled(self) -> NDArray[np.bool_]:
        """Which edges have a cost."""
        return np.asarray(self.edge_tables.any(axis=(1, 2)))[self.edge_kinds]

    @cached_property
    def typical_cost(self) -> int:
        """Four times the upper quartile of the edges' costs. Heuristics cut heavier edges down to this, since
        a step or a temperature that suited those would be blind to the others."""
        costs = self.edge_tables.max(axis=(1, 2), initial=0)[self.edge_kinds]
        costs = np.sort(costs[costs > 0])
        return 4 * int(costs[len(costs) * 3 // 4]) if len(costs) else 0

    @cached_property
    def ceiling(self) -> int:
        """The sum of every term's largest entry, when the tables hold integers. No energy is higher."""
        return sum(int(table.max(axis=1).astype(object) @ uses) for table, uses in self.terms())

    def any_assignment(self) -> Ints:
        """One that keeps the sizes. Where those are free, each node has its own cheapest class."""
        if self.sizes is None and self.ranges is None:
            return np.asarray(self.node_tables.argmin(axis=1)[self.node_kinds])
        return np.repeat(range(self.classes), self.sizes or self.allowed.middle())

    def expanded(self) -> "Energy":
        """With a row and a column for each class, which is how engines take it."""
        return self

    def at_sizes(self, sizes: tuple[int, ...]) -> "Energy":
        """The same with these fixed sizes, less what they make the pairs cost."""
        return replace(self, sizes=sizes, ranges=None, pair_table=self.pair_table * 0)

    def map(self, convert: Callable[[Table], Table]) -> "Energy":
        return replace(
            self,
            node_tables=convert(self.node_tables),
            edge_tables=convert(self.edge_tables),
            pair_table=convert(self.pair_table),
        )

    def terms(self) -> Iterator[tuple[Table, Ints]]:
        """For nodes, edges and pairs in turn: one flat table per kind, and how many terms use each."""
        cells = self.pair_table.size
        yield self.node_tables, np.bincount(self.node_kinds, minlength=len(self.node_tables))
        yield (
            self.edge_tables.reshape(-1, cells),
            np.bincount(self.edge_kinds, minlength=len(self.edge_tables)),
        )
        yield self.pair_table.reshape(1, cells), np.array([self.nodes * (self.nodes - 1) // 2])

    def couplings(self) -> Table:
        """The cost of every pair of nodes, as nodes × nodes × classes × classes, 0 on the diagonal."""
        n, (u, v) = self.nodes, self.ends.T
        dense = np.empty((n, n, self.classes, self.classes), self.pair_table.dtype)
        dense[:] = self.pair_table
        dense[u, v] = dense[v, u] = self.edge_tables[self.edge_kinds] + self.pair_table
        dense[range(n), range(n)] = 0
        return dense

    def at(self, assignments: Ints) -> Table:
        """E for each row, when the tables hold plain numbers."""
        u, v = self.ends.T
        total = self.node_tables[self.node_kinds, assignments].sum(axis=1)
        total += self.edge_tables[self.edge_kinds, assignments[:, u], assignments[:, v]].sum(axis=1)
        if self.pair_table.any():
            sizes = tally(assignments, self.classes)
            total += (sizes @ np.triu(self.pair_table, 1) * sizes).sum(axis=1)
            total += sizes * (sizes - 1) // 2 @ self.pair_table.diagonal()
        return np.asarray(total)


@dataclass(frozen=True, eq=False, kw_only=True)
class Potts(Energy):
    """An energy that only asks whether classes are equal, in tables of two classes: 0 for the same, 1 for
    another. Exact costs are slow objects, and with many classes nearly all of them would be repeats."""

    labels: Ints
    """The class that each node's own table compares with. Nodes of kind 0 have none, and no costs."""
    class_count: int

    @property
    def classes(self) -> int:
        return self.class_count

    def at(self, assignments: Ints) -> Table:
        u, v = self.ends.T
        own = self.node_tables[self.node_kinds, (assignments != self.labels).astype(int)]
        edges = self.edge_tables[self.edge_kinds, 0, (assignments[:, u] != assignments[:, v]).astype(int)]
        return np.asarray(own.sum(axis=1) + edges.sum(axis=1))

    def expanded(self) -> Energy:
        differ = 1 - np.eye(self.classes, dtype=np.int64)
        nodes = np.vstack([self.node_tables[0].take(0 * differ[0]), self.node_tables[1].take(differ)])
        edges, pairs = self.edge_tables[:, 0].take(differ, axis=1), np.zeros(differ.shape, nodes.dtype)
        return Energy(
            self.labels + 1, nodes, self.ends, self.edge_kinds, edges, pairs, self.sizes, self.ranges
        )


def tally(codes: Ints, count: int) -> Ints:
    """How often each of 0..count−1 occurs in each row."""
    rows = len(codes)
    shifted = codes + count * np.arange(rows)[:, None]
    return np.bincount(shifted.ravel(), minlength=rows * count).reshape(rows, count)


def pair_counts(sizes: Ints) -> Ints:
    """For each row of class sizes, the node pairs between classes k ≤ l, in the upper triangle."""
    pairs = np.triu(sizes[:, :, None] * sizes[:, None, :], 1)
    diagonal = np.arange(sizes.shape[1])
    pairs[:, diagonal, diagonal] = sizes * (sizes - 1) // 2
    return pairs
