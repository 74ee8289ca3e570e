"""Three ways for elimination to hold its weights: quick, of any magnitude, and exact."""

import math
from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any

import numpy as np

from ..clock import Clock
from ..engines.elimination.plan import Rates
from ..engines.elimination.tables import Semiring
from ..models import Log
from ..models.energy import Energy, Table
from ..models.fields import Ints
from ..models.logs import coprime_bases
from .bits import Bits, has_zeros, joined, paired, parts
from .interface import OutOfReach

MAX_BITS = 2**20
"""Of an exact fraction. Reducing a longer one would take seconds, and cannot be interrupted."""


class Arithmetic(ABC):
    energy: Energy
    ring: Semiring
    rates: Rates

    @abstractmethod
    def weights(self, costs: Table, uses: Ints) -> Table:
        """For rows of costs, each of which is a factor of every assignment's weight `uses` times."""

    def sum(self, weights: Table, axis: int) -> Table:
        return np.asarray(weights.sum(axis=axis))

    @abstractmethod
    def log(self, total: Any) -> Log:
        """The logarithm of the sum over all assignments. Ask before any more tables are filled."""

    @abstractmethod
    def shares(self, weights: Table) -> Table:
        """Each weight over the sum along axis 1."""


class Doubles(Arithmetic):
    """One scale for each table. It raises `FloatingPointError` when that is not enough."""

    TOP = 480
    """The exponent of a table's largest entry: two of them can be multiplied, and summed 2⁶⁰ times."""
    rates = Rates(1.5e-9, 16)

    def __init__(self, bits: Bits) -> None:
        self.bits, self.energy, self.scale = bits, bits.energy, 0
        self.ring = Semiring(np.multiply, np.add, 0.0, 1.0, self._settle)

    def weights(self, costs: Table, uses: Ints) -> Table:
        coarse, rest = parts(self.bits.split(costs * (uses > 0)[:, None]))
        if abs(coarse).max(initial=0) > 1000:
            raise FloatingPointError
        return np.asarray(np.exp2(-coarse) * np.exp2(-rest))

    def log(self, total: Any) -> Log:
        return Log.of(Fraction(total)) - Log({2: self.scale})

    def shares(self, weights: Table) -> Table:
        with np.errstate(under="ignore"):
            return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def _settle(self, table: Table) -> None:
        shift = self.TOP - math.frexp(table.max())[1]
        np.ldexp(table, shift, out=table)
        self.scale += shift


class Wide(Arithmetic):
    """Each weight as its cost in bits, so nothing underflows."""

    rates = Rates(1.2e-8, 32)

    def __init__(self, bits: Bits) -> None:
        self.bits, self.energy = bits, bits.energy
        self.ring = Semiring(np.add, self._plus, 2.0**200, 0.0, self._settle)

    def weights(self, costs: Table, uses: Ints) -> Table:
        return self.bits.split(costs)

    def sum(self, weights: Table, axis: int) -> Table:
        least = parts(weights)[0].min(axis=axis, keepdims=True)
        return _cost(least.squeeze(axis), _near(weights, least).sum(axis=axis))

    def log(self, total: Any) -> Log:
        return self.bits.log(total)

    def shares(self, weights: Table) -> Table:
        exponents = joined(parts(weights)[0].min(axis=1, keepdims=True) - weights)
        plain = np.exp2(exponents - exponents.max(axis=1, keepdims=True))
        return np.asarray(plain / plain.sum(axis=1, keepdims=True))

    @staticmethod
    def _plus(a: Table, b: Table) -> Table:
        least = np.minimum(parts(a)[0], parts(b)[0])
        return _cost(least, _near(a, least) + _near(b, least))

    @staticmethod
    def _settle(table: Table) -> None:
        coarse, rest = parts(table)
        whole = rest.round()
        coarse += whole
        rest -= whole


def _near(costs: Table, least: Table) -> Table:
    """Weights in units of a cost near the least. Those that cannot show in a sum are raised, for speed."""
    coarse, rest = parts(costs)
    exponents = least - coarse
    exponents -= rest
    return np.asarray(np.exp2(np.maximum(exponents, -500, out=exponents), out=exponents))


def _cost(least: Table, weights: Table) -> Table:
    return np.asarray(paired(least, -np.log2(weights)))


class Leading:
    """The leading term of a sum of whole multiples of powers of a vanishing ε."""

    __slots__ = ("factor", "power")

    def __init__(self, factor: int, power: int) -> None:
        self.factor, self.power = factor, power

    def __mul__(self, other: "Leading") -> "Leading":
        return Leading(self.factor * other.factor, self.power + other.power)

    def __add__(self, other: "Leading") -> "Leading":
        if self.power == other.power:
            return Leading(self.factor + other.factor, self.power)
        return self if self.power < other.power else other


class Integers(Arithmetic):
    """Each table over its own common denominator."""

    length: float
    """Bits in the longest weight."""

    def __init__(self, exact: Energy, clock: Clock) -> None:
        self.energy, self.clock, self.scale = exact, clock, Log()
        self.vanishing = has_zeros(exact)
        self.length = exact.nodes * math.log2(exact.classes) + sum(
            max(map(length, row)) * count
            for table, uses in exact.terms()
            for row, count in zip(table, uses.tolist(), strict=True)
        )
        require_short(self.length)
        # Most weights hold a small part of the graph, and a long one is mostly multiplied by a short one.
        seconds = 4e-7 if self.vanishing else 6e-8
        self.rates = Rates(
            seconds + 2e-13 * self.length**1.6, 2 * (48 + 56 * self.vanishing + self.length / 7)
        )
        zero, one = (Leading(0, 2**200), Leading(1, 0)) if self.vanishing else (0, 1)
        times = np.multiply if self.length < 4000 else np.frompyfunc(self._timed_product, 2, 1)
        self.ring = Semiring(times, np.add, zero, one)

    def weights(self, costs: Table, uses: Ints) -> Table:
        weights = np.empty(costs.shape, object)
        for kind, row in enumerate(costs):
            bases = coprime_bases(row)
            powers = np.array([cost.over(bases) for cost in row], object)
            most = powers.max(axis=0)
            self.scale += Log(dict(zip(bases, most, strict=True))) * uses[kind]
            for i, cost in enumerate(row):
                self.clock.check()
                weight = math.prod(map(pow, bases, most - powers[i]))
                weights[kind, i] = Leading(weight, -cost.zeros) if self.vanishing else weight
        return weights

    def log(self, total: Any) -> Log:
        log = Log({total.factor: 1, 0: total.power}) if self.vanishing else Log.of(total)
        return log - self.scale

    def shares(self, weights: Table) -> Table:
        return np.asarray(np.frompyfunc(self._share, 2, 1)(weights, weights.sum(axis=1, keepdims=True)))

    def _share(self, part: Any, whole: Any) -> Fraction:
        self.clock.check()
        if self.vanishing:
            part, whole = part.factor * (part.power == whole.power), whole.factor
        return Fraction(part, whole)

    def _timed_product(self, a: Any, b: Any) -> Any:
        self.clock.check()
        return a * b


def require_short(bits: float) -> None:
    if bits > MAX_BITS:
        raise OutOfReach(f"its fractions would have more than {MAX_BITS * math.log10(2):,.0f} digits")


def length(log: Log) -> float:
    """At most how many bits the longer of the numerator and the denominator has."""
    bits = [power * math.log2(base) for base, power in log.powers.items() if base]
    return max(sum(x for x in bits if x > 0), -sum(x for x in bits if x < 0))
