"""For each task, the right answers and how a reply is held to them."""

from ..declaration import Declaration
from ..problems import LINEAR, OPTIMA, POSTERIORS, Problem
from .base import Line, Reference, solvable
from .marginals import Marginals
from .optima import Optima
from .scores import Scores
from .votes import Votes

__all__ = ["Line", "Marginals", "Optima", "Reference", "Scores", "reference", "solvable"]


def reference(problem: Problem, declared: Declaration) -> Reference:
    for tasks, kind in ((OPTIMA, Optima), (POSTERIORS, Marginals), (LINEAR, Scores)):
        if problem.task in tasks:
            return kind(problem, declared)
    return Votes(problem, declared)
