"""The notation of Yamaguchi and Hayashi. `c` is a case."""

from fractions import Fraction

import numpy as np

from lpsbm.solvers import Dlp, Plsbm
from lpsbm.verify import equal, ln, optima_of, planted, uniform


def adjacency(c):
    """X, in exact numbers."""
    x = np.zeros((c.graph.nodes,) * 2, object)
    for u, v in c.graph.ends.tolist():
        x[u, v] = x[v, u] = 1
    return x


def t(c):
    return c.alpha * (c.classes - 1) / (1 - c.alpha)


def r(c):
    return c.mu * (1 - c.nu) / (c.nu * (1 - c.mu))


def condition_1(c):
    """γ_k = 1/K."""
    return c.gamma == uniform(c.classes)


def condition_2(c):
    """Π = μI + ν(11ᵀ − I)."""
    return c.pi == planted(c.classes, c.mu, c.nu)


def condition_3(c):
    """The size of each class is fixed in advance."""
    return c.sizes is not None


def condition_4(c):
    """λ has the sign of μ − ν."""
    return ((c.lam > 0) == (c.mu > c.nu)) & ((c.lam < 0) == (c.mu < c.nu))


def condition_5(c):
    """λ ln t = ln r."""
    return equal(left=c.lam * ln(t(c)), right=ln(r(c)))


def labels_inform(c):
    """α > 1/K. With Condition 5 and λ ≠ 0, this is Condition 4."""
    return c.alpha > Fraction(1, c.classes)


def dlp(c, *, sizes):
    """Definition 3, among the assignments with these sizes."""
    return optima_of(Dlp, c.graph, classes=c.classes, labels=c.labels, sizes=sizes, lam=c.lam)


def plsbm_map(c, *, gamma, pi, sizes, pairs):
    """Definition 5, from the likelihood. It never sees λ."""
    model = {"gamma": gamma, "pi": pi, "alpha": c.alpha, "pairs": pairs}
    return optima_of(Plsbm, c.graph, classes=c.classes, labels=c.labels, sizes=sizes, **model)
