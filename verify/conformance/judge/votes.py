"""Majority votes. Many answers are right: those that another round of voting could leave as they are."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from lpsbm.solvers.models.fields import quote

from ..verdicts import Judgement, Verdict
from .answers import NO_CLASS, Answer, Line
from .base import Judge
from .comparing import labels_kept


class Votes(Judge):
    options = ("heuristic", "keeps_loops")
    partial = True

    @property
    def solvable(self) -> bool:
        return True

    @property
    def seeded(self) -> bool:
        """Whether the classes start from labels, and not with one for each node."""
        return self.problem.spec.takes("labels")

    def expected(self) -> Line:
        """One fixed point. Each change gives a node its first class or lightens the cut, so this ends."""
        z = self.problem.y.tolist() if self.seeded else list(range(self.problem.nodes))
        while losers := self._outvoted(z):
            votes = self._votes(z, losers[0])
            z[losers[0]] = max(sorted(votes), key=votes.__getitem__)
        return {"status": "solved", "solutions": [[None if k == NO_CLASS else k for k in z]]}

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        if self.seeded:
            yield labels_kept(self.problem, answer, 0)
        for z in () if answer.solutions is None else answer.solutions.tolist():
            if losers := self._outvoted(z):
                node, votes = losers[0], self._votes(z, losers[0])
                own = "no class" if z[node] == NO_CLASS else f"class {z[node]}"
                winner = max(votes, key=votes.__getitem__)
                detail = (
                    f"node {node} has {own}, with votes of weight {quote(votes.get(z[node], 0))}, "
                    f"but class {winner} has {quote(votes[winner])}"
                )
                yield Judgement(
                    "fixed point", Verdict.EARLY if answer.stopped else Verdict.WRONG, detail, losers
                )
                return
        yield Judgement("fixed point", Verdict.RIGHT)

    def alone(self, answer: Answer) -> Iterator[Judgement]:
        return self.judge(answer)

    def promises(self, relation: str) -> bool:
        return relation != "self-loop" or not self.declared.keeps_loops

    def _votes(self, z: list[int], node: int) -> dict[int, Fraction]:
        votes: dict[int, Fraction] = defaultdict(Fraction)
        for other, weight in self.problem.neighbours[node].items():
            if z[other] != NO_CLASS and (other != node or self.declared.keeps_loops):
                votes[z[other]] += weight
        return votes

    def _outvoted(self, z: list[int]) -> tuple[int, ...]:
        problem = self.problem
        voting = (problem.y < 0) & (problem.reached | (not self.seeded))
        tallies = ((i, self._votes(z, i)) for i in voting.nonzero()[0].tolist())
        return tuple(i for i, votes in tallies if votes.get(z[i], 0) < max(votes.values(), default=0))
