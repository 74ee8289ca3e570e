"""Other readings of Theorem 6, and the theorem less one condition. Each is false."""

from functools import partial

from lpsbm.properties.plans import theorem_6_variants as plans
from lpsbm.properties.yamaguchi import (
    condition_4,
    condition_5,
    dlp,
    labels_inform,
    plsbm_map,
)
from lpsbm.verify import claim, equal, planted, suppose, uniform
from lpsbm.verify.claims.papers import YAMAGUCHI

variant = partial(claim, expect="refuted", paper=YAMAGUCHI, source="Theorem 6")


@variant(
    "theorem-6-undirected-printed",
    title="Theorem 6 for an undirected graph, with Condition 5 as printed",
    fault="permitted reading",
    repair=r"If each pair counts once, Condition 5 is $2 \lambda \ln t = \ln r$.",
    plan=plans.TUNED,
)
def test_undirected_as_printed(c):
    r"""The generative process draws an edge "for each node pair". Read that as each unordered pair, as for an
    undirected graph, and keep Condition 5 as it is. Then the two sets are equal.
    """
    suppose(proper(c), condition_4(c), condition_5(c), labels_inform(c))
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable(c, sizes=c.sizes, pairs="unordered"))


@variant(
    "theorem-6-free-dlp",
    title="Theorem 6 with the sizes fixed for the MAP estimate only",
    fault="permitted reading",
    repair="Hold DLP to the same sizes, as the proof does.",
    plan=plans.TUNED,
)
def test_free_dlp(c):
    """As the theorem is worded, Condition 3 restricts the block model, while Definition 3 lets DLP range over
    every assignment. Read so, the two sets are equal.
    """
    suppose(proper(c), condition_4(c), condition_5(c), labels_inform(c))
    return equal(DLP=dlp(c, sizes=None), MAP=most_probable(c, sizes=c.sizes))


@variant(
    "theorem-6-zero-lambda",
    title=r"Theorem 6 at $\lambda = 0$, with any $\alpha$",
    fault="permitted reading",
    repair=r"Add $\alpha > 1/K$. The proof uses it, and for $\lambda \ne 0$ Conditions 4 and 5 imply it.",
    plan=plans.ZERO_LAMBDA,
)
def test_zero_lambda(c):
    r"""At $\lambda = 0$, Conditions 4 and 5 say only that $\mu = \nu$, and leave $\alpha$ free. That is
    enough for the two sets to be equal.
    """
    suppose(proper(c), c.lam == 0, condition_4(c), condition_5(c))
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable(c, sizes=c.sizes))


@variant(
    "theorem-6-without-2",
    title="Theorem 6 with classes of unequal density",
    fault="dropped condition",
    drops="Condition 2: one density within all classes",
    plan=plans.TWO_DENSITIES,
)
def test_without_condition_2(c):
    r"""The theorem holds when class 1 has its own edge probability $\mu_1$, on the same side of $\nu$ as
    $\mu$. Each class has at least two nodes, so that both densities matter.
    """
    suppose(proper(c), min(c.sizes) >= 2, (c.mu_1 - c.nu) * (c.mu - c.nu) > 0)
    suppose(condition_4(c), condition_5(c), labels_inform(c))
    pi = [[c.mu, c.nu], [c.nu, c.mu_1]]
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable(c, sizes=c.sizes, pi=pi))


@variant(
    "theorem-6-without-3",
    title="Theorem 6 with free sizes",
    fault="dropped condition",
    drops="Condition 3: fixed sizes",
    plan=plans.FREE_SIZES,
)
def test_without_condition_3(c):
    """The theorem holds when both sides range over every assignment."""
    suppose(proper(c), condition_4(c), condition_5(c), labels_inform(c))
    return equal(DLP=dlp(c, sizes=None), MAP=most_probable(c, sizes=None))


@variant(
    "theorem-6-without-4",
    title="Theorem 6 with Condition 5 alone",
    fault="dropped condition",
    drops=r"Condition 4 or $\alpha > 1/K$: either gives the sign of $\lambda$",
    plan=plans.MISLEADING_LABELS,
)
def test_without_condition_4(c):
    r"""The theorem holds with neither Condition 4 nor $\alpha > 1/K$. Given Condition 5 and
    $\lambda \ne 0$, each of the two implies the other, so they can only be dropped together.
    """
    suppose(proper(c), c.lam != 0, condition_5(c))
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable(c, sizes=c.sizes))


@variant(
    "theorem-6-without-5",
    title="Theorem 6 with Condition 4 alone",
    fault="dropped condition",
    drops=r"Condition 5: the size of $\lambda$",
    plan=plans.ANY_LAMBDA,
)
def test_without_condition_5(c):
    r"""The theorem holds for any $\lambda$ that has the sign of $\mu - \nu$."""
    suppose(proper(c), condition_4(c), labels_inform(c))
    return equal(DLP=dlp(c, sizes=c.sizes), MAP=most_probable(c, sizes=c.sizes))


def most_probable(c, *, sizes, pi=None, pairs="ordered"):
    """The MAP estimates under Condition 1 and, unless `pi` is given, under Condition 2."""
    pi = pi or planted(c.classes, c.mu, c.nu)
    return plsbm_map(c, gamma=uniform(c.classes), pi=pi, sizes=sizes, pairs=pairs)


def proper(c):
    """As in the paper's Problem 1, each class has a label. No class is empty, so no witness is degenerate."""
    return set(c.labels) >= set(range(c.classes)) and 0 not in (c.sizes or ())
