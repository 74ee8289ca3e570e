"""For each task, the right answers and how a reply is held to them."""

from ..declaration import Declaration
from ..problems import LINEAR, OPTIMA, POSTERIORS, Problem
from .base import Line, Reference
from .marginals import Marginals
from .optima import Optima
from .scores import Scores
from .votes import Votes

__all__ = ["Line", "Marginals", "Optima", "Reference", "Scores", "reference", "solvable"]

MAX_ASSIGNMENTS = 2**16
MAX_SCORED = 100
"""Nodes."""


def reference(problem: Problem, declared: Declaration) -> Reference:
    for tasks, kind in ((OPTIMA, Optima), (POSTERIORS, Marginals), (LINEAR, Scores)):
        if problem.task in tasks:
            return kind(problem, declared)
    return Votes(problem, declared)


def solvable(problem: Problem) -> bool:
    """Whether the exact answer comes at once. Other problems get only the checks that need no solver."""
    discrete = problem.task in OPTIMA + POSTERIORS
    return problem.nodes <= MAX_SCORED and (not discrete or problem.classes**problem.nodes <= MAX_ASSIGNMENTS)
