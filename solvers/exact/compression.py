"""Small integer prices that rank assignments as their exact costs do.

Two assignments differ by at most `ranges[j]` uses of cost j. When the costs are so close to whole multiples
of one step that their remainders cannot add up to a step, the multiples decide first and the remainders only
break ties. So the remainders are priced on their own, and the multiples just above them: λ = 1e-30 becomes
about 1/edges. The idea is Frank and Tardos's. Costs with no such step are rounded, with a proven slack.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ..clock import Clock
from ..models.energy import Table
from ..models.logs import Log, coprime_bases, scaled_log

MAX_MULTIPLE = 2**14


class Prices(NamedTuple):
    row: Table
    """A Python integer for each cost."""
    slack: int = 0
    """Under these prices, every optimum lies within this of the minimum."""
    offsets: Callable[[], Iterator[Table]] | None = None
    """For rounded prices: the exact costs lie between `row` and `row` plus each of these, so an assignment
    that is optimal under them all is optimal. There may be thousands, so they are made on demand."""
    offset_spread: int = 0
    """At least the `spread` of each offset."""

    def spread(self, ranges: Table) -> int:
        return spread(self.row, ranges) + self.offset_spread


def compress(costs: Table, ranges: Table, capacity: int, clock: Clock) -> Prices:
    """`costs` holds Python integers or finite `Log`s."""
    if not any(clock.watch(costs)):
        return Prices(np.zeros(len(costs), object))
    if not isinstance(costs[0], Log):
        costs = costs // math.gcd(*costs)
        if spread(costs, ranges) <= capacity:
            return Prices(costs)
    step = _common_step(costs, ranges, capacity, clock)
    if step is not None:
        multiples, remainders = step
        fine = compress(remainders, ranges, fine_capacity(multiples, ranges, capacity), clock)
        prices = stack(multiples, fine, ranges)
        if prices.spread(ranges) <= capacity:
            return prices
    clock.check()
    if isinstance(costs[0], Log):
        return _round_logs(costs, ranges, capacity // 4, clock)
    return _round_integers(costs, ranges, capacity // 4)


def spread(prices: Table, ranges: Table) -> int:
    """No two assignments differ by more."""
    return int(abs(prices) @ ranges)


def fine_capacity(coarse: Table, ranges: Table, capacity: int) -> int:
    """The capacity that is left for prices which only break the ties of `coarse`."""
    return capacity // (2 * spread(coarse, ranges) + 1)


def stack(coarse: Table, fine: Prices, ranges: Table) -> Prices:
    """Prices under which `coarse` decides, and `fine` breaks its ties."""
    return fine._replace(row=coarse * (fine.spread(ranges) + fine.slack + 1) + fine.row)


def approximate(costs: Iterable[Any]) -> Table:
    """Integers as they are, and logarithms as fractions that are good to 40 bits."""
    return np.array([cost.approximate() if isinstance(cost, Log) else cost for cost in costs], object)


def _common_step(costs: Table, ranges: Table, capacity: int, clock: Clock) -> tuple[Table, Table] | None:
    """Multiples of (largest cost)/q, and q × the remainders, for the first q that floats find and
    exact arithmetic confirms."""
    sizes = approximate(clock.watch(costs))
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
    """Drop decimal digits. Each offset adds two of the dropped digits back at full weight."""
    dropped = max(1, math.ceil(math.log10(spread(costs, ranges)) - math.log10(max(capacity, 1))))
    kept, rest = costs // 10**dropped, costs % 10**dropped
    slack = int(ranges[rest != 0].sum())

    def offsets() -> Iterator[Table]:
        digits = rest
        while digits.any():
            if (last := digits % 100).any():
                yield last
            digits = digits // 100

    return Prices(kept, slack, offsets if slack else None, 99 * slack)


def _round_logs(costs: Table, ranges: Table, capacity: int, clock: Clock) -> Prices:
    """Round the logarithm of each coprime base down, once, so that exact ties stay ties."""
    bases = coprime_bases(clock.watch(costs))
    scale = Fraction(max(capacity, 1)) / (abs(approximate(clock.watch(costs))) @ ranges)
    bits = max(0, scale.numerator.bit_length() - scale.denominator.bit_length() - 1)
    powers: dict[int, dict[int, int]] = {base: {} for base in bases}  # By base, then cost.
    rounded = np.zeros(len(costs), object)
    for j, cost in enumerate(clock.watch(costs)):
        for base, power in zip(bases, cost.over(bases), strict=True):
            if power:
                powers[base][j] = power
                rounded[j] += power * scaled_log(base, bits)
    uses = [sum(abs(power) * ranges[j] for j, power in column.items()) for column in powers.values()]

    def offsets() -> Iterator[Table]:
        for column in powers.values():
            yield np.array([2 * len(bases) * column.get(j, 0) for j in range(len(costs))], object)

    return Prices(rounded, 2 * int(sum(uses)), offsets, 2 * len(bases) * int(max(uses)))
