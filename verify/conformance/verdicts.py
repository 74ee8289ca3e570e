"""What can be said about one answer."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from lpsbm.solvers.tasks import Problem


class Verdict(StrEnum):
    """From the best to the worst. Those up to `GAP` are no failures."""

    RIGHT = "right"
    TIE = "valid tie"
    CLOSE = "within tolerance"
    CONSISTENT = "not contradicted"
    """Past the reach of the oracle, by the checks that need no solver."""
    UNCHECKED = "not checked"
    """Nothing could be compared. It is no failure, but a check of a user's problem does not pass with it."""
    GAP = "gap"
    WIDE = "gap past the limit"
    WEAK = "no better than chance"
    EARLY = "stopped too early"
    FORMULA = "another formula"
    SIZES = "breaks the sizes"
    WRONG = "wrong"
    NOT_FINITE = "not finite"
    GARBAGE = "garbage"
    CRASHED = "crashed"
    TIMED_OUT = "timed out"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def passes(self) -> bool:
        return self.rank <= Verdict.GAP.rank


_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=lambda verdict: verdict.rank, default=Verdict.RIGHT)


RELATIONS = ("renumber", "rename", "isolated node", "self-loop")
_FIRST = ("answers", "labels kept", "sizes", "optimum", "classes", "scores", "marginals", "fixed point")
_LAST = ("figures", *RELATIONS)


def check_order(check: str) -> int:
    """Where a check stands when several are shown."""
    order = (*_FIRST, "any other", *_LAST)
    return order.index(check if check in order else "any other")


class Judgement(NamedTuple):
    """The result of one check of one answer."""

    check: str
    verdict: Verdict
    detail: str = ""
    nodes: tuple[int, ...] = ()
    """Those that are at fault."""
    gap: float | None = None
    """How far a heuristic is from the exact answer."""
    cause: str = ""
    """One word for the mistake, where it is known."""
    variant: Problem | None = None
    """For a relation between two answers, the second problem."""

    @property
    def id(self) -> str:
        """Failures with the same id are one finding."""
        return f"{self.verdict}:{self.cause or self.check}".replace(" ", "-")


class NoAnswer(Exception):
    """There is no answer to judge."""

    def __init__(self, verdict: Verdict, detail: str, cause: str = "", nodes: tuple[int, ...] = ()) -> None:
        self.judgement = Judgement("answers", verdict, detail, nodes, cause=cause)


def crash(detail: str) -> NoAnswer:
    """Crashes are told apart by the last name of an error that they quote."""
    names = re.findall(r"\b[A-Z]\w*(?:Error|Exception)\b", detail)
    return NoAnswer(Verdict.CRASHED, detail, names[-1] if names else "")
