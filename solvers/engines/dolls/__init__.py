"""Russian-doll branch and bound, for dense graphs.

Nodes are numbered so that the search assigns the highest first. With the lowest m still free, no completion
costs less than the sum of

- what the assigned nodes cost among themselves;
- each free node's cheapest class, counting its edges to the assigned ones;
- the least that the edges among the free nodes can cost, at the sizes that are left.

The last is a smaller problem of the same kind, a doll, and the same search solves those first. The second
ignores the sizes, so the search shifts the classes' prices towards those at which the sizes come out right.
"""

import numpy as np

from ...errors import InputError
from ...models.energy import Energy
from ..branching.hunt import Bag, Hunt
from ..interface import Found, Request
from ..room import dolls_fit
from .descent import descend, solve_dolls
from .nest import prepare


def search(energy: Energy, request: Request) -> Found:
    if not dolls_fit(energy):
        raise InputError("engine: the tables of dolls would not fit in memory; use auto")
    n, k = energy.nodes, energy.classes
    hunt = Hunt(energy, request)
    hunt.anneal(n * n * (k - 1) * 5)
    order, unary, constant, nest, tasks = prepare(energy)
    ticket, spent, one = np.zeros(1, np.int64), np.zeros(n + 1, np.int64), np.zeros(1, np.int64)
    idle = Bag(np.empty((0, 0), np.int16), one, one, 0, hunt.cutoff, np.empty(0, np.uint8))
    if not hunt.run(lambda: solve_dolls(nest, unary * 0, tasks, ticket, spent, idle)):
        return hunt.unfinished()
    found = hunt.search(order, lambda bag: descend(nest, unary, np.int64(constant), tasks[-1], bag))
    return found or hunt.unfinished()
