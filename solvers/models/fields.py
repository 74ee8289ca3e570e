"""Checked values. Each function names the field in its error."""

import re
import reprlib
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..limits import MAX_DIGITS

Ints = NDArray[np.int64]
Number = int | float | str | Fraction | Decimal

_NUMBER = re.compile(r"[-+]?(?:\d+/\d+|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE](?P<exponent>[-+]?\d+))?)", re.ASCII)
_TOO_LARGE = 10**MAX_DIGITS


def exact_text(number: Fraction | int) -> str:
    """A rational in lowest terms. Decimal is exempt from Python's limit on the digits of an integer."""
    top = str(Decimal(number.numerator))
    return top if number.denominator == 1 else f"{top}/{Decimal(number.denominator)}"


def quote(value: object) -> str:
    """A user's value, short enough for a message."""
    if isinstance(value, int | Fraction | Decimal) and not isinstance(value, bool):
        text = str(value) if isinstance(value, Decimal) else exact_text(value)
        return text if len(text) <= 60 else f"{text[:28]}...{text[-28:]}"
    return "null" if value is None else reprlib.repr(value)


def rational(value: object, field: str) -> Fraction:
    """The exact number that `value` spells: the float 0.1 is 1/10."""
    if isinstance(value, int | Fraction | np.integer) and not isinstance(value, bool):
        number = value if isinstance(value, Fraction) else Fraction(int(value))
        if abs(number.numerator) >= _TOO_LARGE or number.denominator >= _TOO_LARGE:
            raise InputError(f"{field}: a number may have at most {MAX_DIGITS:,} digits")
        return number
    text = str(value).strip() if isinstance(value, str | float | Decimal | np.floating) else ""
    match = _NUMBER.fullmatch(text)
    if match is None:
        raise InputError(f'{field}: expected a finite number such as 0.5 or "3/2", got {quote(value)}')
    if len(text) > 2 * MAX_DIGITS or abs(Decimal(match["exponent"] or 0).to_integral()) > MAX_DIGITS:
        raise InputError(f"{field}: a number may have at most {MAX_DIGITS:,} digits")
    top, _, bottom = text.partition("/")
    divisor = int(Decimal(bottom or 1))
    if divisor == 0:
        raise InputError(f"{field}: {quote(text)} divides by zero")
    return rational(Fraction(Decimal(top)) / divisor, field)


def integer(value: object, field: str, low: int, high: int) -> int:
    number = value if type(value) is int else rational(value, field)
    if number.denominator != 1 or not low <= number <= high:
        raise InputError(f"{field}: expected a whole number from {low:,} to {high:,}, got {quote(value)}")
    return int(number)


def probability(value: object, field: str) -> Fraction:
    number = rational(value, field)
    if not 0 <= number <= 1:
        raise InputError(f"{field}: a probability lies between 0 and 1, got {quote(value)}")
    return number


def items(value: object, field: str, length: int | None = None, each: str = "") -> Sequence[Any]:
    """A list, of `length` entries (one for each `each`) if that is given."""
    if isinstance(value, np.ndarray) and value.ndim:
        value = list(value)
    if not isinstance(value, list | tuple | range):
        raise InputError(f"{field}: expected a list, got {quote(value)}")
    if length is not None and len(value) != length:
        raise InputError(f"{field}: expected {length:,} entries, one for each {each}, got {len(value):,}")
    return value


def law(value: object, field: str, length: int | None = None, each: str = "") -> tuple[Fraction, ...]:
    entries = items(value, field, length, each)
    shares = tuple(probability(share, f"{field}[{i}]") for i, share in enumerate(entries))
    if sum(shares) != 1:
        raise InputError(
            f'{field}: must sum to exactly 1, got {quote(sum(shares))}; write fractions such as "1/3"'
        )
    return shares


def indices(values: Sequence[Any], field: str, count: int, blank: int | None = None) -> Ints:
    """Whole numbers below `count`. If `blank` is given, it stands in for `None`."""
    plain = set(map(type, values)) <= {int, NoneType} and all(
        blank is not None if value is None else 0 <= value < count for value in set(values)
    )
    if not plain:
        values = [
            None if value is None and blank is not None else integer(value, f"{field}[{i}]", 0, count - 1)
            for i, value in enumerate(values)
        ]
    return np.array([blank if value is None else value for value in values], np.int64)
