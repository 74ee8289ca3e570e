"""Why answers are wrong. One answer fits many explanations, so an explanation must fit the whole run."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..declaration import Declaration
from ..judge import judge_class, judge_of
from ..judge.answers import Answer
from ..judge.base import Mistake
from ..judge.scores import Scores
from ..verdicts import Judgement, Verdict
from .mistakes import mistaken_judge, mistakes
from .truncation import Truncation, misses

EVIDENCE = 3
"""How many wrong answers a mistake must explain."""
_MISTAKEN = (Verdict.WRONG, Verdict.SIZES)

Explanation = Callable[[Answer, Judgement], Judgement]
"""Gives a failure its cause and its final verdict, where they fit it."""


def diagnose(declared: Declaration, answers: Sequence[Answer]) -> Explanation:
    def judged(answer: Answer) -> bool:
        return answer.readable and judge_of(answer.problem, declared).solvable

    def fits(mistake: Mistake, answer: Answer) -> bool:
        judge = mistaken_judge(mistake, answer.problem, replace(declared, heuristic=False))
        return judge is None or judge.accepts(answer.bare())

    wrong = [answer for answer in answers if judged(answer) and answer.verdict in _MISTAKEN]
    right = [answer for answer in answers if judged(answer) and answer.verdict.passes]
    telling = [a for a in wrong[: 20 * EVIDENCE] if not judge_of(a.problem, declared).accepts(a.bare())]
    suspects = mistakes(declared.task) if len(telling) >= EVIDENCE else []
    found = next((mistake for mistake in suspects if all(fits(mistake, a) for a in wrong + right)), None)
    missed = [answer for answer in wrong if any(map(misses, answer.judgements))]
    truncation = Truncation(declared, missed, right) if judge_class(declared.task) is Scores else None

    def explain(answer: Answer, judgement: Judgement) -> Judgement:
        if judgement.verdict not in _MISTAKEN or not judged(answer):
            return judgement
        if not found:
            return truncation(answer, judgement) if truncation and missed else judgement
        if not fits(found, answer):
            return judgement
        verdict, lead = (
            (Verdict.FORMULA, "It computes") if found.formula else (judgement.verdict, "In every answer,")
        )
        return judgement._replace(
            verdict=verdict, detail=f"{judgement.detail}. {lead} {found.text}", cause=found.name
        )

    return explain
