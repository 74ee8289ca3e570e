"""Eqs. 2, 9, 10 and 11 of Yamaguchi and Hayashi, and the Neumann series of their Section 5.1."""

from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np
import sympy

from lpsbm.properties.plans import equations as plans
from lpsbm.properties.yamaguchi import adjacency, condition_3, r, t
from lpsbm.solvers import Dlp, Lp, Plsbm, scores
from lpsbm.verify import (
    at_most,
    claim,
    equal,
    ln,
    planted,
    proofs,
    ratios,
    roundings,
    sums,
    suppose,
    tabulate,
    uniform,
)
from lpsbm.verify.claims.papers import YAMAGUCHI

EXTRACTED = "Our copy of the paper is machine-extracted text, and this rests on one coefficient in it."
equation = partial(claim, paper=YAMAGUCHI)


@equation(
    "equation-2",
    expect="refuted",
    title="The printed closed form of LP",
    source="Eq. 2",
    fault="misprint",
    repair=r"Use $(I + 2 \lambda L)^{-1} Y$: the double sum of Eq. 1 counts each edge twice. This only "
    rf"rescales $\lambda$. {EXTRACTED}",
    plan=plans.PRINTED_LP,
)
def test_equation_2(c):
    r"""$F = (I + \lambda L)^{-1} Y$ minimises the objective $Q$ of Eq. 1."""
    q = lp(c).definition
    return at_most(Q_at_Eq_2=q(closed_form(c, c.lam)), least_Q=q(scores(lp(c)).scores))


@equation(
    "equation-2-predictions",
    expect="refuted",
    title="The printed closed form at least predicts the same classes",
    source="Eq. 2",
    plan=plans.PRINTED_LP,
)
def test_equation_2_predictions(c):
    r"""At the same $\lambda$, Eq. 2 and the minimiser of Eq. 1 round to the same assignments."""
    return equal(by_Eq_2=set(product(*argmax(closed_form(c, c.lam)))), by_Eq_1=set(roundings(lp(c))))


@equation(
    "equation-2-unlabeled",
    expect="refuted",
    title="The printed closed form at least predicts the same for unlabeled nodes",
    source="Eq. 2",
    plan=plans.PRINTED_LP,
)
def test_equation_2_on_unlabeled_nodes(c):
    r"""The paper predicts only the unlabeled nodes. On each, at the same $\lambda$, Eq. 2 and the minimiser
    of Eq. 1 share a best class.
    """
    printed, exact = argmax(closed_form(c, c.lam)), argmax(scores(lp(c)).scores)
    agreed = {i for i in range(c.graph.nodes) if set(printed[i]) & set(exact[i])}
    return at_most(unlabeled={i for i, y in enumerate(c.labels) if y is None}, nodes_that_agree=agreed)


@equation(
    "equation-2-repaired", title=r"The closed form of LP, with $2\lambda$", source="Eq. 2", plan=plans.LP
)
def test_equation_2_repaired(c):
    r"""For $\lambda \ge 0$, $F = (I + 2 \lambda L)^{-1} Y$ minimises $Q$, and is the oracle's answer.

    $Q$ is a convex quadratic. So $F$ is its minimum if adding 1 to any one score costs as much as taking 1
    away.
    """
    suppose(c.lam >= 0)
    f, q = closed_form(c, 2 * c.lam), lp(c).definition
    yield equal(closed_form=f, oracle=scores(lp(c)).scores)
    for i, k in product(range(c.graph.nodes), range(c.classes)):
        up, down = ([*f[:i], [*f[i][:k], f[i][k] + step, *f[i][k + 1 :]], *f[i + 1 :]] for step in (1, -1))
        yield equal(Q_one_step_up=q(up), Q_one_step_down=q(down))


@equation(
    "neumann-series", title="A Neumann series solves LP for every λ", source="Section 5.1", plan=plans.LP
)
def test_neumann_series(c):
    r"""The paper inverts $I + \lambda L$ "by calculating the Neumann series", and does not write it out. Take
    out the diagonal $E = I + \lambda D$, and let $T = \lambda E^{-1} X$. For any $\lambda \ge 0$, the first
    $m$ terms of $\sum_k T^k E^{-1} Y$ are then within $(\lambda d / (1 + \lambda d))^m$ of Eq. 2 in every
    entry, where $d$ is the largest degree. This is checked for $m$ up to 6.
    """
    suppose(c.lam >= 0)
    x, exact = adjacency(c), np.array(closed_form(c, c.lam))
    degrees = x.sum(axis=1, keepdims=True)
    rate = c.lam * degrees.max() / (1 + c.lam * degrees.max())
    total, term = 0, one_hot_labels(c) / (1 + c.lam * degrees)
    for m in range(1, 7):
        total, term = total + term, c.lam * x @ term / (1 + c.lam * degrees)
        yield at_most(error=abs(total - exact).max(), bound=rate**m)


