"""From an exact energy to the integer one that an engine minimises, and from its bound back."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from operator import sub

import numpy as np

from ..clock import Clock, OutOfTime, check_time
from ..engines.interface import CAPACITY
from ..models.energy import Energy, Table
from ..models.fields import Ints
from ..models.graph import numbered
from ..models.logs import Log
from ..models.tables import each, shared
from .compression import Prices, approximate, compress, fine_capacity, stack

GRACE = 0.1
"""Seconds past the time limit that may go on pricing. Even a stopped answer is better for having prices."""


class Pricing:
    energy: Energy
    """In integers. Every exact optimum lies within `slack` of its minimum."""
    slack = 0
    exact = True
    """Whether its minima are just the exact optima."""

    def __init__(
        self, exact: Energy, capacity: int | None, clock: Clock | None = None, cap: int | None = None
    ) -> None:
        """A `cap` must exceed the exact minimum. Cutting every cost down to it then changes no optimum."""
        self._step: int | None = None
        self._capacity, self._clock, self._cap = capacity, clock or Clock(None), cap
        self._whole = exact = _grounded(exact)
        if cap is not None:
            exact = self._capped = exact.map(lambda t: np.minimum(t.astype(object), cap))
        if not exact.logarithmic:
            step = math.gcd(*(int(np.gcd.reduce(t, axis=None, initial=0)) for t, _ in exact.terms())) or 1
            largest = exact.ceiling // step
            if capacity is None or largest <= capacity:
                dtype = np.int64 if largest < 2**62 else object
                self._step, self.energy = step, exact.map(lambda t: (t // step).astype(dtype)).expanded()
                return
        self._compress(exact, capacity or CAPACITY)

    def _compress(self, exact: Energy, capacity: int) -> None:
        self._codes, costs = _distinct(exact)
        self._ranges = ranges = _ranges(self._codes, len(costs))
        # A factor of 0 outweighs all the others, so their count is the coarsest level.
        zeros = np.array([-cost.zeros if isinstance(cost, Log) else 0 for cost in costs], object)
        self._costs = np.array([cost.finite for cost in costs], object) if zeros.any() else costs
        # Without prices every assignment is a candidate. That is all there is if time runs out, or if no
        # engine could add the prices up.
        self._prices = self._finite = Prices(np.zeros(len(costs), object))
        self.exact = False
        with suppress(OutOfTime):
            clock = self._clock.extended(GRACE)
            finite = compress(self._costs, ranges, fine_capacity(zeros, ranges, capacity), clock)
            prices = stack(zeros, finite, ranges)
            if prices.spread(ranges) <= 16 * CAPACITY:
                self._prices, self._finite = prices, finite
                self.exact, self.slack = prices.offsets is None, prices.slack
        self.energy = self._priced(self._prices.row)

    def _priced(self, row: Table) -> Energy:
        return _grounded(self._codes.map(row.astype(np.int64).take)).expanded()

    def probes(self) -> Iterator[Energy] | None:
        """For a rounded energy: an assignment that minimises it and each of these is an exact optimum."""
        if self._step is not None or self._prices.offsets is None:
            return None
        return (self._priced(self._prices.row + offset) for offset in self._prices.offsets())

    def finer(self, z: Ints) -> "Pricing | None":
        """Prices that spend no digits on costs which nothing as good as `z` can pay, if there are such."""
        if self._whole.logarithmic:
            return None
        cap = 2 * self._exactly(z) or 1  # A multiple, so that the costs keep their common divisor.
        largest = self._cap or max(int(table.max(initial=0)) for table, _ in self._whole.terms())
        return Pricing(self._whole, self._capacity, self._clock, cap) if largest > 4 * cap else None

    def _exactly(self, z: Ints) -> int:
        return int(self._whole.map(lambda t: t.astype(object)).at(z[None])[0])

    def gap(self, z: Ints, bound: int) -> Fraction:
        """By how much, at most, an exact energy is below that of `z`, if no priced one is below `bound`."""
        waived = 0 if self._cap is None else self._exactly(z) - int(self._capped.at(z[None])[0])
        return waived + self._capped_gap(z, bound)

    def _capped_gap(self, z: Ints, bound: int) -> Fraction:
        excess = int(self.energy.at(z[None])[0]) - bound
        if self._step is not None:
            return Fraction(excess * self._step)
        costs, prices = approximate(self._costs), self._finite.row
        largest = int(np.argmax(abs(costs)))
        margin = Fraction(abs(costs) @ self._ranges, 2**39) if isinstance(self._costs[0], Log) else 0
        scale = math.lcm(*(cost.denominator for cost in costs))
        whole = np.array([int(cost * scale) for cost in costs], object)

        def at(rate: Fraction) -> Fraction:
            # cost = rate × price + remainder, and no term's remainder is below its table's least.
            remainders = whole * rate.denominator - prices * (rate.numerator * scale)
            order = remainders.argsort()
            ranks = order.argsort()
            least = sum(remainders[order[ranks[t].min(axis=1)]] @ uses for t, uses in self._codes.terms())
            lost = self._codes.map(remainders.take).at(z[None])[0] - least
            return Fraction(rate * excess + Fraction(lost, rate.denominator * scale) + margin)

        return min(at(Fraction(0)), at(abs(Fraction(costs[largest], prices[largest] or 1))))


def _grounded(energy: Energy) -> Energy:
    """The same energy less a constant: each table's least entry is 0, and so is all of an unused table."""
    tables = []
    for table, uses in energy.terms():
        if energy.logarithmic and energy.classes > 4:
            grounded = np.full_like(table, Log())
            for kind in np.flatnonzero(uses):
                check_time()
                costs, places = shared(table[kind])
                grounded[kind] = each(sub, costs, _least(costs))[places]
        else:
            grounded = table - table.min(axis=1, keepdims=True)
            grounded[uses == 0] *= 0
        tables.append(grounded)
    return _with_tables(energy, tables)


def _least(costs: Table) -> Table:
    """By halving, since `each` minds the time limit."""
    while len(costs) > 1:
        half = (len(costs) + 1) // 2
        costs = each(min, costs[:half], costs[-half:])
    return costs


def _with_tables(energy: Energy, flat: list[Table]) -> Energy:
    return replace(
        energy,
        node_tables=flat[0],
        edge_tables=flat[1].reshape(energy.edge_tables.shape),
        pair_table=flat[2].reshape(energy.pair_table.shape),
    )


def _distinct(energy: Energy) -> tuple[Energy, Table]:
    """The energy with an index in place of each cost, and the costs that those index."""
    tables = [table for table, _ in energy.terms()]
    entries = np.concatenate([table.ravel() for table in tables])
    if isinstance(entries[0], Log):
        costs, places = shared(entries)
        keys = numbered(each(lambda cost: frozenset(cost.powers.items()), costs).tolist())[1][places]
    else:
        keys = numbered(entries.tolist())[1] if entries.dtype == object else entries
    _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
    parts = np.split(codes, np.cumsum([table.size for table in tables[:-1]]))
    flat = [part.reshape(table.shape) for part, table in zip(parts, tables, strict=True)]
    return _with_tables(energy, flat), entries[first].astype(object)


def _ranges(codes: Energy, count: int) -> Table:
    """For each cost, how many terms can pay it."""
    ranges = np.zeros(count, np.int64)
    for table, uses in codes.terms():
        ordered = np.sort(table, axis=1)
        kinds, places = np.nonzero(np.diff(ordered, axis=1, prepend=-1))
        np.add.at(ranges, ordered[kinds, places], uses[kinds])
    return ranges.astype(object)
