"""One check: put the problems, try the controls, find the cause of the failures, and shrink each."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice, tee

from lpsbm.solvers.tasks import Problem

from .asking import Examiner
from .declaration import Declaration
from .diagnose import diagnose
from .diagnose.controls import Control, controls, corruptions, shown_in
from .diagnose.doubts import doubt
from .findings import Failure, Shrinker
from .judge import judge_class, judge_of
from .judge.answers import Answer
from .judge.heuristics import EasyProblems, baselines, judged_together, mostly_beats_chance
from .outcome import Outcome
from .verdicts import RELATIONS, Verdict

RELATED = 6
"""One generated problem in this many is also asked in its variants."""
FEW = 20
"""This many generated problems catch most junk."""
RESTARTS = 4
"""A run ends when a child has been lost this often or an answer does not come, unless that is known."""


class _CutShortError(Exception):
    """No more problems can be put."""


class Run:
    def __init__(
        self, examiner: Examiner, outcome: Outcome, budget: float | None, progress: Callable[[str], None]
    ) -> None:
        self.examiner, self.outcome, self.progress = examiner, outcome, progress
        self.declared, self.kind = outcome.declared, judge_class(outcome.declared.task)
        self.graded = self.kind.is_graded(self.declared)
        self.start = time.monotonic()
        self.deadline = self.start + (budget or math.inf)
        self.answers: list[Answer] = []
        self.easy_answers: list[Answer] = []
        self.pooled: list[Failure] = []
        """The failures that only many answers together show."""
        self.losses = self.asked = 0

    def over(self, problems: list[Problem]) -> None:
        """Fill in the outcome."""
        outcome = self.outcome
        try:
            outcome.doubt = doubt(self.examiner, self.survey(problems))
            self.try_controls(problems, self.grade() if self.graded else None)
        except _CutShortError as reason:
            outcome.cut_short = f"{reason} after {self.asked:,} of {len(problems):,} problems"
        answers = self.answers + self.easy_answers
        shrinker = Shrinker(self.examiner, diagnose(self.declared, answers), self.deadline)
        failures: dict[str, list[Failure]] = {}
        for answer in answers:
            answer.judgements = [shrinker.explain(answer, judgement) for judgement in answer.judgements]
            for judgement in answer.judgements:
                if not judgement.verdict.passes:
                    failures.setdefault(judgement.id, []).append((answer, judgement))
        for name, alike in failures.items():
            self.progress(f"shrinking {name}")
            outcome.findings.append(shrinker.failure(alike, known=bool(outcome.reason(name))))
        if self.graded:
            self.sum_up_gaps(shrinker)
        outcome.findings.sort(key=lambda finding: -finding.verdict.rank)
        outcome.count(self.answers, self.easy_answers)
        outcome.seconds = time.monotonic() - self.start

    def survey(self, problems: list[Problem]) -> list[Answer]:
        """The answers to these problems. Some are asked in their variants too."""
        answers = []
        for i, problem in enumerate(problems):
            self.progress(f"problem {i + 1:,} of {len(problems):,}")
            self.answers.append(answer := self.ask(problem))
            answers.append(answer)
            self.asked += 1
            sampled = i % RELATED == 0 and problem.nodes <= 12
            unsure = answer.verdict in (Verdict.CONSISTENT, Verdict.UNCHECKED)
            if answer.verdict.passes and (sampled or unsure or self.examiner.own):
                answer.judgements += list(self.examiner.relations(answer, self.ask_variant, RELATIONS))
        return answers

    def ask(self, problem: Problem, solve: bool = True, declared: Declaration | None = None) -> Answer:
        if time.monotonic() >= self.deadline:
            raise _CutShortError("the budget ran out")
        if self.losses >= RESTARTS:
            raise _CutShortError("it crashed or stalled, so the check ended")
        subject = self.examiner.subject
        restarts = subject.restarts
        answer = self.examiner.ask(problem, math.inf, solve=solve, declared=declared)
        if not answer.readable and self.outcome.reason(answer.judgements[0].id) is None:
            self.losses += RESTARTS if answer.verdict is Verdict.TIMED_OUT else subject.restarts - restarts
        return answer

    def ask_variant(self, problem: Problem) -> Answer:
        self.answers.append(answer := self.ask(problem, judge_of(problem, self.declared).solvable))
        return answer

    def ask_easy(self, problem: Problem) -> Answer:
        """The limit on the gap is not for easy problems, whose weights may be huge."""
        self.easy_answers.append(answer := self.ask(problem, declared=replace(self.declared, max_gap=None)))
        return answer

    def grade(self) -> EasyProblems | None:
        """Hold a heuristic to easy problems: ours, or those among the user's."""
        if self.examiner.own:
            self.pooled += judged_together(self.declared, self.answers)
            return None
        self.pooled += mostly_beats_chance(self.examiner.on_large)
        self.progress("easy problems")
        easy = EasyProblems(self.declared, self.outcome.seed)
        for answer, judgement in easy.judged(self.ask_easy):
            self.pooled.append((answer, judgement))
            if not judgement.verdict.passes and not self.outcome.reason(judgement.id):
                break  # Most later groups would fail for the same reason.
        return easy

    def try_controls(self, problems: list[Problem], easy: EasyProblems | None) -> None:
        """See that junk fails under this declaration. If too few problems were put for that, put more."""
        own, judging = self.examiner.own, partial(judge_of, declared=self.declared)
        if (own and self.graded) or not any(answer.readable for answer in self.answers):
            return
        self.progress("negative controls")
        # The problems that were put may be too few or too plain to tell. Then others test the declaration.
        few, usual, seed = [] if own else problems, self.kind.cases, self.outcome.seed
        counts = [] if len(few) >= usual else [min(FEW, usual), usual]
        drawn: Iterator[Problem] = (
            p for count in counts for p in self.kind.problems(self.declared, count, seed)
        )

        def spare() -> Iterator[Problem]:
            """Those others from their start. Each is drawn once, when it is first needed."""
            nonlocal drawn
            drawn, again = tee(drawn)
            return again

        shown = shown_in(chain(few, islice(spare(), min(FEW, usual) if len(few) < FEW else 0)))
        junk = list(controls(self.declared, self.answers, shown))
        for control in junk + list(corruptions(self.declared, self.answers)):
            fails_easy = easy and control in junk and self.fails_easy(control, easy)
            if fails_easy or control.caught_on(judging, few):
                self.outcome.controls.append(control.name)
            elif telling := control.caught_on(judging, spare()):
                self.outcome.controls.append(control.name)
                if not own:
                    self.answers.append(self.ask(telling))
            elif control in junk:
                self.outcome.survivor = control.name
                return

    def fails_easy(self, control: Control, easy: EasyProblems) -> bool:
        """Whether junk fails the easy problems, with more of them if need be."""
        answers: list[Answer] = []

        def junk(problem: Problem) -> Answer:
            answer = control.answer(partial(judge_of, declared=easy.declared), problem)
            assert answer is not None  # An easy problem has an answer.
            answers.append(answer)
            return answer

        loses_to_chance = any(not judgement.verdict.passes for _, judgement in easy.judged(junk))
        if loses_to_chance or not all(answer.verdict.passes for answer in answers):
            return True
        if group := easy.against(control.name, junk):
            self.pooled += group.judged(self.ask_easy, {})
        return group is not None

    def sum_up_gaps(self, shrinker: Shrinker) -> None:
        outcome = self.outcome
        gaps = [(a, j) for a in self.answers for j in a.judgements if j.gap is not None and j.verdict.passes]
        outcome.gaps = [judgement.gap for _, judgement in gaps if judgement.gap is not None]
        outcome.baselines = baselines(self.declared, self.answers)
        for answer, judgement in self.pooled:
            answer.judgements.append(judgement)
            if not judgement.verdict.passes:
                outcome.findings.append(shrinker.example((answer, judgement)))
        finite = [(answer, j) for answer, j in gaps if j.gap and j.gap < math.inf]
        if finite and not outcome.problems:
            self.progress("shrinking the worst case")
            outcome.worst = shrinker.worst_gap(max(finite, key=lambda failure: failure[1].gap or 0))
