"""Branch and cut under a semidefinite bound, for clear clusters of any size and for hard dense graphs.

`quadratic` writes the energy in unit vectors, `relaxation` lets those turn freely and tightens the result
with `cuts`, and `bound` proves what the multipliers give. `tree` merges the nodes that the bound decides and
splits on the rest, and `optima` collects the assignments.
"""

from ...clock import Clock, compiling
from ...models.energy import Energy
from ..interface import CAPACITY as CAPACITY
from ..interface import Cost, Found, Request

MAX_NODES = 2_500
MAX_CLASSES = 24


def refusal(energy: Energy) -> str | None:
    if energy.nodes > MAX_NODES or energy.classes > MAX_CLASSES:
        return f"takes at most {MAX_NODES:,} nodes and {MAX_CLASSES} classes"
    return None


def cost(energy: Energy, within: float, clock: Clock) -> Cost:
    return Cost(0.05 + energy.nodes / 500, 0.01)


def search(energy: Energy, request: Request) -> Found:
    if energy.classes == 1:
        only = energy.any_assignment()[None]
        return Found(only, int(energy.at(only)[0]), True)
    with compiling:
        from .optima import Optima
        from .quadratic import Quadratic
        from .tree import Tree

    optima = Optima(energy, request)
    tree = Tree(Quadratic.of(energy), optima, request.clock)
    tree.search()
    return optima.found(tree.bound)
