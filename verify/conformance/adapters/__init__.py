"""Adapters for other libraries. To add one, write a module here and give it a line in `LIBRARIES`."""

from collections.abc import Callable, Mapping
from importlib import import_module, metadata
from typing import Any, NamedTuple

import numpy as np

from lpsbm.solvers.tasks import Problem

from ..subjects.function import Solver

LIBRARIES = {
    "scikit-learn": "scikit_learn",
    "networkx": "networkx",
    "scikit-network": "scikit_network",
    "graphlearning": "graphlearning",
    "pymetis": "pymetis",
    "igraph": "igraph",
    "torch-geometric": "torch_geometric",
}
"""Each distribution, and the module of its adapters. They import the library only when they are called."""


class Adapter(NamedTuple):
    call: str
    """What it calls, as a user of the library would write it."""
    task: str
    solve: Solver
    declaration: dict[str, Any]
    known: Mapping[str, str]


def adapter(
    call: str, task: str, *, known: Mapping[str, str] | None = None, **declaration: Any
) -> Callable[[Solver], Adapter]:
    """Declare what the library promises. `known` gives a reason for each confirmed failure."""
    return lambda solve: Adapter(call, task, solve, declaration, known or {})


def bug(cause: str) -> str:
    """The reason for a known failure that no documented option mends."""
    return f"A bug. {cause}"


def default(cause: str, remedy: str) -> str:
    """The reason for a known failure that a documented option mends."""
    return f"A default that is too low, not a bug. {cause} It comes right with {remedy}."


def adapters(library: str) -> dict[str, Adapter]:
    """By their ids."""
    members = vars(import_module(f"{__name__}.{LIBRARIES[library]}")).items()
    return {f"{library}.{name}": member for name, member in members if isinstance(member, Adapter)}


def version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None


def widened(problem: Problem, scores: Any, classes: Any) -> Any:
    """With a column of zeros for each class that the library has not seen."""
    table = np.zeros((problem.nodes, problem.classes))
    table[:, classes] = scores
    return table
