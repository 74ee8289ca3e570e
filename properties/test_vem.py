"""Variational EM, Eqs. 4 to 7 of Yamaguchi and Hayashi. Eq. 4 is Eq. 6 with no labels."""

import math
from fractions import Fraction
from functools import partial
from itertools import product
from operator import getitem

import numpy as np
import sympy

from lpsbm.properties.plans import vem as plans
from lpsbm.properties.yamaguchi import adjacency
from lpsbm.solvers import Log, Plsbm
from lpsbm.solvers.methods.variational import Parameters, Steps
from lpsbm.verify import (
    Case,
    Comparison,
    at_most,
    claim,
    close,
    equal,
    exact_posterior,
    gibbs,
    ln,
    relative,
    suppose,
)
from lpsbm.verify.claims.papers import YAMAGUCHI

CREDIT = "The authors' code has this form. Our copy of the paper is machine-extracted text."
vem_claim = partial(claim, paper=YAMAGUCHI)


@vem_claim(
    "e-step",
    expect="refuted",
    title="The printed E-step",
    source="Eqs. 4 and 6",
    fault="misprint",
    repair=r"For a neighbour use $\ln(\Pi/(1-\Pi))$, since $a_i$ has counted it as a non-edge. For the "
    r"paper's ordered pairs, also double both pair terms and add $\ln(1-\pi_{kk})$. " + CREDIT,
    plan=plans.PRINTED_E_STEP,
)
def test_e_step(c):
    r"""Updating one node's $q_i$ by Eq. 6, or by Eq. 4 if it has no label, never lowers the evidence lower
    bound (ELBO) that variational EM climbs. The searches use the paper's own likelihood, over ordered pairs.
    """
    suppose(others_are_certain(c))
    return never_lowers(c, e_step(c, repaired=False))


@vem_claim(
    "e-step-repaired",
    title="The E-step, with each neighbour counted once",
    source="Eqs. 4 and 6",
    plan=plans.E_STEP,
)
def test_e_step_repaired(c):
    r"""Put $\ln(\Pi/(1-\Pi))$ for $\ln \Pi$ in Eq. 6. For ordered pairs, also double both pair terms and add
    $\ln(1-\pi_{kk})$. The exponent for class $k$ is then $E_q[\ln P \mid z_i = k]$ plus a constant. By Gibbs'
    inequality the new $q_i$ maximises the ELBO while the other nodes keep theirs.

    Where the update is rational, the two ELBOs are compared as well. It is also the step that `vem` takes.
    """
    model, exponents = plsbm(c, given(c)), e_step(c, repaired=True)
    fixed = {k: replaced(c.q, c.node, [k == m for m in exponents]) for k in exponents}
    yield equal(
        exponents=relative(exponents),
        expectations=relative({k: expected_log_joint(model, q) for k, q in fixed.items()}),
    )
    if others_are_certain(c):
        yield never_lowers(c, exponents)
    (steps, q), weights = our_steps(c), np.exp([float(x) for x in exponents.values()])
    floats = Parameters(np.array(c.pi, float), np.array(c.gamma, float), float(c.alpha))
    yield close(vem=steps.e_step(q, floats)[c.node], formula=weights / weights.sum())
    yield close(ELBO_of_vem=steps.elbo(q, floats), ELBO=float(elbo(model, c.q)))


@vem_claim(
    "m-step",
    expect="refuted",
    title="The printed M-step, for soft q",
    source="Eq. 5",
    fault="misprint",
    repair=r"In the denominator, the term $i = j$ is $\delta_{kl} q_{ik}$ and not $q_{ik} q_{il}$. The two "
    "are equal for hard $q$, and with many nodes the term matters little. " + CREDIT,
    plan=plans.PRINTED_M_STEP,
)
def test_m_step(c):
    r"""For any $q$, the $\Pi$ of Eq. 5 maximises the ELBO: no other $\Pi$ does better. The searches use the
    paper's own likelihood, over ordered pairs.
    """
    return no_better_than_equation_5(c)


@vem_claim("m-step-hard", title="The printed M-step, for hard q", source="Eq. 5", plan=plans.HARD_M_STEP)
def test_hard_m_step(c):
    r"""Under the paper's own likelihood, Eq. 5 is exact when each $q_i$ is certain of one class. It is then
    the step below, which maximises the ELBO.
    """
    suppose(c.pairs == "ordered", all(1 in q_i for q_i in c.q))
    yield equal(Eq_5=m_step(c, repaired=False).pi, exact_step=m_step(c, repaired=True).pi)
    yield no_better_than_equation_5(c)


@vem_claim("m-step-repaired", title="The M-step, exact for any q", source="Eqs. 5 and 7", plan=plans.M_STEP)
def test_m_step_repaired(c):
    r"""Leave $i = j$ out of the denominator of Eq. 5. For ordered pairs, then add
    $\delta_{kl} \sum_i q_{ik}$ to it. With the printed $\gamma$ and the $\alpha$ of Eq. 7, this $\Pi$
    maximises the ELBO.

    Each of the three is moved in turn a thousandth of the way to another value, and then all three the whole
    way. It is also the step that `vem` takes.
    """
    best, other = m_step(c, repaired=True), given(c)
    names = [name for name, value in best._asdict().items() if value is not None]
    moves = [{name: toward(getattr(best, name), getattr(other, name), Fraction(1, 1000))} for name in names]
    highest = elbo(plsbm(c, best), c.q)
    for elsewhere in [*(best._replace(**move) for move in moves), other]:
        yield at_most(ELBO_elsewhere=elbo(plsbm(c, elsewhere), c.q), ELBO_at_the_step=highest)
    steps, q = our_steps(c)
    for name in names:
        yield close(vem=getattr(steps.m_step(q), name), formula=getattr(best, name))


