"""Many weights at once, each as the exact number that it spells."""

import math
import re
from collections.abc import Callable, Sequence
from decimal import Context, Decimal, DecimalException, Inexact, InvalidOperation, Overflow, localcontext
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..models.fields import rational
from ..models.graph import common_denominator

# Wide enough for any doubles. What does not fit is left to the general, slower way.
_EXACT = Context(prec=1000, Emin=-400, Emax=1000, traps=[Inexact, InvalidOperation, Overflow])
_PLAIN = re.compile(r"[-+.0-9eE]*")


def exact(weights: Sequence[Any], where: Callable[[int], str]) -> tuple[NDArray[Any], int]:
    """Integer numerators and their one denominator."""
    kinds = set(map(type, weights))
    try:
        if kinds <= {int} or kinds <= {np.int64}:
            return np.array(weights, np.int64), 1
        if kinds <= {str} or kinds <= {float} or kinds <= {np.float64}:
            return _decimals(weights)
        if kinds <= {str, int, float}:
            return _decimals(list(map(str, weights)))
    except (DecimalException, OverflowError, ValueError):
        pass
    try:
        return common_denominator(weights)
    except InputError:
        for e, weight in enumerate(weights):
            rational(weight, f"{where(e)}: weight")
        raise


def _decimals(weights: Sequence[Any]) -> tuple[NDArray[Any], int]:
    """Each step is one loop in C, so a million distinct weights take about a second."""
    distinct = dict.fromkeys(weights)
    if len(distinct) * 2 > len(weights):
        return _scaled(weights)
    numerators, denominator = _scaled(list(distinct))
    index = dict(zip(distinct, range(len(distinct)), strict=True))
    return numerators[np.fromiter(map(index.__getitem__, weights), np.int64, len(weights))], denominator


def _scaled(weights: Sequence[Any]) -> tuple[NDArray[Any], int]:
    texts = list(map(str, weights))
    if not _PLAIN.fullmatch("".join(texts)):
        raise ValueError
    with localcontext(_EXACT) as context:
        numbers = list(map(context.create_decimal, texts))
        # An exact sum has as many places as the longest of its terms.
        places = -min(0, int(sum(numbers, Decimal(0)).as_tuple().exponent))
        numerators = list(
            map(int, map(context.to_integral_exact, map(context.scaleb, numbers, repeat(Decimal(places)))))
        )
    shared = math.gcd(10**places, *numerators)
    array = np.array(numerators, object)
    return array // shared if shared > 1 else array, 10**places // shared
