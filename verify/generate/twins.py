"""Problems that differ in one feature alone."""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations
from typing import Any

from lpsbm.solvers.tasks import Problem

from .lines import Draw
from .numbers import number
from .scope import Scope


def redrawn(draw: Draw) -> dict[str, Callable[[Problem], Problem]]:
    """For each feature within the scope, a function that draws it anew around a hidden assignment."""
    random, task = draw.random, draw.task

    def hidden(problem: Problem) -> list[int]:
        return [random.randrange(problem.classes) if y is None else y for y in problem.labels]

    def edges(problem: Problem) -> Problem:
        z, within = hidden(problem), random.random() < 0.6
        pairs = [(u, v) for u, v in combinations(range(problem.nodes), 2) if (z[u] == z[v]) == within]
        return problem.but({"edges": draw.edges(pairs, len(problem.get("mu", ())), 0)})

    def valued(values: Callable[[Problem], tuple[Any, Any]]) -> Callable[[Problem], Problem]:
        """The same edges, with one value inside the hidden classes and another across them."""

        def redraw(problem: Problem) -> Problem:
            z, choices = hidden(problem), values(problem)
            return problem.but({"edges": [[u, v, choices[z[u] != z[v]]] for u, v, _ in problem.edges]})

        return redraw

    def labels(problem: Problem) -> Problem:
        return problem.but(
            {"labels": [y if y is None else random.randrange(problem.classes) for y in problem.labels]}
        )

    def sign(problem: Problem) -> Problem:
        return problem.but({"lambda": number(Fraction(problem["lambda"]) * random.choice([-1, 1]))})

    weighted = task.model.edge_values == "any" and "weights" not in draw.scope.without
    offered = {
        "edges": (True, edges),
        "weights": (weighted, valued(lambda _: (20, 1))),
        "negative-weights": (weighted, valued(lambda _: (1, -1))),
        "labels": (task.takes("labels"), labels),
        "edge-labels": (task.takes("mu"), valued(lambda problem: (0, len(problem["mu"]) - 1))),
        "negative-lambda": (task.takes("lambda") and "lambda" not in draw.scope.fixed, sign),
    }
    return {
        name: redraw
        for name, (applies, redraw) in offered.items()
        if applies and name not in draw.scope.without
    }


def with_loops(problem: Problem, scope: Scope) -> Problem:
    """The same with a self-loop on every node. If the scope has weights, each outweighs all the edges."""
    value: list[Any] = [0] if problem.spec.model.edge_values == "labels" else []
    if problem.spec.model.edge_values == "any" and "weights" not in scope.without:
        value = [min(1 + int(sum(abs(weight) for _, _, weight in problem.edges)), 2**20)]
    return problem.but({"edges": problem["edges"] + [[i, i, *value] for i in range(problem.nodes)]})
