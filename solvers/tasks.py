"""The registry of tasks, and the problems that pose them.

A task is a model and a question about it. The command, its help, the problem lines, the Python functions and
the checker all follow from `TASKS`, so a new task is a model in a file of its own and one line there.
"""

import json
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property, partial
from random import Random
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import limits
from . import questions as ask
from .certificates.writer import certified, require_provable
from .clock import Clock, OutOfTime
from .errors import EngineError, InputError
from .files.problems import decode
from .models import Bisection, Dlp, Lp, Lsbm, Plsbm
from .models.block import Unweighted
from .models.cuts import DlpPath
from .models.fields import integer, quote
from .models.model import Labeled
from .models.parameters import Parameter
from .models.plsbm import Unfitted
from .models.propagation import Communities, Consistency, CorrectAndSmooth, Harmonic, PrintedLp, Weighted

FORMAT = 1
"""The version of problem lines."""
_READING_GRACE = 0.3
"""Seconds past the time limit, so that a small problem is read under any limit."""


@dataclass(frozen=True)
class Task:
    """A question about a model, under the name that users know it by."""

    name: str
    model: type[Labeled]
    question: ask.Question
    summary: str

    @property
    def kind(self) -> str:
        return self.question.kind

    @property
    def exact(self) -> bool:
        """Whether the oracle answers its problem lines."""
        return self.question.solve is not None and self.kind != "estimate"

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The fields of its problem lines, beside `task`, `format`, `nodes` and `edges`."""
        return self.model.parameters + self.question.fields

    def takes(self, name: str) -> bool:
        return any(parameter.name == name for parameter in self.parameters)


TASKS = {
    task.name: task
    for task in (
        Task("lp", Lp, ask.SCORES, "label propagation: the scores (I + 2λL)⁻¹Y, which minimise Eq. 1"),
        Task("dlp", Dlp, ask.OPTIMUM, "discrete LP: the least mismatches + unlabeled/2 + 2λ · cut"),
        Task("dlp_path", DlpPath, ask.PATH, "dlp for a range of λ: each breakpoint, and the optima between"),
        Task("bisection", Bisection, ask.OPTIMUM, "the lightest cut with ⌈n/2⌉ nodes in class 0"),
        Task("plsbm_map", Plsbm, ask.OPTIMUM, "the most probable classes in the partially labeled SBM"),
        Task("plsbm_posterior", Plsbm, ask.POSTERIOR, "its evidence, and each node's class probabilities"),
        Task("lsbm_map", Lsbm, ask.OPTIMUM, "the most probable spins in the labeled SBM"),
        Task("lsbm_posterior", Lsbm, ask.POSTERIOR, "its evidence, and each node's spin probabilities"),
        Task("lp_printed", PrintedLp, ask.PROPAGATED, "Eq. 2 as printed: (I + λL)⁻¹Y"),
        Task("harmonic", Harmonic, ask.PROPAGATED, "each unlabeled node is its neighbours' mean"),
        Task("consistency", Consistency, ask.PROPAGATED, "(1 − α)(I − αS)⁻¹Y, S = D^-½ W D^-½"),
        Task("correct_and_smooth", CorrectAndSmooth, ask.Question("scores"), "the same, after a predictor"),
        Task("vote", Weighted, ask.VOTE, "each unlabeled node has its neighbours' best class"),
        Task("communities", Communities, ask.VOTE, "a vote that starts with a class for each node"),
        Task("plsbm_mean_field", Plsbm, ask.MEAN_FIELD, "any fixed point of mean-field inference"),
        Task("plsbm_m_step", Unfitted, ask.M_STEP, "the Π, γ and α that maximise the ELBO at a given q"),
        Task("plsbm_draws", Plsbm, ask.DRAWS, "a draw from the PLSBM's posterior for each start"),
        Task("lsbm_draws", Lsbm, ask.DRAWS, "a draw from the labeled SBM's posterior for each start"),
        Task(
            "plsbm_graphs", Plsbm, ask.LABELED_GRAPHS, "graphs drawn from the PLSBM, with classes and labels"
        ),
        Task("lsbm_graphs", Lsbm, ask.GRAPHS, "graphs drawn from the labeled SBM, with their spins"),
        Task("propagate", Weighted, ask.PROPAGATE, "LP in floats; without λ, cross-validation chooses it"),
        Task("vem", Unweighted, ask.VEM, "fit the SBM, or with labels the PLSBM, by variational EM"),
        Task("belief_propagation", Lsbm, ask.BELIEFS, "the labeled SBM's marginals; bp for short"),
        Task("spectral", Lsbm, ask.SPECTRAL, "the labeled SBM's spins, from the signs of an eigenvector"),
    )
}


def tasks(where: Callable[[Task], object]) -> dict[str, Task]:
    """The part of the registry that meets a condition."""
    return {name: task for name, task in TASKS.items() if where(task)}


def find_task(name: object, among: Mapping[str, Task] = TASKS) -> Task:
    if not isinstance(name, str) or name not in among:
        raise InputError(f"task: expected one of {', '.join(among)}; got {quote(name)}")
    return among[name]


class Problem(dict[str, Any]):
    """The fields of a problem line, with views of them for Python functions.

    >>> problem = Problem(task="lp", nodes=2, edges=[[0, 1, "1/2"]], classes=2, labels=[1, None])
    >>> problem.matrix().tolist(), problem.y.tolist()
    ([[0.0, 0.5], [0.5, 0.0]], [1, -1])
    """

    @classmethod
    def read(cls, fields: object, among: Mapping[str, Task] = TASKS) -> Self:
        """The problem of a line or of its fields, or an `InputError` that says why it is none."""
        fields = decode(fields) if isinstance(fields, str | bytes) else fields
        if not isinstance(fields, Mapping):
            raise InputError(f'expected an object with a "task", got {quote(fields)}')
        problem = cls(fields)
        problem.model = _model(find_task(fields.get("task"), among), fields)
        return problem

    @classmethod
    def of(cls, model: Labeled, kind: str | None = None) -> Self:
        """The problem of the first task on this model, or of the first with that kind of answer."""
        for task in TASKS.values():
            if task.model is type(model) and kind in (None, task.kind):
                problem = cls({"task": task.name} | model.fields())
                problem.model = model
                return problem
        raise InputError(f"a {type(model).__name__} has no problem line")

    @property
    def spec(self) -> Task:
        """Its task's entry in the registry."""
        return find_task(self.get("task"))

    @cached_property
    def model(self) -> Any:
        return _model(self.spec, self)

    def answer(self, spent: float = 0, /, **options: Any) -> Any:
        """The oracle's answer, whose `fields()` are those of the answer line."""
        question = self.spec.question
        asked = {field.keyword: self[field.name] for field in question.fields if field.name in self}
        if (path := options.pop("certificate", None)) is not None:
            require_provable(self)
            question = replace(question, solve=partial(certified, self, path))
        return question.answer(self.model, asked | options, spent)

    def line(self) -> str:
        return json.dumps(self)

    def but(self, fields: Mapping[str, Any]) -> "Problem":
        """A copy with other fields. `None` removes one."""
        return Problem({name: value for name, value in {**self, **fields}.items() if value is not None})

    @property
    def task(self) -> str:
        return str(self["task"])

    @property
    def nodes(self) -> int:
        return int(self["nodes"])

    @property
    def classes(self) -> int:
        return int(self.get("classes", self.nodes if self.spec.model is Communities else 2))

    @property
    def labels(self) -> list[int | None]:
        return self.get("labels") or [None] * self.nodes

    @property
    def y(self) -> NDArray[np.int64]:
        """The labels, with −1 for an unlabeled node."""
        return np.array([-1 if label is None else label for label in self.labels])

    def floats(self, name: str) -> Any:
        """A field's exact numbers as a float, or as an array of floats."""
        values = np.vectorize(lambda number: float(Fraction(number)), [float])(np.array(self[name], object))
        return values if values.ndim else float(values)

    lam = property(lambda self: self.floats("lambda"))
    alpha = property(lambda self: self.floats("alpha"))
    pi = property(lambda self: self.floats("pi"))
    gamma = property(lambda self: self.floats("gamma"))
    a = property(lambda self: self.floats("a"))
    b = property(lambda self: self.floats("b"))
    mu = property(lambda self: self.floats("mu"))
    nu = property(lambda self: self.floats("nu"))
    predictions = property(lambda self: self.floats("predictions"))
    q = property(lambda self: self.floats("q"))
    starts = property(lambda self: np.array(self["starts"]))
    count = property(lambda self: self["count"])
    labeled = property(lambda self: self["labeled"])
    pairs = property(lambda self: self["pairs"])

    @property
    def sizes(self) -> list[Any] | None:
        """The size of each class, or its range. `None` if they are free."""
        fixed = getattr(self.model, "sizes", None)
        return list(fixed) if fixed else self.get("sizes")

    @property
    def edge_labels(self) -> list[int]:
        """For each of `edges`, an index into `mu` and `nu`."""
        labeled = self.spec.model.edge_values == "labels"
        return [int(x[0]) if x and labeled else 0 for _, _, *x in self["edges"]]

    @cached_property
    def edges(self) -> list[tuple[int, int, Fraction]]:
        """With their weights, self-loops included."""
        weighted, one = self.spec.model.edge_values != "labels", Fraction(1)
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
        new = {old: i for i, old in enumerate(order)}
        edges = [[new[u], new[v], *x] for u, v, *x in self["edges"] if u in new and v in new]
        by_node = [p.name for p in self.spec.parameters if p.shape in ("per node", "table")]
        rows = {name: [self[name][i] for i in order] for name in by_node if self.get(name)}
        return self.but({"nodes": len(order), "edges": edges} | rows)

    def renamed(self, order: list[int]) -> "Problem":
        """Class `order[k]` becomes class k. Those that `order` lacks are dropped."""
        new = {old: k for k, old in enumerate(order)}
        fields: dict[str, Any] = {"classes": len(order)} if "classes" in self else {}
        for name, shape in ((p.name, p.shape) for p in self.spec.model.parameters if p.name in self):
            if shape == "per class":
                fields[name] = [self[name][k] for k in order]
            elif shape == "matrix":
                fields[name] = [[self[name][j][k] for k in order] for j in order]
            elif shape == "table":
                fields[name] = [[row[k] for k in order] for row in self[name]]
            elif shape == "per node":
                fields[name] = [new.get(label) for label in self[name]]
        return self.but(fields)


