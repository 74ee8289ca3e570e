"""Answers in the user's names."""

from collections.abc import Callable, Hashable, Sequence, Set
from fractions import Fraction
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from ..models import Bisection, Lp, Model, Plsbm
from ..models.fields import quote
from ..models.model import Value
from .names import Setting

Assignment = dict[Hashable, Hashable]
Table = dict[Hashable, dict[Hashable, Any]]
T = TypeVar("T")


def _plain(rows: Any) -> Any:
    return rows.tolist() if isinstance(rows, np.ndarray) else rows


def _table(names: Setting, rows: Any, columns: Sequence[Hashable]) -> Table:
    return names.by_node(dict(zip(columns, row, strict=True)) for row in _plain(rows))


_NAMED: dict[str, Callable[[Setting, Any], Any]] = {
    "solutions": lambda names, rows: list(map(names.named, rows)),
    "assignment": Setting.named,
    "argmax": lambda names, rows: names.by_node([names.classes[k] for k in row] for row in rows),
    "together": lambda names, rows: _table(names, rows, names.network.nodes),
    "vector": lambda names, values: names.by_node(_plain(values)),
    **dict.fromkeys(("scores", "marginals"), lambda names, rows: _table(names, rows, names.classes)),
    **dict.fromkeys(
        ("ties", "unreached", "trimmed"), lambda names, ids: [names.network.nodes[i] for i in ids]
    ),
}
"""The fields of an answer that speak of nodes or classes, and how each is put into names."""


def _named(setting: Setting, name: str, value: Any) -> Any:
    return _NAMED[name](setting, value) if name in _NAMED and value is not None else value


class Field(Generic[T]):
    """An attribute of a result: the answer's attribute of that name, put into names when it is first used."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, result: Any, owner: type) -> T:
        if result is None:
            return self  # type: ignore[return-value]  # The class itself is asked, as by `help`.
        value: T = _named(result.setting, self.name, getattr(result.answer, self.name))
        setattr(result, self.name, value)
        return value


class Result:
    """An answer, with the user's names in place of the numbers of nodes and classes."""

    message = Field[str | None]()

    def __init__(self, setting: Setting, answer: Any) -> None:
        self.setting = setting
        self.answer = answer
        """The same in numbers, which follow `nodes` and `classes`."""
        self.network, self.nodes, self.classes = setting.network, setting.network.nodes, setting.classes

    @property
    def status(self) -> str:
        return str(getattr(self.answer, "status", "stopped" if self.message else "converged"))

    @property
    def guesses(self) -> Sequence[Sequence[int | None]]:
        """Each assignment that the answer stands for, in numbers, with `None` where classes tie."""
        return [self.answer.assignment]

    @cached_property
    def accuracy(self) -> float | None:
        """On the labels that `keep_labels` hid. A tie is wrong, and several optima are averaged.

        If no label was shown, classes are first matched as well as they can be.
        """
        from ..methods import accuracy

        hidden, blind = self.setting.hidden, set(self.setting.labels) == {None}
        if not hidden or not self.guesses:
            return None
        return float(
            np.mean(
                [accuracy(list(hidden.values()), [z[i] for i in hidden], match=blind) for z in self.guesses]
            )
        )

    def fields(self) -> dict[str, Any]:
        """The answer as `lpsbm solve TASK --graph FILE --json` gives it."""
        line = {name: _named(self.setting, name, value) for name, value in self.answer.fields().items()}
        return line | self.context()

    def context(self) -> dict[str, Any]:
        """What the names stand for, what was read, and the accuracy."""
        line: dict[str, Any] = {"classes": list(self.classes)}
        if sizes := getattr(getattr(self.answer, "model", None), "sizes", None):
            line["sizes"] = dict(zip(self.classes, sizes, strict=True))
        if self.network.edge_labels is not None:
            line["edge_labels"] = list(self.setting.edge_labels)
        if self.setting.hidden:
            line |= {"hidden": len(self.setting.hidden), "accuracy": self.accuracy}
        return line | {"network": self.setting.fields()}

    def __repr__(self) -> str:
        names = ("value", "bound", "count", "log_evidence", "error", "engine", "message")
        facts = [
            f"{name} {quote(value) if isinstance(value, int | Fraction) else value}"
            for name in names
            if (value := getattr(self.answer, name, None)) is not None
        ]
        return f"<{type(self).__name__} {', '.join([self.status, *facts])}>"


