"""Why a check in which nothing fails may still be no pass: its answers show too little."""

from functools import partial

from ..asking import Examiner
from ..judge import judge_class, judge_of
from ..judge.answers import Answer
from ..judge.comparing import NEAR_CHANCE
from ..judge.heuristics import judged_together
from ..verdicts import Verdict
from .controls import Control, controls


def doubt(examiner: Examiner, answers: list[Answer]) -> str:
    """The reason, if there is one."""
    large = [answer for answer in answers if not judge_of(answer.problem, examiner.declared).solvable]
    if examiner.own:  # The examiner has set each large one beside junk.
        name = "" if large else _junk_as_good(examiner, answers)
        advice = "take a harder problem or more draws, or declare a smaller tolerance or max_gap"
        return f"junk would pass on these problems too: {name}; {advice}" if name else ""
    if not any(answer.readable for answer in answers):
        return "no answer could be read, so nothing was compared"
    if large and all(answer.verdict is Verdict.UNCHECKED for answer in large):
        return "nothing could be compared on any graph past brute force; declare a smaller max_nodes"
    return ""


def _junk_as_good(examiner: Examiner, answers: list[Answer]) -> str:
    """Junk that passes on a user's own problems by the same slack that these answers need, if any."""
    declared, problems = examiner.declared, [answer.problem for answer in answers]
    kind = judge_class(declared.task)
    judging, strictly = partial(kind, declared=declared), partial(kind.strict, declared=declared)

    def needs_slack(answer: Answer) -> bool:
        judge = strictly(answer.problem)
        return judge.problem != answer.problem or not judge.accepts(answer)

    def is_as_good(control: Control) -> bool:
        junk = [answer for problem in problems if (answer := control.answer(judging, problem))]
        if not all(answer.verdict.passes for answer in junk):
            return False
        if not kind.is_graded(declared):
            return True
        judgements = [j for answer in junk for j in examiner.judged(judging(answer.problem), answer)]
        judgements += [j for _, j in judged_together(declared, junk)]
        # Where no assignment is possible, every gap is infinite, and junk gives no answer.
        answered = [answer.problem for answer in junk]
        gap = sum(answer.gap for answer in answers if answer.problem in answered)
        return all(j.verdict.passes for j in judgements) and gap >= NEAR_CHANCE * sum(a.gap for a in junk)

    if not all(answer.verdict.passes for answer in answers) or not any(map(needs_slack, answers)):
        return ""
    panel = controls(declared, answers, blinds=())
    return next((c.name for c in panel if is_as_good(c) and c.caught_on(strictly, problems)), "")
