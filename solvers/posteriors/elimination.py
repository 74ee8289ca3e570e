"""Sum-product elimination, on the plan and tables of the engine that minimises.

The pass up gives the sum. The pass down gives each entry the weight of all that lies outside its table, and
so each node's marginal. For `together`, the two passes run again with each node held in each class. That
suits fractions and small problems, and needs little memory; the module `pairs` is quicker for the rest.
"""

import math
from contextlib import suppress

import numpy as np

from ..clock import Clock
from ..engines.elimination.plan import Plan, Rates, best_plan
from ..engines.elimination.tables import Join, Meter, Spread, fill, size_costs, too_small
from ..limits import MEMORY
from ..models.energy import Table
from . import pairs as one_pass
from .arithmetic import Arithmetic, Integers
from .interface import Offer, Sums

PASSES = 3
"""The pass down takes two products for each one of the pass up."""
ENTRIES = 2**23
"""Lanes share a run until its tables are this large."""
FEW_PRODUCTS = 5e6
"""Holding nodes takes less time for so many than SciPy takes to load."""


def offer(arithmetics: list[Arithmetic], together: bool, within: float, clock: Clock) -> Offer | None:
    """Each arithmetic takes over if the one before it runs out of range."""
    first, last = arithmetics[0], arithmetics[-1]
    energy = first.energy
    if together and energy.nodes**2 * last.rates.bytes > MEMORY:
        return None
    lanes = 1 + together * energy.nodes * energy.classes
    rates = Rates(first.rates.seconds * lanes, last.rates.bytes)
    plan = best_plan(energy, rates, within / PASSES, clock)
    if plan is None:
        return None

    few = lanes * plan.products <= FEW_PRODUCTS
    in_one_pass = together and not (few or isinstance(first, Integers)) and one_pass.fits(plan)
    if in_one_pass:
        lanes = 10 + lanes // 10
        rates = rates._replace(seconds=first.rates.seconds * lanes)

    def attempt(arithmetic: Arithmetic) -> Sums:
        meter = Meter(clock, "elimination", PASSES * lanes * plan.products)
        return _Passes(plan, arithmetic, meter).sums(together, in_one_pass)

    def run() -> Sums:
        for arithmetic in arithmetics[:-1]:
            with suppress(FloatingPointError), np.errstate(all="raise"):
                return attempt(arithmetic)
        return attempt(last)

    return Offer(PASSES * plan.seconds(rates), "elimination", run)


class _Passes:
    def __init__(self, plan: Plan, arithmetic: Arithmetic, meter: Meter) -> None:
        self.plan, self.arithmetic, self.ring, self.meter = plan, arithmetic, arithmetic.ring, meter
        energy = arithmetic.energy
        nodes, edges, _ = energy.terms()
        self.unary = arithmetic.weights(*nodes)[energy.node_kinds]
        self.edges = arithmetic.weights(*edges).reshape(energy.edge_tables.shape)
        self.sizes = arithmetic.weights(size_costs(plan, energy, meter.clock)[None], np.ones(1, int))[0]
        self.sizes[too_small(plan, energy)] = self.ring.zero

    def sums(self, together: bool, in_one_pass: bool) -> Sums:
        tables = self._up(self.unary[:, :, None])
        last = self.ring.times(tables[-1][:, 0], self.sizes[:, None])
        total = self.arithmetic.log(self.arithmetic.sum(last, 0)[0])
        if in_one_pass:
            chances: dict[int, Table] = {}
            marginals = self._down(list(tables), chances)[:, :, 0]
            pairs = one_pass.together(self.plan, tables, chances, self.arithmetic, self.meter)
            return Sums(total, marginals, pairs)
        marginals = self._down(tables)[:, :, 0]
        return Sums(total, marginals, self._together(marginals) if together else None)

    def _together(self, marginals: Table) -> Table:
        """Σ_k P(z_i = k) · P(z_j = k given that z_i = k)."""
        together = np.zeros((len(marginals),) * 2, marginals.dtype)
        held = np.argwhere(marginals > 0)
        entries = min(ENTRIES, MEMORY / self.arithmetic.rates.bytes)
        for lanes in np.array_split(held, math.ceil(len(held) / max(1, entries // self.plan.entries))):
            (nodes, classes), each = lanes.T, np.arange(len(lanes))
            unary = self.unary[:, :, None].repeat(len(lanes), axis=2)
            unary[nodes, :, each] = self.ring.zero
            unary[nodes, classes, each] = self.unary[nodes, classes]
            given = self._down(self._up(unary))[:, classes, each]
            with np.errstate(under="ignore"):
                np.add.at(together, nodes, (given * marginals[nodes, classes]).T)
        return together

    def _up(self, unary: Table) -> list[Table]:
        return fill(self.plan, unary, self.edges, self.ring, self.meter)

    def _down(self, tables: list[Table], chances: dict[int, Table] | None = None) -> Table:
        """Marginals, as nodes × classes × lanes. This empties `tables`, and fills in each entry's chance."""
        plan, (n, k), lanes = self.plan, self.unary.shape, tables[0].shape[2]
        weights = np.empty((n, k, lanes), self.unary.dtype)
        outside = {len(tables) - 1: self.sizes[:, None, None].repeat(lanes, axis=2)}
        for index, step in reversed(list(enumerate(plan.steps))[1:]):
            inside, around = tables.pop(), outside.pop(index)
            self.ring.settle(around)
            if step.inside and chances is not None:
                chances[index] = self.arithmetic.shares(self.ring.times(inside, around).reshape(1, -1))[0]
            if step.parts:
                parts = [tables[part] for part in step.parts]
                outside |= zip(step.parts, self._spread(Join(plan, step, lanes), around, parts), strict=True)
            elif step.node is not None:
                whole = self.ring.times(inside, around).reshape(k, -1, lanes)
                weights[plan.order[step.node]] = self.arithmetic.sum(whole, 1)
        return self.arithmetic.shares(weights)

    def _spread(self, join: Join, around: Table, parts: list[Table]) -> list[Table]:
        """What lies outside each part is the other part, and what lies outside their join."""
        times, plus, zero = self.ring.times, self.ring.plus, self.ring.zero
        outside = [np.full_like(part, zero) for part in parts]
        for at, entries, moves in join:
            a, b = (join.low[i].widen(join.block(part, i, at)) for i, part in enumerate(parts))
            found = np.full_like(a, zero), np.full_like(b, zero)
            for i, source, target in moves:
                rows = around[target, entries]
                if len(rows):
                    found[0][i] = self.arithmetic.sum(times(rows, b[source]), 0)
                    found[1][source] = plus(found[1][source], times(rows, a[i]))
                self.meter.add(2 * b.size)
            for i, wide in enumerate(found):
                block = join.block(outside[i], i, at)
                block[:] = plus(block, self._narrow(join.low[i], wide))
        return outside

    def _narrow(self, spread: Spread, block: Table) -> Table:
        """Sum the entries that `widen` copies from the same place."""
        if spread.count == len(spread.places):
            return block
        copies = spread.copies
        # NumPy is quick when the last axis is long.
        if copies.shape[1] > spread.count:
            return self.arithmetic.sum(block.take(copies, axis=1), 2)
        return self.arithmetic.sum(block.take(copies.T, axis=1), 1)
