"""Put problems to an implementation, and judge its answers."""

import time
from collections.abc import Callable, Collection, Iterator
from random import Random

from lpsbm.solvers.tasks import Problem

from .declaration import Declaration
from .judge import judge_of
from .judge.answers import Answer
from .judge.base import PATIENCE, Judge
from .judge.comparing import NEAR_CHANCE
from .judge.relations import relate, variants
from .subjects.base import Subject
from .verdicts import Judgement, NoAnswer, Verdict

GLANCE = 0.1
"""The fewest seconds for which the oracle tries a generated problem that is past brute force."""


class Examiner:
    """`own` tells whether the problems are the user's, on which the oracle may take its time."""

    def __init__(self, subject: Subject, declared: Declaration, timeout: float, own: bool) -> None:
        self.subject, self.declared, self.timeout, self.own = subject, declared, timeout, own
        self.slowest = 0.0
        """The longest that any answer has taken, in seconds."""
        self.patience = PATIENCE
        self.on_large: list[tuple[Answer, Judgement]] = []
        """How a heuristic fared against chance on generated problems past brute force."""

    def ask(
        self, problem: Problem, seconds: float, *, solve: bool = True, declared: Declaration | None = None
    ) -> Answer:
        """The subject's answer, judged. Without `solve`, only by the checks that need no solver."""
        judge, line, start = judge_of(problem, declared or self.declared), None, time.monotonic()
        try:
            line = self.subject.ask(problem, min(seconds, self.timeout))
            self.slowest = max(self.slowest, time.monotonic() - start)
            answer = judge.answer(line)
        except NoAnswer as fault:
            return Answer(problem, line, readable=False, judgements=[fault.judgement])
        if not solve:
            answer.judgements = [Judgement("answers", Verdict.CONSISTENT), *judge.alone(answer)]
        elif self.can_solve(judge):
            answer.judgements = [Judgement("answers", Verdict.RIGHT), *self.judged(judge, answer)]
            if not judge.solvable:
                self._weigh_large(judge, answer)
        else:
            answer.judgements = [Judgement("answers", Verdict.UNCHECKED), *judge.alone(answer)]
        return answer

    def can_solve(self, judge: Judge) -> bool:
        if judge.solvable:
            return True
        if not self.own:  # There may be many, so each gets less time than the last.
            self.patience = judge.patience = max(GLANCE, self.patience / 3)
        return judge.attempt()

    def relations(
        self, answer: Answer, ask: Callable[[Problem], Answer], checks: Collection[str]
    ) -> Iterator[Judgement]:
        judge = judge_of(answer.problem, self.declared)
        for variant in variants(judge):
            # A variant whose own answer fails says more than the broken relation would.
            if variant.check in checks and (other := ask(variant.problem)).verdict.passes:
                yield from relate(judge, answer, variant, other)

    def judged(self, judge: Judge, answer: Answer) -> Iterator[Judgement]:
        """On a user's own problem, an answer with a gap must beat chance too."""
        yield from (judgements := list(judge.judge(answer)))
        if self.own and any(judgement.verdict is Verdict.GAP for judgement in judgements):
            yield from judge.against_chance(answer)

    def _weigh_large(self, judge: Judge, answer: Answer) -> None:
        """Past brute force, the oracle may know too little to tell an answer from junk."""
        loose = answer.verdict is Verdict.CLOSE and self.declared.tolerance > Declaration.tolerance
        if self.declared.heuristic and not self.own:
            if answer.verdict.passes:
                self.on_large += [(answer, judgement) for judgement in judge.against_chance(answer)]
        elif loose or answer.verdict in (Verdict.CONSISTENT, Verdict.GAP):
            for junk in map(judge.answer, judge.junk(Random(0)).values()):
                junk.judgements = list(self.judged(judge, junk))
                exact = junk.verdict in (Verdict.RIGHT, Verdict.TIE) and not answer.gap
                if junk.verdict.passes and not exact and answer.gap >= NEAR_CHANCE * junk.gap:
                    answer.judgements[0] = Judgement("answers", Verdict.UNCHECKED)