@equation(
    "neumann-series-unscaled",
    expect="refuted",
    title="The Neumann series in powers of λL",
    source="Section 5.1",
    fault="permitted reading",
    repair=r"Take out the diagonal $I + \lambda D$ first, as the usual iteration of LP does. That series "
    "always converges.",
    plan=plans.PRINTED_LP,
)
def test_unscaled_neumann_series(c):
    r"""The series $\sum_k (-\lambda L)^k Y$ converges.

    $L$ is symmetric, so once a term is longer than the one before it, all later ones are. So the claim needs
    the second term to be no longer than the first.
    """
    first = one_hot_labels(c)
    second = c.lam * laplacian(c) @ first
    return at_most(second_term_squared=(second**2).sum(), first_term_squared=(first**2).sum())


@equation(
    "equation-9",
    expect="refuted",
    title="The printed log-likelihood",
    source="Eq. 9",
    fault="misprint",
    repair=r"The coefficient of $\sum z_i \cdot z_j$ is $\ln \frac{1-\mu}{1-\nu}$. That sum is constant "
    f"under Condition 3, so Theorem 6 is unharmed. {EXTRACTED}",
    proof=proofs.plsbm,
    plan=plans.PRINTED_LIKELIHOOD,
)
def test_equation_9(c):
    r"""Under Conditions 1 and 2, the log-likelihood is a constant plus

    $$\ln t \sum_i z_i \cdot y_i + \ln r \sum_{i,j} (x_{ij} z_i \cdot z_j + z_i \cdot z_j).$$
    """
    return likelihood_is(equation_9, c)


@equation(
    "equation-9-repaired",
    title="The log-likelihood, with the last coefficient repaired",
    source="Eq. 9",
    proof=proofs.plsbm,
    plan=plans.LIKELIHOOD,
)
def test_equation_9_repaired(c):
    r"""Under Conditions 1 and 2, the log-likelihood is a constant plus

    $$\ln t \sum_i z_i \cdot y_i + \ln r \sum_{i,j} x_{ij} z_i \cdot z_j
    + \ln \frac{1-\mu}{1-\nu} \sum_{i,j} z_i \cdot z_j.$$
    """
    return likelihood_is(equation_9_repaired, c)


@equation(
    "equation-10",
    title="The log-likelihood at fixed sizes",
    source="Eq. 10",
    proof=proofs.plsbm,
    plan=plans.FIXED_SIZES,
)
def test_equation_10(c):
    r"""Under Conditions 1 to 3, the log-likelihood is a constant plus

    $$\ln t \sum_i z_i \cdot y_i + \ln r \sum_{i,j} x_{ij} z_i \cdot z_j.$$
    """
    suppose(condition_3(c))
    return likelihood_is(equation_10, c)


@equation(
    "equation-11",
    title="The objective of DLP, as a sum of agreements",
    source="Eq. 11",
    plan=plans.OBJECTIVE,
    proof=proofs.plsbm,
)
def test_equation_11(c):
    r"""On assignments, and for $\lambda$ of any sign,

    $$-Q = \sum_i z_i \cdot y_i + \lambda \sum_{i,j} x_{ij} z_i \cdot z_j - \frac{N + N_L}{2} - 2 \lambda M.$$

    The paper leaves the constant unnamed.
    """
    dlp = Dlp(c.graph, classes=c.classes, labels=c.labels, lam=c.lam)
    return equal(
        minus_Q=tabulate(dlp, lambda z: -dlp.definition(z)),
        by_the_formula=tabulate(dlp, lambda z: equation_11(c, sums(c, z))),
    )


def equation_9(c, s):
    return ln(t(c)) * s.zy + ln(r(c)) * (s.xzz + s.zz)


def equation_9_repaired(c, s):
    return ln(t(c)) * s.zy + ln(r(c)) * s.xzz + ln((1 - c.mu) / (1 - c.nu)) * s.zz


def equation_10(c, s):
    return ln(t(c)) * s.zy + ln(r(c)) * s.xzz


def equation_11(c, s):
    return s.zy + c.lam * s.xzz - Fraction(1, 2) * (s.N + s.N_L) - 2 * c.lam * s.M


def closed_form(c, factor):
    """(I + factor · L)⁻¹Y, solved apart from the oracle."""
    system = sympy.eye(c.graph.nodes) + factor * sympy.Matrix(laplacian(c))
    f = system.LUsolve(sympy.Matrix(one_hot_labels(c)))
    return tuple(tuple(Fraction(x.p, x.q) for x in row) for row in f.tolist())


def laplacian(c):
    return np.diag(adjacency(c).sum(axis=1)) - adjacency(c)


def one_hot_labels(c):
    return np.array([[int(label == k) for k in range(c.classes)] for label in c.labels], object)


def argmax(rows):
    return [[k for k, x in enumerate(row) if x == max(row)] for row in rows]


def lp(c):
    return Lp(c.graph, classes=c.classes, labels=c.labels, lam=c.lam)


def likelihood_is(formula, c):
    """Under Conditions 1 and 2, and up to a constant: each side is shown relative to its first assignment."""
    given = {"gamma": uniform(c.classes), "pi": planted(c.classes, c.mu, c.nu), "alpha": c.alpha}
    plsbm = Plsbm(c.graph, classes=c.classes, labels=c.labels, sizes=c.sizes, pairs="ordered", **given)
    return equal(
        relative_likelihood=ratios(tabulate(plsbm, lambda z: ln(plsbm.definition(z)))),
        by_the_formula=ratios(tabulate(plsbm, lambda z: formula(c, sums(c, z)))),
    )
