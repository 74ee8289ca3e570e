"""Both papers' claims about large random graphs, which only a simulation can test.

`found.scores(panel, series, x)` holds one score for each graph that was drawn there.
"""

from functools import partial

from lpsbm.verify import simulated
from lpsbm.verify.claims.papers import XU, YAMAGUCHI
from lpsbm.verify.experiments.classification import DENSITY_CONTROL, DETECTABILITY, FIGURE_2
from lpsbm.verify.experiments.gaps import LARGE_GAP, SMALL_GAPS, WEAKNESSES
from lpsbm.verify.experiments.transition import BISECTION, CENTRING, CORRELATIONS, OVERLAP
from lpsbm.verify.experiments.verdicts import above, below, conclude, simulate

yamaguchi = partial(simulated, paper=YAMAGUCHI, expect="supported")
xu = partial(simulated, paper=XU, expect="supported")


@yamaguchi("rq1", title="LP fails on disassortative labels", source="RQ1, Figure 2(a, f, e, j)")
def test_rq1(run):
    """LP works when edges join like classes, and not when they join unlike ones. The PLSBM learns either."""
    found = simulate(run, FIGURE_2.only("a", "f", "e", "j"))
    return conclude(
        found,
        above(0.8, "LP's accuracy in (a), half labeled", found.scores("a", "LP", 0.5)),
        below(0.7, "LP's accuracy in (f), half labeled", found.scores("f", "LP", 0.5)),
        above(0.9, "The PLSBM's accuracy in (f), half labeled", found.scores("f", "PLSBM", 0.5)),
    )


@yamaguchi("rq2", title="LP suffers when clusters differ in density", source="RQ2, Figure 2(b, g)")
def test_rq2(run):
    """With clusters of different densities, LP falls behind the block models, and behind its own accuracy on
    the paper's uniform setting.

    That uniform setting is also denser. The control (k), which is not in the paper, is uniform at the mean
    density of (g). So what (g) loses against (k) is due to non-uniformity alone.
    """
    found = simulate(run, FIGURE_2.only("b", "g"), DENSITY_CONTROL)
    lp = found.scores("g", "LP", 0.1)
    return conclude(
        found,
        above(0, "LP's loss from (b) to (g), 10% labeled", found.scores("b", "LP", 0.1) - lp),
        above(0, "The SBM's lead over LP in (g)", found.scores("g", "SBM", 0.1) - lp),
        above(0, "The PLSBM's lead over LP in (g)", found.scores("g", "PLSBM", 0.1) - lp),
    )


@yamaguchi("rq3", title="LP fails when classes differ in size", source="RQ3, Figure 2(c, h)")
def test_rq3(run):
    """When one class is twice the size of the others, LP fails even with 90% of the nodes labeled."""
    found = simulate(run, FIGURE_2.only("c", "h"))
    lp = found.scores("h", "LP", 0.9)
    return conclude(
        found,
        above(0, "LP's loss from (c) to (h), 90% labeled", found.scores("c", "LP", 0.9) - lp),
        above(0, "The PLSBM's lead over LP in (h)", found.scores("h", "PLSBM", 0.9) - lp),
    )


@yamaguchi("rq4", title="LP suffers from unreliable labels", source="RQ4, Figure 2(d, i)")
def test_rq4(run):
    r"""When $\alpha$ falls from 0.9 to 0.6, LP's accuracy falls, and the PLSBM's stays near 1."""
    found = simulate(run, FIGURE_2.only("d", "i"))
    loss = found.scores("d", "LP", 0.5) - found.scores("i", "LP", 0.5)
    return conclude(
        found,
        above(0, "LP's loss from (d) to (i), half labeled", loss),
        above(0.9, "The PLSBM's accuracy in (i), half labeled", found.scores("i", "PLSBM", 0.5)),
    )


@yamaguchi(
    "perfect-recovery",
    expect="contradicted",
    title="Above the detectability bound, recovery is perfect",
    source="Section 7",
    fault="overstatement",
    repair="Above the bound, the classes can be recovered better than by chance.",
)
def test_perfect_recovery(run):
    r"""If $|c_{in} - c_{out}| \ge K \sqrt{c}$, the SBM recovers the true classes perfectly, with no labels.

    We allow one error in 1,000 nodes, and test a guesser that no method can beat: for each node it is told
    the parameters and the true class of every other node.
    """
    found = simulate(run, DETECTABILITY)
    told = "told all other classes"
    return conclude(
        found,
        above(0.999, "Its accuracy at twice the bound", found.scores("detectability", told, 2)),
        above(0.999, "Its accuracy in the paper's dense setting", found.scores("detectability", told, 5)),
    )


@yamaguchi("dlp-lp-gap", title="The four answers carry over from DLP to LP", source="Section 5.3")
def test_dlp_lp_gap(run):
    """The gap between DLP and LP is "sufficiently small" for the paper's purpose: LP does worse wherever
    Theorem 6 says that DLP's assumptions fail. The claims `rq1` to `rq4` take each answer in turn.
    """
    found = simulate(run, WEAKNESSES)

    def loss(question):
        met, broken = (found.scores("weakness", f"condition {how}", question) for how in ("met", "broken"))
        return above(0, f"LP's loss in RQ{question}", met - broken)

    return conclude(found, *map(loss, (1, 2, 3, 4)))


