"""Which problems may be generated: the features that a problem can have, and a choice among them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from lpsbm.solvers.tasks import Problem


def _has_certainties(problem: Problem) -> bool:
    if "pi" in problem:
        chances = [*(p for row in problem["pi"] for p in row), *problem["gamma"], problem.get("alpha")]
        return 0 in chances or 1 in chances
    return "mu" in problem and (
        0 in problem["mu"] + problem["nu"] or bool({problem["a"], problem["b"]} & {0, problem.nodes})
    )


def _has_tiny_probabilities(problem: Problem) -> bool:
    rates = [Fraction(problem[name]) / problem.nodes for name in "ab" if name in problem]
    return any(0 < Fraction(p) < Fraction(1, 1000) for row in problem.get("pi", [rates]) for p in row)


FEATURES: dict[str, Callable[[Problem], object]] = {
    "weights": lambda p: any(weight != 1 for _, _, weight in p.edges),
    "fractional-weights": lambda p: any(weight.denominator != 1 for _, _, weight in p.edges),
    "negative-weights": lambda p: any(weight < 0 for _, _, weight in p.edges),
    "zero-weights": lambda p: any(weight == 0 for _, _, weight in p.edges),
    "large-weights": lambda p: sum(abs(weight) for _, _, weight in p.edges) >= 2**31,
    "negative-lambda": lambda p: Fraction(p.get("lambda", 0)) < 0,
    "many-classes": lambda p: p.get("classes", 2) > 2,
    "sizes": lambda p: "sizes" in p,
    "labels": lambda p: (p.y >= 0).any(),
    "edge-labels": lambda p: len(p.get("mu", ())) > 1,
    "certainties": _has_certainties,
    "tiny-probabilities": _has_tiny_probabilities,
    "self-loops": lambda p: any(u == v for u, v, _ in p.edges),
    "no-edges": lambda p: not any(row.keys() - {i} for i, row in enumerate(p.neighbours)),
    "isolated-nodes": lambda p: not all(row.keys() - {i} for i, row in enumerate(p.neighbours)),
    "components": lambda p: len(p.walk([0])) < p.nodes,
    "no-labels": lambda p: "classes" in p and (p.y < 0).all(),
    "all-labeled": lambda p: (p.y >= 0).all(),
    "unreached-nodes": lambda p: "classes" in p and not p.reached.all(),
    "unused-classes": lambda p: len(set(p.labels) - {None}) < p.get("classes", 0),
    "odd-nodes": lambda p: p.nodes % 2 and is_halved(p),
}


def is_halved(problem: Problem) -> bool:
    """Whether the model sets the sizes of its classes itself, as a bisection does."""
    return not problem.spec.takes("sizes") and getattr(problem.model, "sizes", None) is not None


def features(problem: Problem) -> list[str]:
    return [name for name, has in FEATURES.items() if has(problem)]


@dataclass(frozen=True, kw_only=True)
class Scope:
    """The problems that a program takes. By default, all that floats can answer."""

    without: Collection[str] = ()
    """Names from `FEATURES`."""
    max_nodes: int | None = None
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """Fields of the problem line that take one value only."""
    extreme: bool = False
    """The program computes exactly: try near-ties of 1e-30 and weights past 64 bits."""

    def supports(self, problem: Problem) -> bool:
        return (
            problem.nodes <= (self.max_nodes or problem.nodes)
            and all(problem.get(name) == value for name, value in self.fixed.items())
            and not any(FEATURES[name](problem) for name in self.without)
        )
