"""Branch and bound under mini-bucket bounds, for sparse graphs.

Eliminating nodes one by one, with every table split to a given width, bounds each partial assignment from
below (Dechter and Rish; Kask and Dechter). The sizes enter as prices on the classes, and every table holds
16 choices of prices side by side, so a bound is the best of 16 for the cost of one. A search that outlasts
the making of its tables starts again with wider ones. A problem too large for any tables is only annealed.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count

import numpy as np

from ...clock import Clock, OutOfTime
from ...models.energy import Energy
from ...models.fields import Ints
from ..branching.hunt import Hunt
from ..elimination.order import by_degree
from ..interface import Found, Request
from ..room import buckets_fit
from .descent import descend
from .plan import Plan
from .relaxation import SCALE, Relaxation
from .tables import fill


def search(energy: Energy, request: Request) -> Found:
    hunt = Hunt(energy, request)
    hunt.anneal(400 * energy.nodes * (energy.classes - 1))
    with suppress(OutOfTime):
        if buckets_fit(energy) and (found := _widen(energy, hunt, request.clock)):
            return found
    return hunt.unfinished()


def _widen(energy: Energy, hunt: Hunt, clock: Clock) -> Found | None:
    relaxation = Relaxation(energy, clock)
    hunt.bound = -(-relaxation.bound // SCALE)
    order = _order(energy, clock)
    widths = _widths(energy)
    plan = Plan(energy, order, next(widths), clock)
    while plan.fits(relaxation.nodes.itemsize):
        tables, root = fill(plan, relaxation, clock)
        sizes, roots = relaxation.trees(root, hunt.lowest + hunt.request.slack)
        hunt.bound = max(hunt.bound, -(-int(roots[0].max()) // SCALE))
        fuel = plan.work // 20 + 20 * len(plan.scopes)  # Visits that take about as long as the tables did.
        if found := hunt.search(order, partial(descend, tables, sizes, roots, fuel), len(sizes)):
            return found
        hunt.anneal(fuel // 6)
        wider = plan if plan.exact else Plan(energy, order, next(widths), clock)
        if plan.exact or not wider.fits(root.itemsize):
            return hunt.search(order, partial(descend, tables, sizes, roots, 2**62), len(sizes))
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
