"""The papers' closed formulas. Numbers give exact fractions, and SymPy expressions give expressions."""

from collections.abc import Sequence
from typing import Any

from ..errors import InputError
from ..models import Log
from ..models.fields import items, law, quote, rational


def weight(a: Any, b: Any, mu: Any, nu: Any) -> Any:
    """w = (aμ − bν) / (aμ + bν), for an edge label with the shares `mu` and `nu`."""
    same, across = _rates(a, b, mu, nu)
    if same + across == 0:
        raise InputError("edges: a label with aμ = bν = 0 cannot occur, so it has no weight")
    return (same - across) / (same + across)


def odds(a: Any, b: Any, mu: Any, nu: Any) -> Any:
    """aμ / bν, which is e^(2J)."""
    same, across = _rates(a, b, mu, nu)
    if same == 0 or across == 0:
        raise InputError("mu, nu: ln(aμ/bν) is infinite for a label with aμ = 0 or bν = 0; use the weight w")
    return same / across


def coupling(a: Any, b: Any, mu: Any, nu: Any) -> Any:
    """J = ½ ln(aμ / bν), as a float unless it is symbolic."""
    ratio = odds(a, b, mu, nu)
    if _symbolic(ratio):
        import sympy

        return sympy.log(ratio) / 2
    return float(Log.of(ratio)) / 2


def tau(a: Any, b: Any, mu: Sequence[Any], nu: Sequence[Any]) -> Any:
    """τ = Σ (aμ + bν)/2 · w², over the labels. Reconstruction is conjectured possible just when τ > 1.

    >>> tau(3, 3, ["9/10", "1/10"], ["1/10", "9/10"])
    Fraction(48, 25)
    """
    items(nu, "nu", len(items(mu, "mu")), "entry of mu")
    if not any(map(_symbolic, [*mu, *nu])):
        mu, nu = law(mu, "mu"), law(nu, "nu")
    totals = [(sum(_rates(a, b, *shares)), shares) for shares in zip(mu, nu, strict=True)]
    return sum(total / 2 * weight(a, b, *shares) ** 2 for total, shares in totals if total != 0)


def centring(a: Any, b: Any, nodes: Any) -> Any:
    """(a − b) / 2n: the part of a pair's expected weight w that does not depend on the spins."""
    return (_number(a, "a") - _number(b, "b")) / (2 * _count(nodes, "nodes"))


def detectability(c_in: Any, c_out: Any, classes: Any) -> Any:
    """(c_in − c_out)² / K²c, for equal classes and mean degree c. The bound is that this is at least 1.

    `c_in` and `c_out` are N times the edge probabilities within and between classes.
    """
    c_in, c_out, classes = _number(c_in, "c_in"), _number(c_out, "c_out"), _count(classes, "classes")
    degree = (c_in + (classes - 1) * c_out) / classes
    return degree if degree == 0 else (c_in - c_out) ** 2 / (classes**2 * degree)


def _rates(a: Any, b: Any, mu: Any, nu: Any) -> tuple[Any, Any]:
    return _number(a, "a") * _number(mu, "mu"), _number(b, "b") * _number(nu, "nu")


def _symbolic(value: object) -> bool:
    return hasattr(value, "free_symbols")


def _number(value: object, field: str) -> Any:
    if _symbolic(value):
        return value
    if (number := rational(value, field)) < 0:
        raise InputError(f"{field}: expected a number ≥ 0, got {quote(value)}")
    return number


def _count(value: object, field: str) -> Any:
    number = _number(value, field)
    if not _symbolic(number) and (number < 1 or number.denominator != 1):
        raise InputError(f"{field}: expected a whole number ≥ 1, got {quote(value)}")
    return number
