"""What a summing engine answers."""

from collections.abc import Callable
from typing import NamedTuple

from ..models import Log
from ..models.energy import Table


class Sums(NamedTuple):
    """A factor of 0 counts as a vanishing ε, so only the assignments with the fewest of them have a share."""

    total: Log
    """ln Σ e^−E."""
    marginals: Table
    together: Table | None


class Offer(NamedTuple):
    """An engine's estimate for a problem, and the work itself."""

    seconds: float
    engine: str
    run: Callable[[], Sums]


class OutOfReach(Exception):
    """The sum cannot be finished within the limits. The message says which one."""

    def __init__(self, reason: str, *, needs_time: bool = False) -> None:
        super().__init__(reason)
        self.needs_time = needs_time
