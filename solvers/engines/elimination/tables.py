"""The one routine: fill a plan's tables, in any arithmetic.

A table is an array of sizes × assignments of its scope × lanes. Lanes are independent problems that differ
only in the nodes' own tables. The first node of a scope is the highest digit of an assignment.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...clock import Clock
from ...models.energy import Energy, Table, pair_counts
from ...models.fields import Ints
from .plan import Plan, Step
from .sizes import Places

BLOCK = 2**15
"""Entries that are worked on at once: they stay in the cache, and the clock is read between blocks."""


class Meter:
    """Counts the work that is done, to keep to the time limit and to show progress."""

    def __init__(self, clock: Clock, engine: str, total: float) -> None:
        self.clock, self.engine, self.total = clock, engine, total
        self.done = self.shown = 0.0

    def add(self, work: int) -> None:
        self.done += work
        self.clock.check()
        if self.clock.progress and self.clock.elapsed > self.shown + 0.25:
            self.shown = self.clock.elapsed
            self.clock.progress(f"{self.engine}: {min(self.done / self.total, 1):.0%} done")


class Semiring(NamedTuple):
    times: Callable[[Table, Table], Table]
    plus: Callable[[Table, Table], Table]
    zero: Any
    one: Any
    settle: Callable[[Table], None] = lambda table: None
    """Brings a finished table back into range, in place."""


@dataclass
class Spread:
    """How the assignments of some nodes pick those of the nodes among them that a table has."""

    places: Ints
    count: int

    def widen(self, block: Table) -> Table:
        return block if self.count == len(self.places) else block.take(self.places, axis=1)

    @cached_property
    def copies(self) -> Ints:
        """A row for each entry of the table: where `widen` puts it."""
        return self.places.argsort(kind="stable").reshape(self.count, -1)


@lru_cache(maxsize=512)
def spread(present: tuple[bool, ...], classes: int) -> Spread:
    places, digits = np.zeros(1, np.int64), np.arange(classes)
    for has in present:
        places = (places[:, None] * classes + digits).ravel() if has else places.repeat(classes)
    return Spread(places, classes ** sum(present))


class Join:
    """A step cut into blocks: an assignment of its `high` nodes each, with all assignments of the `low`."""

    def __init__(self, plan: Plan, step: Step, lanes: int = 1) -> None:
        self.step, self.sizes, k = step, plan.sizes, plan.sizes.classes
        self.parts = [plan.steps[part] for part in step.parts]
        ends_node = step.node is not None
        nodes = step.scope if step.node is None else (step.node, *step.scope)
        cut, depth = int(ends_node), self.sizes.counts[self.parts[1].inside] * lanes
        while cut < len(nodes) and k ** (len(nodes) - cut) * depth > BLOCK:
            cut += 1
        present = [tuple([v in part.scope for v in nodes]) for part in self.parts]
        self.high = [spread(has[:cut], k) for has in present]
        self.low = [spread(has[cut:], k) for has in present]
        self.blocks, self.length = k ** (cut - ends_node), k ** (len(nodes) - cut)
        self.offsets = self.sizes.units if ends_node else self.sizes.units[:1]
        """What the node that is summed out adds to the sizes, for each of its classes."""

    def block(self, table: Table, part: int, at: int) -> Table:
        """The entries of a part that one assignment of the high nodes reads."""
        count = self.low[part].count
        start = self.high[part].places[at] * count
        return table[:, start : start + count]

    def __iter__(self) -> Iterator[tuple[int, slice, Iterator[tuple[int, Places, Places]]]]:
        """Each assignment of the high nodes, the entries that it adds to, and its moves."""
        for k, offset in enumerate(self.offsets.tolist()):
            for i in range(self.blocks):
                yield k * self.blocks + i, slice(i * self.length, (i + 1) * self.length), self._moves(offset)

    def _moves(self, offset: int) -> Iterator[tuple[int, Places, Places]]:
        """Each sizes of the first part, the sizes of the second that fit with them, and their sums."""
        first, second = self.parts
        for i, code in enumerate(self.sizes.codes(first.inside).tolist()):
            yield i, *self.sizes.shift(second.inside, self.step.inside, code + offset)


def fill(plan: Plan, unary: Table, edges: Table, ring: Semiring, meter: Meter) -> list[Table]:
    """`unary` is nodes × classes × lanes, and `edges` is kinds × classes × classes."""
    k, lanes = unary.shape[1:]
    ones = np.full((k, lanes), ring.one, unary.dtype)
    tables = [ones[None, :1]]
    for step in plan.steps[1:]:
        if not step.parts:
            table = (ones if step.node is None else unary[plan.order[step.node]])[:, None].copy()
            for kind in step.kinds:
                table = ring.times(table[:, :, None], edges[kind][:, None, :, None]).reshape(k, -1, lanes)
            ring.settle(table)
            tables.append(table.reshape(1, -1, lanes))
            continue
        join = Join(plan, step, lanes)
        table = np.empty((int(plan.sizes.counts[step.inside]), k ** len(step.scope), lanes), unary.dtype)
        for at, entries, moves in join:
            a, b = (join.low[i].widen(join.block(tables[part], i, at)) for i, part in enumerate(step.parts))
            out = table[:, entries]
            if at < join.blocks:
                out[:] = ring.zero
            for i, source, target in moves:
                out[target] = ring.plus(out[target], ring.times(a[i], b[source]))
                meter.add(b.size)
        ring.settle(table)
        tables.append(table)
    return tables


def size_costs(plan: Plan, energy: Energy, clock: Clock) -> Table:
    """g, for each row of the last table."""
    if energy.sizes is not None or not plan.sizes.tracked:
        return energy.pair_table[0, :1] * 0
    codes, rows, costs = plan.sizes.codes(energy.nodes), BLOCK // energy.classes**2 + 1, []
    for start in range(0, len(codes), rows):
        clock.check()
        pairs = pair_counts(plan.sizes.of(codes[start : start + rows], energy.nodes))
        costs.append((pairs * energy.pair_table).sum(axis=(1, 2)))
    return np.concatenate(costs)


def too_small(plan: Plan, energy: Energy) -> Ints:
    """The rows of the last table in which a class falls short of its range. No row exceeds one."""
    if energy.ranges is None:
        return np.empty(0, np.int64)
    return np.flatnonzero(~energy.ranges.allows(plan.sizes.of(plan.sizes.codes(energy.nodes), energy.nodes)))
