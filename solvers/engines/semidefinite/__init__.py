"""Branch and cut under a semidefinite bound, for clear clusters of any size and for hard dense graphs.

`quadratic` writes the energy in unit vectors, `relaxation` lets those turn freely and tightens the result
with `cuts`, and `bound` proves what the multipliers give. `tree` merges the nodes that the bound decides and
splits on the rest, and `optima` collects the assignments.
"""

from ...clock import Clock, compiling
from ...models.energy import Energy
from ..branching import is_potts
from ..interface import CAPACITY as CAPACITY
from ..interface import Cost, Found, Request

MAX_NODES = 2_000
MAX_CLASSES = 24


def refusal(energy: Energy) -> str | None:
    if energy.nodes > MAX_NODES or energy.classes > MAX_CLASSES:
        return f"takes at most {MAX_NODES:,} nodes and {MAX_CLASSES} classes"
    return None


def cost(energy: Energy, within: float, clock: Clock) -> Cost:
    """That of clear clusters, which no cheap test tells from hard graphs. Few edges make a loose bound."""
    n, k = energy.nodes, energy.classes
    degree = 2 * int(energy.coupled.sum()) / n
    likely = (0.01 + n / 4000) * max(1, k - 1) ** 2 * max(1, 7 / max(degree, 1)) ** 6
    if k > 2 and not is_potts(energy):
        likely *= 30
    return Cost(likely, min(likely / 2, 0.2))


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
