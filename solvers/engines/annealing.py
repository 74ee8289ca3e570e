"""Ever longer annealing. It proves nothing, but `auto` gives it turns so that a stopped answer is good."""

from ..clock import Clock, compiling
from ..models.energy import Energy
from .interface import CAPACITY as CAPACITY
from .interface import Cost, Found, Request

TAKES_RANGES = True


def refusal(energy: Energy) -> str | None:
    return "needs two classes" if energy.classes < 2 else None


def cost(energy: Energy, within: float, clock: Clock) -> Cost:
    return Cost(1e30, 0.2, share=0.3)


def search(energy: Energy, request: Request) -> Found:
    with compiling:
        from .branching.search import Search

    state, steps = Search(energy, request), 100 * energy.nodes * energy.classes
    while request.clock.left:
        state.anneal(steps)
        request.report(state.best, 0)
        state.rematch(2 * steps, seed=steps)
        request.report(state.best, 0)
        steps += steps // 2
    return state.unfinished()
