"""Branch and bound under mini-bucket bounds, for sparse graphs.

Eliminating nodes one by one, with every table split to a given width, bounds each partial assignment from
below (Dechter and Rish; Kask and Dechter). The sizes enter as prices on the classes, and every table holds
16 choices of prices side by side, so a bound is the best of 16 for the cost of one. A search that outlasts
the making of its tables starts again with wider ones. A problem too large for any tables is only annealed.
"""

from contextlib import suppress

from ...clock import Clock, OutOfTime, compiling
from ...limits import MEMORY
from ...models.energy import Energy
from ..branching import MAX_SIZE_VECTORS, features, seconds
from ..interface import CAPACITY as CAPACITY
from ..interface import Cost, Found, Request

TAKES_RANGES = True
WEIGHTS = (-8.98, 0.42, -0.25, 0.27, 3.5, -0.1, 0.14, 0.78, -3.03, -1.16, 0.96)


def refusal(energy: Energy) -> None:
    """It takes every energy, if only to anneal it."""


def cost(energy: Energy, within: float, clock: Clock) -> Cost:
    return Cost(seconds(WEIGHTS, features(energy)) if _fits(energy) else 1e9, 0.02)


def search(energy: Energy, request: Request) -> Found:
    with compiling:
        from ..branching.search import Search
        from .widening import widen

    state = Search(energy, request)
    state.anneal(400 * energy.nodes * (energy.classes - 1))
    with suppress(OutOfTime):
        if _fits(energy) and (found := widen(energy, state, request.clock)):
            return found
    return state.unfinished()


def _fits(energy: Energy) -> bool:
    n, k = energy.nodes, energy.classes
    if (energy.ranges or energy.pair_table.any()) and energy.allowed.count() > MAX_SIZE_VECTORS:
        return False
    return (n * k + len(energy.ends) * k * k) * 128 <= MEMORY // 3
