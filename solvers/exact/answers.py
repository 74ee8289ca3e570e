"""What the oracle says about an optimisation problem."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from ..errors import InputError
from ..models import Log, Model
from ..models.fields import Ints, exact_text, indices, items
from ..models.model import Value

Status = Literal["solved", "stopped", "undefined"]
Assignment = tuple[int, ...]

UNDEFINED = (
    "every assignment has probability 0: the graph, labels and sizes cannot occur under these parameters"
)


@dataclass(frozen=True)
class Optimum:
    model: Model = field(repr=False)
    status: Status
    engine: str
    value: Value | None = None
    """The minimum as a `Fraction`, or for MAP the greatest ln P(graph, labels, z) as an exact `Log`.
    When stopped, the best found."""
    solutions: tuple[Assignment, ...] = ()
    """Sorted. When stopped, the best found."""
    complete: bool = False
    count: int | None = None
    bound: Fraction | None = None
    """When stopped: no value is better."""
    message: str | None = None

    def gap(self, z: Sequence[int]) -> Value:
        """How much worse than `value` an assignment is, exactly. It need not be among the listed solutions.

        When stopped, `value` is only the best found, so the gap is negative for a better assignment.
        """
        if self.value is None:
            raise InputError(f"there is no value to compare with: {self.message}")
        value: Any = self.model.score(checked_assignment(self.model, z, "assignment")[None])[0]
        gap: Value = (value - self.value) * self.model.sense
        return gap

    def is_optimal(self, z: Sequence[int]) -> bool:
        if self.status != "solved":
            raise InputError(f"there is no proved optimum to compare with: {self.message}")
        return bool(self.model.allows(_row(self.model, z, "assignment")[None])[0]) and not self.gap(z)

    def fields(self) -> dict[str, Any]:
        """The answer as the fields of an answer line."""
        line: dict[str, Any] = {"status": self.status}
        if self.message:
            line["message"] = self.message
        if self.status != "undefined":
            if self.model.logarithmic:
                name = "log_joint" if self.model.sense < 0 else "value"
                line[name] = None if self.value is None else float(self.value)
            elif not isinstance(self.value, Log):
                line["value"] = None if self.value is None else exact_text(self.value)
            if self.bound is not None:
                outward = -self.model.sense * math.inf
                line["bound"] = (
                    math.nextafter(self.bound, outward) if self.model.logarithmic else exact_text(self.bound)
                )
            line |= {
                "count": self.count,
                "complete": self.complete,
                "solutions": list(map(list, self.solutions)),
            }
        return line | {"engine": self.engine}


def checked_assignment(model: Model, z: Sequence[int], name: str) -> Ints:
    """A user's assignment as an array, if it has a class for each node and keeps the sizes."""
    row = _row(model, z, name)
    if not model.allows(row[None])[0]:
        raise InputError(f"{name}: it does not have the sizes {model.allowed.entries()}")
    return row


def _row(model: Model, z: Sequence[int], name: str) -> Ints:
    return indices(items(z, name, model.graph.nodes, "node"), name, model.classes)
