"""Both papers' claims about large random graphs, which only a simulation can test.

`found(panel, series, x)` holds one score for each graph that was drawn there.
"""

from lpsbm.verify import Simulation, simulated
from lpsbm.verify.claims.papers import XU, YAMAGUCHI
from lpsbm.verify.experiments import (
    BISECTION,
    CORRELATIONS,
    DENSITY_CONTROL,
    DETECTABILITY,
    FIGURE_2,
    LARGE_GAP,
    OVERLAP,
    SMALL_GAPS,
)
from lpsbm.verify.experiments.verdicts import above, below, conclude, simulate
from lpsbm.verify.run.settings import Run


@simulated(
    "rq1",
    expect="supported",
    title="LP fails on disassortative labels",
    paper=YAMAGUCHI,
    source="RQ1, Figure 2(a, f, e, j)",
)
def test_rq1(run: Run) -> Simulation:
    """LP works when edges join like classes, and not when they join unlike ones. The PLSBM learns either."""
    found = simulate(run, FIGURE_2.only("a", "f", "e", "j"))
    return conclude(
        found,
        above(0.8, "LP's accuracy in (a), half labeled", found("a", "LP", 0.5)),
        below(0.7, "LP's accuracy in (f), half labeled", found("f", "LP", 0.5)),
        above(0.9, "The PLSBM's accuracy in (f), half labeled", found("f", "PLSBM", 0.5)),
    )


@simulated(
    "rq2",
    expect="supported",
    title="LP suffers when clusters differ in density",
    paper=YAMAGUCHI,
    source="RQ2, Figure 2(b, g)",
)
def test_rq2(run: Run) -> Simulation:
    """With clusters of different densities, LP falls behind the block models, and behind its own accuracy on
    the paper's uniform setting.

    That uniform setting is also denser. The control (k), which is not in the paper, is uniform at the mean
    density of (g). So what (g) loses against (k) is due to non-uniformity alone.
    """
    found = simulate(run, FIGURE_2.only("b", "g"), DENSITY_CONTROL)
    lp = found("g", "LP", 0.1)
    return conclude(
        found,
        above(0, "LP's loss from (b) to (g), 10% labeled", found("b", "LP", 0.1) - lp),
        above(0, "The SBM's lead over LP in (g)", found("g", "SBM", 0.1) - lp),
        above(0, "The PLSBM's lead over LP in (g)", found("g", "PLSBM", 0.1) - lp),
    )


@simulated(
    "rq3",
    expect="supported",
    title="LP fails when classes differ in size",
    paper=YAMAGUCHI,
    source="RQ3, Figure 2(c, h)",
)
def test_rq3(run: Run) -> Simulation:
    """When one class is twice the size of the others, LP fails even with 90% of the nodes labeled."""
    found = simulate(run, FIGURE_2.only("c", "h"))
    lp = found("h", "LP", 0.9)
    return conclude(
        found,
        above(0, "LP's loss from (c) to (h), 90% labeled", found("c", "LP", 0.9) - lp),
        above(0, "The PLSBM's lead over LP in (h)", found("h", "PLSBM", 0.9) - lp),
    )


@simulated(
    "rq4",
    expect="supported",
    title="LP suffers from unreliable labels",
    paper=YAMAGUCHI,
    source="RQ4, Figure 2(d, i)",
)
def test_rq4(run: Run) -> Simulation:
    r"""When $\alpha$ falls from 0.9 to 0.6, LP's accuracy falls, and the PLSBM's stays near 1."""
    found = simulate(run, FIGURE_2.only("d", "i"))
    return conclude(
        found,
        above(0, "LP's loss from (d) to (i), half labeled", found("d", "LP", 0.5) - found("i", "LP", 0.5)),
        above(0.9, "The PLSBM's accuracy in (i), half labeled", found("i", "PLSBM", 0.5)),
    )


@simulated(
    "perfect-recovery",
    expect="contradicted",
    title="Above the detectability bound, recovery is perfect",
    paper=YAMAGUCHI,
    source="Section 7",
    fault="overstatement",
    repair="Above the bound, the classes can be recovered better than by chance.",
)
def test_perfect_recovery(run: Run) -> Simulation:
    r"""If $|c_{in} - c_{out}| \ge K \sqrt{c}$, the SBM recovers the true classes perfectly, with no labels.

    We allow one error in 1,000 nodes, and test a guesser that no method can beat: for each node it is told
    the parameters and the true class of every other node.
    """
    found = simulate(run, DETECTABILITY)
    told = "told all other classes"
    return conclude(
        found,
        above(0.999, "Its accuracy at twice the bound", found("detectability", told, 2)),
        above(0.999, "Its accuracy in the paper's dense setting", found("detectability", told, 5)),
    )


