"""An implementation's answer, and the readers of its fields, which trust nothing."""

import math
import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpsbm.solvers import InputError
from lpsbm.solvers.models.fields import Ints, integer, items, quote, rational
from lpsbm.solvers.tasks import Problem

from ..verdicts import Judgement, NoAnswer, Verdict, worst

Floats = NDArray[np.float64]
Line = dict[str, Any]

NO_CLASS = -1
_NOT_FINITE = re.compile("[+-]?(nan|inf|infinity)", re.IGNORECASE | re.ASCII)


@dataclass(eq=False)
class Answer:
    """What an implementation said to one problem, and what that was judged to be."""

    problem: Problem
    line: object
    """As it came."""
    solutions: Ints | None = None
    """One assignment in each row."""
    table: Floats | None = None
    """Scores or marginals."""
    figures: dict[str, Any] = field(default_factory=dict)
    """What else it states."""
    content: Any = None
    """What a judge has read that is no table, no solutions and no figure."""
    undefined: bool = False
    stopped: bool = False
    readable: bool = True
    """False after a crash, or for garbage."""
    judgements: list[Judgement] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        return worst(judgement.verdict for judgement in self.judgements)

    @property
    def gap(self) -> float:
        """How far it is from the exact answer, if it is a heuristic's."""
        return max((judgement.gap or 0 for judgement in self.judgements), default=0)

    def bare(self) -> "Answer":
        """The same without its figures."""
        return replace(self, figures={})


def read_solutions(problem: Problem, value: object, *, partial: bool = False, named: bool = True) -> Ints:
    """If `partial`, a node may have no class. Unless `named`, a class may have any number."""
    rows = np.array(
        [
            [
                NO_CLASS if k is None and partial else integer(k, f"solutions[{s}][{i}]", -(2**62), 2**62)
                for i, k in enumerate(items(z, f"solutions[{s}]", problem.nodes, "node"))
            ]
            for s, z in enumerate(items(value, "solutions"))
        ]
    )
    unknown = rows < (NO_CLASS if partial else 0)
    if named:
        unknown |= rows >= problem.classes
    for s, i in np.argwhere(unknown)[:1].tolist():
        detail = f"node {i} has the class {rows[s, i]}, but the classes are 0 to {problem.classes - 1}"
        raise NoAnswer(Verdict.WRONG, detail, "unknown-class", (i,))
    return rows


def read_table(problem: Problem, value: object, name: str) -> Floats:
    """A finite number for each node and class."""
    rows = [
        [read_float(x, name) for x in items(row, f"{name}[{i}]", problem.classes, "class")]
        for i, row in enumerate(items(value, name, problem.nodes, "node"))
    ]
    broken, cause, where = ~np.isfinite(rows).all(axis=1), name, ""
    if not broken.any():
        return np.array(rows)
    # NaN where no label arrives, NaN that spreads from there, and NaN anyway are three faults.
    if name == "scores" and not problem.reached.all():
        if (broken & problem.reached).any():
            broken, cause, where = broken & problem.reached, "reached", ", which a label reaches,"
        else:
            cause, where = "unreached", ", which no label reaches,"
    nodes = tuple(np.flatnonzero(broken).tolist())
    detail = f"the {name} of node {nodes[0]}{where} are {quote(rows[nodes[0]])}"
    raise NoAnswer(Verdict.NOT_FINITE, detail, cause, nodes)


def read_float(value: object, name: str) -> float:
    if type(value) is float:
        return value
    # JavaScript writes NaN as null.
    if value is None or (isinstance(value, str) and _NOT_FINITE.fullmatch(value)):
        return math.nan if value is None else float(value)
    try:
        return float(rational(value, name))
    except OverflowError:
        return math.inf


def read_figure(problem: Problem, value: object, name: str) -> Any:
    """A field that stands beside the solutions or the table."""
    if name == "count":
        return integer(value, name, 0, 10**4000)
    if name == "complete":
        if not isinstance(value, bool):
            raise InputError(f"complete: expected true or false, got {quote(value)}")
        return value
    if name == "evidence":
        return rational(value, name)
    if name == "together":
        rows = items(value, name, problem.nodes, "node")
        return np.array(
            [[read_float(x, name) for x in items(row, name, problem.nodes, "node")] for row in rows]
        )
    if name == "argmax":
        return [
            [integer(k, name, 0, problem.classes - 1) for k in (row if isinstance(row, list) else [row])]
            for row in items(value, name, problem.nodes, "node")
        ]
    return read_float(value, name)