class NamedEstimate(Result):
    """What an approximate method found. Each method has some of these attributes."""

    assignment = Field[Assignment]()
    converged = Field[bool]()
    scores = Field[Table]()
    marginals = Field[Table]()
    argmax = Field[dict[Hashable, list[Hashable]]]()
    vector = Field[dict[Hashable, float]]()
    ties, unreached, trimmed = Field[list[Hashable]](), Field[list[Hashable]](), Field[list[Hashable]]()
    lam, validation, error = Field[Fraction](), Field[dict[Fraction, float] | None](), Field[float]()
    pi, gamma, alpha = Field[Any](), Field[Any](), Field[float | None]()
    elbo, trace, model = Field[float](), Field[list[float]](), Field[Callable[[], Plsbm]]()
    sweeps, eigenvalue = Field[int](), Field[float | None]()


class NamedOptimum(Result):
    """The best assignments."""

    value = Field[Value | None]()
    """The minimum as a `Fraction`, or for MAP the greatest ln P(graph, labels, z) as an exact `Log`."""
    solutions = Field[list[Assignment]]()
    complete = Field[bool]()
    count = Field[int | None]()
    bound = Field[Fraction | None]()
    engine, model = Field[str](), Field[Model]()

    @property
    def guesses(self) -> Sequence[Sequence[int | None]]:
        return tuple(self.answer.solutions)

    def gap(self, assignment: Any) -> Value:
        """How much worse than the optimum an assignment is, exactly.

        It is a dict, a sequence in the order of `nodes`, or one set of nodes for each class.
        """
        gap: Value = self.answer.gap(self._numbered(assignment))
        return gap

    def is_optimal(self, assignment: Any) -> bool:
        """Whether its gap is 0. It need not be among the listed solutions."""
        return bool(self.answer.is_optimal(self._numbered(assignment)))

    def _numbered(self, assignment: Any) -> list[int]:
        z = self.setting.numbered(assignment)
        # Two sets are a bisection in either order, though class 0 is the larger.
        unordered = isinstance(assignment, list | tuple) and isinstance(assignment[0], Set)
        if unordered and isinstance(self.answer.model, Bisection) and 2 * sum(z) > len(z):
            return [1 - k for k in z]
        return z


class NamedScores(Result):
    """The scores of label propagation."""

    scores = Field[Table]()
    """By node, then class: fractions, or floats if there is an `error`."""
    argmax = Field[dict[Hashable, list[Hashable]]]()
    error, model = Field[float | None](), Field[Lp]()

    @property
    def guesses(self) -> Sequence[Sequence[int | None]]:
        from ..methods.common import decided

        return [decided(self.answer.best)]


class NamedPosterior(Result):
    """The evidence, and the probabilities of each node's classes."""

    log_evidence = Field[float | None]()
    evidence = Field[Fraction | None]()
    marginals = Field[Table | None]()
    together = Field[Table | None]()
    engine, model = Field[str](), Field[Model]()

    @property
    def guesses(self) -> Sequence[Sequence[int | None]]:
        from ..methods.common import decided

        table = self.answer.marginals
        if table is None:
            return []
        error = 0 if table.dtype == object else 2e-9
        return [decided(table >= table.max(axis=1, keepdims=True) - error)]


RESULTS: dict[str, type[Result]] = {
    "optimum": NamedOptimum,
    "scores": NamedScores,
    "posterior": NamedPosterior,
    "estimate": NamedEstimate,
}
"""By the kind of a task."""
