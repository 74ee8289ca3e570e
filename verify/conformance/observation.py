"""One problem, what the implementation answered, and what that was judged to be."""

from dataclasses import dataclass

from .problems import Problem
from .references import Reference
from .replies import Reply
from .verdicts import Judgement, Verdict, worst


@dataclass(eq=False)
class Observation:
    reference: Reference
    answer: object
    """As it came."""
    reply: Reply | None
    judgements: list[Judgement]
    solved: bool
    """Whether the right answer is known."""

    @property
    def problem(self) -> Problem:
        return self.reference.problem

    @property
    def worst(self) -> Verdict:
        return worst(judgement.verdict for judgement in self.judgements)
