"""The notation of Xu, Lelarge and Massoulié, and parameters for their model. `c` is a case."""

from fractions import Fraction

from hypothesis import strategies as st

from lpsbm.solvers import Lsbm
from lpsbm.verify import Case, every, ln
from lpsbm.verify.strategies import assignments, laws, probabilities

HALF = Fraction(1, 2)


def model(c, **given):
    return Lsbm(c.graph, c.edge_labels, a=c.a, b=c.b, mu=c.mu, nu=c.nu, **given)


def halves(c):
    """The sizes at which Σσ = 0."""
    return (c.graph.nodes // 2,) * 2


def even(c):
    return c.graph.nodes % 2 == 0


def odds(c):
    """aμ/bν, for each label."""
    return [c.a * mu / (c.b * nu) for mu, nu in zip(c.mu, c.nu, strict=True)]


def J(c):
    return [HALF * ln(ratio) for ratio in odds(c)]


def w(c):
    return [(c.a * mu - c.b * nu) / (c.a * mu + c.b * nu) for mu, nu in zip(c.mu, c.nu, strict=True)]


def rho(c):
    return (c.graph.nodes - c.a) / (c.graph.nodes - c.b)


def kappa(c):
    return HALF * ln(rho(c))


def _rates(c):
    return probabilities(extreme=True).map(lambda p: p * c.graph.nodes)


def _quarters(c):
    """(a, b) in {(3n/4, n/4), (n/4, n/2), (n/2, n/2)}"""
    quarter = Fraction(c.graph.nodes, 4)
    return [Case(a=a * quarter, b=b * quarter) for a, b in ((3, 1), (1, 2), (2, 2))]


LAW_DRAWS = {"mu": st.integers(1, 3).flatmap(laws), "nu": lambda c: laws(len(c.mu))}
DRAWS = {
    "a": _rates,
    "b": _rates,
    **LAW_DRAWS,
    "edge_labels": lambda c: assignments(len(c.graph.ends), len(c.mu)),
}
"""The fields of a `Sample`, after its graph: 0 < a, b < n, and positive laws on up to three labels."""

LAW_GRID = {"mu": [(Fraction(1, 10), Fraction(9, 10))], "nu": [(Fraction(3, 5), Fraction(2, 5))]}
GRID = {"_rates": _quarters, **LAW_GRID, "edge_labels": every.edge_labeling}
ONE_LABEL_GRID = GRID | {"mu": [(Fraction(1),)], "nu": [(Fraction(1),)]}
