"""Exact logarithms of rationals."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, total_ordering
from operator import index
from threading import Lock
from typing import Any

_PRECISION = Lock()
"""FLINT has one working precision for all threads."""


@total_ordering
class Log:
    """ln Π base^power, with exact sums, rational multiples and order.

    The base 0 is a factor like any other, so ln 0 cancels against −ln 0. It outweighs all the rest.

    >>> Log.of(Fraction(4, 9)) == 2 * (Log.of(2) - Log.of(3))
    True
    """

    __slots__ = ("powers",)

    def __init__(self, powers: Mapping[int, int] | None = None) -> None:
        self.powers = {base: power for base, power in (powers or {}).items() if power and base != 1}

    @classmethod
    def of(cls, number: Fraction | int) -> "Log":
        return cls({number.numerator: 1, number.denominator: -1})

    @classmethod
    def total(cls, terms: Iterable[tuple[Any, "Log"]]) -> "Log":
        """Σ count · log."""
        powers: dict[int, int] = {}
        for count, log in terms:
            for base, power in log.powers.items():
                powers[base] = powers.get(base, 0) + count * power
        return cls(powers)

    @property
    def zeros(self) -> int:
        """How many factors are 0."""
        return self.powers.get(0, 0)

    @property
    def finite(self) -> "Log":
        """The same without the factors that are 0."""
        return Log({**self.powers, 0: 0})

    def exp(self) -> Fraction:
        """The rational whose logarithm this is, if its powers are whole."""
        top = math.prod(base**power for base, power in self.powers.items() if power > 0)
        return Fraction(top, math.prod(base**-power for base, power in self.powers.items() if power < 0))

    def approximate(self) -> Fraction:
        """The finite part, to a relative error below 2⁻⁴⁰. It is 0 only when the value is."""
        terms = [power * math.log(base) for base, power in self.powers.items() if base]
        estimate = math.fsum(terms)
        # Each term is good to a few units in the last place, so this leaves 2⁻⁵⁰ · 2⁹ of error.
        if abs(estimate) * 2**9 >= sum(map(abs, terms)):
            return Fraction(estimate)
        short = sum(map(abs, terms)) < 2000 and all(type(power) is int for power in self.powers.values())
        if short and self.finite.exp() == 1:  # An exact tie, found without factoring.
            return Fraction(0)
        bases = coprime_bases([self])
        powers = self.over(bases)
        error, bits = 2 * sum(map(abs, powers)), 128
        while error:
            scaled = sum(power * scaled_log(base, bits) for base, power in zip(bases, powers, strict=True))
            if abs(scaled) > error * 2**60:
                return Fraction(scaled, 1 << bits)
            bits *= 2
        return Fraction(0)

    def over(self, bases: list[int]) -> list[int]:
        """The powers of the finite part over coprime bases that cover it."""
        finite = self.finite.powers
        product = math.prod(finite)
        return [
            0 if product % base else sum(power * _multiplicity(x, base) for x, power in finite.items())
            for base in bases
        ]

    def sign(self) -> int:
        size = -self.zeros or self.approximate().numerator
        return (size > 0) - (size < 0)

    def __float__(self) -> float:
        """The nearest double, so that equal values print alike however their bases are written."""
        if self.zeros or not self:
            return -self.zeros * math.inf if self.zeros else 0.0
        error, bits = 2 * sum(map(abs, self.powers.values())), 128
        while True:
            scaled = sum(power * scaled_log(base, bits) for base, power in self.powers.items())
            low, high = (float((scaled + side) / (1 << bits)) for side in (-error, error))
            if low == high:
                return high
            bits *= 2

    def __add__(self, other: "Log") -> "Log":
        return Log.total([(1, self), (1, other)]) if isinstance(other, Log) else NotImplemented

    def __sub__(self, other: "Log") -> "Log":
        return Log.total([(1, self), (-1, other)]) if isinstance(other, Log) else NotImplemented

    def __mul__(self, count: int | Fraction) -> "Log":
        # NumPy's integers would wrap.
        return Log.total([(count if isinstance(count, Fraction) else index(count), self)])

    __rmul__ = __mul__

    def __neg__(self) -> "Log":
        return self * -1

    def __abs__(self) -> "Log":
        return self * self.sign()

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Log) and (self.powers == other.powers or not self - other)

    def __lt__(self, other: "Log") -> bool:
        if not isinstance(other, Log):
            return NotImplemented
        return self.powers != other.powers and (self - other).sign() < 0

    def __repr__(self) -> str:
        """The nearest float. `powers` has the exact value."""
        return repr(float(self))

    def __format__(self, spec: str) -> str:
        return format(float(self), spec)


def coprime_bases(logs: Iterable[Log]) -> list[int]:
    """Pairwise coprime integers whose powers give every base. Their logarithms are independent."""
    bases: list[int] = []
    seen = {0}
    for log in logs:
        pending = [base for base in log.powers if base not in seen]
        seen.update(pending)
        while pending:
            x = pending.pop()
            shared = next((base for base in bases if math.gcd(x, base) > 1), None)
            if shared is not None:
                bases.remove(shared)
                divisor = math.gcd(x, shared)
                pending += [divisor, _without(x, divisor), _without(shared, divisor)]
            elif x > 1:
                bases.append(x)
    return bases


def _without(number: int, factor: int) -> int:
    return int(number // factor ** _multiplicity(number, factor))


@lru_cache(maxsize=4096)
def scaled_log(base: int, bits: int) -> int:
    """An integer s with s ≤ 2^bits · ln(base) < s + 2."""
    from flint import arb, ctx

    with _PRECISION, ctx.workprec(bits + 96):
        ball = arb(int(base)).log()
        if not ball.rad() * 2**bits < 0.25:
            raise ArithmeticError("FLINT's logarithm is less precise than was asked")
        mantissa, exponent = map(int, ball.mid().man_exp())
    return math.floor(mantissa * Fraction(2) ** (exponent + bits) - Fraction(1, 2))


def _multiplicity(number: int, base: int) -> int:
    """How often the base divides the number. Squaring keeps this quick for a power such as 10⁴⁰⁰⁰."""
    if number % base:
        return 0
    times = 2 * _multiplicity(number, base * base)
    return times + int(number // base**times % base == 0)
