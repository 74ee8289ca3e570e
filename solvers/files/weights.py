"""A column of weights, each as the exact number that it spells."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import NDArray

from ..errors import InputError
from ..models.fields import quote, rational
from ..models.graph import common_denominator


def exact(weights: Sequence[Any], where: Callable[[int], str]) -> tuple[NDArray[Any], int]:
    """Integer numerators and their one denominator. An error says `where` the weight stands."""
    try:
        return common_denominator(weights)
    except InputError:
        for e, weight in enumerate(weights):
            if isinstance(weight, str) and re.search(r"\d,\d", weight):
                raise InputError(
                    f"{where(e)}: the weight {quote(weight)} is unclear, since a comma, a point or a space "
                    "among the weights could separate thousands; write each as a plain number, such as 1250.5"
                ) from None
            rational(weight, f"{where(e)}: weight")
        raise
