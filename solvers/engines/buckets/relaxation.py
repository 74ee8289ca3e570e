"""The energy without its sizes, under 16 choices of class prices, with its costs shifted to bound it well.

No entry is negative, and those of one assignment add up to its priced energy, so none can exceed `top`.
"""

import numpy as np

from ...clock import Clock
from ...jit import kernel
from ...models.energy import Energy, Table, pair_counts
from ...models.fields import Ints
from ..branching.intrinsics import LANES, least, load, store
from ..twins import compositions

SCALE = 3072
"""Costs are multiplied by this, so that they can be shared out among tables."""
SWEEPS = 50


class Relaxation:
    prices: Ints
    """Classes × lanes."""
    nodes: Table
    """Nodes × classes × lanes."""
    edges: Table
    """Edges × classes of the second end × classes of the first × lanes."""
    bound: int

    def __init__(self, energy: Energy, clock: Clock) -> None:
        self.energy, self.clock = energy, clock
        n, k = energy.nodes, energy.classes
        self.top = SCALE * energy.ceiling
        self.sizes, self.charges = np.array([energy.sizes or [n] * k]), np.zeros(1, np.int64)
        if energy.ranges or energy.pair_table.any():
            self.sizes = np.array(list(energy.ranges.vectors())) if energy.ranges else compositions(n, k)
            self.charges = SCALE * (pair_counts(self.sizes) * energy.pair_table).sum(axis=(1, 2))
        elif energy.sizes is None:
            self._shift(np.zeros((k, LANES)))
            return

        uses = np.bincount(energy.edge_kinds, minlength=len(energy.edge_tables)) * float(SCALE)
        tables = np.minimum(energy.edge_tables, energy.typical_cost)
        means = tables.mean(axis=2)
        strengths = np.ptp(tables - means[:, :, None] - means[:, None, :], axis=(1, 2))
        unit = max(float(strengths @ uses) / max(len(energy.ends), 1), SCALE)
        centre, pattern = -2 * (uses @ means)[:, None] / n, _pattern(k)
        # Labels that disagree with the sizes move the best prices away, so close in on those first.
        radius = max(unit, SCALE * energy.node_tables.max() / 4)
        for _ in range(64):
            bounds = self._shift(centre + radius * pattern)
            if bounds.max() > bounds[0] + unit:
                centre = self.prices[:, bounds.argmax(), None]
            elif radius > unit:
                radius = max(unit, radius / 4)
            else:
                break

    def trees(self, root: Table, cutoff: int) -> tuple[Ints, Table]:
        """The size vectors that may reach the cutoff, best first, and the lanes that each starts from."""
        roots = self._repaid(root)
        bounds = roots.max(axis=1)
        order = bounds.argsort()[: np.count_nonzero(bounds <= cutoff * SCALE)]
        return self.sizes[order], roots[order].astype(root.dtype)

    def _repaid(self, lanes: Table) -> Ints:
        return np.asarray(lanes + self.charges[:, None] - self.sizes @ self.prices)

    def _shift(self, prices: Table) -> Ints:
        """Take these prices, and return each lane's bound."""
        energy, k = self.energy, self.energy.classes
        self.prices = (prices - prices.min(axis=0)).clip(max=2**60 // energy.nodes).round().astype(np.int64)
        dtype = np.int32 if self.top + energy.nodes * int(self.prices.max()) < 2**29 else np.int64
        self.nodes = (energy.unary[:, :, None] * SCALE + self.prices).astype(dtype, order="C")
        self.edges = np.empty((len(energy.ends), k, k, LANES), dtype)
        self.edges[:] = (energy.edge_tables * SCALE)[energy.edge_kinds, :, :, None]
        ends, batch = np.ascontiguousarray(energy.ends), SWEEPS if self.edges.size < 2**22 else 1
        for _ in range(SWEEPS // batch):
            self.clock.check()
            _share(self.nodes, self.edges, ends, batch)
        bounds = self._repaid(self.nodes.min(axis=1).sum(axis=0))
        self.bound = int(bounds.max(axis=1).min())
        return np.asarray(bounds.min(axis=0))


def _pattern(classes: int) -> Table:
    """No change in lane 0, and in the others one class's price up or down by a share of an edge."""
    shares = (1 / 8, 1 / 4, 3 / 8, 1 / 2, 3 / 4, 1, 2, 4) if classes == 2 else (1 / 2, 1, 1 / 4)
    moves = [(k, sign * x) for x in shares for sign in (1, -1) for k in range(classes)[classes == 2 :]]
    pattern = np.zeros((classes, LANES))
    for lane, (k, move) in enumerate(moves[: LANES - 1], 1):
        pattern[k, lane] = move
    return pattern


@kernel
def _share(nodes: Table, edges: Table, ends: Ints, sweeps: int) -> None:
    """Each edge gathers its ends' costs and hands half of its minima to each (Globerson and Jaakkola)."""
    k = nodes.shape[1]
    lows = np.empty(2 * k * LANES, nodes.dtype)
    for _ in range(sweeps):
        for e in range(len(ends)):
            u, v = ends[e, 0] * k * LANES, ends[e, 1] * k * LANES
            for b in range(k):
                for a in range(k):
                    at = ((e * k + b) * k + a) * LANES
                    whole = load(edges, at) + load(nodes, u + a * LANES) + load(nodes, v + b * LANES)
                    store(edges, at, whole)
                    store(lows, a * LANES, least(load(lows, a * LANES), whole) if b else whole)
                    store(lows, (k + b) * LANES, least(load(lows, (k + b) * LANES), whole) if a else whole)
            for a in range(k):
                store(nodes, u + a * LANES, load(lows, a * LANES) >> 1)
                store(nodes, v + a * LANES, load(lows, (k + a) * LANES) >> 1)
            for b in range(k):
                for a in range(k):
                    at = ((e * k + b) * k + a) * LANES
                    given = load(nodes, u + a * LANES) + load(nodes, v + b * LANES)
                    store(edges, at, load(edges, at) - given)
