"""Other readings of Theorem 6, and the theorem less one condition. Each is false."""

from fractions import Fraction

from lpsbm.properties.plans.yamaguchi import TIES, tuned_draws, tuned_grid
from lpsbm.properties.yamaguchi import (
    condition_1,
    condition_2,
    condition_4,
    condition_5,
    dlp,
    labels_inform,
    plsbm_map,
)
from lpsbm.verify import Grid, Sample, claim, equal, every, proofs, suppose
from lpsbm.verify.claims.papers import YAMAGUCHI
from lpsbm.verify.strategies import labeled_graphs, probabilities, rationals

THIRDS = [Fraction(1, 2), Fraction(1, 3), Fraction(2, 3)]
FALSE = {"expect": "refuted", "paper": YAMAGUCHI, "source": "Theorem 6"}


def searches(draws, grid, nodes=3):
    cases = labeled_graphs(2, min_nodes=2, max_nodes=6, every_class=True)
    fields = grid | {"labels": every.labeling, "sizes": grid.get("sizes", every.size_vector)}
    return {
        "sampled": Sample(classes=2, _graph=cases, **draws),
        "exhaustive": Grid(nodes=nodes, classes=[2], **fields),
    }


def proper(c):
    """As in the paper's Problem 1, each class has a label. No class is empty, so no witness is degenerate."""
    return set(c.labels) >= set(range(c.classes)) and 0 not in (c.sizes or ())


@claim(
    "theorem-6-undirected-printed",
    title="Theorem 6 for an undirected graph, with Condition 5 as printed",
    fault="permitted reading",
    repair=r"If each pair counts once, Condition 5 is $2 \lambda \ln t = \ln r$.",
    proof=lambda: proofs.theorem_6(condition_5, pairs="unordered"),
    **searches(tuned_draws(), tuned_grid()),
    **FALSE,
)
def test_undirected_as_printed(c):
    r"""The generative process draws an edge "for each node pair". Read that as each unordered pair, as for an
    undirected graph, and keep Condition 5 as it is. Then the two sets are equal.
    """
    suppose(proper(c), condition_4(c), condition_5(c), labels_inform(c))
    most_probable = plsbm_map(c, gamma=condition_1(c), pi=condition_2(c), sizes=c.sizes, pairs="unordered")
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable)


@claim(
    "theorem-6-free-dlp",
    title="Theorem 6 with the sizes fixed for the MAP estimate only",
    fault="permitted reading",
    repair="Hold DLP to the same sizes, as the proof does.",
    **searches(tuned_draws(), tuned_grid()),
    **FALSE,
)
def test_free_dlp(c):
    """As the theorem is worded, Condition 3 restricts the block model, while Definition 3 lets DLP range over
    every assignment. Read so, the two sets are equal.
    """
    suppose(proper(c), condition_4(c), condition_5(c), labels_inform(c))
    most_probable = plsbm_map(c, gamma=condition_1(c), pi=condition_2(c), sizes=c.sizes, pairs="ordered")
    return equal(DLP=dlp(c, sizes=None), MAP=most_probable)


@claim(
    "theorem-6-zero-lambda",
    title=r"Theorem 6 at $\lambda = 0$, with any $\alpha$",
    fault="permitted reading",
    repair=r"Add $\alpha > 1/K$. The proof uses it, and for $\lambda \ne 0$ Conditions 4 and 5 imply it.",
    **searches(
        {"lam": Fraction(0), "alpha": probabilities(), "mu": probabilities(), "nu": lambda c: c.mu},
        {"lam": [Fraction(0)], "alpha": THIRDS[1:], "mu": THIRDS[:1], "nu": THIRDS[:1]},
    ),
    **FALSE,
)
def test_zero_lambda(c):
    r"""At $\lambda = 0$, Conditions 4 and 5 say only that $\mu = \nu$, and leave $\alpha$ free. That is
    enough for the two sets to be equal.
    """
    suppose(proper(c), c.lam == 0, condition_4(c), condition_5(c))
    most_probable = plsbm_map(c, gamma=condition_1(c), pi=condition_2(c), sizes=c.sizes, pairs="ordered")
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable)


@claim(
    "theorem-6-without-2",
    title="Theorem 6 with classes of unequal density",
    fault="dropped condition",
    drops="Condition 2: one density within all classes",
    **searches(
        tuned_draws() | {"mu_1": probabilities()},
        tuned_grid() | {"lam": [TIES[0], TIES[-1]], "mu_1": THIRDS},
        nodes=4,
    ),
    **FALSE,
)
def test_without_condition_2(c):
    r"""The theorem holds when class 1 has its own edge probability $\mu_1$, on the same side of $\nu$ as
    $\mu$. Each class has at least two nodes, so that both densities matter.
    """
    suppose(proper(c), min(c.sizes) >= 2, (c.mu_1 - c.nu) * (c.mu - c.nu) > 0)
    suppose(condition_4(c), condition_5(c), labels_inform(c))
    pi = [[c.mu, c.nu], [c.nu, c.mu_1]]
    most_probable = plsbm_map(c, gamma=condition_1(c), pi=pi, sizes=c.sizes, pairs="ordered")
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable)


@claim(
    "theorem-6-without-3",
    title="Theorem 6 with free sizes",
    fault="dropped condition",
    drops="Condition 3: fixed sizes",
    **searches(tuned_draws() | {"sizes": None}, tuned_grid() | {"sizes": [None]}),
    **FALSE,
)
def test_without_condition_3(c):
    """The theorem holds when both sides range over every assignment."""
    suppose(proper(c), condition_4(c), condition_5(c), labels_inform(c))
    most_probable = plsbm_map(c, gamma=condition_1(c), pi=condition_2(c), sizes=None, pairs="ordered")
    return equal(DLP=dlp(c, sizes=None), MAP=most_probable)


@claim(
    "theorem-6-without-4",
    title="Theorem 6 with Condition 5 alone",
    fault="dropped condition",
    drops=r"Condition 4: the sign of $\lambda$",
    **searches(tuned_draws(bases=(2, Fraction(1, 2), Fraction(1, 3))), tuned_grid(base=Fraction(1, 2))),
    **FALSE,
)
def test_without_condition_4(c):
    r"""The theorem holds with neither Condition 4 nor $\alpha > 1/K$. Given Condition 5 and
    $\lambda \ne 0$, each of the two implies the other, so they can only be dropped together.
    """
    suppose(proper(c), c.lam != 0, condition_5(c))
    most_probable = plsbm_map(c, gamma=condition_1(c), pi=condition_2(c), sizes=c.sizes, pairs="ordered")
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable)


@claim(
    "theorem-6-without-5",
    title="Theorem 6 with Condition 4 alone",
    fault="dropped condition",
    drops=r"Condition 5: the size of $\lambda$",
    **searches(
        {"lam": rationals(), "alpha": Fraction(2, 3), "mu": probabilities(), "nu": probabilities()},
        {"lam": TIES[::2], "alpha": [Fraction(2, 3)], "mu": THIRDS, "nu": THIRDS},
    ),
    **FALSE,
)
def test_without_condition_5(c):
    r"""The theorem holds for any $\lambda$ that has the sign of $\mu - \nu$."""
    suppose(proper(c), condition_4(c), labels_inform(c))
    most_probable = plsbm_map(c, gamma=condition_1(c), pi=condition_2(c), sizes=c.sizes, pairs="ordered")
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable)
