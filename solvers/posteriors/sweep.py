"""Every assignment, as matrix products.

With the nodes in three groups, a weight is W₀[a, b] · W₁[b, c] · W₂[c, a] for the groups' assignments a, b
and c. Summing out one of them is a matrix product, so BLAS does the work that grows as Kⁿ.

Each matrix is scaled by its own largest entry. Where the three disagree so much about the best assignment
that underflow could show in the answer, the tile is cut into smaller ones.
"""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from ..clock import Clock
from ..engines.elimination.tables import Meter
from ..limits import MEMORY
from ..models.energy import Table
from .bits import UNSEEN, Bits, joined, paired
from .groups import Groups, Part, allowed_assignments
from .interface import Offer, Sums

MAX_ASSIGNMENTS = 2**50
DIRECT = 2**15
"""A tile with no more assignments is summed one by one, which needs no care about underflow."""
PLAIN = 2**14
"""Costs of up to so many bits are accurate in one double."""
TOP, BOTTOM = 329, -1020
"""The exponents that a matrix spans. A tile's 2³⁰ products of three stay below 2¹⁰²⁴."""
DISAGREEMENT = 256
"""Bits by which a tile's bound may pass the whole sum. What underflows is then under 10⁻³⁰⁹ of that sum."""
SECONDS_PER_ASSIGNMENT = 8e-11
SECONDS_PER_TILE = 2e-4
SECONDS_PER_CELL = 1e-8
SIDES = (0, 1), (1, 2), (2, 0)


