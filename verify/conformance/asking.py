"""Put problems to an implementation, and judge its answers."""

import time
from collections.abc import Callable, Collection, Iterator
from random import Random

from lpsbm.solvers.tasks import Problem

from .declaration import Declaration
from .judge import judge_of
from .judge.answers import Answer
from .judge.base import Judge
from .judge.relations import relate, variants
from .subjects.base import Subject
from .verdicts import Judgement, NoAnswer, Verdict


class Examiner:
    """`own` tells whether the problems are the user's, on which the oracle may take its time."""

    def __init__(self, subject: Subject, declared: Declaration, timeout: float, own: bool) -> None:
        self.subject, self.declared, self.timeout, self.own = subject, declared, timeout, own
        self.slowest = 0.0
        """The longest that any answer has taken, in seconds."""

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
        if solve and self.can_solve(judge):
            answer.judgements = [Judgement("answers", Verdict.RIGHT), *self._judged(judge, answer)]
            doubtful = answer.verdict in (Verdict.CONSISTENT, Verdict.GAP) and not judge.solvable
            if doubtful and self._passes_junk(judge):
                answer.judgements[0] = Judgement("answers", Verdict.UNCHECKED)
        else:
            verdict = Verdict.UNCHECKED if solve and self.own else Verdict.CONSISTENT
            answer.judgements = [Judgement("answers", verdict), *judge.alone(answer)]
        return answer

    def can_solve(self, judge: Judge) -> bool:
        return judge.solvable or (self.own and judge.attempt())

    def relations(
        self, answer: Answer, ask: Callable[[Problem], Answer], checks: Collection[str]
    ) -> Iterator[Judgement]:
        judge = judge_of(answer.problem, self.declared)
        for variant in variants(judge):
            # A variant whose own answer fails says more than the broken relation would.
            if variant.check in checks and (other := ask(variant.problem)).verdict.passes:
                yield from relate(judge, answer, variant, other)

    def _judged(self, judge: Judge, answer: Answer) -> Iterator[Judgement]:
        yield from (judgements := list(judge.judge(answer)))
        if self.own and any(judgement.verdict is Verdict.GAP for judgement in judgements):
            yield from judge.against_chance(answer)

    def _passes_junk(self, judge: Judge) -> bool:
        guess = judge.answer(judge.junk(Random(0))["random"])
        return all(judgement.verdict.passes for judgement in self._judged(judge, guess))
