"""The story that an implementation iterates the right formula, but stops before the limit."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from .declaration import MAX_STEPS, STARTS, Declaration
from .observation import Observation
from .problems import Problem
from .references import Scores
from .references.formulas import Iteration, finished
from .replies import Floats, Reply
from .verdicts import Judgement, Verdict

MATCH = 1e-6
"""How near a reply must be to an iterate, to be taken for it."""
SETTLED = 1e-3
"""A residual below this looks like that of a loop with a loose stopping rule."""

Answers = list[tuple[Observation, Reply]]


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

    def steps(self, problem: Problem, reply: Reply, most: int = MAX_STEPS) -> set[int]:
        """After which it gives the reply."""
        path = finished(self.path(problem, most), self.way)
        agreed = Scores(problem, self.way).agrees(path, reply, min(MATCH, self.way.tolerance))
        return set((np.flatnonzero(agreed) + 1).tolist())

    def undeclared(self, declared: Declaration) -> list[str]:
        """The conventions that change its limit. Only in `consistency` are self-loops among them."""
        names = [
            "normalised",
            "centred",
            *["keeps_loops"] * (declared.task == "consistency" or bool(declared.steps)),
        ]
        return [
            f"{'with' if getattr(self.way, name) else 'without'} `{name}`"
            for name in names
            if getattr(self.way, name) != getattr(declared, name)
        ]


def _loops(declared: Declaration) -> Iterator[_Loop]:
    """The nearest to the declaration first."""
    starts = dict.fromkeys([declared.start, *STARTS]) if declared.steps else STARTS
    endings = [(), ("normalised",), ("centred",)]
    for ending, renormalised, start, other in product(
        endings, (False, True)[: 1 + (declared.task == "harmonic")], starts, ((), ("keeps_loops",))
    ):
        changes: dict[str, Any] = {name: not getattr(declared, name) for name in ending + other}
        yield _Loop(replace(declared, **changes), start, renormalised)


class Truncation:
    def __init__(self, declared: Declaration, wrong: Answers, right: Answers) -> None:
        # The largest problems rule out a loop soonest.
        self.declared, self.wrong = declared, sorted(wrong, key=lambda pair: -pair[0].problem.nodes)
        self.right = right

    def __call__(self, seen: Observation, judgement: Judgement) -> Judgement:
        if seen.reply is None or not misses(judgement):
            return judgement
        loop, fixed = self.habit
        steps = loop.steps(seen.problem, seen.reply) if loop else set()
        if loop and (steps := steps & fixed if fixed else steps):
            t, conventions = max(steps), loop.undeclared(self.declared)
            how = f"the iteration from {STARTS[loop.start]} after {t} step{'s' * (t > 1)}"
            if self.declared.steps or conventions:
                verdict, cause = Verdict.FORMULA, "conventions" if conventions else "steps"
                story = ", ".join(
                    [f"It computes {how}" if t < MAX_STEPS else "It computes the limit", *conventions]
                )
            elif loop.path(seen.problem, t)[-1, list(judgement.nodes)].any(axis=1).all():
                verdict, cause, story = (
                    Verdict.EARLY,
                    "unconverged",
                    f"This is {how}, which has not converged",
                )
            else:
                verdict, cause, story = (
                    Verdict.EARLY,
                    "unreached",
                    f"This is {how}, before a label has got that far",
                )
        elif self.all_settled and self._settled(seen.problem, seen.reply):
            verdict, cause = Verdict.EARLY, "unconverged"
            story = f"Its equations hold to {SETTLED:g}, which is no bound on the error"
        else:
            return judgement
        return judgement._replace(verdict=verdict, detail=f"{judgement.detail}. {story}", cause=cause)

    @cached_property
    def habit(self) -> tuple[_Loop | None, set[int]]:
        """The loop that gives every wrong answer, and the numbers of steps that would give all answers."""
        scored, varying = all(reply.table is not None for _, reply in self.wrong), None
        for loop in _loops(self.declared):
            fitting = []
            for seen, reply in self.wrong:
                fitting.append(loop.steps(seen.problem, reply))
                if not fitting[-1]:
                    break
            else:
                steps = set.intersection(*fitting)
                for seen, reply in self.right:
                    steps = steps and steps & loop.steps(seen.problem, reply, max(steps))
                if steps or scored:
                    return loop, steps
                # An early iterate fits almost any classes, so classes alone must fit a later one.
                if min(map(max, fitting)) > 2 and not loop.undeclared(self.declared):
                    varying = varying or loop
        return varying, set()

    @cached_property
    def all_settled(self) -> bool:
        return not self.declared.steps and all(
            self._settled(seen.problem, reply) for seen, reply in self.wrong
        )

    def _settled(self, problem: Problem, reply: Reply) -> bool:
        """Nearly a fixed point, and exact where no iteration is needed."""
        if reply.table is None:
            return False
        iteration = Iteration(problem, self.declared.keeps_loops)
        residual = iteration.residual(reply.table) * problem.reached
        direct = np.delete(residual, [i for i, _, _ in iteration.arcs])
        return bool(residual.max() <= SETTLED and (direct <= self.declared.tolerance).all())
