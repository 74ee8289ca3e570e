"""An implementation's answer line, read without trust."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpsbm.solvers import InputError
from lpsbm.solvers.models.fields import integer, items, quote, rational

from .problems import LINEAR, POSTERIORS, VOTES, Problem
from .verdicts import Fault, Verdict, crash

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

NO_CLASS = -1
_NOT_FINITE = ("nan", "inf", "infinity")


@dataclass(frozen=True, eq=False)
class Reply:
    undefined: bool = False
    stopped: bool = False
    solutions: Ints | None = None
    """One assignment in each row."""
    table: Floats | None = None
    """Scores or marginals."""
    figures: dict[str, Any] = field(default_factory=dict)
    """What else it states."""

    def bare(self) -> "Reply":
        return replace(self, figures={})


def table_of(task: str) -> str | None:
    return "scores" if task in LINEAR else "marginals" if task in POSTERIORS else None


def read(problem: Problem, answer: object) -> Reply:
    """A `Fault` if it is no answer to this problem."""
    if not isinstance(answer, dict):
        raise Fault(Verdict.GARBAGE, f"expected an object, got {quote(answer)}")
    status = answer.get("status") or "solved"
    if status == "error":
        raise crash(f"it answered with an error: {str(answer.get('message'))[:300]}")
    if status == "undefined" and "sbm" not in problem.task:
        raise Fault(Verdict.WRONG, f"it says undefined, but {problem.task} always has an answer", "undefined")
    if status == "undefined":
        return Reply(undefined=True)
    if status not in ("solved", "stopped"):
        raise Fault(Verdict.GARBAGE, f"status: {quote(status)} is not the status of an answer line")
    task, name = problem.task, table_of(problem.task)
    wanted = [name] * bool(name) + ["solutions"] * (task not in POSTERIORS)
    given = {key: value for key, value in answer.items() if value is not None and value != []}
    if not any(key in given for key in wanted):
        if status == "stopped":
            raise Fault(Verdict.EARLY, "it says that it stopped, and gives no answer")
        raise Fault(Verdict.GARBAGE, f"the answer holds no {' and no '.join(map(str, wanted))}")
    try:
        table = _table(problem, given[name], name) if name and name in given else None
        listed = "solutions" in given and task not in POSTERIORS
        solutions = _solutions(problem, given["solutions"]) if listed else None
        return Reply(False, status == "stopped", solutions, table, _figures(problem, answer))
    except InputError as error:
        raise Fault(Verdict.GARBAGE, str(error)) from None


def _solutions(problem: Problem, value: object) -> Ints:
    optional = problem.task in LINEAR + VOTES
    rows = np.array(
        [
            [
                NO_CLASS if k is None and optional else integer(k, f"solutions[{s}][{i}]", -(2**62), 2**62)
                for i, k in enumerate(items(z, f"solutions[{s}]", problem.nodes, "node"))
            ]
            for s, z in enumerate(items(value, "solutions"))
        ]
    )
    # A method that finds communities may number them as it likes.
    unknown = (rows < NO_CLASS * optional) | ((rows >= problem.classes) & (problem.task != "communities"))
    for s, i in np.argwhere(unknown)[:1].tolist():
        detail = f"node {i} has the class {rows[s, i]}, but the classes are 0 to {problem.classes - 1}"
        raise Fault(Verdict.WRONG, detail, "unknown-class", (i,))
    return rows


def _table(problem: Problem, value: object, name: str) -> Floats:
    rows = [
        [_float(x, name) for x in items(row, f"{name}[{i}]", problem.classes, "class")]
        for i, row in enumerate(items(value, name, problem.nodes, "node"))
    ]
    broken, cause = ~np.isfinite(rows).all(axis=1), ""
    if not broken.any():
        return np.array(rows)
    if name == "scores":
        # NaN where no label arrives, NaN that spreads from there, and NaN anyway are three faults.
        reached = problem.reached
        cause = "scores" if reached.all() else "reached" if (broken & reached).any() else "unreached"
        broken &= reached if cause == "reached" else True
    nodes = tuple(np.flatnonzero(broken).tolist())
    where = {"unreached": ", which no label reaches,", "reached": ", which a label reaches,"}.get(cause, "")
    detail = f"the {name} of node {nodes[0]}{where} are {quote(rows[nodes[0]])}"
    raise Fault(Verdict.NOT_FINITE, detail, cause or name, nodes)


def _float(value: object, name: str) -> float:
    if type(value) is float:
        return value
    # JavaScript writes NaN as null.
    if value is None or (isinstance(value, str) and value.lower().lstrip("+-") in _NOT_FINITE):
        return math.nan
    try:
        return float(rational(value, name))
    except OverflowError:
        return math.inf


def _figures(problem: Problem, answer: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in answer.items() if value is not None}
    figures: dict[str, Any] = {
        name: _float(given[name], name) for name in ("value", "log_joint", "log_evidence") if name in given
    }
    if "count" in given:
        figures["count"] = integer(given["count"], "count", 0, 10**4000)
    if given.get("complete") is True:
        figures["complete"] = True
    if "argmax" in given and problem.task in LINEAR:
        figures["argmax"] = [
            [integer(k, "argmax", 0, problem.classes - 1) for k in (row if isinstance(row, list) else [row])]
            for row in items(given["argmax"], "argmax", problem.nodes, "node")
        ]
    return figures
