"""What to do about a failure."""

from collections.abc import Iterator

from lpsbm.solvers.tasks import Problem

from ...generate.scope import features
from ..declaration import Declaration
from ..judge import judge_class
from ..verdicts import Judgement, Verdict

_BY_VERDICT = {
    Verdict.WIDE: "Improve the search, or declare a larger `max_gap`.",
    Verdict.WEAK: "Check the sign of the objective, and that each feature enters it. "
    "If the method cannot use one, declare that with `without`.",
    Verdict.EARLY: "Iterate for longer.",
    Verdict.FORMULA: "Change the code, or check it against the formula that it does compute.",
    Verdict.SIZES: "Keep the sizes exactly: an assignment with other sizes is no solution, however cheap.",
    Verdict.WRONG: "Repeat this problem in a debugger, and keep it as a test.",
    Verdict.NOT_FINITE: "Look for a division by a degree or a row sum of 0, or a logarithm of 0.",
    Verdict.GARBAGE: "Give exactly one answer for each problem, and send other output to standard error.",
    Verdict.CRASHED: "Fix the crash, or declare with `without` that such input is not supported.",
    Verdict.TIMED_OUT: "Look for a loop that does not end. "
    "If it is only slow, raise `timeout` or lower `max_nodes`.",
}
_BY_ID = {
    "garbage:unknown-field": "Leave the field out, or put it under `notes`, which is not read.",
    "timed-out:buffered": "Read one line at a time, and end and flush each answer line.",
    "wrong:figures": "Whatever an answer states must be true, even for a heuristic. Leave out an estimate.",
}
_BY_FEATURE = {
    "large-weights": "The weights sum past 2³¹: add them in 64 bits, or declare `without` large-weights.",
    "tiny-probabilities": "A product of these probabilities is below 1e-45: add logarithms, or declare "
    "`without` tiny-probabilities.",
    "self-loops": "It needs a self-loop to fail: ignore those, or declare `without` self-loops.",
}
_KEEPS_LOOPS = "It needs a self-loop to fail. Those are to be ignored, unless `keeps_loops` is declared."


def advice(judgement: Judgement, problem: Problem, declared: Declaration, shrunk: bool) -> Iterator[str]:
    """Sentences, the most particular first. A feature that outlasts shrinking is needed for the failure."""
    kind, task = judge_class(declared.task), problem.spec
    needed = features(judgement.variant or problem) if shrunk else []
    if judgement.check == "self-loop" and "self-loops" not in needed:
        needed.append("self-loops")
    for feature in filter(needed.__contains__, _BY_FEATURE):
        may_keep = feature == "self-loops" and kind.allows(task, "keeps_loops") and not declared.keeps_loops
        yield _KEEPS_LOOPS if may_keep else _BY_FEATURE[feature]
    yield _BY_ID.get(judgement.id, _BY_VERDICT.get(judgement.verdict, ""))
    if judgement.verdict is Verdict.EARLY and kind.allows(task, "steps"):
        yield "If the number of steps is part of the method, declare `steps`."
        yield "If the error is acceptable, declare a larger `tolerance`."
    if judgement.id == "wrong:fixed-point" and kind.table:
        yield "If the update moves it only a little, iterate for longer or declare a larger `tolerance`."
    if (
        judgement.id in ("wrong:optimum", "wrong:marginals")
        and kind.allows(task, "max_gap")
        and not declared.heuristic
    ):
        yield "If it is not meant to be exact, declare `heuristic`."
