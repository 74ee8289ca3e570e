"""Search under narrow tables first, and under wider ones for as long as that does not finish."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import count

import numpy as np

from ...clock import Clock
from ...models.energy import Energy
from ...models.fields import Ints
from ..branching.search import Search
from ..elimination.order import by_degree
from ..interface import Found
from .descent import descend
from .plan import Plan
from .relaxation import SCALE, Relaxation
from .tables import fill


def widen(energy: Energy, state: Search, clock: Clock) -> Found | None:
    relaxation = Relaxation(energy, clock)
    state.bound = -(-relaxation.bound // SCALE)
    order = _order(energy, clock)
    widths = _widths(energy)
    plan = Plan(energy, order, next(widths), clock)
    while plan.fits(relaxation.nodes.itemsize):
        tables, root = fill(plan, relaxation, clock)
        sizes, roots = relaxation.trees(root, state.lowest + state.request.slack)
        state.bound = max(state.bound, -(-int(roots[0].max()) // SCALE))
        visits = plan.work // 20 + 20 * len(plan.scopes)  # They take about as long as the tables did.
        if found := state.descend(order, partial(descend, tables, sizes, roots, visits), len(sizes)):
            return found
        state.anneal(visits // 6)
        wider = plan if plan.exact else Plan(energy, order, next(widths), clock)
        if plan.exact or not wider.fits(root.itemsize):
            return state.descend(order, partial(descend, tables, sizes, roots, 2**62), len(sizes))
        plan = wider
        del tables
    return None


def _widths(energy: Energy) -> Iterator[int]:
    """Each has about four times the cells of the last."""
    cells = min(2**10, 2**17 // energy.nodes + 1)
    first = max(2, round(math.log(cells, max(energy.classes, 2))))
    return count(first, 2 if energy.classes == 2 else 1)


def _order(energy: Energy, clock: Clock) -> Ints:
    """Fewest neighbours first. Among equals, and in a core too wide to follow, fewest edges first."""
    nodes = np.bincount(energy.ends.ravel(), minlength=energy.nodes).argsort(kind="stable")
    order = by_degree(energy.nodes, nodes.argsort()[energy.ends], 128, clock)
    return nodes if order is None else nodes[order]
