"""Parameters that meet the conditions of Theorem 6 exactly."""

from fractions import Fraction

from hypothesis import strategies as st

from lpsbm.verify import Case
from lpsbm.verify.strategies import TINY, probabilities, rationals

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


def tuned_grid(base=2):
    """The fields λ, α, μ and ν of a `Grid`."""

    def parameters(c):
        return [tuned(c, Fraction(base), Fraction(1, 3))]

    parameters.__doc__ = f"ν = 1/3, and for λ = p/q the α and μ with $t = c^q$ and $r = c^p$, at c = {base}"
    return {"lam": TIES, "_": parameters}
