"""Comparisons that several judges make."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpsbm.solvers.tasks import Problem

from ..verdicts import Judgement, Verdict
from .answers import Answer, Floats

ONE_UNDEFINED = "only one of the two answers is undefined"


def at_fault(wrong: NDArray[np.bool_]) -> tuple[int, ...]:
    return tuple(np.flatnonzero(wrong).tolist())


def short(row: Iterable[Any]) -> str:
    return f"({', '.join(f'{float(x):.6g}' for x in row)})"


def has_pins(problem: Problem) -> bool:
    """Whether the labels of a block model are certain. Without α they cannot be wrong."""
    return problem.model.logarithmic and not problem.spec.takes("alpha")


def labels_kept(problem: Problem, answer: Answer, tolerance: float) -> Judgement:
    y = problem.y
    changed = np.zeros(len(y), bool)
    if answer.solutions is not None:
        changed |= (answer.solutions != y).any(axis=0)
    if answer.table is not None:
        changed |= abs(answer.table - (y[:, None] == np.arange(problem.classes))).max(axis=1) > tolerance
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


def undefined(check: str, exists: bool, answer: Answer, heuristic: bool) -> Judgement:
    """For when one side says that every assignment has probability 0."""
    if exists:
        return Judgement(check, Verdict.WRONG, "it says undefined, but there is an answer")
    if answer.undefined:
        return Judgement(check, Verdict.RIGHT)
    if heuristic:
        return Judgement(check, Verdict.GAP, gap=np.inf)
    return Judgement(check, Verdict.WRONG, "every assignment has probability 0, so the status is undefined")
