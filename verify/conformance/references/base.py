"""What every reference does."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..declaration import Declaration
from ..problems import OPTIMA, POSTERIORS, Problem
from ..replies import Floats, Reply
from ..verdicts import Judgement, Verdict

Line = dict[str, Any]

MAX_ASSIGNMENTS = 2**16
MAX_SCORED = 100
"""Nodes."""
MAX_TRIED, PATIENCE = 200, 3.0
"""The oracle tries a user's own problem of up to so many nodes, for so many seconds."""


def solvable(problem: Problem) -> bool:
    """Whether the exact answer is sure to come at once."""
    discrete = problem.task in OPTIMA + POSTERIORS
    return problem.nodes <= MAX_SCORED and (not discrete or problem.classes**problem.nodes <= MAX_ASSIGNMENTS)


class Reference(ABC):
    """The right answers to one problem."""

    def __init__(self, problem: Problem, declared: Declaration) -> None:
        self.problem, self.declared = problem, declared
        self.time_limit = None if solvable(problem) else PATIENCE

    def attempt(self) -> bool:
        """Try for the exact answer to a problem that is not `solvable`, and tell whether it came."""
        return False

    @abstractmethod
    def expected(self) -> Line:
        """The whole answer, as an answer line."""

    @abstractmethod
    def judge(self, reply: Reply) -> Iterator[Judgement]:
        """One judgement for each check that applies."""

    def alone(self, reply: Reply) -> Iterator[Judgement]:
        """The checks that need no solver."""
        return iter(())

    def accepts(self, reply: Reply) -> bool:
        return all(judgement.verdict.passes for judgement in self.judge(reply))

    def answers(self) -> Iterable[Line]:
        """Each line that an implementation of this reference might give."""
        line = self.expected()
        return [{"solutions": [z]} for z in line["solutions"]] if "solutions" in line else [line]


def at_fault(wrong: NDArray[np.bool_]) -> tuple[int, ...]:
    return tuple(np.flatnonzero(wrong).tolist())


def short(row: Iterable[Any]) -> str:
    return f"({', '.join(f'{float(x):.6g}' for x in row)})"


def labels_kept(problem: Problem, reply: Reply, tolerance: float) -> Judgement:
    y = problem.y
    changed = np.zeros(len(y), bool)
    if reply.solutions is not None:
        changed |= (reply.solutions != y).any(axis=0)
    if reply.table is not None:
        changed |= abs(reply.table - (y[:, None] == np.arange(problem.classes))).max(axis=1) > tolerance
    if nodes := at_fault(changed & (y >= 0)):
        detail = f"node {nodes[0]} is clamped to class {y[nodes[0]]}, and the answer moves it"
        return Judgement("labels kept", Verdict.WRONG, detail, nodes)
    return Judgement("labels kept", Verdict.RIGHT)


def compare(check: str, observed: Floats, expected: Floats, tolerance: float) -> Judgement:
    errors = abs(observed - expected).max(axis=1)
    worst, error = int(errors.argmax()), float(errors.max())
    if error <= tolerance:
        return Judgement(check, Verdict.CLOSE if error else Verdict.RIGHT)
    detail = f"node {worst} has {short(observed[worst])}, not {short(expected[worst])}: off by {error:.2g}"
    return Judgement(check, Verdict.WRONG, detail, at_fault(errors > tolerance), error)


def figure(name: str, observed: float, expected: float, tolerance: float) -> str:
    """What is wrong with a number that the answer states, if anything."""
    if observed == expected or abs(observed - expected) <= tolerance * max(1, abs(expected)) < np.inf:
        return ""
    return f"it states a {name} of {observed:.10g}, which should be {expected:.10g}"


def figures(mistakes: Iterable[str]) -> Judgement:
    mistake = next(filter(None, mistakes), "")
    return Judgement("figures", Verdict.WRONG if mistake else Verdict.RIGHT, mistake)


def undefined(check: str, exists: bool, reply: Reply, heuristic: bool) -> Judgement:
    """For when one side says that every assignment has probability 0."""
    if exists:
        return Judgement(check, Verdict.WRONG, "it says undefined, but there is an answer")
    if reply.undefined:
        return Judgement(check, Verdict.RIGHT)
    if heuristic:
        return Judgement(check, Verdict.GAP, gap=np.inf)
    return Judgement(check, Verdict.WRONG, "every assignment has probability 0, so the status is undefined")
