"""The problems that an implementation is given: problem lines, with views for Python functions."""

import json
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpsbm.solvers import InputError
from lpsbm.solvers.api.posing import Reading, pose
from lpsbm.solvers.files.problems import parse
from lpsbm.solvers.models.fields import probability, quote, rational, spell

OPTIMA = ("dlp", "bisection", "plsbm_map", "lsbm_map")
POSTERIORS = ("plsbm_posterior", "lsbm_posterior")
LINEAR = ("lp", "lp_printed", "harmonic", "consistency")
VOTES = ("vote", "communities")
TASKS = OPTIMA + POSTERIORS + LINEAR + VOTES

_BESIDE_THE_CONTRACT = {
    "lp_printed": {"classes", "lambda"},
    "harmonic": {"classes"},
    "consistency": {"classes", "alpha"},
    "vote": {"classes"},
    "communities": set(),
}
"""The fields that these tasks need. Each is read as a problem of `lp`."""


class Problem(dict[str, Any]):
    """The fields of a problem line.

    >>> problem = Problem(task="lp", nodes=2, edges=[[0, 1, "1/2"]], classes=2, labels=[1, None])
    >>> problem.matrix().tolist(), problem.y.tolist()
    ([[0.0, 0.5], [0.5, 0.0]], [1, -1])
    """

    @property
    def task(self) -> str:
        return str(self["task"])

    @property
    def nodes(self) -> int:
        return int(self["nodes"])

    @property
    def classes(self) -> int:
        return int(self.get("classes", self.nodes if self.task == "communities" else 2))

    @property
    def labels(self) -> list[int | None]:
        return self.get("labels") or [None] * self.nodes

    @property
    def y(self) -> NDArray[np.int64]:
        """The labels, with −1 for an unlabeled node."""
        return np.array([-1 if label is None else label for label in self.labels])

    @property
    def lam(self) -> float:
        return float(Fraction(self["lambda"]))

    @property
    def alpha(self) -> float:
        return float(Fraction(self["alpha"]))

    @cached_property
    def edges(self) -> list[tuple[int, int, Fraction]]:
        """With their weights, self-loops included."""
        weighted, one = not self.task.startswith("lsbm"), Fraction(1)
        return [(u, v, Fraction(x[0]) if x and weighted else one) for u, v, *x in self["edges"]]

    def matrix(self) -> NDArray[np.float64]:
        """The symmetric matrix of weights. A self-loop stands once on the diagonal."""
        matrix = np.zeros((self.nodes, self.nodes))
        for u, v, weight in self.edges:
            matrix[u, v] = matrix[v, u] = weight
        return matrix

    def sparse(self) -> Any:
        """The same as a SciPy `csr_matrix`."""
        from scipy.sparse import csr_matrix

        arcs = np.array(self.edges + [(v, u, w) for u, v, w in self.edges if u != v], float).reshape(-1, 3)
        return csr_matrix((arcs[:, 2], tuple(arcs[:, :2].T.astype(np.int32))), (self.nodes, self.nodes))

    def networkx(self) -> Any:
        """With the attributes `weight` and `label`. Nodes come in a shuffled order: a name is no position."""
        import networkx as nx

        graph, labels = nx.Graph(), self.labels
        for node in Random(0).sample(range(self.nodes), self.nodes):
            graph.add_node(node, **({} if labels[node] is None else {"label": labels[node]}))
        graph.add_weighted_edges_from((u, v, float(weight)) for u, v, weight in self.edges)
        return graph

    def line(self) -> str:
        return json.dumps(self)

    def but(self, fields: Mapping[str, Any]) -> "Problem":
        """A copy with other fields. `None` removes one."""
        return Problem({name: value for name, value in {**self, **fields}.items() if value is not None})

    @cached_property
    def model(self) -> Any:
        """The oracle's model. An `InputError` if this is no problem."""
        if self.task not in _BESIDE_THE_CONTRACT:
            return parse(self).model
        needed = _BESIDE_THE_CONTRACT[self.task]
        optional = {"task", "format", "nodes", "edges"} | ({"labels"} if needed else set())
        if odd := (set(self) - optional) ^ needed:
            raise InputError(f"{min(odd)}: {'missing' if min(odd) in needed else 'unknown'} for {self.task}")
        if "alpha" in self and probability(self["alpha"], "alpha") == 1:
            raise InputError("alpha: consistency needs α < 1")
        return parse({"classes": 1, "lambda": 0} | self.but({"task": "lp", "alpha": None})).model

    @cached_property
    def neighbours(self) -> list[dict[int, Fraction]]:
        """Each node's edges of a weight other than 0, its self-loop included."""
        neighbours: list[dict[int, Fraction]] = [{} for _ in range(self.nodes)]
        for u, v, weight in self.edges:
            if weight:
                neighbours[u][v] = neighbours[v][u] = weight
        return neighbours

    def walk(self, sources: Iterable[int]) -> list[int]:
        """The nodes that a breadth-first search meets, in its order."""
        order = list(sources)
        seen = set(order)
        for node in order:
            order += sorted(fresh := self.neighbours[node].keys() - seen)
            seen |= fresh
        return order

    @cached_property
    def reached(self) -> NDArray[np.bool_]:
        """Whether a label can get to each node."""
        return np.isin(np.arange(self.nodes), self.walk(np.flatnonzero(self.y >= 0).tolist()))

    def renumbered(self, order: list[int]) -> "Problem":
        """Node `order[i]` becomes node i. Those that `order` lacks are dropped; `sizes` is left alone."""
        new, labels = {old: i for i, old in enumerate(order)}, self.get("labels")
        edges = [[new[u], new[v], *x] for u, v, *x in self["edges"] if u in new and v in new]
        return self.but(
            {"nodes": len(order), "edges": edges, "labels": labels and [labels[i] for i in order]}
        )

    def renamed(self, order: list[int]) -> "Problem":
        """Class `order[k]` becomes class k. Those that `order` lacks are dropped."""
        new = {old: k for k, old in enumerate(order)}
        fields: dict[str, Any] = {
            name: [self[name][k] for k in order] for name in ("sizes", "gamma") if name in self
        }
        if "pi" in self:
            fields["pi"] = [[self["pi"][j][k] for k in order] for j in order]
        if "labels" in self:
            fields["labels"] = [new.get(label) for label in self["labels"]]
        return self.but(fields | ({"classes": len(order)} if "classes" in self else {}))


