"""Theorem 6 of Yamaguchi and Hayashi: discrete label propagation is a MAP estimate."""

from fractions import Fraction

from hypothesis import strategies as st

from lpsbm.properties.yamaguchi import (
    condition_4,
    condition_5,
    dlp,
    labels_inform,
    plsbm_map,
    r,
    t,
    tuned_draws,
    tuned_grid,
)
from lpsbm.verify import Grid, Sample, claim, equal, every, ln, proofs, suppose, telling
from lpsbm.verify.claims.papers import YAMAGUCHI
from lpsbm.verify.strategies import labeled_graphs, laws, planted_partitions

TELLING = [telling.ties, telling.overruled, telling.cuts_vary]
BATCH = {"labels": every.at_once(every.labeling), "sizes": every.at_once(every.size_vector)}


def planted(nodes):
    """Graphs with `nodes[K]` nodes. Each has more than a million assignments with its sizes."""
    return {
        "classes": st.sampled_from(list(nodes)),
        "_graph": lambda c: planted_partitions(nodes[c.classes], c.classes),
    }


def samples(**parameters):
    small = {"classes": st.integers(2, 4), "_graph": lambda c: labeled_graphs(c.classes, min_nodes=3)}
    return [
        Sample(count=(30, 120, 3000), engine="auto", **small, **parameters),
        Sample(count=(10, 40, 600), engine="brute", **small, **parameters),
        Sample(count=(8, 50, 600), engine="cpsat", **small, **parameters),
        Sample(count=(4, 30, 300), engine="ilp", **small, **parameters),
        Sample(count=(0, 5, 60), engine="cpsat", **planted({2: 24, 3: 16}), **parameters),
        Sample(count=(0, 3, 20), engine="ilp", **planted({2: 24}), **parameters),
        Sample(count=(0, 15, 300), engine="auto", **planted({2: 50, 3: 24, 4: 16}), **parameters),
    ]


def grids(**parameters):
    return [
        Grid(nodes=(4, 5, 7), reach=9, classes=[2], **parameters, **BATCH),
        Grid(nodes=(3, 4, 5), reach=6, classes=[3], **parameters, **BATCH),
        Grid(nodes=(2, 3, 4), reach=5, classes=[4], **parameters, **BATCH),
    ]


@claim(
    "theorem-6",
    title="Discrete label propagation is a MAP estimate",
    paper=YAMAGUCHI,
    source="Theorem 6",
    sampled=samples(**tuned_draws()),
    exhaustive=grids(**tuned_grid()),
    telling=TELLING,
    proof=lambda: proofs.theorem_6(condition_5, pairs="ordered"),
)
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
    suppose(condition_4(c), condition_5(c), labels_inform(c))
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=plsbm_map(c, sizes=c.sizes))


def condition_5_undirected(c):
    return equal(left=2 * c.lam * ln(t(c)), right=ln(r(c)))


@claim(
    "theorem-6-undirected",
    title="The same for an undirected graph, with a factor of 2",
    paper=YAMAGUCHI,
    source="Theorem 6",
    sampled=samples(**tuned_draws(times=2)),
    exhaustive=grids(**tuned_grid(times=2)),
    telling=TELLING,
    proof=lambda: proofs.theorem_6(condition_5_undirected, pairs="unordered"),
)
def test_undirected(c):
    r"""The printed likelihood counts each pair of nodes twice. The probability of an undirected graph
    counts it once. For that model the theorem holds when Condition 5 reads $2 \lambda \ln t = \ln r$.
    """
    suppose(condition_4(c), condition_5_undirected(c), labels_inform(c))
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=plsbm_map(c, sizes=c.sizes, pairs="unordered"))


def unequal_priors(c):
    """γ proportional to 1, 4, 9, …"""
    total = sum(k * k for k in range(1, c.classes + 1))
    return [tuple(Fraction(k * k, total) for k in range(1, c.classes + 1))]


@claim(
    "theorem-6-without-1",
    title="Theorem 6 with any prior",
    paper=YAMAGUCHI,
    source="Theorem 6",
    drops="Condition 1: equal priors",
    sampled=samples(gamma=lambda c: laws(c.classes), **tuned_draws())[:2],
    exhaustive=[
        Grid(nodes=(3, 5, 7), classes=[2], gamma=unequal_priors, **tuned_grid(), **BATCH),
        Grid(nodes=(3, 3, 5), classes=[3], gamma=unequal_priors, **tuned_grid(), **BATCH),
    ],
    telling=TELLING,
    proof=lambda: proofs.theorem_6(condition_5, pairs="ordered"),
)
def test_without_condition_1(c):
    r"""The theorem holds for any positive $\gamma$. Once Condition 3 has fixed the sizes, the prior is the
    same for every assignment, so Condition 1 is redundant.
    """
    suppose(condition_4(c), condition_5(c), labels_inform(c))
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=plsbm_map(c, sizes=c.sizes, gamma=c.gamma))
