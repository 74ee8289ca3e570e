"""The search plans of Eqs. 2, 9, 10 and 11, and of the Neumann series."""

from fractions import Fraction

from hypothesis import strategies as st

from lpsbm.verify import Grid, Plan, Sample, every, telling
from lpsbm.verify.strategies import labeled_graphs, probabilities, rationals

TELLING = [telling.has_edges, telling.has_labels]


def every_class_labeled(c):
    """every partial labeling with a label in each class, as the paper's Problem 1 assumes"""
    return [labels for labels in every.labeling(c) if set(labels) >= set(range(c.classes))]


def free_or_fixed(c):
    """free sizes, and every size vector"""
    return [None, *every.size_vector(c)]


def plan(nodes, draws, grid, telling=(), *, every_class=False, crossing=()):
    """A witness against the paper must have a label in `every_class`. What holds is tried on any labels.

    `crossing` holds grids whose cases miss the claim's premises.
    """

    def graphs(c):
        return labeled_graphs(c.classes, min_nodes=2, max_nodes=9 - 2 * c.classes, every_class=every_class)

    labels = every_class_labeled if every_class else every.labeling
    return Plan(
        sampled=Sample(count=(20, 80, 1500), classes=st.integers(2, 3), _graph=graphs, **draws),
        exhaustive=[Grid(nodes=nodes, classes=[2], labels=labels, **grid), *crossing],
        telling=telling,
    )


LAMBDAS = {"sizes": None, "lam": rationals(0, 4, extreme=True)}, {"lam": [Fraction(1), Fraction(2)]}
PRINTED_LP = plan(5, *LAMBDAS, every_class=True)
NEGATIVE = Grid(nodes=2, classes=[2], labels=every.labeling, lam=[Fraction(0), Fraction(-1, 3), Fraction(-2)])
LP = plan((2, 3, 5), *LAMBDAS, TELLING, crossing=[NEGATIVE])

DRAWS = {name: probabilities(extreme=True) for name in ("alpha", "mu", "nu")}
GRID = {"alpha": [Fraction(3, 4)], "mu": [Fraction(2, 3), Fraction(1, 5)], "nu": [Fraction(1, 3)]}
FREE_SIZES = DRAWS | {"sizes": None}, {"sizes": [None]} | GRID
PRINTED_LIKELIHOOD = plan(3, *FREE_SIZES, every_class=True)
LIKELIHOOD = plan((2, 3, 5), *FREE_SIZES, TELLING)
FREE_TOO = Grid(nodes=2, classes=[2], labels=every.labeling, sizes=free_or_fixed, **GRID)
FIXED_SIZES = plan(
    (3, 3, 4), DRAWS, {"sizes": every.size_vector} | GRID, [*TELLING, telling.cuts_vary], crossing=[FREE_TOO]
)

ANY_SIGN = {"sizes": None, "lam": rationals(extreme=True)}, {"lam": [Fraction(1, 3), Fraction(-2)]}
OBJECTIVE = plan((2, 3, 5), *ANY_SIGN, TELLING)