@simulated(
    "dlp-lp-gap",
    expect="contradicted",
    title="The gap between DLP and LP is small",
    paper=YAMAGUCHI,
    source="Section 5.3",
    fault="overstatement",
    repair="With free sizes, the cheapest cut puts nearly all unlabeled nodes in one class unless most nodes "
    "are labeled. Theorem 6 is about DLP with fixed sizes, which does not collapse in this way.",
)
def test_dlp_lp_gap(run: Run) -> Simulation:
    r"""LP is a close stand-in for DLP as Definition 3 gives it, with free sizes.

    We read "close" as accuracies within 0.05, and let DLP choose its $\lambda$ after seeing the true classes.
    """
    found = simulate(run, LARGE_GAP, SMALL_GAPS)
    gap = abs(found("share", "LP", 0.5) - found("share", "DLP, best in hindsight", 0.5))
    return conclude(found, below(0.05, "The gap in accuracy at N = 1,000, half labeled", gap))


@simulated(
    "bp-threshold",
    expect="supported",
    title="BP beats chance just when τ > 1",
    paper=XU,
    source="Phase transition; Belief propagation",
)
def test_bp_threshold(run: Run) -> Simulation:
    r"""BP's guess is correlated with the true spins when $\tau > 1$, and is not when $\tau < 1$."""
    found = simulate(run, OVERLAP.only("3-3", "8-4"))
    return conclude(
        found,
        *(
            (above if tau > 1 else below)(0.1, f"Overlap at {rates}, τ = {tau}", found(panel, "BP", tau))
            for panel, rates, taus in [
                ("3-3", "a = b = 3", [0.48, 0.81, 1.23, 1.92]),
                ("8-4", "a = 8, b = 4", [0.71, 1.44]),
            ]
            for tau in taus
        ),
    )


@simulated(
    "bisection-recovery",
    expect="supported",
    title="Minimum bisection beats chance at large τ",
    paper=XU,
    source="Minimum bisection",
)
def test_bisection_recovery(run: Run) -> Simulation:
    r"""With the weights $w$, the minimum bisection is correlated with the true spins if $\tau > 64 \ln 2$ and
    both $\sum a \mu w^2$ and $\sum b \nu w^2$ are above $8 \ln 2$.

    The graphs of 48 nodes meet that premise. Those of 20 nodes show that far less is enough.
    """
    found = simulate(run, BISECTION)

    def lead(panel, tau):
        return found(panel, "minimum bisection", tau) - found(panel, "chance", tau)

    return conclude(
        found,
        above(0, "Overlap beyond chance at n = 48, τ = 46.1", lead("premise", 46.1)),
        above(0, "Overlap beyond chance at n = 20, τ = 8", lead("small", 8)),
    )


@simulated(
    "spectral-recovery",
    expect="supported",
    title="The top eigenvector beats chance at large τ",
    paper=XU,
    source="Spectral method",
)
def test_spectral_recovery(run: Run) -> Simulation:
    r"""When $\tau$ is large enough, the signs of the top eigenvector are correlated with the true spins: on a
    regular graph, and on an irregular one once its nodes of high degree are removed.

    The matrix is centred by $(a - b)/2n$, not by the printed $(a + b)/2n$.
    """
    found = simulate(run, OVERLAP.only("regular", "30-10"))
    return conclude(
        found,
        above(0.1, "Overlap on 6-regular graphs, τ = 2.94", found("regular", "spectral", 2.94)),
        above(0.1, "Overlap after trimming, τ = 5.45", found("30-10", "spectral, trimmed", 5.45)),
    )


@simulated(
    "converse",
    expect="supported",
    title="Below the threshold, spins decorrelate",
    paper=XU,
    source="Converse result",
)
def test_converse(run: Run) -> Simulation:
    r"""If $\tau < 1$ then, given the labeled graph, one spin tells less and less about another as $n$ grows.

    The slide omits "given the graph", without which it is trivial. The posterior here is exact, so no method
    can do better. A control with $\tau > 1$ must keep its correlation.
    """
    found = simulate(run, CORRELATIONS)
    small, large = found("below", "exact", 16), found("below", "exact", 64)
    return conclude(
        found,
        below(0, "At τ = 0.5, the value at n = 64 less half of that at n = 16", large - small / 2),
        below(0.05, "At τ = 0.5, the value at n = 64", large),
        above(0.2, "At τ = 1.84, the value at n = 64", found("above", "exact", 64)),
    )