def number(value: Fraction | int) -> int | str:
    """As a problem line spells it, so that no reader rounds it."""
    return int(value) if value.denominator == 1 and abs(value.numerator) < 2**53 else spell(value)


def shares(weights: Iterable[Fraction | int]) -> list[int | str]:
    """The law in these proportions."""
    parts = list(weights)
    return [number(Fraction(part) / (sum(parts) or 1)) for part in parts]


def plain(value: Any, field: str) -> Any:
    """A field's value in the types of JSON."""
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(item, field) for item in value]
    if value is None or type(value) in (int, bool) or field in ("task", "pairs"):
        return value
    return number(rational(value, field))


def known_task(task: object) -> str:
    if not isinstance(task, str) or task not in TASKS:
        raise InputError(f"task: expected one of {', '.join(TASKS)}; got {quote(task)}")
    return task


def read_problem(fields: object, task: str) -> Problem:
    """A user's own problem, checked."""
    if not isinstance(fields, Mapping):
        raise InputError(f"problems: expected the fields of a problem line, got {quote(fields)}")
    if fields.get("task", task) != task:
        raise InputError(f"task: this check is of {task}, but the problem has {quote(fields['task'])}")
    Problem({"task": task, **fields}).model  # noqa: B018
    return Problem(task=task).but({name: plain(value, name) for name, value in fields.items()})


def problem_on(task: str, graph: Any, labels: Any = None, **parameters: Any) -> Problem:
    """The problem line of a task on any graph that the oracle reads, with nodes and classes numbered.

    >>> problem_on("harmonic", [("a", "b")], {"b": "red"})
    {'task': 'harmonic', 'nodes': 2, 'edges': [[0, 1]], 'classes': 1, 'labels': [None, 0]}
    """
    reading = {name: parameters.pop(name) for name in Reading.__annotations__ if name in parameters}
    if known_task(task) not in _BESIDE_THE_CONTRACT:
        return read_problem(pose(task, graph, labels, reading, **parameters)[1].fields(), task)
    if task == "communities":
        fields = pose("bisection", graph, None, reading)[1].fields()
    else:
        fields = pose("lp", graph, labels, reading, lam=0)[1].fields()
        del fields["lambda"]
    return read_problem(fields | {"lambda" if k == "lam" else k: v for k, v in parameters.items()}, task)
