"""The problems that an implementation is given: problem lines, with views for Python functions."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from lpsbm.solvers import InputError
from lpsbm.solvers.api.posing import pose
from lpsbm.solvers.models.fields import quote, rational, spell
from lpsbm.solvers.tasks import Problem as Problem

OPTIMA = ("dlp", "bisection", "plsbm_map", "lsbm_map")
POSTERIORS = ("plsbm_posterior", "lsbm_posterior")
LINEAR = ("lp", "lp_printed", "harmonic", "consistency")
VOTES = ("vote", "communities")
TASKS = OPTIMA + POSTERIORS + LINEAR + VOTES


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
    Problem.read({"task": task, **fields})
    return Problem(task=task).but({name: plain(value, name) for name, value in fields.items()})


def problem_on(task: str, graph: Any, labels: Any = None, **parameters: Any) -> Problem:
    """The problem line of a task on any graph that the oracle reads, with nodes and classes numbered.

    >>> problem_on("harmonic", [("a", "b")], {"b": "red"})
    {'task': 'harmonic', 'nodes': 2, 'edges': [[0, 1]], 'classes': 1, 'labels': [None, 0]}
    """
    _, model, rest = pose(known_task(task), graph, labels, parameters)
    rest.pop("seed", None)
    return read_problem(model.fields() | rest, task)
