"""Russian-doll branch and bound, for dense graphs.

Nodes are numbered so that the search assigns the highest first. With the lowest m still free, no completion
costs less than the sum of

- what the assigned nodes cost among themselves;
- each free node's cheapest class, counting its edges to the assigned ones;
- the least that the edges among the free nodes can cost, at the sizes that are left.

The last is a smaller problem of the same kind, a doll, and the same search solves those first. The second
ignores the sizes, so the search shifts the classes' prices towards those at which the sizes come out right.
"""

import math

import numpy as np

from ...clock import Clock, compiling
from ...models.energy import Energy
from ..branching import MAX_SIZE_VECTORS, features, seconds
from ..interface import CAPACITY as CAPACITY
from ..interface import Cost, Found, Request

WEIGHTS = (-15.85, 1.2, 1.46, -0.48, 0.99, 0.08, 0.05, 0.54, -1.08, -0.99, 1.42)


def refusal(energy: Energy) -> str | None:
    dolls = math.prod(size + 1 for size in energy.sizes or ())
    if (energy.nodes * energy.classes) ** 2 > 2**21 or dolls > MAX_SIZE_VECTORS:
        return "would need more tables than fit in memory"
    return None


def cost(energy: Energy, within: float, clock: Clock) -> Cost:
    n = energy.nodes
    if n * math.log2(energy.classes) <= 200:
        likely = seconds(WEIGHTS, features(energy))
        return Cost(likely, min(max(likely / 30, 0.004), 1))
    # Nearly all of a complete graph's cost follows from the sizes, which dolls sees.
    return Cost(10, 0.004) if len(energy.ends) > 0.45 * n * n else Cost()


def search(energy: Energy, request: Request) -> Found:
    with compiling:
        from ..branching.search import Search, Solutions
        from .descent import descend, solve_dolls
        from .nest import prepare

    n, k = energy.nodes, energy.classes
    state = Search(energy, request)
    state.anneal(n * n * (k - 1) * 5)
    order, unary, constant, nest, tasks = prepare(energy)
    ticket, spent, one = np.zeros(1, np.int64), np.zeros(n + 1, np.int64), np.zeros(1, np.int64)
    unused = Solutions(np.empty((0, 0), np.int16), one, one, 0, state.signals, np.empty(0, np.uint8))
    if not state.run(lambda: solve_dolls(nest, unary * 0, tasks, ticket, spent, unused)):
        return state.unfinished()
    found = state.descend(order, lambda kept: descend(nest, unary, np.int64(constant), tasks[-1], kept))
    return found or state.unfinished()
