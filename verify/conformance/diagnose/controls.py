"""Negative controls: junk that every check must fail.

A check that junk would pass says nothing, and neither does an explanation that would fit junk as well.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from lpsbm.solvers.tasks import Problem

from ...generate.scope import FEATURES
from ...generate.shrinking import is_valid
from ..declaration import Declaration
from ..judge import judge_class
from ..judge.answers import Answer, Line
from ..judge.base import Judge
from ..verdicts import NoAnswer

Judging = Callable[[Problem], Judge | None]
"""Gives the judge of a problem under some declaration or explanation, or `None` where that has no meaning."""

_Lines = Callable[[Judging, Judge], Line | None]
_INEQUALITIES = ("bound", "error", "complete")
"""Fields that many values make true."""

BLINDS: dict[str, Callable[[Problem], dict[str, Any]]] = {
    "edges": lambda _: {"edges": []},
    "weights": lambda p: {"edges": [[u, v] for u, v, _ in p.edges]},
    "labels": lambda _: {"labels": None},
    "edge-labels": lambda p: {"mu": [1], "nu": [1], "edges": [[u, v, 0] for u, v, _ in p.edges]},
}
"""For each feature, the fields that take it out of a problem."""


class Control(NamedTuple):
    """A junk program."""

    name: str
    line: _Lines
    """Its answer to the judge's problem, or `None` if it would not be junk there."""

    def answer(self, judging: Judging, problem: Problem) -> Answer | None:
        """What it answers, judged."""
        judge = judging(problem)
        if judge is None or not judge.solvable or (line := self.line(judging, judge)) is None:
            return None
        try:
            answer = judge.answer(line)
        except NoAnswer as fault:
            return Answer(problem, line, readable=False, judgements=[fault.judgement])
        answer.judgements = list(judge.judge(answer))
        return answer

    def caught_on(self, judging: Judging, problems: Iterable[Problem]) -> Problem | None:
        """The first of the problems that it fails."""
        for problem in problems:
            if (answer := self.answer(judging, problem)) and not answer.verdict.passes:
                return problem
        return None


def controls(
    declared: Declaration, answers: Collection[Answer], blinds: Collection[str]
) -> Iterator[Control]:
    """The junk that imitates the form of these answers: each gives only fields that they give."""
    kind = judge_class(declared.task)
    forms = {
        tuple(name for name in kind.essentials() if line.get(name) is not None) for line in _lines(answers)
    }
    for form in sorted(forms - {()}):
        for name in kind.junk_names:
            yield Control(name, _in_form(_ignorant(name), form))
        for feature in BLINDS:
            if feature in blinds and feature not in declared.without:
                yield Control(f"blind to the {feature.replace('-', ' ')}", _in_form(_blind(feature), form))


def corruptions(declared: Declaration, answers: Collection[Answer]) -> Iterator[Control]:
    """For each figure that these answers state, the junk that is right but for that one."""
    kind = judge_class(declared.task)
    stated = {name for line in _lines(answers) for name in line}
    for name in kind.states:
        if name in stated and name not in (kind.table, "solutions", *_INEQUALITIES):
            yield Control(f"right but for its {name}", _corrupted(name))


def rejects_junk(
    judging: Judging, declared: Declaration, answers: list[Answer], *, blind: bool = True
) -> bool:
    """Whether every control fails on one of the problems of these answers."""
    problems = [answer.problem for answer in answers]
    panel = controls(declared, answers, shown_in(problems) & {"edges"} if blind else ())
    return all(control.caught_on(judging, problems) for control in panel)


def shown_in(problems: Iterable[Problem]) -> set[str]:
    """The features of `BLINDS` that some of these problems have."""
    shown = set()
    for problem in problems:
        if problem.get("edges"):
            shown |= {"edges", *(name for name in BLINDS.keys() & FEATURES.keys() if FEATURES[name](problem))}
    return shown


def _lines(answers: Collection[Answer]) -> list[Line]:
    return [answer.line for answer in answers if answer.readable and isinstance(answer.line, dict)]


def _in_form(line: _Lines, form: tuple[str, ...]) -> _Lines:
    def cut(judging: Judging, judge: Judge) -> Line | None:
        whole = line(judging, judge)
        return whole and {name: value for name, value in whole.items() if name in (*form, "status")}

    return cut


def _ignorant(name: str) -> _Lines:
    def line(_: Judging, judge: Judge) -> Line | None:
        # Junk gets the benefit of knowing when there is no answer, so that it fails for what it is.
        if judge.example().get("status") == "undefined":
            return None
        return judge.junk(Random(judge.problem.line())).get(name)

    return line


def _blind(feature: str) -> _Lines:
    def line(judging: Judging, judge: Judge) -> Line | None:
        blinded = judge.problem.but(BLINDS[feature](judge.problem))
        if not is_valid(blinded) or judge.example().get("status") == "undefined":
            return None
        other = judging(blinded)
        return other.example() if other else None

    return line


def _corrupted(name: str) -> _Lines:
    def line(_: Judging, judge: Judge) -> Line | None:
        right = judge.expected()
        if name == "argmax" and judge.table in right:
            rows = [list(map(Fraction, row)) for row in right[judge.table]]
            return right | {name: [[row.index(min(row))] for row in rows]}
        if name == "together" and judge.table in right:
            return right | {name: [[1] * judge.problem.nodes] * judge.problem.nodes}
        return right | {name: _shifted(right[name])} if right.get(name) is not None else None

    return line


def _shifted(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_shifted, value))
    if isinstance(value, dict):
        return {name: _shifted(item) for name, item in value.items()}
    if value is None:
        return None
    return 1 + 2 * abs(value if isinstance(value, int) else float(Fraction(value)))
