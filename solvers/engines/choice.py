"""`auto`: the engines that suit the structure of a problem, in the order to try them."""

import math
from contextlib import suppress
from typing import NamedTuple

from ..clock import Clock, OutOfTime
from ..models.energy import Energy
from . import elimination, mincut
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
    n, k = energy.nodes, energy.classes
    bits = n * math.log2(k)
    sparse = 2 * len(energy.ends) <= n * (10 if k == 2 else 7.5)
    if sparse and _eliminates(energy, 0.02, clock):
        return [Attempt("elimination")]
    if dolls_fit(energy) and not buckets_fit(energy):
        return [Attempt("dolls")]
    if not dolls_fit(energy) or bits > (80 if sparse else 200):
        return [Attempt("buckets")]
    # Structure tells only so much: strong labels or clear clusters favour buckets at any density.
    likely, other = ("buckets", "dolls") if sparse else ("dolls", "buckets")
    opening = [Attempt("buckets", 0.02)] if bits > 56 else [Attempt(likely, 0.06), Attempt(other, 0.02)]
    return [*opening, Attempt(likely, 1), Attempt(other, 0.5), Attempt(likely if bits <= 100 else "buckets")]


def _eliminates(energy: Energy, seconds: float, clock: Clock) -> bool:
    with suppress(OutOfTime):
        return elimination.cost(energy, seconds, clock) <= seconds
    return False
