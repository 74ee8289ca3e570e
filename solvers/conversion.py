"""Between the λ of label propagation and the (α, μ, ν) of the block model, by Condition 5 of Theorem 6.

With t = α(K − 1)/(1 − α) and r = μ(1 − ν)/(ν(1 − μ)), the condition is λ ln t = ln r for ordered pairs and
2λ ln t = ln r for unordered ones. No model imports this module, so the MAP side still never sees λ.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .errors import InputError
from .limits import MAX_CLASSES, MAX_DIGITS
from .models import Log
from .models.fields import Number, exact_text, integer, probability, quote, rational
from .models.logs import coprime_bases
from .models.plsbm import pair_convention

Real = Fraction | float

_TOO_CLOSE = "lambda: it gives an irrational probability that a float cannot tell from those of another λ"
_PRECISION = 1e-6
"""Probabilities that had to be rounded give λ back to within this share."""
_LONGEST_POWER = 3 * MAX_DIGITS
"""Of 2, that is still a number that we read."""


@dataclass(frozen=True)
class Conversion:
    """Parameters that meet Conditions 4 and 5. Each is a `Fraction`, or a float if it is irrational."""

    classes: int
    pairs: str
    lam: Real
    alpha: Real
    mu: Real
    nu: Real

    @property
    def exact(self) -> bool:
        return all(isinstance(x, Fraction) for x in (self.lam, self.alpha, self.mu, self.nu))

    def plsbm(self) -> dict[str, Any]:
        """The keywords of `plsbm_map` for this model, under Conditions 1 and 2."""
        classes = range(self.classes)
        return {
            "pi": [[self.mu if j == k else self.nu for j in classes] for k in classes],
            "gamma": [Fraction(1, self.classes)] * self.classes,
            "alpha": self.alpha,
            "pairs": self.pairs,
        }

    def fields(self) -> dict[str, Any]:
        numbers = {"lambda": self.lam, "alpha": self.alpha, "mu": self.mu, "nu": self.nu}
        texts = {name: exact_text(x) if isinstance(x, Fraction) else x for name, x in numbers.items()}
        return {"classes": self.classes, "pairs": self.pairs} | texts | {"exact": self.exact}


def convert(
    *,
    classes: int,
    pairs: str | None = None,
    lam: Number | None = None,
    alpha: Number | None = None,
    mu: Number | None = None,
    nu: Number | None = None,
) -> Conversion:
    """Any one of λ, α, μ and ν from the other three. Given λ and less, it chooses a model that fits.

    >>> convert(classes=2, pairs="ordered", alpha="4/5", mu="4/5", nu="1/3").lam
    Fraction(3, 2)
    >>> convert(classes=2, pairs="unordered", lam="3/4", alpha="4/5", nu="1/3").mu
    Fraction(4, 5)
    """
    k, pairs = integer(classes, "classes", 2, MAX_CLASSES), pair_convention(pairs)
    times = 1 if pairs == "ordered" else 2
    t, within, across = _odds(alpha, "alpha"), _odds(mu, "mu"), _odds(nu, "nu")
    if t is not None and (t := t * (k - 1)) <= 1:
        raise InputError(f"alpha: Theorem 6 needs labels that are better than chance, α > 1/{k}")
    if lam is None:
        if t is None or within is None or across is None:
            raise InputError("lambda: missing; without it, give all of alpha, mu and nu")
        lam = _log_ratio(within / across, t) / times
        return Conversion(k, pairs, lam, _share(t / (k - 1)), _share(within), _share(across))
    lam = rational(lam, "lambda")
    odds = _complete(times * lam, t, within, across)
    found = Conversion(k, pairs, lam, _share(odds[0] / (k - 1)), _share(odds[1]), _share(odds[2]))
    if not (found.exact or _gives_lambda_back(found)):
        raise InputError(_TOO_CLOSE)
    return found


def _gives_lambda_back(c: Conversion) -> bool:
    if rational(c.alpha, "alpha") * c.classes <= 1:
        return False
    back = convert(classes=c.classes, pairs=c.pairs, alpha=c.alpha, mu=c.mu, nu=c.nu)
    return abs(Fraction(back.lam) / Fraction(c.lam) - 1) <= _PRECISION


def _complete(
    power: Fraction, t: Fraction | None, within: Fraction | None, across: Fraction | None
) -> tuple[Real, Real, Real]:
    """All three odds, such that t to this power is `within / across`."""
    if within is not None and across is not None:
        if t is not None:
            raise InputError("lambda: it follows from alpha, mu and nu; leave out the one to be found")
        if (power > 0, power < 0) != (within > across, within < across):
            raise InputError("lambda: by Condition 4 it has the sign of μ − ν")
        return _power(within / across, 1 / power) if power else Fraction(2), within, across
    if t is None:
        # One whose power is rational, unless it would be too long.
        short = max(abs(power.numerator), power.denominator) <= _LONGEST_POWER
        t = Fraction(2) ** (power.denominator if short else 2)
    if within is not None:
        return t, within, within * _power(t, -power)
    across = across or Fraction(1)
    return t, across * _power(t, power), across


def _odds(value: Number | None, field: str) -> Fraction | None:
    if value is None:
        return None
    if (share := probability(value, field)) in (0, 1):
        raise InputError(f"{field}: Condition 5 needs it strictly between 0 and 1, got {quote(value)}")
    return share / (1 - share)


def _share(odds: Real) -> Real:
    share = odds / (1 + odds)
    if not 0 < share < 1:
        raise InputError(_TOO_CLOSE)
    return share


def _log_ratio(r: Fraction, t: Fraction) -> Real:
    """ln r / ln t. It is rational just when the two have proportional powers over coprime bases."""
    top, bottom = Log.of(r), Log.of(t)
    bases = coprime_bases([top, bottom])
    powers = list(zip(top.over(bases), bottom.over(bases), strict=True))
    ratio = next(Fraction(p, q) for p, q in powers if q)
    if all(p == ratio * q for p, q in powers):
        return ratio
    return _float(top.approximate() / bottom.approximate())


def _power(base: Fraction, exponent: Fraction) -> Real:
    """It is rational just when both terms of the base have a whole root."""
    from flint import fmpz

    terms, degree = (base.numerator, base.denominator), exponent.denominator
    if degree <= max(terms).bit_length():
        top, bottom = (int(fmpz(term).root(degree)) for term in terms)
        if (top**degree, bottom**degree) == terms:
            if abs(exponent.numerator) > MAX_DIGITS / math.log10(max(top, bottom)):
                raise InputError(f"lambda: the model for it would have more than {MAX_DIGITS:,} digits")
            return Fraction(top, bottom) ** exponent.numerator
    logarithm = Log.of(base).approximate() * exponent
    if abs(logarithm) > 700:
        raise InputError(_TOO_CLOSE)
    return math.exp(logarithm)


def _float(number: Fraction) -> float:
    if not 1e-300 < abs(number) < 1e300:
        raise InputError("lambda: it is irrational, and out of the range of a float")
    return float(number)
