"""Why answers are wrong. One answer fits many stories, so a story must fit the whole run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .declaration import MAX_STEPS, STARTS, Declaration
from .problems import LINEAR, Problem
from .references import Reference, Scores, solvable
from .references.formulas import Iteration, finished
from .replies import Floats, Reply
from .rivals import Rival, rivals
from .verdicts import Judgement, Verdict

MATCH = 1e-6
"""How near a reply must be to an iterate, to be taken for it."""
SETTLED = 1e-3
"""A residual below this looks like that of a loop with a loose stopping rule."""
EVIDENCE = 3
"""How many wrong answers a rival must explain."""


@dataclass(eq=False)
class Observation:
    reference: Reference
    answer: object
    """As it came."""
    reply: Reply | None
    judgements: list[Judgement]

    @property
    def problem(self) -> Problem:
        return self.reference.problem

    @property
    def worst(self) -> Verdict:
        return max((judgement.verdict for judgement in self.judgements), key=lambda verdict: verdict.rank)


Explanation = Callable[[Observation, Judgement], Judgement]
"""Gives a failure its cause and its final verdict, where the story fits it."""

_MISTAKEN = (Verdict.WRONG, Verdict.SIZES)


def diagnose(declared: Declaration, observations: Sequence[Observation]) -> Explanation:
    read = [(seen, seen.reply) for seen in observations if seen.reply and solvable(seen.problem)]
    wrong = [(seen, reply) for seen, reply in read if seen.worst in _MISTAKEN]
    right = [(seen, reply) for seen, reply in read if seen.worst.passes]
    story: Explanation = lambda _, judgement: judgement  # noqa: E731
    exact = replace(declared, heuristic=False)
    telling = sum(not seen.reference.accepts(reply.bare()) for seen, reply in wrong[: 20 * EVIDENCE])
    rival = next(
        (
            rival
            for rival in (rivals(declared.task) if telling >= EVIDENCE else ())
            if all(_fits(rival, exact, seen.problem, reply.bare()) for seen, reply in wrong + right)
        ),
        None,
    )
    if rival:
        story = _Rivalry(rival, exact)
    elif declared.task in LINEAR:
        missed = [pair for pair in wrong if any(map(_misses, pair[0].judgements))]
        story = _Truncation(declared, missed, right) if missed else story
    return lambda seen, judgement: (
        story(seen, judgement) if judgement.verdict in _MISTAKEN and solvable(seen.problem) else judgement
    )


def _misses(judgement: Judgement) -> bool:
    return judgement.check in ("classes", "scores") and not judgement.verdict.passes


def _fits(rival: Rival, declared: Declaration, problem: Problem, reply: Reply) -> bool:
    other = rival.on(problem, declared)
    return other is None or other.accepts(reply)


class _Rivalry(NamedTuple):
    rival: Rival
    declared: Declaration

    def __call__(self, seen: Observation, judgement: Judgement) -> Judgement:
        rival = self.rival
        if seen.reply is None or not _fits(rival, self.declared, seen.problem, seen.reply.bare()):
            return judgement
        return judgement._replace(
            verdict=Verdict.FORMULA if rival.formula else judgement.verdict,
            detail=f"{judgement.detail}. {'It computes' if rival.formula else 'In every answer,'} {rival.text}",
            cause=rival.name,
        )


class _Loop(NamedTuple):
    """One way to iterate."""

    start: str
    keeps_loops: bool
    renormalised: bool


class _Truncation:
    """The story that the implementation iterates the right formula, but not for as long as it should."""

    def __init__(
        self,
        declared: Declaration,
        wrong: list[tuple[Observation, Reply]],
        right: list[tuple[Observation, Reply]],
    ) -> None:
        self.declared, self.wrong, self.right = declared, wrong, right
        self.loops = [
            _Loop(start, declared.keeps_loops != other, renormalised)
            for renormalised in (False, True)[: 1 + (declared.task == "harmonic")]
            for start in (dict.fromkeys([declared.start, *STARTS]) if declared.steps else STARTS)
            for other in (False, True)
        ]

    def __call__(self, seen: Observation, judgement: Judgement) -> Judgement:
        reply = seen.reply
        if reply is None or not _misses(judgement):
            return judgement
        loop, fixed = self.habit
        steps = self._steps(seen, reply, loop) if loop else set()
        if loop and (steps := steps & fixed if fixed else steps):
            t = max(steps)
            how = f"the iteration from {STARTS[loop.start]} after {t} step{'s' * (t > 1)}"
            if self.declared.steps:
                return judgement._replace(
                    verdict=Verdict.FORMULA, detail=f"{judgement.detail}. It computes {how}", cause="steps"
                )
            unreached = not self._path(seen.problem, loop, t)[-1, list(judgement.nodes)].any(axis=1).all()
            return judgement._replace(
                verdict=Verdict.EARLY,
                detail=f"{judgement.detail}. This is {how}, "
                + ("when no label has reached some nodes" if unreached else "which has not converged"),
                cause="unreached" if unreached else "unconverged",
            )
        if self._settled(seen, reply) and self.all_settled:
            detail = f"{judgement.detail}. Its equations hold to {SETTLED:g}, which is no bound on the error"
            return judgement._replace(verdict=Verdict.EARLY, detail=detail, cause="unconverged")
        return judgement

    @cached_property
    def habit(self) -> tuple[_Loop | None, set[int]]:
        """The loop that gives every wrong answer, and the numbers of steps that would give all answers."""
        # The largest problems rule out a loop soonest.
        wrong = sorted(self.wrong, key=lambda pair: -pair[0].problem.nodes)
        varying = None
        for loop in self.loops:
            steps = set(range(1, MAX_STEPS + 1))
            for seen, reply in wrong:
                if not (own := self._steps(seen, reply, loop)):
                    break
                steps &= own
            else:
                for seen, reply in self.right:
                    steps = steps and steps & self._steps(seen, reply, loop, max(steps))
                if steps:
                    return loop, steps
                # An early iterate fits almost any classes, so classes alone must fit one that is later.
                if all(reply.table is not None or max(self._steps(s, reply, loop)) > 2 for s, reply in wrong):
                    varying = varying or loop
                if varying and all(reply.table is not None for _, reply in wrong):
                    break
        return varying, set()

    @cached_property
    def all_settled(self) -> bool:
        return not self.declared.steps and all(self._settled(seen, reply) for seen, reply in self.wrong)

    def _path(self, problem: Problem, loop: _Loop, steps: int) -> Floats:
        return Iteration(problem, loop.keeps_loops).path(steps, loop.start, renormalised=loop.renormalised)

    def _steps(self, seen: Observation, reply: Reply, loop: _Loop, most: int = MAX_STEPS) -> set[int]:
        if reply.undefined:
            return set()
        path = finished(self._path(seen.problem, loop, most), self.declared)
        agreed = Scores(seen.problem, self.declared).agrees(path, reply, min(MATCH, self.declared.tolerance))
        return set((np.flatnonzero(agreed) + 1).tolist())

    def _settled(self, seen: Observation, reply: Reply) -> bool:
        """Nearly a fixed point, and exact where no iteration is needed."""
        if reply.table is None:
            return False
        iteration = Iteration(seen.problem, self.declared.keeps_loops)
        residual = iteration.residual(reply.table) * seen.problem.reached
        direct = np.delete(residual, [i for i, _, _ in iteration.arcs])
        return bool(residual.max() <= SETTLED and (direct <= self.declared.tolerance).all())