class Tile(NamedTuple):
    parts: list[Part]
    costs: list[Table]
    """A matrix for each of `SIDES`."""
    least: list[float]
    """Of each matrix, rounded down."""

    @classmethod
    def of(cls, parts: list[Part], costs: list[Table]) -> "Tile":
        return cls(parts, costs, list(map(_least, costs)))

    @property
    def size(self) -> int:
        return math.prod(len(part.hot) for part in self.parts)

    def eighths(self) -> list["Tile"]:
        """The most promising first, since a large sum lets more of the rest go unseen."""
        rows = (len(part.hot) for part in self.parts)
        halves = ([slice(n // 2), slice(n // 2, n)] if n > 1 else [slice(1)] for n in rows)
        tiles = [
            Tile.of(
                [part.cut(half) for part, half in zip(self.parts, cut, strict=True)],
                [costs[cut[i], cut[j]] for costs, (i, j) in zip(self.costs, SIDES, strict=True)],
            )
            for cut in product(*halves)
        ]
        return sorted(tiles, key=lambda tile: sum(tile.least))


def offer(bits: Bits, together: bool, clock: Clock) -> Offer | None:
    energy = bits.energy
    if energy.nodes * energy.classes > math.isqrt(MEMORY // 128):
        return None
    count = allowed_assignments(energy)
    if count > MAX_ASSIGNMENTS:
        return None
    groups = Groups(energy, count)
    if groups.cells * 8 > MEMORY // 2:
        return None
    seconds = count * SECONDS_PER_ASSIGNMENT * (1 + together / 2)
    seconds += groups.tile_count * SECONDS_PER_TILE + groups.cells * SECONDS_PER_CELL
    return Offer(seconds, "sweep", lambda: _Sweep(bits, together, Meter(clock, "sweep", count)).run(groups))


class _Sweep:
    """Sums so far, in units of the weight of the heaviest tile."""

    def __init__(self, bits: Bits, together: bool, meter: Meter) -> None:
        self.bits, self.meter = bits, meter
        cells = bits.energy.nodes * bits.energy.classes
        self.unit, self.total = paired(2.0**200, 0), 0.0
        self.singles = np.zeros(cells)
        self.pairs = np.zeros((cells, cells)) if together else None
        self.ceiling = math.inf
        """The whole sum costs no more."""

    def run(self, groups: Groups) -> Sums:
        n, k = self.bits.energy.nodes, self.bits.energy.classes
        form = self._form()
        for parts in groups.tiles(form, self.meter.clock):
            self._visit(Tile.of(parts, [_between(parts[i], parts[j], form) for i, j in SIDES]))
        singles, together = self.singles.reshape(n, k), None
        if self.pairs is not None:
            together = self.pairs.reshape(n, k, n, k).trace(axis1=1, axis2=3) / self.total
        total = self.bits.log(self.unit - paired(0, math.log2(self.total)))
        return Sums(total, singles / singles.sum(axis=1, keepdims=True), together)

    def _form(self) -> Table:
        """The symmetric Q for which E = x Q x / 2, where x has a 1 for each node's class."""
        energy = self.bits.energy.map(self.bits.split)
        if self.bits.largest <= PLAIN:
            energy = energy.map(joined)
        form = energy.couplings().transpose(0, 2, 1, 3).reshape(len(self.singles), -1)
        np.fill_diagonal(form, 2 * energy.unary.ravel())
        return form

    def _visit(self, tile: Tile) -> None:
        if sum(tile.least) < self.ceiling + UNSEEN:
            if tile.size <= DIRECT:
                self._one_by_one(tile)
            elif not self._by_products(tile):
                for smaller in tile.eighths():
                    self._visit(smaller)
                return
        self.meter.add(tile.size)

    def _one_by_one(self, tile: Tile) -> None:
        ab, bc, ca = tile.costs
        costs = ab[:, :, None] + bc + ca.T[:, None]
        least = _least(costs)
        if least < self.ceiling + UNSEEN:
            weights = _weights(costs, least)
            self._add(tile, least + TOP, [weights.sum(axis=2), weights.sum(axis=0), weights.sum(axis=1).T])

    def _by_products(self, tile: Tile) -> bool:
        ab, bc, ca = map(_weights, tile.costs, tile.least)
        bound, first = sum(tile.least), ca.T @ bc.T
        first *= ab
        if total := first.sum():
            self.ceiling = min(self.ceiling, bound + 3 * TOP - math.log2(total))
        if bound < self.ceiling - DISAGREEMENT:
            return False
        if total:
            third = [] if self.pairs is None else [bc.T @ ab.T * ca]
            self._add(tile, bound + 3 * TOP, [first, ab.T @ ca.T * bc, *third])
        return True

    def _add(self, tile: Tile, scale: float, sums: list[Table]) -> None:
        """`sums` holds 2^scale times the tile's weights, by the assignments of each of `SIDES`."""
        rows = sums[0].sum(axis=1), sums[0].sum(axis=0), sums[1].sum(axis=0)
        total = rows[0].sum()
        cost = paired(scale, -math.log2(total))
        self.ceiling = min(self.ceiling, float(joined(cost)))
        above = float(joined(cost - self.unit))
        if above < 0:
            self._rescale(2.0**above)
            self.unit, above = cost, 0
        share = 2.0**-above
        self.total += share
        for part, weights in zip(tile.parts, rows, strict=True):
            self.singles[part.cells] += weights @ part.hot / total * share
            if self.pairs is not None:
                self.pairs[part.cells, part.cells] += part.hot.T * weights @ part.hot / total * share
        if self.pairs is not None:
            for (i, j), weights in zip(SIDES, sums, strict=True):
                a, b = tile.parts[i], tile.parts[j]
                across = a.hot.T @ weights @ b.hot / total * share
                self.pairs[a.cells, b.cells] += across
                self.pairs[b.cells, a.cells] += across.T

    def _rescale(self, factor: float) -> None:
        self.total *= factor
        self.singles *= factor
        if self.pairs is not None:
            self.pairs *= factor


def _between(a: Part, b: Part, form: Table) -> Table:
    """The costs between two parts, and half of each one's own, since each part lies on two sides."""
    costs = a.hot @ form[a.cells, b.cells] @ b.hot.T
    costs += a.own[:, None] / 2
    costs += b.own / 2
    return np.asarray(costs)


def _least(costs: Table) -> float:
    return float(math.floor(joined(costs).min()))


def _weights(costs: Table, least: float) -> Table:
    exponents = joined(least + TOP - costs)
    if exponents.min() > BOTTOM:
        return np.asarray(np.exp2(exponents, out=exponents))
    # Subnormal numbers are slow, in exp2 and in BLAS.
    return np.asarray(np.exp2(np.maximum(exponents, BOTTOM)) * (exponents > BOTTOM))
