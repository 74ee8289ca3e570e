"""Minimum bisection as a MAP estimate (Xu, Lelarge and Massoulié)."""

from functools import partial

from lpsbm.properties.plans import xu as plans
from lpsbm.properties.xu import even, halves, model, odds, rho
from lpsbm.solvers import LogBisection
from lpsbm.solvers.methods import weighted_bisection
from lpsbm.verify import claim, equal, optima, suppose
from lpsbm.verify.claims.papers import XU

slide = partial(claim, paper=XU, source="Minimum bisection")


@slide("bisection-map", title="Minimum bisection is the balanced MAP estimate", plan=plans.BISECTION)
def test_bisection_is_map(c):
    r"""Weigh an edge with label $\ell$ by $\ln \frac{a \mu(\ell)}{b \nu(\ell)} - \ln \rho$. The minimum
    bisections are then exactly the most probable assignments with $\sum_u \sigma_u = 0$.
    """
    suppose(even(c))
    most_probable = optima(model(c, sizes=halves(c)))
    yield equal(bisection=lightest(c, [ratio / rho(c) for ratio in odds(c)]), MAP=most_probable)
    yield equal(weighted_bisection=optima(weighted_bisection(model(c), weights="map")), MAP=most_probable)


def lightest(c, ratios):
    """The minimum bisections when an edge with label ℓ weighs exactly ln `ratios[ℓ]`."""
    return optima(LogBisection(c.graph, [ratios[label] for label in c.edge_labels]))


@slide(
    "bisection-log-weights",
    expect="refuted",
    title="Minimum bisection with the printed log weights as exactly MAP",
    fault="permitted reading",
    repair=r"The slide says “approximates”, rightly. For an equality, take $\ln \rho$ from each weight.",
    plan=plans.LOG_WEIGHTS,
)
def test_log_weights(c):
    r"""The same holds with the weights $\ln \frac{a \mu(\ell)}{b \nu(\ell)}$."""
    suppose(even(c))
    return equal(bisection=lightest(c, odds(c)), MAP=optima(model(c, sizes=halves(c))))
