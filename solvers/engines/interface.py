"""What an engine is asked, and what it answers."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ..clock import Clock
from ..models.energy import Energy
from ..models.fields import Ints

CAPACITY = 2**44
"""Energies up to this size leave room for exact sums in a double."""


@dataclass(frozen=True)
class Request:
    """List up to `limit` assignments whose energy is within `slack` of the minimum."""

    slack: int
    limit: int
    clock: Clock
    report: Callable[[Ints, int], None] = lambda assignment, bound: None
    """Takes the best assignment so far and a lower bound. A long search calls it now and then."""
    start: Ints | None = None
    """A good assignment, if one is known."""


class Found(NamedTuple):
    assignments: Ints
    """Distinct rows that keep the sizes, the best one found first."""
    bound: int
    """No energy is lower. The minimum is proved when this equals the best row's energy."""
    complete: bool = False
    """Whether the rows hold every assignment within the slack. They may hold others too."""
    ties: int | None = None
    """How many assignments attain the minimum, if that is known without listing them."""
    engine: str = "auto"
    """The engine that proved the minimum. `auto` fills this in."""


class Cost(NamedTuple):
    """The seconds that an engine expects to take."""

    likely: float = math.inf
    least: float = 0.0
    """It is not worth starting before the others have taken this long."""
    share: float = 1.0
    """Of the time that its estimate would earn it."""

    @property
    def certain(self) -> bool:
        return self.least == self.likely


class Engine(Protocol):
    """An engine is a module with these members. Only `search` may load a compiler.

    It is given an energy with `ranges` only if it also has `TAKES_RANGES = True`.
    """

    CAPACITY: int | None
    """The largest energy that it adds exactly, or `None` for any."""

    def refusal(self, energy: Energy) -> str | None:
        """Why it cannot take this energy, as the words that follow its name."""

    def cost(self, energy: Energy, within: float, clock: Clock) -> Cost:
        """Only the engines that `auto` schedules need this. One that has to plan in order to know its cost
        may answer ∞ for more than `within` seconds."""

    def search(self, energy: Energy, request: Request) -> Found:
        """It reads the clock often, and may raise `OutOfTime` before it has found anything."""
