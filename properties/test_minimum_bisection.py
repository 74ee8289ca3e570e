"""Minimum bisection as a MAP estimate (Xu, Lelarge and Massoulié)."""

from lpsbm.properties.xu import DRAWS, GRID, ONE_LABEL_GRID, even, halves, model, odds, rho
from lpsbm.solvers import LogBisection
from lpsbm.solvers.methods import weighted_bisection
from lpsbm.verify import Grid, Sample, claim, equal, optima, suppose, telling
from lpsbm.verify.claims.papers import XU
from lpsbm.verify.strategies import even_graphs

SLIDE = {"paper": XU, "source": "Minimum bisection"}


def lightest(c, ratios):
    """The minimum bisections when an edge with label ℓ weighs exactly ln `ratios[ℓ]`."""
    return optima(LogBisection(c.graph, [ratios[label] for label in c.edge_labels]))


@claim(
    "bisection-map",
    title="Minimum bisection is the balanced MAP estimate",
    sampled=[
        Sample(count=(15, 70, 1500), graph=even_graphs(min_nodes=4, max_nodes=10), **DRAWS),
        Sample(count=(0, 15, 300), engine="cpsat", graph=even_graphs(min_nodes=4), **DRAWS),
    ],
    exhaustive=[Grid(nodes=(0, 4, 4), **GRID), Grid(nodes=(4, 0, 6), **ONE_LABEL_GRID)],
    telling=[telling.cuts_vary, telling.unequal_rates],
    **SLIDE,
)
def test_bisection_is_map(c):
    r"""Weigh an edge with label $\ell$ by $\ln \frac{a \mu(\ell)}{b \nu(\ell)} - \ln \rho$. The minimum
    bisections are then exactly the most probable assignments with $\sum_u \sigma_u = 0$.
    """
    suppose(even(c))
    most_probable = optima(model(c, sizes=halves(c)))
    yield equal(bisection=lightest(c, [ratio / rho(c) for ratio in odds(c)]), MAP=most_probable)
    yield equal(weighted_bisection=optima(weighted_bisection(model(c), weights="map")), MAP=most_probable)


def one_label_each(c):
    """each label, on all the edges"""
    return sorted({(label,) * len(c.graph.ends) for label in range(len(c.mu))})


@claim(
    "bisection-log-weights",
    expect="refuted",
    title="Minimum bisection with the printed log weights as exactly MAP",
    fault="permitted reading",
    repair=r"The slide says “approximates”, rightly. For an equality, take $\ln \rho$ from each weight.",
    sampled=Sample(graph=even_graphs(min_nodes=4), **DRAWS),
    exhaustive=Grid(nodes=4, **GRID | {"edge_labels": one_label_each}),
    **SLIDE,
)
def test_log_weights(c):
    r"""The same holds with the weights $\ln \frac{a \mu(\ell)}{b \nu(\ell)}$."""
    suppose(even(c))
    return equal(bisection=lightest(c, odds(c)), MAP=optima(model(c, sizes=halves(c))))
