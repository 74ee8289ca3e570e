"""Comparisons that several judges make."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpsbm.solvers.tasks import Problem

from ..declaration import Declaration
from ..verdicts import Judgement, Verdict
from .answers import Answer, Floats

NEAR_CHANCE = 0.7
"""On a large problem or a user's own, a heuristic may have this share of the gap of a random guess."""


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


def compare(check: str, observed: Floats, expected: Floats, tolerance: float | Floats) -> Judgement:
    errors = abs(observed - expected).max(axis=1)
    worst = int((errors - tolerance).argmax())
    error = float(errors[worst])
    if (errors <= tolerance).all():
        return Judgement(check, Verdict.CLOSE if errors.any() else Verdict.RIGHT)
    detail = f"node {worst} has {short(observed[worst])}, not {short(expected[worst])}: off by {error:.2g}"
    return Judgement(check, Verdict.WRONG, detail, at_fault(errors > tolerance), error)


def within_limit(failure: Judgement, declared: Declaration) -> Judgement:
    """What a miss is for a heuristic: a gap, unless it is past the limit that was declared."""
    assert failure.gap is not None
    if declared.max_gap is None or failure.gap <= declared.max_gap:
        return failure._replace(verdict=Verdict.GAP)
    return failure._replace(
        verdict=Verdict.WIDE, detail=f"{failure.detail}. The limit is {declared.max_gap:g}"
    )


def beats_chance(what: str, own: float, chance: float, nodes: tuple[int, ...]) -> Judgement:
    if own <= NEAR_CHANCE * chance:
        return Judgement("beats chance", Verdict.RIGHT)
    detail = f"its {what} is {own:.4g}, and that of a guess is {chance:.4g}"
    return Judgement("beats chance", Verdict.WEAK, detail, nodes)


def misnamed(argmax: list[list[int]], best: NDArray[np.bool_], table: Floats) -> Iterator[str]:
    for i, stated in enumerate(argmax):
        if not stated or not best[i, stated].all():
            yield f"its argmax of node {i} is {stated}, but that node has {short(table[i])}"


def one_undefined(first: Answer, second: Answer) -> Judgement | None:
    if first.undefined == second.undefined:
        return None
    return Judgement("answers", Verdict.WRONG, "only one of the two answers is undefined")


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
