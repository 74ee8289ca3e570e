"""From the answers that fail alike to one finding, on the smallest problem that shows it."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from lpsbm.solvers.models.fields import quote
from lpsbm.solvers.tasks import Problem

from ..generate.scope import features
from .asking import Examiner
from .declaration import Declaration
from .diagnose import Explanation
from .diagnose.advice import advice
from .judge import judge_class, judge_of
from .judge.answers import Answer
from .verdicts import RELATIONS, Judgement, NoAnswer, Verdict, check_order

SHRINKING = 10.0
"""The seconds that a failure may take to shrink. A hang and a heuristic's worst case get less."""
MAX_SHOWN = 2_000
"""A longer answer is cut to this many characters."""

Failure = tuple[Answer, Judgement]


@dataclass(frozen=True)
class Finding:
    """One kind of failure, on the smallest problem that was found to show it."""

    judgement: Judgement
    problem: Problem
    observed: object
    expected: dict[str, Any] | None
    """`None` past the reach of the oracle."""
    count: int
    """How many of the run's answers failed in this way."""
    needs: list[str]
    """The features that all of their problems have."""
    snippet: str
    advice: str

    @property
    def id(self) -> str:
        return self.judgement.id

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def variant(self) -> Problem | None:
        return self.judgement.variant

    def classes(self, line: Any) -> list[int | None] | None:
        """The class that an answer gives each node, if it can be drawn."""
        try:
            answer = judge_of(self.problem, Declaration(self.problem.task)).answer(line)
        except NoAnswer:
            return None
        if answer.solutions is not None:
            return [None if k < 0 else k for k in answer.solutions[0].tolist()]
        rows = () if answer.table is None else answer.table
        return [int(row.argmax()) if (row == row.max()).sum() == 1 else None for row in rows] or None

    def fields(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "check": self.judgement.check,
            "verdict": self.verdict.value,
            "detail": self.judgement.detail,
            "nodes": list(self.judgement.nodes),
            "count": self.count,
            "problem": dict(self.problem),
            "variant": self.variant and dict(self.variant),
            # As text, because an answer may hold NaN, which is no JSON.
            "observed": _text(self.observed),
            "expected": _text(self.expected),
            "observed_classes": self.classes(self.observed),
            "expected_classes": self.classes(self.expected),
            "needs": self.needs,
            "advice": self.advice,
            "snippet": self.snippet,
        }


