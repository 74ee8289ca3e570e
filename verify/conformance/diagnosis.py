"""Why answers are wrong. One answer fits many stories, so a story must fit the whole run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from .declaration import Declaration
from .observation import Observation
from .problems import LINEAR, Problem
from .references import solvable
from .replies import Reply
from .rivals import Rival, rivals
from .truncation import Truncation, misses
from .verdicts import Judgement, Verdict

EVIDENCE = 3
"""How many wrong answers a rival must explain."""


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
        missed = [pair for pair in wrong if any(map(misses, pair[0].judgements))]
        story = Truncation(declared, missed, right) if missed else story
    return lambda seen, judgement: (
        story(seen, judgement) if judgement.verdict in _MISTAKEN and solvable(seen.problem) else judgement
    )


def _fits(rival: Rival, declared: Declaration, problem: Problem, reply: Reply) -> bool:
    other = rival.on(problem, declared)
    return other is None or other.accepts(reply)


@dataclass(frozen=True)
class _Rivalry:
    rival: Rival
    declared: Declaration

    def __call__(self, seen: Observation, judgement: Judgement) -> Judgement:
        rival = self.rival
        if seen.reply is None or not _fits(rival, self.declared, seen.problem, seen.reply.bare()):
            return judgement
        lead = "It computes" if rival.formula else "In every answer,"
        return judgement._replace(
            verdict=Verdict.FORMULA if rival.formula else judgement.verdict,
            detail=f"{judgement.detail}. {lead} {rival.text}",
            cause=rival.name,
        )