def _model(task: Task, fields: Mapping[str, Any]) -> Labeled:
    """Check the fields of a problem line, and build the model that they state."""
    if integer(fields.get("format", FORMAT), "format", 1, 10**9) > FORMAT:
        raise InputError(f"format: this version of lpsbm reads format {FORMAT}; upgrade it")
    known = ["task", "format", "nodes", "edges", *(parameter.name for parameter in task.parameters)]
    for name in fields:
        if name not in known:
            close = get_close_matches(str(name)[:40], known, 1)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise InputError(f"{quote(name)}: unknown field for {task.name}{hint}")
    for name in ("nodes", "edges"):
        if name not in fields:
            raise InputError(f"{name}: missing; {task.name} needs it")
    for parameter in task.parameters:
        name = parameter.name
        if parameter.required and name not in fields:
            raise InputError(f"{name}: missing; {task.name} needs it: {parameter.help}")
        if parameter.shape == "switch" and not isinstance(fields.get(name, False), bool):
            raise InputError(f"{name}: expected true or false, got {quote(fields[name])}")
    given = {p.keyword: fields[p.name] for p in task.model.parameters if p.name in fields}
    return task.model.read(fields["nodes"], fields["edges"], given)


def solve(problem: Mapping[str, Any] | str | bytes, **options: Any) -> dict[str, Any]:
    """What `lpsbm solve -` answers to one problem line, or to its fields.

    The options are `engine`, `time_limit`, `max_solutions`, `start`, `certificate` and `progress`.

    >>> solve({"task": "bisection", "nodes": 2, "edges": [[0, 1, "3/2"]]})["value"]
    '3/2'
    """
    began = time.monotonic()
    try:
        with Clock(options.get("time_limit", limits.TIME_LIMIT)).extended(_READING_GRACE).enforced():
            read = Problem.read(problem, tasks(lambda task: task.exact))
        return dict(read.answer(time.monotonic() - began, **options).fields())
    except (InputError, EngineError) as error:
        return {"status": "error", "message": str(error)}
    except OutOfTime:
        return {"status": "stopped", "message": "the problem was not read in time; try a longer time limit"}
    except MemoryError:
        return {"status": "stopped", "message": "out of memory; try a smaller problem"}
