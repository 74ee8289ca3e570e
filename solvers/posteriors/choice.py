"""`auto`: the engine with the lowest estimate, or the reason why none will do."""

import math

from ..clock import Clock
from ..limits import MEMORY
from ..models.energy import Energy
from . import elimination, sweep
from .arithmetic import Doubles, Integers, Wide
from .bits import Bits
from .interface import Offer, OutOfReach

HOPELESS = 5
"""A sum whose estimate is this many times the time limit is not begun. Estimates are rough."""
AT_ONCE = 5e-3
"""Seconds of sweeping that are not worth the search for an order of elimination."""


def choose(energy: Energy, engine: str, exact: bool, together: bool, clock: Clock) -> Offer:
    within = max(HOPELESS * clock.seconds, 1)
    if exact:
        offer = elimination.offer([Integers(energy, clock)], together, within, clock)
    else:
        bits = Bits(energy)
        offer = None if engine == "elimination" else sweep.offer(bits, together, clock)
        to_beat = offer.seconds if offer else math.inf
        if engine != "sweep" and to_beat > AT_ONCE:
            offer = (
                elimination.offer([Doubles(bits), Wide(bits)], together, min(within, to_beat), clock) or offer
            )
    if offer is None:
        soon = f" and in under {within:,.0f} s" if within < math.inf else ""
        raise OutOfReach(f"no way was found to sum it in {MEMORY >> 30} GB{soon}")
    if offer.seconds > within:
        about = float(f"{offer.seconds:.1g}")
        raise OutOfReach(f"it would take about {about:,.0f} s", needs_time=True)
    return offer
