"""`auto`: the engines that suit the structure of a problem, in the order to try them."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..clock import Clock, OutOfTime
from ..models.energy import Energy
from . import elimination, mincut
from .elimination.order import by_degree
from .room import buckets_fit, dolls_fit


class Attempt(NamedTuple):
    engine: str
    seconds: float = math.inf


def obvious(exact: Energy) -> str:
    """The engine, where a model's own energy settles it. Otherwise `auto`."""
    if exact.nodes <= 64 and exact.classes**exact.nodes <= 2**21:
        return "sweep"
    return "mincut" if not exact.logarithmic and mincut.applies(exact) else "auto"


def choose(energy: Energy, clock: Clock) -> list[Attempt]:
    """For the rest, once they are priced in integers."""
    bits, degree = energy.nodes * math.log2(energy.classes), 2 * len(energy.ends) / energy.nodes
    sparse = degree <= _crossover(energy, bits)
    small = energy.nodes <= 12 and bits <= 24
    # These two need no compiler, so they may take a little longer than a search would.
    if degree <= 10 and _elimination(energy, 0.02 if sparse or small else 0.004, clock) < math.inf:
        return [Attempt("elimination")]
    if small:
        return [Attempt("sweep")]
    # A search drowns in the symmetries of stars and trees, and the time of an elimination is certain.
    if (seconds := _thin_elimination(energy, clock)) < math.inf:
        return [Attempt("buckets", seconds)] * (seconds > 0.5) + [Attempt("elimination")]
    if dolls_fit(energy) and not buckets_fit(energy):
        return [Attempt("dolls")]
    if dolls_fit(energy) and bits > 200 and degree > 0.9 * energy.nodes:
        # Nearly all of a complete graph's cost follows from the sizes, which only dolls sees.
        return [Attempt("buckets", 1), Attempt("dolls", 10), Attempt("buckets")]
    if not dolls_fit(energy) or bits > (80 if sparse else 200):
        return [Attempt("buckets")]
    # Structure tells only so much: strong labels or clear clusters favour buckets at any density.
    likely, other = ("buckets", "dolls") if sparse else ("dolls", "buckets")
    opening = [Attempt(likely, 0.06), Attempt(other, 0.02)]
    if bits > 56:
        opening = [] if sparse else [Attempt("buckets", 0.02)]
    return [*opening, Attempt(likely, 1), Attempt(other, 0.5), Attempt(likely if bits <= 100 else "buckets")]


def _crossover(energy: Energy, bits: float) -> float:
    """The mean degree above which dolls tends to beat buckets, as fitted to planted partitions."""
    tables, k = energy.edge_tables, energy.classes
    pull = tables.sum(axis=(1, 2)) - k * tables.trace(axis1=1, axis2=2)
    repels = pull[energy.edge_kinds].sum(dtype=float) < 0
    rising, level = (bits / 5, 10.5) if repels else (bits / 6.5, 8) if k == 2 else (bits / 9, 6.5)
    # Past 80 bits or so, dolls finishes only on graphs that are very dense or clearly clustered.
    return min(rising, level) * max(1, bits / 80)


def _thin_elimination(energy: Energy, clock: Clock) -> float:
    """The seconds that elimination takes if the edges with a cost are nearly a forest, or else ∞."""
    n, coupled = energy.nodes, energy.coupled
    if n > 20_000 or 2 * np.count_nonzero(coupled) > 3 * n:
        return math.inf
    if by_degree(n, energy.ends[coupled], 3, Clock(None)) is None:
        return math.inf
    return _elimination(energy, min(clock.left, 20), clock)


def _elimination(energy: Energy, within: float, clock: Clock) -> float:
    with suppress(OutOfTime):
        return elimination.cost(energy, within, clock)
    return math.inf
