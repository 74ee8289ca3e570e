"""The notation of Xu, Lelarge and Massoulié. `c` is a case."""

from fractions import Fraction

from lpsbm.solvers import Lsbm
from lpsbm.verify import ln, model_of

HALF = Fraction(1, 2)


def model(c, **given):
    return model_of(Lsbm, c.graph, edge_labels=c.edge_labels, a=c.a, b=c.b, mu=c.mu, nu=c.nu, **given)


def halves(c):
    """The sizes at which Σσ = 0."""
    return (c.graph.nodes // 2,) * 2


def even(c):
    return c.graph.nodes % 2 == 0


def odds(c):
    """aμ/bν, for each label."""
    return [c.a * mu / (c.b * nu) for mu, nu in zip(c.mu, c.nu, strict=True)]


def J(c, mu, nu):
    """The coupling of an edge whose label has these two shares."""
    return HALF * ln(c.a * mu / (c.b * nu))


def w(c):
    return [(c.a * mu - c.b * nu) / (c.a * mu + c.b * nu) for mu, nu in zip(c.mu, c.nu, strict=True)]


def rho(c):
    return (c.graph.nodes - c.a) / (c.graph.nodes - c.b)


def kappa(c):
    return HALF * ln(rho(c))
