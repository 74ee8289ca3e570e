"""The tables that an elimination fills, and what they will cost."""

import math
from random import Random
from typing import NamedTuple

from ...clock import Clock
from ...limits import MEMORY
from ...models.energy import Energy
from ...models.fields import Ints
from .order import by_degree, by_fill
from .sizes import Sizes

LEAF = 2**12
"""The most entries in a table that is filled straight from the edges."""
NEAR_MISS = 5
"""A better order may well be this much narrower than the quick one."""
SECONDS_PER_TABLE = 3e-5
SECONDS_PER_MOVE = 4e-6
SECONDS_TO_ORDER = 1e-5
"""For each node and edge."""


class Step(NamedTuple):
    """A table with an entry for each class sizes of the nodes `inside` and each assignment of its `scope`.

    It joins two earlier `parts`, and then sums out `node` if there is one. With no parts it is a leaf, which
    holds the edges of `kinds` from the first node of its scope to the others. Nodes go by their rank here.
    """

    scope: tuple[int, ...]
    inside: int = 0
    parts: tuple[int, ...] = ()
    node: int | None = None
    """For a leaf: the node whose own costs it holds as well."""
    kinds: tuple[int, ...] = ()


class Rates(NamedTuple):
    """What one kind of arithmetic takes."""

    seconds: float
    """For one product and one sum."""
    bytes: float
    """For one entry."""


class Plan:
    """Step 0 is the empty product, and the last step covers the graph."""

    def __init__(self, order: list[int], ends: Ints, kinds: Ints, sizes: Sizes, clock: Clock) -> None:
        self.order, self.sizes = order, sizes
        self.steps = [Step(())]
        self.entries = self.products = self.moves = 0.0
        rank = {v: i for i, v in enumerate(order)}
        later: list[list[tuple[int, int]]] = [[] for _ in order]
        for u, v, kind in zip(*ends.T.tolist(), kinds.tolist(), strict=True):
            u, v = rank[u], rank[v]
            later[min(u, v)].append((max(u, v), kind))
        waiting: list[list[int]] = [[] for _ in range(len(order) + 1)]
        most = max(1, int(math.log(LEAF, max(sizes.classes, 2))) - 1)
        for v, edges in enumerate(later):
            clock.check()
            edges.sort()
            for start in range(0, len(edges) or 1, most):
                others, held = zip(*edges[start : start + most], strict=True) if edges else ((), ())
                waiting[v].append(self._add(Step((v, *others), node=None if start else v, kinds=held)))
            message = self._join_all(waiting[v], v)
            scope = self.steps[message].scope
            waiting[scope[0] if scope else -1].append(message)
        if len(waiting[-1]) > 1:
            self._join_all(waiting[-1], None)
        if sizes.tracked:
            self.products += 10 * sizes.counts[-1] * sizes.classes**2  # To price each final sizes.

    def seconds(self, rates: Rates) -> float:
        if self.entries * rates.bytes > MEMORY:
            return math.inf
        # With more than two classes, a move has to search for its sizes.
        move = SECONDS_PER_MOVE * (4 if self.sizes.tracked and self.sizes.classes > 2 else 1)
        overhead = len(self.steps) * SECONDS_PER_TABLE + self.moves * move
        return overhead + self.products * rates.seconds

    def _join_all(self, parts: list[int], node: int | None) -> int:
        """Narrow tables first, so that the wide ones are passed over few times."""
        steps, counts, k = self.steps, self.sizes.counts, self.sizes.classes
        joined, *rest = sorted(parts, key=lambda part: (len(steps[part].scope), steps[part].inside))
        for part in rest or [0]:
            ends_node = node is not None and (not rest or part == rest[-1])
            a, b = sorted((joined, part), key=lambda part: (counts[steps[part].inside], part))
            scope = sorted({*steps[a].scope, *steps[b].scope})
            inside = steps[a].inside + steps[b].inside
            self.moves += counts[steps[a].inside] * k**ends_node
            self.products += counts[steps[a].inside] * counts[steps[b].inside] * k ** len(scope)
            step = Step(tuple(scope[ends_node:]), inside + ends_node, (a, b), node if ends_node else None)
            joined = self._add(step)
        return joined

    def _add(self, step: Step) -> int:
        self.entries += self.sizes.counts[step.inside] * self.sizes.classes ** len(step.scope)
        self.steps.append(step)
        return len(self.steps) - 1


def best_plan(energy: Energy, rates: Rates, within: float, clock: Clock) -> Plan | None:
    """The cheapest plan found in about a tenth of its own time, if it fits in memory and `within` seconds."""
    n, k = energy.nodes, energy.classes
    if 2 * n * SECONDS_PER_TABLE > within:
        return None
    sizes = Sizes(energy)
    if max(sizes.counts) * rates.bytes > MEMORY:
        return None
    matters = energy.coupled
    ends, kinds = energy.ends[matters], energy.edge_kinds[matters]
    width = int(math.log(max(1, min(MEMORY / rates.bytes, within / rates.seconds / k)), max(k, 2)))
    each_try = SECONDS_TO_ORDER * (n + len(ends))
    order = by_degree(n, ends, width + NEAR_MISS * (10 * each_try < within), clock)
    if order is None:
        return None
    best = Plan(order, ends, kinds, sizes, clock)
    for tries in range(1, 200):
        spent, fits = tries * each_try, best.seconds(rates) <= within
        if 10 * spent > best.products * rates.seconds or not (fits or (tries <= 12 and 50 * spent < within)):
            break
        if order := by_fill(n, ends, width, clock, Random(tries)):
            best = min(Plan(order, ends, kinds, sizes, clock), best, key=lambda plan: plan.seconds(rates))
    seconds = best.seconds(rates)
    return best if seconds <= within and seconds < math.inf else None
