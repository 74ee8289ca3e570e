"""The explanation that an implementation iterates the right formula, but stops before the limit."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lpsbm.solvers.tasks import Problem, find_task

from ..declaration import MAX_STEPS, STARTS, Declaration
from ..judge.answers import Answer, Floats
from ..judge.formulas import Iteration, finished
from ..judge.scores import Scores
from ..verdicts import Judgement, Verdict

MATCH = 1e-6
"""How near a answer must be to an iterate, to be taken for it."""
SETTLED = 1e-3
"""A residual below this looks like that of a loop with a loose stopping rule."""


def misses(judgement: Judgement) -> bool:
    return judgement.check in ("classes", "scores") and not judgement.verdict.passes


class _Loop(NamedTuple):
    """One way to iterate."""

    way: Declaration
    start: str
    renormalised: bool

    def path(self, problem: Problem, steps: int) -> Floats:
        return Iteration(problem, self.way.keeps_loops).path(
            steps, self.start, renormalised=self.renormalised
        )

    def steps(self, answer: Answer, most: int = MAX_STEPS) -> set[int]:
        """The numbers of steps after which it gives the answer."""
        path = finished(self.path(answer.problem, most), self.way)
        agreed = Scores(answer.problem, self.way).agrees(path, answer, min(MATCH, self.way.tolerance))
        return set((np.flatnonzero(agreed) + 1).tolist())

    def undeclared(self, declared: Declaration) -> list[str]:
        """The conventions that change its limit. Only in `consistency` are self-loops among them."""
        names = ["normalised", "centred"]
        if declared.steps or find_task(declared.task).takes("alpha"):
            names.append("keeps_loops")
        return [
            f"{'with' if getattr(self.way, name) else 'without'} `{name}`"
            for name in names
            if getattr(self.way, name) != getattr(declared, name)
        ]


def _loops(declared: Declaration) -> Iterator[_Loop]:
    """The nearest to the declaration first."""
    starts = dict.fromkeys([declared.start, *STARTS]) if declared.steps else STARTS
    endings = [(), ("normalised",), ("centred",)]
    task = find_task(declared.task)
    renormalising = [False] if task.takes("lambda") or task.takes("alpha") else [False, True]
    for ending, renormalised, start, other in product(endings, renormalising, starts, ((), ("keeps_loops",))):
        changes: dict[str, Any] = {name: not getattr(declared, name) for name in ending + other}
        yield _Loop(replace(declared, **changes), start, renormalised)


class Truncation:
    def __init__(self, declared: Declaration, wrong: list[Answer], right: list[Answer]) -> None:
        # The largest problems rule out a loop soonest.
        self.declared, self.wrong = declared, sorted(wrong, key=lambda answer: -answer.problem.nodes)
        self.right = right

    def __call__(self, answer: Answer, judgement: Judgement) -> Judgement:
        if not misses(judgement):
            return judgement
        loop, fixed = self.habit
        steps = loop.steps(answer) if loop else set()
        verdict, cause = Verdict.EARLY, "unconverged"
        if loop and (steps := steps & fixed if fixed else steps):
            t, conventions = max(steps), loop.undeclared(self.declared)
            how = f"the iteration from {STARTS[loop.start]} after {t} {'step' if t == 1 else 'steps'}"
            if self.declared.steps or conventions:
                verdict, cause = Verdict.FORMULA, "conventions" if conventions else "steps"
                text = ", ".join([f"It computes {how if t < MAX_STEPS else 'the limit'}", *conventions])
            elif loop.path(answer.problem, t)[-1, list(judgement.nodes)].any(axis=1).all():
                text = f"This is {how}, which has not converged"
            else:
                cause, text = "unreached", f"This is {how}, before a label has got that far"
        elif self.all_settled and self._settled(answer):
            text = f"Its equations hold to {SETTLED:g}, which is no bound on the error"
        else:
            return judgement
        return judgement._replace(verdict=verdict, detail=f"{judgement.detail}. {text}", cause=cause)

    @cached_property
    def habit(self) -> tuple[_Loop | None, set[int]]:
        """The loop that gives every wrong answer, and the numbers of steps that would give all answers."""
        scored, varying = all(answer.table is not None for answer in self.wrong), None
        for loop in _loops(self.declared):
            fitting = []
            for answer in self.wrong:
                fitting.append(loop.steps(answer))
                if not fitting[-1]:
                    break
            else:
                steps = set.intersection(*fitting)
                for answer in self.right:
                    steps = steps and steps & loop.steps(answer, max(steps))
                if steps or scored:
                    return loop, steps
                # An early iterate fits almost any classes, so classes alone must fit a later one.
                if min(map(max, fitting)) > 2 and not loop.undeclared(self.declared):
                    varying = varying or loop
        return varying, set()

    @cached_property
    def all_settled(self) -> bool:
        return not self.declared.steps and all(self._settled(answer) for answer in self.wrong)

    def _settled(self, answer: Answer) -> bool:
        """Nearly a fixed point, and exact where no iteration is needed."""
        if answer.table is None:
            return False
        iteration = Iteration(answer.problem, self.declared.keeps_loops)
        residual = iteration.residual(answer.table) * answer.problem.reached
        direct = np.delete(residual, [i for i, _, _ in iteration.arcs])
        return bool(residual.max() <= SETTLED and (direct <= self.declared.tolerance).all())
