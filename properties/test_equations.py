"""Eqs. 2, 9, 10 and 11 of Yamaguchi and Hayashi."""

from fractions import Fraction
from functools import partial
from itertools import product

import sympy

from lpsbm.properties.plans import equations as plans
from lpsbm.properties.yamaguchi import condition_3, r, t
from lpsbm.solvers import Dlp, Lp, Plsbm, scores
from lpsbm.verify import at_most, claim, equal, ln, planted, proofs, ratios, sums, suppose, tabulate, uniform
from lpsbm.verify.claims.papers import YAMAGUCHI

equation = partial(claim, paper=YAMAGUCHI)


@equation(
    "equation-2",
    expect="refuted",
    title="The printed closed form of LP",
    source="Eq. 2",
    fault="misprint",
    repair=r"Use $(I + 2 \lambda L)^{-1} Y$: the double sum of Eq. 1 counts each edge twice. This only "
    r"rescales $\lambda$.",
    plan=plans.SMALL_LP,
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
    plan=plans.SMALL_LP,
)
def test_equation_2_predictions(c):
    r"""At the same $\lambda$, Eq. 2 and the minimiser of Eq. 1 round to the same assignments."""
    best = [[k for k, x in enumerate(row) if x == max(row)] for row in closed_form(c, c.lam)]
    return equal(by_Eq_2=set(product(*best)), by_Eq_1=set(product(*scores(lp(c)).argmax)))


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
    "equation-9",
    expect="refuted",
    title="The printed log-likelihood",
    source="Eq. 9",
    fault="misprint",
    repair=r"The coefficient of $\sum z_i \cdot z_j$ is $\ln \frac{1-\mu}{1-\nu}$. That sum is constant "
    "under Condition 3, so Theorem 6 is unharmed.",
    proof=proofs.plsbm,
    plan=plans.SMALL_LIKELIHOOD,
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
    laplacian = sympy.zeros(c.graph.nodes)
    for u, v in c.graph.ends.tolist():
        for i, j in ((u, v), (v, u)):
            laplacian[i, i] += 1
            laplacian[i, j] -= 1
    y = sympy.Matrix([[int(label == k) for k in range(c.classes)] for label in c.labels])
    f = (sympy.eye(c.graph.nodes) + factor * laplacian).LUsolve(y)
    return tuple(tuple(Fraction(x.p, x.q) for x in row) for row in f.tolist())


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
