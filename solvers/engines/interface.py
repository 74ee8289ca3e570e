"""What an engine is asked, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ..clock import Clock
from ..models.energy import Energy
from ..models.fields import Ints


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


class Engine(Protocol):
    """An engine is a module with this function. It may raise `OutOfTime` before it has found anything,
    and raises `InputError` for an energy that it cannot take."""

    def search(self, energy: Energy, request: Request) -> Found: ...
