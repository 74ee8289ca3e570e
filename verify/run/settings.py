"""The settings that every claim of one run shares."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lpsbm.solvers import InputError

from .pool import Pool

PROFILES = ("quick", "default", "nightly")
Effort = tuple[int, int, int]
"""An amount of work under each profile."""


def effort(amount: int | Effort, name: str) -> Effort:
    amounts = amount if isinstance(amount, tuple) else (amount,) * 3
    if len(amounts) != 3 or not all(type(x) is int and x >= 0 for x in amounts):
        raise InputError(
            f"{name}: expected a count, or one for each of {', '.join(PROFILES)}; got {amount!r}"
        )
    return amounts


@dataclass(frozen=True, eq=False)
class Run:
    profile: str = "default"
    seed: int = 0
    pool: Pool = field(default_factory=lambda: Pool(workers=1))
    earlier: Mapping[str, Any] = field(default_factory=dict)
    """The stored case of each claim's last witness, by id."""
    graphs: tuple[str, ...] = ()
    """More graphs for the exhaustive checks, in graph6."""

    @property
    def deadline(self) -> float:
        return self.pool.deadline

    def amount(self, amounts: Effort) -> int:
        return amounts[PROFILES.index(self.profile)]
