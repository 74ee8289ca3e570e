"""Problems that differ in one feature alone, each built around a planted assignment."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import Any

from lpsbm.solvers.tasks import Problem

from .lines import Draw
from .numbers import number, shares
from .scope import Scope

HEAVY = 20
"""How many times as heavy an edge inside a planted class is as one across."""
BALANCE = Fraction(9, 20)
"""λ times a weight at which an edge costs a little less than a mismatch, so that neither swamps the other."""
FAMILY = 4


def plantable(draw: Draw) -> list[str]:
    """The features within the scope through which an assignment can be planted."""
    task, scope = draw.task, draw.scope
    weighted = task.model.edge_values == "any" and "weights" not in scope.without
    offered = {
        "edges": True,
        "weights": weighted,
        "negative-weights": weighted,
        "edge-labels": task.takes("mu"),
        "labels": task.takes("labels"),
    }
    return [name for name, applies in offered.items() if applies and name not in scope.without]


def family(draw: Draw, feature: str) -> Iterator[tuple[Problem, list[int]]]:
    """A few tiny problems that differ in this feature alone, each with the assignment that it favours."""
    base, random = _base(draw, feature), draw.random
    for _ in range(FAMILY):
        if sizes := base.model.sizes:
            z = random.sample(range(base.classes), base.nodes, counts=sizes)
        else:
            z = random.choices(range(base.classes), k=base.nodes)
        if feature == "labels":
            yield base.but({"labels": [None, *z[1:]] if "all-labeled" in draw.scope.without else z}), z
            continue
        z = [k if label is None else label for k, label in zip(z, base.labels, strict=True)]
        if feature == "edges":
            within = random.random() < 0.7
            edges = [edge for edge in base["edges"] if (z[edge[0]] == z[edge[1]]) == within]
        else:
            values = _values(base, feature, draw.scope)
            edges = [[u, v, values[z[u] != z[v]]] for u, v, _ in base.edges]
        yield base.but({"edges": edges}), z


def _values(base: Problem, feature: str, scope: Scope) -> tuple[int | str, int | str]:
    """What an edge carries inside a planted class, and across two."""
    if feature == "edge-labels":
        return 0, len(base["mu"]) - 1
    if feature == "negative-weights":
        return 1, -1
    if base.get("lambda") and "fractional-weights" not in scope.without:
        heavy = BALANCE / abs(Fraction(base["lambda"]))
        return number(heavy), number(heavy / HEAVY)
    return HEAVY, 1


def _base(draw: Draw, feature: str) -> Problem:
    """A complete graph, or one labeled node in each class, joined to each unlabeled one."""
    random, task, scope = draw.random, draw.task, draw.scope
    classes = draw.classes() if "classes" in scope.fixed else 2
    anchored = task.takes("labels") and draw.sometimes(0.7, "labels")
    n = classes + random.randint(1, 2) if anchored or classes > 2 else random.choice([4, 4, 6])
    n = min(n, scope.max_nodes or n)
    kind = [0] if task.takes("mu") else []
    fields: dict[str, Any] = {
        "edges": [[u, v, *kind] for u, v in combinations(range(n), 2) if not anchored or u < classes <= v],
        "labels": [*range(classes), *[None] * n][:n] if anchored else None,
    }
    if task.takes("lambda") and "lambda" not in scope.fixed:
        fields["lambda"] = number(BALANCE / (1 if feature in ("edges", "negative-weights") else HEAVY))
    if task.takes("pi"):
        # Edges tell the classes apart, and labels are surer still.
        inside = random.choice([Fraction(4, 5), Fraction(4, 5), Fraction(3, 4), Fraction(1, 5)])
        fields["pi"] = [
            [number(inside if j == k else 1 - inside) for k in range(classes)] for j in range(classes)
        ]
        fields |= {"gamma": shares([1] * classes), "alpha": scope.fixed.get("alpha", "999/1000")}
    if feature == "labels" and draw.sometimes(0.5, "no-edges"):
        fields["edges"] = []
    return draw.on([], n, classes).but(fields).renumbered(random.sample(range(n), n))


def with_loops(problem: Problem, scope: Scope) -> Problem:
    """The same with a self-loop on every node. If the scope has weights, each outweighs all the edges."""
    value: list[Any] = [0] if problem.spec.model.edge_values == "labels" else []
    if problem.spec.model.edge_values == "any" and "weights" not in scope.without:
        value = [min(1 + int(sum(abs(weight) for _, _, weight in problem.edges)), 2**20)]
    return problem.but({"edges": problem["edges"] + [[i, i, *value] for i in range(problem.nodes)]})