@yamaguchi("map-vem-gap", title="Variational EM is as accurate as the MAP estimate", source="Section 5.3")
def test_map_vem_gap(run):
    """The gap between the PLSBM's MAP estimate and what variational EM gives is small.

    We compare them at the parameters that variational EM has fitted, and read "small" as accuracies that
    differ by less than 0.1 on the average graph.
    """
    found = simulate(run, SMALL_GAPS.only("map"))
    gap = abs(found.scores("map", "VEM", 20) - found.scores("map", "MAP, VEM's parameters", 20))
    return conclude(found, below(0.1, "The gap in accuracy at 20 nodes", gap))


@yamaguchi("free-dlp-collapse", title="With free sizes, exact DLP collapses", source="Our observation")
def test_free_dlp_collapse(run):
    r"""This is our observation, and contradicts nothing in the paper. With free sizes, the cheapest cut puts
    nearly all unlabeled nodes in one class unless most nodes are labeled. So DLP is near chance where LP
    works, even if it chooses $\lambda$ after seeing the true classes.

    Fixing the sizes does not bring the two together: given the true sizes, DLP is far ahead of LP.
    """
    found = simulate(run, LARGE_GAP, SMALL_GAPS.only("sized"))
    lead = found.scores("sized", "DLP, true sizes", 20) - found.scores("sized", "LP", 20)
    return conclude(
        found,
        below(
            0.6,
            "DLP's accuracy at N = 1,000, half labeled",
            found.scores("share", "DLP, best in hindsight", 0.5),
        ),
        above(0.8, "LP's accuracy there", found.scores("share", "LP", 0.5)),
        above(0.05, "DLP's lead over LP at 20 nodes, given the true sizes", lead),
    )


@xu("bp-threshold", title="BP beats chance just when τ > 1", source="Phase transition; Belief propagation")
def test_bp_threshold(run):
    r"""BP's guess is correlated with the true spins when $\tau > 1$, and is not when $\tau < 1$."""
    found = simulate(run, OVERLAP.only("3-3", "8-4"))

    def overlap(panel, rates, tau):
        side = above if tau > 1 else below
        return side(0.1, f"Overlap at {rates}, τ = {tau}", found.scores(panel, "BP", tau))

    equal_rates = [overlap("3-3", "a = b = 3", tau) for tau in (0.48, 0.81, 1.23, 1.92)]
    return conclude(found, *equal_rates, *(overlap("8-4", "a = 8, b = 4", tau) for tau in (0.71, 1.44)))


@xu("bisection-recovery", title="Minimum bisection beats chance at large τ", source="Minimum bisection")
def test_bisection_recovery(run):
    r"""With the weights $w$, the minimum bisection is correlated with the true spins if $\tau > 64 \ln 2$ and
    both $\sum a \mu w^2$ and $\sum b \nu w^2$ are above $8 \ln 2$.

    The graphs of 48 nodes meet that premise. Those of 20 nodes show that far less is enough.
    """
    found = simulate(run, BISECTION)

    def lead(panel, tau):
        return found.scores(panel, "minimum bisection", tau) - found.scores(panel, "chance", tau)

    return conclude(
        found,
        above(0, "Overlap beyond chance at n = 48, τ = 46.1", lead("premise", 46.1)),
        above(0, "Overlap beyond chance at n = 20, τ = 8", lead("small", 8)),
    )


@xu("spectral-recovery", title="The top eigenvector beats chance at large τ", source="Spectral method")
def test_spectral_recovery(run):
    r"""When $\tau$ is large enough, the signs of the top eigenvector are correlated with the true spins: on a
    regular graph, and on an irregular one once its nodes of high degree are removed.

    The slides centre the matrix by $(a - b)/2n$, and in the theorem by $(a + b)/2n$. Both are tried.
    """
    found = simulate(run, OVERLAP.only("regular"), CENTRING)
    return conclude(
        found,
        above(0.1, "Overlap on 6-regular graphs, τ = 2.94", found.scores("regular", "spectral", 2.94)),
        above(0.1, "Overlap centred by (a − b)/2n, τ = 5.45", found.scores("centring", "(a − b)/2n", 5.45)),
        above(0.1, "Overlap centred by (a + b)/2n", found.scores("centring", "(a + b)/2n", 5.45)),
    )


@xu("converse", title="Below the threshold, spins decorrelate", source="Converse result")
def test_converse(run):
    r"""If $\tau < 1$ then, given the labeled graph, one spin tells less and less about another as $n$ grows.

    The slide omits "given the graph", without which it is trivial. The posterior here is exact, so no method
    can do better. A control with $\tau > 1$ must keep its correlation.
    """
    found = simulate(run, CORRELATIONS)
    small, large = found.scores("below", "exact", 16), found.scores("below", "exact", 64)
    return conclude(
        found,
        below(0, "At τ = 0.5, the value at n = 64 less half of that at n = 16", large - small / 2),
        below(0.05, "At τ = 0.5, the value at n = 64", large),
        above(0.2, "At τ = 1.84, the value at n = 64", found.scores("above", "exact", 64)),
    )
