"""Values in few words, for tables that people read."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..models.fields import exact_text


def short(value: Any) -> str:
    if isinstance(value, list):
        return ("; " if value and isinstance(value[0], list) else ", ").join(map(short, value))
    if isinstance(value, Fraction):
        return (
            exact_text(value)
            if value.denominator < 10**9
            else f"~{Decimal(value.numerator) / value.denominator:.9g}"
        )
    return f"{value:.9g}" if isinstance(value, float) else str(value)


def listed(values: Sequence[object], most: int = 50) -> str:
    rest = f", and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(map(short, values[:most])) + rest


def as_float(number: Fraction) -> float:
    """The nearest float that a plot can place."""
    far = Fraction(10**300)
    return float(min(max(number, -far), far)) if abs(number) > 1 / far else 0.0