@dataclass(frozen=True)
class Shrinker:
    """Makes the findings of one check, by putting smaller problems to its subject."""

    examiner: Examiner
    explain: Explanation
    deadline: float

    def failure(self, alike: list[Failure], *, known: bool) -> Finding:
        first = min(
            alike, key=lambda f: (check_order(f[1].check), f[0].problem.nodes, len(f[0].problem.edges))
        )
        like, examiner = first[1], self.examiner
        hangs = like.verdict is Verdict.TIMED_OUT
        if hangs and not examiner.slowest:
            return self._finding(first, alike, "It answered no problem.")
        if first[0].readable and not judge_class(examiner.declared.task).repeatable:
            return self._finding(first, alike)

        def same(judgement: Judgement) -> bool:
            return (judgement.id, judgement.check) == (like.id, like.check)

        # A smaller problem may hang too, so it gets little more time than any answer has needed.
        patience = 0.1 + 3 * examiner.slowest if hangs else self._patience
        best, ended = self._shrunk(first, same, patience, SHRINKING / 2 if hangs else SHRINKING)
        if not known and not any(self._afresh(best, same) for _ in range(1 if hangs else 3)):
            return self._finding(
                first, alike, "Asked alone, it passed: the failure depends on chance or on earlier problems."
            )
        note = "" if ended else "Shrinking ran out of time, so a smaller problem may fail too."
        return self._finding(best, alike, note, shrunk=ended)

    def worst_gap(self, first: Failure) -> Finding:
        """The smallest problem on which a heuristic's gap is as wide."""

        def as_wide(judgement: Judgement) -> bool:
            return judgement.verdict is Verdict.GAP and (first[1].gap or 0) <= (judgement.gap or 0) < math.inf

        return self.example(self._shrunk(first, as_wide, self._patience, SHRINKING / 10)[0])

    def example(self, failure: Failure) -> Finding:
        """A heuristic's answer that is no failure on its own. Its snippet allows no gap, so that it shows."""
        return self._finding(failure, [failure], declared=replace(self.examiner.declared, max_gap=0))

    @property
    def _patience(self) -> float:
        return 1 + 10 * self.examiner.slowest if self.examiner.slowest else math.inf

    def _shrunk(
        self, first: Failure, alike: Callable[[Judgement], bool], patience: float, seconds: float
    ) -> tuple[Failure, bool]:
        best, declared = first, self.examiner.declared
        deadline = min(self.deadline, time.monotonic() + seconds)

        def fails(problem: Problem) -> bool:
            nonlocal best
            failure = self._repeat(problem, first[1], alike, patience) if declared.supports(problem) else None
            best = failure or best
            return failure is not None

        _, ended = judge_class(declared.task).shrink(
            first[0].problem, fails, lambda: time.monotonic() < deadline
        )
        return best, ended

    def _afresh(self, failure: Failure, alike: Callable[[Judgement], bool]) -> bool:
        """Whether it fails in a new process too, as it must for the snippet."""
        self.examiner.subject.close()
        return self._repeat(failure[0].problem, failure[1], alike, self._patience) is not None

    def _repeat(
        self, problem: Problem, like: Judgement, alike: Callable[[Judgement], bool], seconds: float
    ) -> Failure | None:
        examiner = self.examiner
        answer = examiner.ask(problem, seconds, solve=like.check not in RELATIONS)
        judgements = [self.explain(answer, judgement) for judgement in answer.judgements]
        if like.variant and answer.readable:
            judgements += examiner.relations(
                answer, lambda other: examiner.ask(other, seconds, solve=False), [like.check]
            )
        return next(((answer, judgement) for judgement in judgements if alike(judgement)), None)

    def _finding(
        self,
        failure: Failure,
        alike: list[Failure],
        note: str = "",
        *,
        shrunk: bool = False,
        declared: Declaration | None = None,
    ) -> Finding:
        (answer, judgement), examiner = failure, self.examiner
        problem, judge = answer.problem, judge_of(answer.problem, examiner.declared)
        needs = _shared(problem, [answer.problem for answer, _ in alike]) if judge.repeatable else []
        sentences = [note, f"Every such failure has {' and '.join(needs)}." if needs else ""]
        sentences += advice(judgement, problem, examiner.declared, shrunk)
        observed, expected = answer.line, None
        if not judge.repeatable:
            # A thousand draws would bury the finding, and what was drawn for the problem can be drawn again.
            observed = None if answer.readable else observed
            bare = problem.but({judge.drawn: None}) if judge.drawn else problem
            problem = bare if judge.complete(bare) == problem else problem
        elif judge.solvable or (answer.readable and examiner.can_solve(judge)):
            expected = judge.expected()
        return Finding(
            judgement,
            problem,
            observed=observed,
            expected=expected,
            count=len({answer for answer, _ in alike}),
            needs=needs,
            snippet=examiner.subject.snippet(problem, declared or examiner.declared),
            advice=" ".join(filter(None, sentences)),
        )


def _shared(smallest: Problem, failures: list[Problem]) -> list[str]:
    """The features that every failure has. A few failures would share some by chance."""
    shared = set(features(smallest) if len(failures) >= 5 else ()) - {"labels"}
    for problem in failures:
        shared = shared and shared & set(features(problem))
    return sorted(shared)


def _text(answer: object) -> str:
    try:
        text = "" if answer is None else json.dumps(answer, ensure_ascii=False)
    except (RecursionError, TypeError):
        text = quote(answer)
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "…"
