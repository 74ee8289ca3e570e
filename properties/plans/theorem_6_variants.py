"""The search plans of the other readings of Theorem 6."""

from fractions import Fraction

from lpsbm.properties.plans.yamaguchi import TIES, tuned_draws, tuned_grid
from lpsbm.verify import Grid, Plan, Sample, every
from lpsbm.verify.strategies import labeled_graphs, probabilities, rationals

HALF, THIRD, TWO_THIRDS = CHANCES = [Fraction(1, 2), Fraction(1, 3), Fraction(2, 3)]


def plan(draws, grid, nodes=3):
    cases = labeled_graphs(2, min_nodes=2, max_nodes=6, every_class=True)
    fields = grid | {"labels": every.labeling, "sizes": grid.get("sizes", every.size_vector)}
    return Plan(
        sampled=Sample(classes=2, _graph=cases, **draws), exhaustive=Grid(nodes=nodes, classes=[2], **fields)
    )


TUNED = plan(tuned_draws(), tuned_grid())
FREE_SIZES = plan(tuned_draws() | {"sizes": None}, tuned_grid() | {"sizes": [None]})
MISLEADING_LABELS = plan(tuned_draws(bases=(2, HALF, THIRD)), tuned_grid(base=HALF))
ZERO_LAMBDA = plan(
    {"lam": Fraction(0), "alpha": probabilities(), "mu": probabilities(), "nu": lambda c: c.mu},
    {"lam": [Fraction(0)], "alpha": [THIRD, TWO_THIRDS], "mu": [HALF], "nu": [HALF]},
)
TWO_DENSITIES = plan(
    tuned_draws() | {"mu_1": probabilities()},
    tuned_grid() | {"lam": [TIES[0], TIES[-1]], "mu_1": CHANCES},
    nodes=4,
)
ANY_LAMBDA = plan(
    {"lam": rationals(), "alpha": TWO_THIRDS, "mu": probabilities(), "nu": probabilities()},
    {"lam": TIES[::2], "alpha": [TWO_THIRDS], "mu": CHANCES, "nu": CHANCES},
)
