"""Why answers are wrong.

One answer fits many explanations. So an explanation must fit the whole run, and must not fit junk.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from ..declaration import Declaration
from ..judge import judge_class, judge_of
from ..judge.answers import Answer
from ..judge.base import Mistake
from ..judge.scores import Scores
from ..verdicts import Judgement, Verdict
from .controls import rejects_junk
from .mistakes import mistaken_judge, suspects
from .truncation import Truncation, misses

EVIDENCE = 3
"""How many wrong answers a mistake must explain."""
_MISTAKEN = (Verdict.WRONG, Verdict.SIZES)

Explanation = Callable[[Answer, Judgement], Judgement]
"""Gives a failure its cause and its final verdict, where they fit it."""


def diagnose(declared: Declaration, answers: Sequence[Answer]) -> Explanation:
    exactly = replace(declared, heuristic=False, max_gap=None)

    def judged(answer: Answer) -> bool:
        return answer.readable and judge_of(answer.problem, declared).solvable

    def fits(mistake: Mistake, answer: Answer) -> bool:
        judge = mistaken_judge(mistake, answer.problem, exactly)
        return judge is None or judge.accepts(answer.bare())

    def explains(mistake: Mistake) -> bool:
        # A slip may well be blind to a feature, but a formula may not.
        judging = partial(mistaken_judge, mistake, declared=exactly)
        fitting = all(fits(mistake, answer) for answer in wrong + right)
        return fitting and rejects_junk(judging, exactly, wrong + right, blind=mistake.formula)

    wrong = [answer for answer in answers if answer.verdict in _MISTAKEN and judged(answer)]
    right = [answer for answer in answers if answer.verdict.passes and judged(answer)]
    telling = (answer for answer in wrong if not judge_of(answer.problem, declared).accepts(answer.bare()))
    enough = len(list(islice(telling, EVIDENCE))) == EVIDENCE
    found = next(filter(explains, suspects(declared)), None) if enough else None
    missed = [answer for answer in wrong if any(map(misses, answer.judgements))]
    truncation = Truncation(declared, missed, right) if judge_class(declared.task) is Scores else None

    def explain(answer: Answer, judgement: Judgement) -> Judgement:
        if judgement.verdict not in _MISTAKEN or not judged(answer):
            return judgement
        if not found:
            return truncation(answer, judgement) if truncation and missed else judgement
        if not fits(found, answer):
            return judgement
        if found.formula:
            return judgement._replace(
                verdict=Verdict.FORMULA,
                detail=f"{judgement.detail}. It computes {found.text}",
                cause=found.name,
            )
        lead, *rows = judgement.detail.split("\n")
        detail = "\n".join([f"{lead}. In every answer, {found.text}", *rows])
        return judgement._replace(detail=detail, cause=found.name)

    return explain
