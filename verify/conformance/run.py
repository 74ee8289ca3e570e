"""One check: put the problems, judge the answers, find the cause of the failures, and shrink each."""

import math
import time
from collections.abc import Callable, Collection, Iterator

from lpsbm.solvers.tasks import Problem

from ..generate.scope import features
from .diagnose import Explanation, diagnose
from .judge import judge_class, judge_of
from .judge.answers import Answer
from .judge.relations import relate, variants
from .outcome import Finding, Outcome
from .subjects.base import Subject
from .verdicts import RELATIONS, Judgement, NoAnswer, Verdict, check_order

RELATED = 6
"""One generated problem in this many is also asked in its variants."""
RESTARTS = 4
"""A run ends when a child has been lost this often or an answer does not come, unless that is known."""
SHRINKING = 10.0
"""The seconds that each finding may take to shrink."""

Failure = tuple[Answer, Judgement]


class Run:
    def __init__(
        self,
        subject: Subject,
        outcome: Outcome,
        timeout: float,
        budget: float | None,
        progress: Callable[[str], None],
        generated: bool,
    ) -> None:
        self.subject, self.outcome, self.timeout, self.progress = subject, outcome, timeout, progress
        self.declared, self.generated, self.losses = outcome.declared, generated, 0
        self.start = time.monotonic()
        self.deadline = self.start + (budget or math.inf)
        self.answers: list[Answer] = []
        self.slowest = 0.0
        """The longest that any answer has taken, in seconds."""

    def over(self, problems: list[Problem]) -> None:
        """Fill in the outcome."""
        outcome = self.outcome
        outcome.cut_short = self.survey(problems)
        explain = diagnose(self.declared, self.answers)
        failures: dict[str, list[Failure]] = {}
        for answer in self.answers:
            answer.judgements = [explain(answer, judgement) for judgement in answer.judgements]
            for judgement in answer.judgements:
                if not judgement.verdict.passes:
                    failures.setdefault(judgement.id, []).append((answer, judgement))
        outcome.count(self.answers)
        worst_first = sorted(failures.values(), key=lambda alike: -alike[0][1].verdict.rank)
        outcome.findings = [self.finding(alike, explain) for alike in worst_first]
        outcome.seconds = time.monotonic() - self.start

    def survey(self, problems: list[Problem]) -> str:
        """Put each problem. This returns why some were left out, if any were."""
        for i, problem in enumerate(problems):
            if time.monotonic() >= self.deadline:
                return f"the budget ran out after {i:,} of {len(problems):,} problems"
            if self.losses >= RESTARTS:
                return f"it crashed or stalled, so the check ended after {i:,} of {len(problems):,} problems"
            self.progress(f"problem {i + 1:,} of {len(problems):,}")
            answer = self.record(problem)
            sampled = i % RELATED == 0 and problem.nodes <= 12
            if answer.verdict.passes and (
                sampled or not self.generated or answer.verdict is Verdict.CONSISTENT
            ):
                answer.judgements += list(self.relations(answer, self.record, RELATIONS))
        return ""

    def record(self, problem: Problem) -> Answer:
        restarts, answer = self.subject.restarts, self.ask(problem, self.timeout)
        if not answer.readable and self.outcome.reason(answer.judgements[0].id) is None:
            self.losses += (
                RESTARTS if answer.verdict is Verdict.TIMED_OUT else self.subject.restarts - restarts
            )
        self.answers.append(answer)
        return answer

    def ask(self, problem: Problem, seconds: float, *, solve: bool = True) -> Answer:
        """The subject's answer, judged. Without `solve`, only by the checks that need no solver."""
        judge, line, start = judge_of(problem, self.declared), None, time.monotonic()
        try:
            line = self.subject.ask(problem, seconds)
            self.slowest = max(self.slowest, time.monotonic() - start)
            answer = judge.answer(line)
        except NoAnswer as fault:
            return Answer(problem, line, readable=False, judgements=[fault.judgement])
        if solve and (judge.solvable or (not self.generated and judge.attempt())):
            answer.judgements = [Judgement("answers", Verdict.RIGHT), *judge.judge(answer)]
        else:
            answer.judgements = [Judgement("answers", Verdict.CONSISTENT), *judge.alone(answer)]
        return answer

    def relations(
        self, answer: Answer, ask: Callable[[Problem], Answer], checks: Collection[str]
    ) -> Iterator[Judgement]:
        judge = judge_of(answer.problem, self.declared)
        for variant in variants(judge):
            # A variant whose own answer fails says more than the broken relation would.
            wanted = variant.check in checks and self.losses < RESTARTS
            if wanted and (other := ask(variant.problem)).verdict.passes:
                yield from relate(judge, answer, variant, other)

    def repeat(
        self, problem: Problem, like: Judgement, explain: Explanation, seconds: float
    ) -> Failure | None:
        """The same failure on another problem."""
        solve, seconds = like.check not in ("fixed point", *RELATIONS), min(seconds, self.timeout)
        answer = self.ask(problem, seconds, solve=solve)
        judgements = [explain(answer, judgement) for judgement in answer.judgements]
        if like.variant and answer.readable:
            judgements += self.relations(
                answer, lambda other: self.ask(other, seconds, solve=False), [like.check]
            )
        return next(((answer, j) for j in judgements if (j.id, j.check) == (like.id, like.check)), None)

    def finding(self, alike: list[Failure], explain: Explanation) -> Finding:
        first = min(
            alike, key=lambda f: (check_order(f[1].check), f[0].problem.nodes, len(f[0].problem.edges))
        )
        (answer, judgement), note = self.shrunk(first, explain)
        problem, judge = answer.problem, judge_of(answer.problem, self.declared)
        return Finding(
            judgement,
            problem,
            observed=answer.line,
            expected=judge.expected() if judge.solvable or (not self.generated and judge.attempt()) else None,
            count=len({answer for answer, _ in alike}),
            needs=_shared(problem, [answer.problem for answer, _ in alike]),
            snippet=self.subject.snippet(problem, self.declared),
            note=note,
        )

    def shrunk(self, first: Failure, explain: Explanation) -> tuple[Failure, str]:
        """The same failure on the smallest problem found, and what a reader must know about the search."""
        best, like, kind = first, first[1], judge_class(self.declared.task)
        hangs = like.verdict is Verdict.TIMED_OUT
        if hangs and not self.slowest:
            return first, "It answered no problem."
        if not kind.repeatable and first[0].readable:
            return first, ""
        self.progress(f"shrinking {like.id}")
        # A smaller problem may hang too, so it gets little more time than any answer has needed.
        patient = 1 + 10 * self.slowest if self.slowest else math.inf
        brief = 0.1 + 3 * self.slowest if hangs else patient
        deadline = min(self.deadline, time.monotonic() + (SHRINKING / 2 if hangs else SHRINKING))

        def fails(problem: Problem, seconds: float = brief) -> bool:
            nonlocal best
            failure = self.repeat(problem, like, explain, seconds)
            best = failure or best
            return failure is not None

        smallest, ended = kind.shrink(
            first[0].problem,
            lambda p: self.declared.supports(p) and fails(p),
            lambda: time.monotonic() < deadline,
        )
        note = "" if ended else "Shrinking ran out of time, so a smaller problem may fail too."
        if self.outcome.reason(like.id):
            return best, note
        for _ in range(1 if hangs else 3):
            self.subject.close()  # The snippet will start it afresh.
            if fails(smallest, patient):
                return best, note
        return first, "Asked alone, it passed: the failure depends on chance or on earlier problems."


def _shared(smallest: Problem, failures: list[Problem]) -> list[str]:
    """The features that every failure has. A few failures would share some by chance."""
    shared = set(features(smallest) if len(failures) >= 5 else ()) - {"labels"}
    for problem in failures:
        shared = shared and shared & set(features(problem))
    return sorted(shared)
