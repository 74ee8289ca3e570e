"""Small integer prices that rank assignments as their exact costs do.

Two assignments differ by at most `ranges[j]` uses of cost j. When the costs are so close to whole multiples
of one step that their remainders cannot add up to a step, the multiples decide first and the remainders only
break ties. So the remainders are priced on their own, and the multiples just above them: λ = 1e-30 becomes
about 1/edges. The idea is Frank and Tardos's. Costs with no such step are rounded, with a proven slack.
"""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ..models.energy import Table
from ..models.logs import Log, coprime_bases, scaled_log

MAX_MULTIPLE = 2**14


class Prices(NamedTuple):
    rows: Table
    """Python integers. Row 0 prices each cost. If it is rounded, the exact costs lie between all the rows,
    so an assignment that is optimal under every row is optimal."""
    slack: int = 0
    """Under row 0, every optimum lies within this of the minimum."""


def compress(costs: Table, ranges: Table, capacity: int) -> Prices:
    """`costs` holds Python integers or finite `Log`s."""
    if not costs.any():
        return Prices(np.zeros((1, len(costs)), object))
    if not isinstance(costs[0], Log):
        costs = costs // math.gcd(*costs)
        if spread(costs, ranges) <= capacity:
            return Prices(costs[None])
    step = _common_step(costs, ranges, capacity)
    if step is not None:
        multiples, remainders = step
        prices = stack(
            multiples, compress(remainders, ranges, fine_capacity(multiples, ranges, capacity)), ranges
        )
        if spread(prices.rows, ranges) <= capacity:
            return prices
    return (_round_logs if isinstance(costs[0], Log) else _round_integers)(costs, ranges, capacity // 4)


def spread(prices: Table, ranges: Table) -> int:
    """No two assignments differ by more, under any row."""
    return int(np.max(abs(prices) @ ranges))


def fine_capacity(coarse: Table, ranges: Table, capacity: int) -> int:
    """The capacity that is left for prices which only break the ties of `coarse`."""
    return capacity // (2 * spread(coarse, ranges) + 1)


def stack(coarse: Table, fine: Prices, ranges: Table) -> Prices:
    """Prices under which `coarse` decides, and `fine` breaks its ties."""
    return Prices(coarse * (spread(fine.rows, ranges) + fine.slack + 1) + fine.rows, fine.slack)


def approximate(costs: Table) -> Table:
    """Integers as they are, and logarithms as fractions that are good to 40 bits."""
    return np.array([cost.approximate() if isinstance(cost, Log) else cost for cost in costs], object)


def _common_step(costs: Table, ranges: Table, capacity: int) -> tuple[Table, Table] | None:
    """Multiples of (largest cost)/q, and q × the remainders, for the first q that floats find and
    exact arithmetic confirms."""
    sizes = approximate(costs)
    largest = int(np.argmax(abs(sizes)))
    ratios, weights = (sizes / abs(sizes[largest])).astype(float), ranges.astype(float)
    most = min(MAX_MULTIPLE, 2**21 // len(costs) + 1, int(capacity / (4 * abs(ratios) @ weights)))
    for q in (np.arange(1, min(most, 64) + 1), np.arange(65, most + 1)):
        scaled = q[:, None] * ratios
        close = np.flatnonzero(abs(scaled - scaled.round()) @ weights < 0.9)
        if len(close):
            multiples = scaled[close[0]].round().astype(np.int64).astype(object)
            remainders = costs * int(q[close[0]]) - multiples * abs(costs[largest])
            if (abs(remainders) * ranges).sum() < abs(costs[largest]):
                return multiples, remainders
    return None


def _round_integers(costs: Table, ranges: Table, capacity: int) -> Prices:
    """Drop decimal digits. Each further row adds two of the dropped digits back at full weight."""
    dropped = max(1, math.ceil(math.log10(spread(costs, ranges)) - math.log10(max(capacity, 1))))
    kept, rest = costs // 10**dropped, costs % 10**dropped
    digits: list[Any] = [rest // 10**place % 100 for place in range(0, dropped, 2)]
    rows = np.array([kept, *(kept + row for row in digits if row.any())], object)
    return Prices(rows, int(ranges[rest != 0].sum()))


def _round_logs(costs: Table, ranges: Table, capacity: int) -> Prices:
    """Round the logarithm of each coprime base down, once, so that exact ties stay ties."""
    bases = coprime_bases(costs)
    powers = np.array([cost.over(bases) for cost in costs], object)
    scale = Fraction(max(capacity, 1)) / (abs(approximate(costs)) @ ranges)
    bits = max(0, scale.numerator.bit_length() - scale.denominator.bit_length() - 1)
    rounded = powers @ np.array([scaled_log(base, bits) for base in bases], object)
    rows = np.array([rounded, *(rounded + 2 * len(bases) * column for column in powers.T)], object)
    return Prices(rows, 2 * int(abs(powers).sum(axis=1) @ ranges))
