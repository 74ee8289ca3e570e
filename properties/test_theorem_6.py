"""Theorem 6 of Yamaguchi and Hayashi: discrete label propagation is a MAP estimate."""

from functools import partial

from lpsbm.properties.plans import theorem_6 as plans
from lpsbm.properties.yamaguchi import (
    condition_1,
    condition_2,
    condition_3,
    condition_4,
    condition_5,
    dlp,
    labels_inform,
    plsbm_map,
    r,
    t,
)
from lpsbm.verify import claim, equal, ln, proofs, suppose
from lpsbm.verify.claims.papers import YAMAGUCHI

theorem = partial(claim, paper=YAMAGUCHI, source="Theorem 6", proof=proofs.plsbm)


@theorem("theorem-6", title="Discrete label propagation is a MAP estimate", plan=plans.ORDERED)
def test_theorem_6(c):
    r"""Take a partially labeled block model with equal priors (Condition 1), and the edge probability $\mu$
    within a class and $\nu$ between classes (Condition 2). Fix the size of each class, on both sides
    (Condition 3). Let $\lambda$ have the sign of $\mu - \nu$ (Condition 4), let $\alpha > 1/K$, and let

    $$\lambda \ln \frac{\alpha (K-1)}{1-\alpha} = \ln \frac{\mu (1-\nu)}{\nu (1-\mu)}$$

    (Condition 5). Then the assignments that minimise $Q$ are exactly the most probable ones. Below, $t$ and
    $r$ are these two fractions.

    The paper admits $\mu$, $\nu$ or $\alpha$ equal to 0 or 1. A logarithm in Condition 5 is then undefined,
    so those cases are left out. The oracle still solves them.
    """
    suppose(condition_1(c), condition_2(c), condition_3(c), condition_4(c), condition_5(c), labels_inform(c))
    most_probable = plsbm_map(c, gamma=c.gamma, pi=c.pi, sizes=c.sizes, pairs="ordered")
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable)


def condition_5_undirected(c):
    return equal(left=2 * c.lam * ln(t(c)), right=ln(r(c)))


@theorem(
    "theorem-6-undirected", title="The same for an undirected graph, with a factor of 2", plan=plans.UNORDERED
)
def test_undirected(c):
    r"""The printed likelihood counts each pair of nodes twice. The probability of an undirected graph
    counts it once. For that model the theorem holds when Condition 5 reads $2 \lambda \ln t = \ln r$.
    """
    suppose(condition_1(c), condition_2(c), condition_3(c))
    suppose(condition_4(c), condition_5_undirected(c), labels_inform(c))
    most_probable = plsbm_map(c, gamma=c.gamma, pi=c.pi, sizes=c.sizes, pairs="unordered")
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable)


@theorem(
    "theorem-6-without-1",
    title="Theorem 6 with any prior",
    drops="Condition 1: equal priors",
    plan=plans.ANY_PRIOR,
)
def test_without_condition_1(c):
    r"""The theorem holds for any positive $\gamma$. Once Condition 3 has fixed the sizes, the prior is the
    same for every assignment, so Condition 1 is redundant.
    """
    suppose(condition_2(c), condition_3(c), condition_4(c), condition_5(c), labels_inform(c))
    most_probable = plsbm_map(c, gamma=c.gamma, pi=c.pi, sizes=c.sizes, pairs="ordered")
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable)


@theorem(
    "theorem-6-nonzero-lambda",
    title=r"Theorem 6 with its five conditions alone, for $\lambda \ne 0$",
    plan=plans.SMALL,
)
def test_nonzero_lambda(c):
    r"""For $\lambda \ne 0$, Conditions 4 and 5 give $\alpha > 1/K$. So the theorem then needs no premise
    that the paper does not state.
    """
    suppose(condition_1(c), condition_2(c), condition_3(c), condition_4(c), condition_5(c), c.lam != 0)
    most_probable = plsbm_map(c, gamma=c.gamma, pi=c.pi, sizes=c.sizes, pairs="ordered")
    yield equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable)
    yield equal(labels_inform=labels_inform(c), expected=True)
