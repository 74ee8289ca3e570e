"""The notation of Yamaguchi and Hayashi, and parameters that meet their conditions. `c` is a case."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from lpsbm.solvers import Dlp, Plsbm
from lpsbm.verify import Case, equal, ln, optima_of
from lpsbm.verify.strategies import TINY, probabilities, rationals


def t(c):
    return c.alpha * (c.classes - 1) / (1 - c.alpha)


def r(c):
    return c.mu * (1 - c.nu) / (c.nu * (1 - c.mu))


def condition_1(c):
    """γ_k = 1/K."""
    return [Fraction(1, c.classes)] * c.classes


def condition_2(c):
    """Π = μI + ν(11ᵀ − I)."""
    return [[c.mu if k == j else c.nu for j in range(c.classes)] for k in range(c.classes)]


def condition_4(c):
    return c.mu > c.nu if c.lam > 0 else c.mu < c.nu if c.lam < 0 else c.mu == c.nu


def condition_5(c):
    return equal(left=c.lam * ln(t(c)), right=ln(r(c)))


def labels_inform(c):
    """α > 1/K. With Condition 5 and λ ≠ 0, this is Condition 4."""
    return c.alpha > Fraction(1, c.classes)


def dlp(c, *, sizes):
    """Definition 3, among the assignments with these sizes."""
    return optima_of(Dlp, c.graph, classes=c.classes, labels=c.labels, sizes=sizes, lam=c.lam)


def plsbm_map(c, *, sizes, gamma=None, pi=None, pairs="ordered"):
    """Definition 5, from the likelihood, under Conditions 1 and 2 unless told otherwise. It never sees λ."""
    model: dict[str, Any] = {"gamma": gamma or condition_1(c), "pi": pi or condition_2(c), "alpha": c.alpha}
    return optima_of(Plsbm, c.graph, classes=c.classes, labels=c.labels, sizes=sizes, pairs=pairs, **model)


TIES = [Fraction(x) for x in ("3/2", "1", "1/2", "1/4", "1/6", "0", "-1/4", "-1/2", "-1")]
"""Values of λ at which 2λ times a few cut edges costs just as much as a few wrong labels."""


def tuned(c, base, nu, times=1):
    """α, μ and ν with t^(times·λ) = r, exactly: for λ = p/q, take t = base^q and r = base^(times·p)."""
    t, r = base**c.lam.denominator, base ** (times * c.lam.numerator)
    return Case(alpha=t / (t + c.classes - 1), mu=r * nu / (1 - nu + r * nu), nu=nu)


def tuned_draws(times=1, bases=(2, 3, Fraction(3, 2), 1 + TINY, 10**6)):
    """The fields λ, α, μ and ν of a `Sample`."""
    base = st.sampled_from([Fraction(base) for base in bases])
    return {
        "lam": st.sampled_from(sorted(TIES, key=lambda lam: lam.denominator)) | rationals(-2, 2),
        "_": lambda c: st.builds(tuned, st.just(c), base, probabilities(extreme=True), st.just(times)),
    }


def tuned_grid(times=1, base=2):
    """The fields λ, α, μ and ν of a `Grid`."""

    def parameters(c):
        return [tuned(c, Fraction(base), Fraction(1, 3), times)]

    parameters.__doc__ = (
        r"ν = 1/3, and for $\lambda = p/q$ the α and μ that give $t = c^q$ and "
        f"$r = c^{{{times if times > 1 else ''}p}}$, where $c = {base}$"
    )
    return {"lam": TIES, "_": parameters}
