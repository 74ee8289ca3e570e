"""Propositions 2 and 4 of Yamaguchi and Hayashi."""

from fractions import Fraction

from lpsbm.properties.plans import propositions as plans
from lpsbm.solvers import Dlp, Lp, Plsbm
from lpsbm.verify import (
    at_most,
    claim,
    equal,
    least,
    ln,
    model_of,
    optima,
    posterior_law,
    proofs,
    roundings,
    sums,
    suppose,
    tabulate,
)
from lpsbm.verify.claims.papers import YAMAGUCHI


@claim(
    "proposition-2",
    title="Random labels turn the PLSBM into the SBM",
    paper=YAMAGUCHI,
    source="Proposition 2",
    plan=plans.RANDOM_LABELS,
    proof=proofs.plsbm,
)
def test_proposition_2(c):
    r"""At $\alpha = 1/K$ a label says nothing. For any $\Pi$ and $\gamma$, the log-likelihood of the PLSBM
    is then that of the SBM plus $-N_L \ln K$. So the two have the same MAP estimates and the same
    posterior.
    """
    shared = {"classes": c.classes, "pi": c.pi, "gamma": c.gamma, "pairs": c.pairs, "sizes": c.sizes}
    sbm = model_of(Plsbm, c.graph, **shared)
    plsbm = model_of(Plsbm, c.graph, labels=c.labels, alpha=Fraction(1, c.classes), **shared)
    yield equal(
        PLSBM=tabulate(plsbm, lambda z: ln(plsbm.definition(z))),
        SBM_plus_constant=tabulate(sbm, lambda z: ln(sbm.definition(z)) - sums(c, z).N_L * ln(c.classes)),
    )
    yield equal(PLSBM_MAP=optima(plsbm), SBM_MAP=optima(sbm))
    yield equal(PLSBM_posterior=posterior_law(plsbm), SBM_posterior=posterior_law(sbm))


@claim(
    "proposition-4",
    title="Rounding LP never beats DLP",
    paper=YAMAGUCHI,
    source="Proposition 4",
    plan=plans.ROUNDING,
    proof=proofs.plsbm,
)
def test_proposition_4(c):
    r"""For $\lambda \ge 0$, give each node a class in which LP scores it highest. However the ties are
    broken,

    $$Q(\hat{Z}_{DLP}) \le Q(\hat{Z}_{LP}).$$

    The count of strict inequalities below is of cases in which every way of breaking them does worse.
    """
    suppose(c.lam >= 0)
    return dlp_against_lp(c, sizes=None)


def dlp_against_lp(c, sizes):
    """Q at a solution of DLP, against the least Q over the ways to round LP's scores."""
    problem = {"classes": c.classes, "labels": c.labels, "lam": c.lam}
    dlp, lp = model_of(Dlp, c.graph, sizes=sizes, **problem), model_of(Lp, c.graph, **problem)
    return at_most(Q_of_DLP=least(dlp, optima(dlp)), Q_of_rounded_LP=least(dlp, roundings(lp)))


@claim(
    "proposition-4-fixed-sizes",
    expect="refuted",
    title="Proposition 4 with DLP held to fixed sizes",
    paper=YAMAGUCHI,
    source="Proposition 4",
    fault="permitted reading",
    repair="Proposition 4 is about DLP with free sizes, and Theorem 6 about DLP with fixed ones. "
    "Do not chain them.",
    plan=plans.FIXED_SIZES,
)
def test_proposition_4_with_fixed_sizes(c):
    """The inequality holds for the DLP of Theorem 6 too, whose class sizes are fixed in advance."""
    suppose(c.lam >= 0, min(c.sizes) > 0, any(y is not None for y in c.labels))
    return dlp_against_lp(c, sizes=c.sizes)
