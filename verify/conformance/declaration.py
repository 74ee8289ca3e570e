"""What an implementation says that it computes and supports."""

import math
from dataclasses import dataclass, fields
from typing import Any

from lpsbm.solvers import InputError
from lpsbm.solvers.models.fields import integer, quote
from lpsbm.solvers.tasks import find_task

from ..generate.numbers import plain
from ..generate.scope import FEATURES, Scope

MAX_STEPS = 1_000
STARTS = {"zero": "0", "labels": "Y", "half": "½"}
_SHAPED = ("labels", "sizes", "pi", "gamma", "a", "b", "mu", "nu", "predictions")
"""Fields that cannot be fixed, because they depend on the number of nodes or of classes."""


@dataclass(frozen=True)
class Declaration(Scope):
    task: str
    heuristic: bool = False
    """An assignment need not be optimal, nor marginals exact. The gaps are reported."""
    max_gap: float | None = None
    """The largest gap that a heuristic may have on any problem."""
    tolerance: float = 1e-6
    """The largest error of a score or a marginal. It never decides whether an assignment is optimal."""
    renames: bool = False
    """It numbers the classes in its own way, as clustering methods do."""
    steps: int | None = None
    """It gives the scores after this many steps, and not their limit."""
    start: str = "labels"
    normalised: bool = False
    """Each row of scores is divided by its sum."""
    centred: bool = False
    """Each column of scores has its mean subtracted."""
    keeps_loops: bool = False
    """A self-loop counts as an edge, once."""
    adds_loops: bool = False
    """Every node gets a self-loop of weight 1: A + I."""
    random_walk: bool = False
    """A step uses D⁻¹A, where the formula has D^-½ A D^-½."""
    symmetric: bool = False
    """A step uses D^-½ A D^-½, where the formula has D⁻¹A."""
    resets: bool = False
    """Each step ends by resetting the labeled rows."""
    clips: bool = False
    """Each step is clipped to [0, 1]."""
    clipped: bool = False
    """The final scores are clipped to [0, 1]."""
    scale: float | None = None
    """Correct and Smooth scales its corrections by this number, and not automatically."""

    def __post_init__(self) -> None:
        task = find_task(self.task)
        without = [self.without] if isinstance(self.without, str) else list(self.without)
        object.__setattr__(self, "without", without)
        if unknown := [name for name in without if name not in FEATURES]:
            raise InputError(f"without: expected some of {', '.join(FEATURES)}; got {quote(unknown[0])}")
        if not (isinstance(self.tolerance, int | float) and 0 < self.tolerance < 1):
            raise InputError(f"tolerance: expected a number between 0 and 1, got {quote(self.tolerance)}")
        for name, most in (("max_nodes", 10**9), ("steps", MAX_STEPS)):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, integer(value, name, 1, most))
        for name in ("max_gap", "scale"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int | float) and 0 <= value < math.inf):
                raise InputError(f"{name}: expected a number that is not negative, got {quote(value)}")
        if self.max_gap is not None and not self.heuristic:
            raise InputError("max_gap: only a heuristic has gaps; declare heuristic too")
        if self.start not in STARTS:
            raise InputError(f"start: expected one of {', '.join(STARTS)}; got {quote(self.start)}")
        if self.steps is None and self.start != "labels":
            raise InputError("start: the limit does not depend on it; declare steps too")
        for name in self.fixed:
            if not task.takes(name) or name in _SHAPED:
                raise InputError(f"fixed: {self.task} has no {quote(name)} that can be fixed")
        object.__setattr__(self, "fixed", {name: plain(value, name) for name, value in self.fixed.items()})

    def options(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        default = Declaration(self.task)
        given = {option.name: getattr(self, option.name) for option in fields(self)}
        return {name: value for name, value in given.items() if value != getattr(default, name)}
