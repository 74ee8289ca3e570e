"""Numbers as a problem line spells them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from lpsbm.solvers.models.fields import exact_text, rational


def number(value: Fraction | int) -> int | str:
    """An integer if a double holds it, and otherwise a string, so that no reader rounds it."""
    return int(value) if value.denominator == 1 and abs(value.numerator) < 2**53 else exact_text(value)


def shares(weights: Iterable[Fraction | int]) -> list[int | str]:
    """The law in these proportions."""
    parts = list(weights)
    return [number(Fraction(part) / (sum(parts) or 1)) for part in parts]


def plain(value: Any, field: str) -> Any:
    """A field's value in the types of JSON."""
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(item, field) for item in value]
    if value is None or type(value) in (int, bool) or field in ("task", "pairs"):
        return value
    return number(rational(value, field))
