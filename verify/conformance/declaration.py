"""What an implementation says that it computes and supports."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any

from lpsbm.solvers import InputError
from lpsbm.solvers.models.fields import integer, quote

from .problems import LINEAR, OPTIMA, Problem, known_task, plain

MAX_STEPS = 1_000
STARTS = {"zero": "0", "labels": "Y", "half": "½"}


def _certainties(problem: Problem) -> bool:
    if "pi" in problem:
        chances = [*(p for row in problem["pi"] for p in row), *problem["gamma"], problem.get("alpha")]
        return 0 in chances or 1 in chances
    return "mu" in problem and (
        0 in problem["mu"] + problem["nu"] or bool({problem["a"], problem["b"]} & {0, problem.nodes})
    )


FEATURES: dict[str, Callable[[Problem], object]] = {
    "weights": lambda p: any(weight != 1 for _, _, weight in p.edges),
    "fractional-weights": lambda p: any(weight.denominator != 1 for _, _, weight in p.edges),
    "negative-weights": lambda p: any(weight < 0 for _, _, weight in p.edges),
    "zero-weights": lambda p: any(weight == 0 for _, _, weight in p.edges),
    "negative-lambda": lambda p: Fraction(p.get("lambda", 0)) < 0,
    "many-classes": lambda p: p.get("classes", 2) > 2,
    "sizes": lambda p: "sizes" in p,
    "labels": lambda p: (p.y >= 0).any(),
    "edge-labels": lambda p: len(p.get("mu", ())) > 1,
    "certainties": _certainties,
    "self-loops": lambda p: any(u == v for u, v, _ in p.edges),
    "no-edges": lambda p: not any(row.keys() - {i} for i, row in enumerate(p.neighbours)),
    "isolated-nodes": lambda p: not all(row.keys() - {i} for i, row in enumerate(p.neighbours)),
    "components": lambda p: len(p.walk([0])) < p.nodes,
    "no-labels": lambda p: "classes" in p and (p.y < 0).all(),
    "all-labeled": lambda p: (p.y >= 0).all(),
    "unreached-nodes": lambda p: "classes" in p and not p.reached.all(),
    "unused-classes": lambda p: len(set(p.labels) - {None}) < p.get("classes", 0),
    "odd-nodes": lambda p: p.task == "bisection" and p.nodes % 2,
}
"""What a problem may have, and an implementation may do without."""


def features(problem: Problem) -> list[str]:
    return [name for name, has in FEATURES.items() if has(problem)]


@dataclass(frozen=True)
class Declaration:
    task: str
    heuristic: bool = False
    """An assignment need not be optimal, nor marginals exact. The gaps are reported."""
    tolerance: float = 1e-6
    """The largest error of a score or a marginal. It never decides whether an assignment is optimal."""
    without: Collection[str] = ()
    """Names from `FEATURES`."""
    max_nodes: int | None = None
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """Fields of the problem line that take one value only."""
    extreme: bool = False
    """It computes exactly: try near-ties of 1e-30 and weights past 64 bits."""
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

    def __post_init__(self) -> None:
        known_task(self.task)
        if isinstance(self.without, str):
            object.__setattr__(self, "without", (self.without,))
        for name in set(self.without) - set(FEATURES):
            raise InputError(f"without: expected some of {', '.join(FEATURES)}; got {quote(name)}")
        if not (isinstance(self.tolerance, int | float) and 0 < self.tolerance < 1):
            raise InputError(f"tolerance: expected a number between 0 and 1, got {quote(self.tolerance)}")
        for name, most in (("max_nodes", 10**9), ("steps", MAX_STEPS)):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, integer(value, name, 1, most))
        if self.start not in STARTS:
            raise InputError(f"start: expected one of {', '.join(STARTS)}; got {quote(self.start)}")
        if self.steps is None and self.start != "labels":
            raise InputError("start: the limit does not depend on it; declare steps too")
        uses = dict.fromkeys(["steps", "normalised", "centred"], LINEAR)
        for name, tasks in (
            uses | {"renames": OPTIMA, "keeps_loops": (*LINEAR, "vote", "communities")}
        ).items():
            if getattr(self, name) and self.task not in tasks:
                raise InputError(f"{name}: it applies to {', '.join(tasks)}, not to {self.task}")
        for name in set(self.fixed) - {"lambda", "alpha", "pairs", "classes"}:
            raise InputError(f"fixed: expected lambda, alpha, pairs or classes; got {quote(name)}")
        object.__setattr__(self, "fixed", {name: plain(value, name) for name, value in self.fixed.items()})

    def supports(self, problem: Problem) -> bool:
        return (
            problem.nodes <= (self.max_nodes or problem.nodes)
            and all(problem.get(name) == value for name, value in self.fixed.items())
            and not any(FEATURES[name](problem) for name in self.without)
        )

    def options(self) -> dict[str, Any]:
        """Those that are not at their defaults."""
        default = Declaration(self.task)
        given = {option.name: getattr(self, option.name) for option in fields(self)}
        return {name: value for name, value in given.items() if value and value != getattr(default, name)}
