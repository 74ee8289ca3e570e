"""The search plans of Eqs. 2, 9, 10 and 11."""

from fractions import Fraction

from hypothesis import strategies as st

from lpsbm.verify import Grid, Plan, Sample, every, telling
from lpsbm.verify.strategies import labeled_graphs, probabilities, rationals

TELLING = [telling.has_edges, telling.has_labels]
GRAPHS = {
    "classes": st.integers(2, 3),
    "_graph": lambda c: labeled_graphs(c.classes, min_nodes=2, max_nodes=9 - 2 * c.classes),
}


def plan(nodes, draws, grid, telling=()):
    return Plan(
        sampled=Sample(count=(20, 80, 1500), **GRAPHS, **draws),
        exhaustive=Grid(nodes=nodes, classes=[2], labels=every.labeling, **grid),
        telling=telling,
    )


LAMBDAS = {"sizes": None, "lam": rationals(0, 4, extreme=True)}, {"lam": [Fraction(1), Fraction(2)]}
SMALL_LP, LP = plan(3, *LAMBDAS), plan((2, 3, 5), *LAMBDAS, TELLING)

DRAWS = {name: probabilities(extreme=True) for name in ("alpha", "mu", "nu")}
GRID = {"alpha": [Fraction(3, 4)], "mu": [Fraction(2, 3), Fraction(1, 5)], "nu": [Fraction(1, 3)]}
FREE_SIZES = DRAWS | {"sizes": None}, {"sizes": [None]} | GRID
SMALL_LIKELIHOOD, LIKELIHOOD = plan(3, *FREE_SIZES), plan((2, 3, 5), *FREE_SIZES, TELLING)
FIXED_SIZES = plan((3, 3, 4), DRAWS, {"sizes": every.size_vector} | GRID, [*TELLING, telling.cuts_vary])

ANY_SIGN = {"sizes": None, "lam": rationals(extreme=True)}, {"lam": [Fraction(1, 3), Fraction(-2)]}
OBJECTIVE = plan((2, 3, 5), *ANY_SIGN, TELLING)
