"""Branch and bound under mini-bucket bounds, for sparse graphs.

Eliminating nodes one by one, with every table split to a given width, bounds each partial assignment from
below (Dechter and Rish; Kask and Dechter). The sizes enter as prices on the classes, and every table holds
16 choices of prices side by side, so a bound is the best of 16 for the cost of one. A search that outlasts
the making of its tables starts again with wider ones.
"""

import math
from functools import partial
from itertools import count

import numpy as np

from ...clock import Clock, OutOfTime
from ...errors import InputError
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

T = dict(v=0, first=2**8, grow=4, ratio=1.0, anneal=200, more=0.25, const=400)


def search(energy: Energy, request: Request) -> Found:
    if not buckets_fit(energy):
        raise InputError("engine: the tables of buckets would not fit in memory; use auto")
    hunt = Hunt(energy, request)
    hunt.anneal(T["anneal"] * energy.nodes * (energy.classes - 1))
    try:
        return _widen(energy, hunt, request.clock) or hunt.unfinished()
    except OutOfTime:
        return hunt.unfinished()


def _widen(energy: Energy, hunt: Hunt, clock: Clock) -> Found | None:
    relaxation = Relaxation(energy, clock)
    hunt.bound = -(-relaxation.bound // SCALE)
    order = _order(energy, clock)
    classes = max(energy.classes, 2)
    widths = (max(2, round(math.log(T["first"] * T["grow"] ** step, classes))) for step in count())
    plan = Plan(energy, order, next(widths), clock)
    while True:
        import time; t0 = time.process_time()
        tables, root = fill(plan, relaxation, clock)
        t1 = time.process_time()
        sizes, roots = relaxation.trees(root, hunt.lowest + hunt.request.slack)
        hunt.bound = max(hunt.bound, -(-int(roots[0].max()) // SCALE))
        fuel = int((plan.work + T["const"] * len(plan.scopes)) * T["ratio"] / 16)
        found = hunt.search(order, partial(descend, tables, sizes, roots, fuel), len(sizes))
        if T["v"]: print(f"   width {plan.width} root {hunt.bound} best {hunt.lowest} {found and found.bound} fill {t1-t0:.4f} search {time.process_time()-t1:.4f} fuel {fuel} trees {len(sizes)}")
        if found:
            return found
        hunt.anneal(int(fuel * T["more"]))
        wider = Plan(energy, order, next(width for width in widths if width > plan.width), clock)
        if plan.exact or not wider.fits(root.itemsize):
            return hunt.search(order, partial(descend, tables, sizes, roots, 2**62), len(sizes))
        plan = wider
        del tables


def _order(energy: Energy, clock: Clock) -> Ints:
    """Fewest neighbours first. Among equals, and in a core too wide to follow, fewest edges first."""
    nodes = np.bincount(energy.ends.ravel(), minlength=energy.nodes).argsort(kind="stable")
    order = by_degree(energy.nodes, nodes.argsort()[energy.ends], 300, clock)
    return nodes if order is None else nodes[order]
