"""Costs in bits, as a coarse part that doubles add exactly and a small rest.

The two travel as the real and imaginary parts of one number. Two costs of 10¹⁵ bits then still have a
difference that is good to the last place.
"""

import math
from fractions import Fraction
from itertools import starmap

import numpy as np

from ..errors import InputError
from ..models import Log
from ..models.energy import Energy, Table
from ..models.logs import scaled_log

POINT = 96
"""Binary places of a cost, so that its rounding is lost even in a sum over 10¹⁴ pairs."""
FEW = 128
"""Up to so many nodes, and powers of a base, the 53 places of the machine's logarithm do as well."""
UNSEEN = 1_150
"""Even 2⁶⁴ weights that are this many bits below another do not make the least double beside it."""


class Bits:
    energy: Energy
    """In Python integers of 2^−POINT bits."""
    largest: int
    """No sum of costs has more bits, up or down."""

    def __init__(self, exact: Energy) -> None:
        self.energy = _priced(exact, 0)
        self.largest = _largest(self.energy)
        # A factor of 0 becomes one so small that no other factors, and no number of ties, make up for it.
        self._zero = 4 * (self.largest + UNSEEN)
        if has_zeros(exact):
            self.energy = _priced(exact, self._zero)
            self.largest = _largest(self.energy)
        self._places = 50 - self.largest.bit_length()
        if self._places < 0:
            raise InputError("parameters: they are too extreme for a posterior on a graph this large")

    def split(self, costs: Table) -> Table:
        """Entries of `energy`, or sums of them, as coarse + rest · i."""
        shift = POINT - self._places
        coarse = (costs + (1 << shift - 1)) >> shift
        rest = costs - (coarse << shift)
        return np.asarray(coarse.astype(float) * 2.0**-self._places + rest.astype(float) * 2.0**-POINT * 1j)

    def log(self, cost: complex) -> Log:
        """The logarithm of the weight that has this cost."""
        whole = round(cost.real + cost.imag)
        zeros = round(whole / self._zero)
        rest = Log.of(Fraction(2.0 ** (whole - cost.real - cost.imag)))
        return Log({0: zeros, 2: zeros * self._zero - whole}) + rest


def has_zeros(exact: Energy) -> bool:
    tables = exact.node_tables, exact.edge_tables, exact.pair_table
    return any(cost.zeros for table in tables for cost in table.flat)


def joined(costs: Table) -> Table:
    """The two parts in one double. It is accurate once the coarse part is small."""
    return costs.real + costs.imag if costs.dtype.kind == "c" else costs


def _priced(exact: Energy, zero: int) -> Energy:
    """A factor of 0 costs `zero` bits."""

    def term(base: int, power: int) -> int:
        if not base:
            return -power * zero << POINT
        return power * (_quick_log2(base) if max(exact.nodes, abs(power)) <= FEW else _fine_log2(base))

    price = np.frompyfunc(lambda cost: sum(starmap(term, cost.powers.items())), 1, 1)
    return exact.map(price)


def _largest(energy: Energy) -> int:
    costs = sum(abs(table).max(axis=1) @ uses for table, uses in energy.terms())
    return (int(costs) >> POINT) + energy.nodes * energy.classes.bit_length()


def _quick_log2(base: int) -> int:
    whole = base.bit_length() - 1
    return (whole << POINT) + int(math.ldexp(math.log2(base / (1 << whole)), POINT))


def _fine_log2(base: int) -> int:
    return (scaled_log(base, POINT + 32) << POINT) // scaled_log(2, POINT + 32)
