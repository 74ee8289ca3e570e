"""Costs in bits, as a coarse part that doubles add exactly and a small rest.

Two costs of 10¹⁵ bits then still have a difference that is good to the last place. NumPy's complex type is
the one pair of doubles that it adds and passes to BLAS, so that holds them; only this module knows it.
"""

import math
from fractions import Fraction
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

from ..errors import InputError
from ..models import Log
from ..models.energy import Energy, Table
from ..models.logs import scaled_log
from ..models.tables import each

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
        """Entries of `energy`, or sums of them, in two parts."""
        shift = POINT - self._places
        high = (costs + (1 << shift - 1)) >> shift
        low = costs - (high << shift)
        return np.asarray(paired(high.astype(float) * 2.0**-self._places, low.astype(float) * 2.0**-POINT))

    def log(self, cost: Any) -> Log:
        """The logarithm of the weight that has this cost."""
        whole = round(joined(cost))
        zeros = round(whole / self._zero)
        fraction = Log.of(Fraction(2.0 ** joined(whole - cost)))
        return Log({0: zeros, 2: zeros * self._zero - whole}) + fraction


def has_zeros(exact: Energy) -> bool:
    tables = exact.node_tables, exact.edge_tables, exact.pair_table
    return any(each(lambda cost: cost.zeros, table).any() for table in tables)


def paired(coarse: Any, rest: Any) -> Any:
    """Costs from their two parts. Sums and differences of them keep the parts apart."""
    costs = np.array(coarse, complex)
    costs.imag = rest
    return costs[()]


def parts(costs: Any) -> tuple[Any, Any]:
    """The coarse parts and the rests. Those of an array are views of it."""
    return costs.real, costs.imag


def joined(costs: Any) -> Any:
    """The two parts in one double. It is accurate once the coarse part is small."""
    return costs.real + costs.imag if np.iscomplexobj(costs) else costs


def _priced(exact: Energy, zero: int) -> Energy:
    """A factor of 0 costs `zero` bits."""

    def term(base: int, power: int) -> int:
        if not base:
            return -power * zero << POINT
        return power * (_quick_log2(base) if max(exact.nodes, abs(power)) <= FEW else _fine_log2(base))

    return exact.map(partial(each, lambda cost: sum(starmap(term, cost.powers.items()))))


def _largest(energy: Energy) -> int:
    costs = sum(abs(table).max(axis=1) @ uses for table, uses in energy.terms())
    return (int(costs) >> POINT) + energy.nodes * energy.classes.bit_length()


def _quick_log2(base: int) -> int:
    whole = base.bit_length() - 1
    return (whole << POINT) + int(math.ldexp(math.log2(base / (1 << whole)), POINT))


def _fine_log2(base: int) -> int:
    return (scaled_log(base, POINT + 32) << POINT) // scaled_log(2, POINT + 32)