@vem_claim(
    "vem-local-maximum",
    expect="refuted",
    title="Variational EM ends at a local maximum of the likelihood",
    source="Section 3.2",
    fault="overstatement",
    repair="Variational EM never lowers the ELBO, a lower bound on the likelihood. It stops at a "
    "stationary point of that bound, which may be a saddle.",
    plan=plans.FIXED_POINT,
)
def test_local_maximum(c):
    r"""A fixed point of the repaired steps is a local maximum of the marginal likelihood $P(X)$. The paper's
    own likelihood, over ordered pairs, is tried first, and then that of an undirected graph.

    The fixed point tried is that of uniform $q$. Move $\mu$ by $\epsilon d_\mu$ and $\nu$ by
    $\epsilon d_\nu$. Then $P(X)$ is a polynomial in $\epsilon$, and its lowest term after the constant
    decides the matter for all small $\epsilon > 0$.
    """
    n = c.graph.nodes
    if not 0 < len(c.graph.ends) < math.comb(n, 2):
        return  # The fixed point is on the boundary.
    for pairs in ("ordered", "unordered"):
        yield no_gain_nearby(c.extend("_", Case(labels=(None,) * n, pairs=pairs, q=(plans.UNIFORM,) * n)))


def no_gain_nearby(c):
    n, point = c.graph.nodes, m_step(c, repaired=True)
    at = c.extend("_", Case(**point._asdict()))
    updates = [tuple(gibbs(e_step(at.extend("node", i), repaired=True)).values()) for i in range(n)]
    suppose(fixed_point=tuple(updates) == c.q)

    def likelihood(step):
        pi = point.pi + step * np.array([[c.d_mu, c.d_nu], [c.d_nu, c.d_mu]], object)
        return exact_posterior(plsbm(at, point._replace(pi=pi))).evidence

    steps, epsilon = [Fraction(i, n**5) for i in range(n * n + 1)], sympy.Symbol("ε")
    nearby = sympy.Poly(sympy.interpolate([(step, likelihood(step)) for step in steps], epsilon), epsilon)
    sides = {"likelihood_nearby": nearby.as_expr(), "likelihood_at_the_fixed_point": likelihood(0)}
    return Comparison(sides, "≤", bool((nearby - nearby.eval(0)).EC() <= 0))


def e_step(c, *, repaired):
    """The exponent of Eq. 6 for node `c.node`, by class."""
    i, x, model = c.node, adjacency(c), plsbm(c, given(c))
    both_ways = repaired and c.pairs == "ordered"
    exponents = {}
    for k, row in enumerate(c.pi):
        own, pairs = ln(c.gamma[k]) + ln(1 if c.labels[i] is None else model.b(c.labels[i], k)), ln(1)
        for j, (m, pi) in product(set(range(c.graph.nodes)) - {i}, enumerate(row)):
            neighbour = ln(pi / (1 - pi)) if repaired else ln(pi)
            pairs += c.q[j][m] * (ln(1 - pi) + x[i, j] * neighbour)
        exponents[k] = own + (2 * pairs + ln(1 - row[k]) if both_ways else pairs)
    return exponents


def m_step(c, *, repaired):
    """Eqs. 5 and 7. Where a denominator is 0 the parameter does not matter, and is taken as 0."""
    q = np.array(c.q, object)
    sizes, pairs = q.sum(axis=0), np.ones((len(q),) * 2, object)
    if repaired:
        np.fill_diagonal(pairs, 0)
    denominator = q.T @ pairs @ q + (np.diag(sizes) if repaired and c.pairs == "ordered" else 0)
    right = [q_i[y] for q_i, y in zip(c.q, c.labels, strict=True) if y is not None]
    pi = q.T @ adjacency(c) @ q / np.where(denominator == 0, 1, denominator)
    return Parameters(pi, sizes / len(q), sum(right) / len(right) if right else None)


def no_better_than_equation_5(c):
    printed = m_step(c, repaired=False)
    elsewhere = printed._replace(pi=c.pi)
    return at_most(ELBO_at_this_pi=elbo(plsbm(c, elsewhere), c.q), ELBO_at_Eq_5=elbo(plsbm(c, printed), c.q))


def others_are_certain(c):
    """This keeps the update rational, so that the two ELBOs can be compared exactly."""
    return all(1 in q_j for j, q_j in enumerate(c.q) if j != c.node)


def never_lowers(c, exponents):
    model, updated = plsbm(c, given(c)), replaced(c.q, c.node, gibbs(exponents).values())
    return at_most(ELBO_before=elbo(model, c.q), ELBO_after=elbo(model, updated))


def toward(start, end, share):
    return start + share * (np.array(end, object) - start)


def plsbm(c, parameters):
    return Plsbm(
        c.graph, classes=len(parameters.gamma), labels=c.labels, pairs=c.pairs, **parameters._asdict()
    )


def given(c):
    return Parameters(c.pi, c.gamma, c.alpha)


def expected_log_joint(model, q):
    """Σ_z q(z) ln P(X, Y, z), over every assignment."""
    possible = product(*([k for k, p in enumerate(q_i) if p] for q_i in q))
    return Log.total((math.prod(map(getitem, q, z)), ln(model.definition(z))) for z in possible)


def elbo(model, q):
    return expected_log_joint(model, q) - Log.total((p, ln(p)) for q_i in q for p in q_i if p)


def replaced(q, i, q_i):
    return (*q[:i], tuple(q_i), *q[i + 1 :])


def our_steps(c):
    """The steps that `vem` takes, and q in floats."""
    return Steps(c.graph, c.labels, classes=len(c.gamma), pairs=c.pairs), np.array(c.q, float)
