"""The explanation that an implementation iterates its formula, but stops early or has other conventions."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from lpsbm.solvers.exact.iteration import Iteration
from lpsbm.solvers.tasks import Problem, find_task

from ..declaration import MAX_STEPS, STARTS, Declaration
from ..judge.answers import Answer, Floats
from ..judge.formulas import conventions, finished, first_scores, normalised
from ..judge.scores import Scores
from ..verdicts import Judgement, Verdict
from .controls import rejects_junk

MATCH = 1e-6
"""How near an answer must be to an iterate, to be taken for it."""
SETTLED = 1e-3
"""A residual below this looks like that of a loop with a loose stopping rule."""
MAX_NODES = 150
"""On a larger graph, the steps are not searched."""

_IN_EACH_STEP = ("keeps_loops", "adds_loops", "random_walk", "symmetric", "resets", "clips")
_AT_THE_END = ("normalised", "centred", "clipped")


def misses(judgement: Judgement) -> bool:
    return judgement.check in ("classes", "scores", "labels kept") and not judgement.verdict.passes


class _Loop(NamedTuple):
    """One way to iterate."""

    way: Declaration
    start: str
    renormalised: bool

    def path(self, problem: Problem, steps: int) -> Floats:
        """The scores after 1, 2, … steps, or until they stop changing."""
        iteration = Iteration(problem.model, conventions(problem, self.way), exact=False)
        path = [first_scores(iteration.y, self.start) / iteration.roots]
        for t in range(steps):
            g = iteration.step(path[-1])
            path.append(normalised(g) if self.renormalised else g)
            if t % 16 == 15 and (abs(path[-1] - path[-2]) <= 1e-13 * path[-1]).all():
                break
        return np.asarray(np.array(path[1:]) * iteration.roots)

    def steps(self, answer: Answer, most: int = MAX_STEPS, path: Floats | None = None) -> set[int]:
        """The numbers of steps after which it gives the answer."""
        path = self.path(answer.problem, most) if path is None else path
        judge, tolerance = Scores(answer.problem, self.way), min(MATCH, self.way.tolerance)
        agreed = judge.agrees(finished(path, self.way), answer, tolerance)
        return {*(np.flatnonzero(agreed) + 1).tolist(), *(range(len(path), most + 1) if agreed[-1] else ())}

    def undeclared(self, declared: Declaration) -> list[str]:
        """The conventions that matter. Self-loops do not change the limit of a formula that averages."""
        averages = not (find_task(declared.task).takes("alpha") or self.way.symmetric or declared.steps)
        return [
            f"{'with' if getattr(self.way, name) else 'without'} `{name}`"
            for name in _AT_THE_END + _IN_EACH_STEP
            if getattr(self.way, name) != getattr(declared, name)
            and not (averages and name.endswith("loops"))
        ]


def _loops(declared: Declaration, first: Answer) -> Iterator[_Loop]:
    """Those that give the first answer, the nearest to the declaration first."""
    task = find_task(declared.task)
    # Where labels are reset, a step from 0 gives Y. Libraries count that step only for `harmonic`.
    starts = dict.fromkeys([declared.start, *STARTS]) if declared.steps or task.takes("alpha") else STARTS
    renormalising = [False, True] if Scores.allows(task, "symmetric") else [False]
    names = [name for name in _IN_EACH_STEP if Scores.allows(task, name)]
    found = []
    for size in range(len(names) + 1):
        for inner, renormalised, start in product(combinations(names, size), renormalising, starts):
            path = None
            for changed in (inner, *((*inner, name) for name in _AT_THE_END)):
                changes: dict[str, Any] = {name: not getattr(declared, name) for name in changed}
                loop = _Loop(replace(declared, **changes), start, renormalised)
                path = loop.path(first.problem, MAX_STEPS) if path is None else path
                if loop.steps(first, path=path):
                    found.append((len(changed), loop))
        # A loop with more changes in its steps can have no fewer in all.
        yield from (loop for changes, loop in found if changes == size)
    yield from (loop for changes, loop in found if changes > len(names))


class Truncation:
    def __init__(self, declared: Declaration, wrong: list[Answer], right: list[Answer]) -> None:
        self.declared = declared
        self.wrong, self.right = ([a for a in answers if _searched(a.problem)] for answers in (wrong, right))
        # Middling problems rule out a loop soonest, and those with a small α take the fewest steps.
        self.wrong.sort(
            key=lambda a: ("alpha" in a.problem and a.problem.alpha > 0.9, abs(a.problem.nodes - 12))
        )

    def __call__(self, answer: Answer, judgement: Judgement) -> Judgement:
        if not misses(judgement) or not self.wrong or not _searched(answer.problem):
            return judgement
        loop, fixed = self.habit
        steps = loop.steps(answer) if loop else set()
        verdict, cause = Verdict.EARLY, "unconverged"
        if loop and (steps := steps & fixed if fixed else steps):
            t, undeclared = max(steps), loop.undeclared(self.declared)
            how = f"the iteration from {STARTS[loop.start]} after {t} {'step' if t == 1 else 'steps'}"
            if self.declared.steps or undeclared:
                verdict, cause = Verdict.FORMULA, "conventions" if undeclared else "steps"
                text = ", ".join([f"It computes {how if t < MAX_STEPS else 'the limit'}", *undeclared])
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
        for loop in _loops(self.declared, self.wrong[0]):
            fitting = []
            for answer in self.wrong:
                fitting.append(loop.steps(answer))
                if not fitting[-1]:
                    break
            else:
                steps = set.intersection(*fitting)
                for answer in self.right:
                    steps = steps and steps & loop.steps(answer, max(steps))
                if not self._tells(loop, max(steps or map(max, fitting))):
                    break  # Its answers are those of junk.
                if steps or scored:
                    return loop, steps
                # An early iterate fits almost any classes, so classes alone must fit a later one.
                if min(map(max, fitting)) > 2 and not loop.undeclared(self.declared):
                    varying = varying or loop
        return varying, set()

    @cached_property
    def all_settled(self) -> bool:
        return not self.declared.steps and all(map(self._settled, self.wrong))

    def _tells(self, loop: _Loop, steps: int) -> bool:
        """Whether junk would fail if this loop were declared."""
        way = replace(loop.way, steps=steps, start=loop.start)
        return rejects_junk(lambda problem: Scores(problem, way), way, self.wrong + self.right)

    def _settled(self, answer: Answer) -> bool:
        """Nearly a fixed point, and exact where no iteration is needed."""
        if answer.table is None:
            return False
        iteration = Iteration(answer.problem.model, conventions(answer.problem, self.declared), exact=False)
        moved = iteration.step(answer.table / iteration.roots) * iteration.roots
        residual = abs(moved - answer.table).max(axis=1) / 2 * answer.problem.reached
        direct = residual[~iteration.a.any(axis=1)]
        return bool(residual.max() <= SETTLED and (direct <= self.declared.tolerance).all())


def _searched(problem: Problem) -> bool:
    return problem.nodes <= MAX_NODES and "predictions" not in problem
