"""One check: put the problems, judge the answers, find the cause of the failures, and shrink each."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

from .declaration import features
from .diagnosis import Explanation, diagnose
from .observation import Observation
from .outcome import Finding, Outcome
from .problems import VOTES, Problem
from .references import reference, solvable
from .relations import Variant, relate, variants
from .replies import read
from .shrinking import shrink
from .subject import Subject
from .verdicts import CHECKS, RELATIONS, Fault, Judgement, Verdict

RELATED = 6
"""One generated problem in this many is also asked in its variants."""
RESTARTS = 4
"""A run ends when a child has been lost this often or an answer does not come, unless that is known."""
SHRINKING = 10.0
"""Seconds, for each finding."""


class _Trial(NamedTuple):
    seen: Observation
    judgement: Judgement
    other: Observation | None = None
    """For a relation, the variant."""


def _failures(trials: list[_Trial]) -> list[list[_Trial]]:
    """Grouped by id, the worst group first."""
    groups: dict[str, list[_Trial]] = {}
    for trial in trials:
        # Where the oracle faults the variant, that says more than the broken relation.
        if not trial.judgement.verdict.passes and (trial.other is None or trial.other.worst.passes):
            groups.setdefault(trial.judgement.id, []).append(trial)
    return sorted(groups.values(), key=lambda alike: -alike[0].judgement.verdict.rank)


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
        self.observations: list[Observation] = []
        self.trials: list[_Trial] = []
        self.slowest = 0.0
        """Of the answers that came."""

    def over(self, problems: list[Problem]) -> None:
        """Fill in the outcome."""
        outcome = self.outcome
        outcome.cut_short = self.survey(problems)
        explain = diagnose(self.declared, self.observations)
        trials = [trial._replace(judgement=explain(trial.seen, trial.judgement)) for trial in self.trials]
        outcome.count([(id(trial.seen), trial.judgement) for trial in trials])
        outcome.findings = [self.finding(alike, explain) for alike in _failures(trials)]
        outcome.seconds = time.monotonic() - self.start

    def survey(self, problems: list[Problem]) -> str:
        """Put each problem. This returns why some were left out, if any were."""
        for i, problem in enumerate(problems):
            if time.monotonic() >= self.deadline:
                return f"the budget ran out after {i:,} of {len(problems):,} problems"
            self.progress(f"problem {i + 1:,} of {len(problems):,}")
            seen = self.record(problem)
            related = (
                not self.generated or (i % RELATED == 0 and problem.nodes <= 12) or not solvable(problem)
            )
            for variant in variants(problem, self.declared) if related and seen.worst.passes else ():
                if not self.lost and (trial := self.relation(seen, variant, self.record(variant.problem))):
                    self.trials.append(trial)
            if self.lost and i + 1 < len(problems):
                return (
                    f"it crashed or stalled, so the check ended after {i + 1:,} of {len(problems):,} problems"
                )
        return ""

    @property
    def lost(self) -> bool:
        return self.losses >= RESTARTS

    def record(self, problem: Problem) -> Observation:
        restarts, seen = self.subject.restarts, self.observe(problem, self.timeout)
        if seen.reply is None and self.outcome.reason(seen.judgements[0].id) is None:
            self.losses += RESTARTS if seen.worst is Verdict.TIMED_OUT else self.subject.restarts - restarts
        self.observations.append(seen)
        self.trials += [_Trial(seen, judgement) for judgement in seen.judgements]
        return seen

    def observe(self, problem: Problem, seconds: float, *, solve: bool = True) -> Observation:
        right, answer = reference(problem, self.declared), None
        solved = solvable(problem) or (solve and not self.generated and right.attempt())
        try:
            start = time.monotonic()
            answer = self.subject.ask(problem, seconds)
            self.slowest = max(self.slowest, time.monotonic() - start)
            reply = read(problem, answer)
        except Fault as fault:
            return Observation(right, answer, None, [fault.judgement], solved)
        judged = right.judge(reply) if solve and solved else right.alone(reply)
        came = Judgement("answers", Verdict.RIGHT if solved or problem.task in VOTES else Verdict.CONSISTENT)
        return Observation(right, answer, reply, [came, *judged], solved)

    def relation(self, seen: Observation, variant: Variant, other: Observation) -> _Trial | None:
        judgement = (
            seen.reply
            and other.reply
            and relate(seen.problem, self.declared, seen.reply, variant, other.reply)
        )
        return _Trial(seen, judgement, other) if judgement else None

    def repeat(
        self, problem: Problem, like: Judgement, explain: Explanation, seconds: float
    ) -> _Trial | None:
        """The same failure on another problem."""
        solve, seconds = like.check not in ("fixed point", *RELATIONS), min(seconds, self.timeout)
        seen = self.observe(problem, seconds, solve=solve)
        trials: list[_Trial | None] = [_Trial(seen, explain(seen, own)) for own in seen.judgements]
        trials += [
            self.relation(seen, variant, self.observe(variant.problem, seconds, solve=False))
            for variant in (variants(problem, self.declared) if like.check in RELATIONS else ())
            if variant.check == like.check
        ]
        return next(
            (t for t in trials if t and (t.judgement.id, t.judgement.check) == (like.id, like.check)), None
        )

    def finding(self, alike: list[_Trial], explain: Explanation) -> Finding:
        def size(trial: _Trial) -> tuple[int, ...]:
            problem = trial.seen.problem
            return CHECKS.index(trial.judgement.check), problem.nodes, len(problem["edges"])

        first = best = min(alike, key=size)
        like, hangs = first.judgement, first.judgement.verdict is Verdict.TIMED_OUT
        self.progress(f"shrinking {like.id}")
        # A smaller problem may hang too, so it gets little more time than any answer has needed.
        patient = 1 + 10 * self.slowest if self.slowest else math.inf
        brief = 0.1 + 3 * self.slowest if hangs else patient
        deadline = min(self.deadline, time.monotonic() + SHRINKING / (1 + hangs))

        def fails(problem: Problem) -> bool:
            nonlocal best
            best = (trial := self.repeat(problem, like, explain, brief)) or best
            return trial is not None

        def fails_afresh() -> bool:
            """As the snippet will run it."""
            nonlocal best
            self.subject.close()
            best = (trial := self.repeat(best.seen.problem, like, explain, patient)) or best
            return trial is not None

        if hangs and not self.slowest:
            note = "It answered no problem."
        else:
            ended = shrink(first.seen.problem, self.declared, fails, lambda: time.monotonic() < deadline)
            note = "" if ended else "Shrinking ran out of time, so a smaller problem may fail too."
            if not self.outcome.reason(like.id) and not any(fails_afresh() for _ in range(1 if hangs else 3)):
                best, note = (
                    first,
                    "Asked alone, it passed: the failure depends on chance or on earlier problems.",
                )
        problem = best.seen.problem
        return Finding(
            best.judgement,
            problem,
            observed=best.seen.answer,
            expected=best.seen.reference.expected() if best.seen.solved else None,
            variant=best.other.problem if best.other else None,
            count=len({id(trial.seen) for trial in alike}),
            needs=_shared(problem, [trial.seen.problem for trial in alike]),
            snippet=self.subject.snippet(problem, self.declared),
            note=note,
        )


def _shared(smallest: Problem, failures: list[Problem]) -> list[str]:
    """The features that every failure has. A few failures would share some by chance."""
    shared = set(features(smallest) if len(failures) >= 5 else ()) - {"labels"}
    for problem in failures:
        shared = shared and shared & set(features(problem))
    return sorted(shared)
