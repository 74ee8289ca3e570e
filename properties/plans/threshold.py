"""The search plans of the threshold τ, the weights w and the expected matrix."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from lpsbm.properties.plans.xu import DRAWS, GRID, LAW_DRAWS
from lpsbm.properties.xu import w
from lpsbm.verify import Grid, Plan, Sample, telling
from lpsbm.verify.strategies import assignments, graphs, rationals

RATES = rationals(Fraction(1, 6), 12, extreme=True)
SHARES = [(Fraction(i, 4), Fraction(4 - i, 4)) for i in (2, 1, 3)]
PARAMETER_DRAWS = {"count": (20, 100, 1500), "a": RATES, "b": RATES, **LAW_DRAWS}
PARAMETER_GRID = {"a": [1, 2, 5], "b": [1, 3], "mu": SHARES, "nu": SHARES}


def informative(c, comparison):
    """τ > 0"""
    return any(w(c))


def every_spin(c):
    """every assignment of spins"""
    return product((0, 1), repeat=c.graph.nodes)


def weights(c):
    return st.tuples(*[rationals(extreme=True)] * len(c.mu)).filter(any)


TELLING = [informative, telling.unequal_rates]
TAU = Plan(sampled=Sample(**PARAMETER_DRAWS), exhaustive=Grid(**PARAMETER_GRID), telling=TELLING)
WEIGHTS = Plan(
    sampled=Sample(**PARAMETER_DRAWS, u=weights),
    exhaustive=Grid(**PARAMETER_GRID, u=[u for u in product((0, 1, -1), (0, 1, 2)) if any(u)]),
    telling=[informative, telling.strict],
)
GRAPHS = graphs(min_nodes=2, max_nodes=4)
MATRIX = Plan(
    sampled=Sample(count=(20, 80, 1500), graph=GRAPHS, **DRAWS, z=lambda c: assignments(c.graph.nodes)),
    exhaustive=Grid(nodes=(2, 3, 4), **GRID | {"mu": SHARES[1:2], "nu": SHARES[::2]}, z=every_spin),
    telling=TELLING,
)
