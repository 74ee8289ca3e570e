"""Costs in bits, as a coarse part that doubles add exactly and a small rest.

The two travel as the real and imaginary parts of one number. Two costs of 10¹⁵ bits then still have a
difference that is good to the last place.
"""

import math
from fractions import Fraction

import numpy as np

from ..errors import InputError
from ..models import Log
from ..models.energy import Energy, Table
from ..models.logs import scaled_log

POINT = 96
"""Binary places of a cost, so that its rounding is lost even in a sum over 10¹⁴ pairs."""
FEW_NODES = 128
"""Up to here, the 53 places of the machine's logarithm do as well."""
UNSEEN = 1_150
"""Even 2⁶⁴ weights that are this many bits below another do not make the least double beside it."""


class Bits:
    energy: Energy
    """In Python integers of 2^−POINT bits."""
    largest: int
    """No sum of costs has more bits, up or down."""

    def __init__(self, exact: Energy) -> None:
        log2 = _quick_log2 if exact.nodes <= FEW_NODES else _fine_log2

        def price(cost: Log) -> int:
            return sum(power * (log2(base) if base else zero) for base, power in cost.powers.items())

        # A factor of 0 becomes one so small that nothing else, nor the number of assignments, makes up for it.
        zero = 0
        self.energy = exact.map(np.frompyfunc(price, 1, 1))
        self.largest = _largest(self.energy)
        self._zero = 4 * (self.largest + UNSEEN)
        if has_zeros(exact):
            zero = -self._zero << POINT
            self.energy = exact.map(np.frompyfunc(price, 1, 1))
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


def _largest(energy: Energy) -> int:
    costs = sum(abs(table).max(axis=1) @ uses for table, uses in energy.terms())
    return (int(costs) >> POINT) + energy.nodes * energy.classes.bit_length()


def _quick_log2(base: int) -> int:
    whole = base.bit_length() - 1
    return (whole << POINT) + int(math.ldexp(math.log2(base / (1 << whole)), POINT))


def _fine_log2(base: int) -> int:
    return (scaled_log(base, POINT + 32) << POINT) // scaled_log(2, POINT + 32)
