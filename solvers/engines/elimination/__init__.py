"""Variable elimination with the class sizes in the state, for graphs of small treewidth.

NumPy only, so it never waits for a compiler. The posteriors fill the same tables in another arithmetic.
"""

import math
from weakref import WeakKeyDictionary

import numpy as np

from ...clock import Clock
from ...errors import InputError
from ...limits import MEMORY
from ...models.energy import Energy
from ..interface import CAPACITY as CAPACITY
from ..interface import Cost, Found, Request
from .plan import Plan, Rates, best_plan
from .tables import Meter, Semiring, fill, size_costs, too_small
from .ties import counted, listed

TAKES_RANGES = True

_plans: WeakKeyDictionary[Energy, Plan] = WeakKeyDictionary()
"""Kept so that `search` need not repeat the work of `cost`."""


def refusal(energy: Energy) -> None:
    """Only a plan tells whether the tables fit, so it is `search` that refuses."""


def cost(energy: Energy, within: float, clock: Clock) -> Cost:
    if within < 1 and np.count_nonzero(energy.coupled) > 5 * energy.nodes:
        return Cost()  # Too dense to be worth a plan yet.
    rates = _rates(energy)
    plan = best_plan(energy, rates, within, clock)
    if plan is None:
        return Cost()
    _plans[energy] = plan
    return Cost(plan.seconds(rates), plan.seconds(rates))


def search(energy: Energy, request: Request) -> Found:
    clock = request.clock
    plan = _plans.get(energy) or best_plan(energy, _rates(energy), math.inf, clock)
    if plan is None:
        raise InputError(
            f"engine: elimination would need more than {MEMORY >> 30} GB for this problem; use auto"
        )
    dtype = _narrowest(energy)
    ring = Semiring(np.add, np.minimum, np.iinfo(dtype).max, 0)
    meter = Meter(clock, "elimination", plan.products)
    tables = fill(plan, energy.unary.astype(dtype)[:, :, None], energy.edge_tables.astype(dtype), ring, meter)
    totals = tables[-1].ravel().astype(np.int64) + size_costs(plan, energy, clock)
    totals[too_small(plan, energy)] = 2**62
    minimum = int(totals.min())
    rows, complete = listed(plan, tables, minimum + request.slack - totals, request.limit, clock)
    if complete or request.slack:
        return Found(rows, minimum, complete)
    return Found(rows, minimum, ties=counted(plan, tables, np.flatnonzero(totals == minimum), clock))


def _narrowest(energy: Energy) -> type[np.signedinteger]:
    nodes, edges, _ = (int(table.max(axis=1) @ uses) for table, uses in energy.terms())
    return np.int16 if nodes + edges < 2**15 else np.int32 if nodes + edges < 2**31 else np.int64


def _rates(energy: Energy) -> Rates:
    size = np.dtype(_narrowest(energy)).itemsize
    return Rates(size * 5e-10, size)
