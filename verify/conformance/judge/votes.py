"""Majority votes. Many answers are right: those that another round of voting could leave as they are."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from random import Random

import numpy as np

from lpsbm.solvers.models.fields import Ints, quote

from ..verdicts import Judgement, Verdict
from .answers import NO_CLASS, Answer, Line
from .base import Judge
from .comparing import at_fault, labels_kept


class Votes(Judge):
    options = ("heuristic", "keeps_loops", "renames")
    junk_names = ("constant", "random")
    partial = True

    @property
    def solvable(self) -> bool:
        return True

    @property
    def seeded(self) -> bool:
        """Whether the classes start from labels, and not with one for each node."""
        return self.problem.spec.takes("labels")

    @property
    def named_classes(self) -> bool:
        return self.seeded and not self.declared.renames

    def junk(self, random: Random) -> dict[str, Line]:
        labels, classes = self.problem.labels, self.problem.classes
        return {
            "constant": {"solutions": [[y or 0 for y in labels]]},
            "random": {"solutions": [[random.randrange(classes) if y is None else y for y in labels]]},
        }

    def expected(self) -> Line:
        """One fixed point. Each change gives a node its first class or lightens the cut, so this ends."""
        z = self.problem.y.tolist() if self.seeded else list(range(self.problem.nodes))
        while losers := self._outvoted(z):
            votes = self._votes(z, losers[0])
            z[losers[0]] = max(sorted(votes), key=votes.__getitem__)
        return {"status": "solved", "solutions": [[None if k == NO_CLASS else k for k in z]]}

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        assert answer.solutions is not None
        rows = np.array(list(map(self._named, answer.solutions)))
        yield (
            labels_kept(self.problem, replace(answer, solutions=rows), 0)
            if self.seeded
            else self._origins(rows)
        )
        for z in rows.tolist():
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

    def promises(self, relation: str) -> bool:
        return relation != "self-loop" or not self.declared.keeps_loops

    def _named(self, z: Ints) -> Ints:
        """Under `renames`, each class takes the label of its first labeled node, if no other class has."""
        if not self.declared.renames:
            return z
        names: dict[int, int] = {}
        for own, label in zip(z.tolist(), self.problem.labels, strict=True):
            if label is not None and own != NO_CLASS and label not in names.values():
                names.setdefault(own, label)
        return np.array([k if k == NO_CLASS else names.get(k, self.problem.classes + k) for k in z.tolist()])

    def _origins(self, rows: Ints) -> Judgement:
        """One community for all is a fixed point too, but voting cannot reach it on every graph.

        A node never follows neighbours that together weigh less than its heaviest edge. So two sets of nodes
        that follow nobody outside themselves never share a community.
        """
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        n = self.problem.nodes
        around: list[list[tuple[Fraction, int]]] = [[] for _ in range(n)]
        for u, v, weight in self.problem.edges:
            if u != v:
                around[u].append((weight, v))
                around[v].append((weight, u))
        follows = [(i, i) for i in range(n)]
        for i, edges in enumerate(map(sorted, around)):
            totals = accumulate(weight for weight, _ in edges)
            follows += [(i, j) for (_, j), total in zip(edges, totals, strict=True) if total >= edges[-1][0]]
        tails, heads = np.array(follows).T
        sets = connected_components(coo_array((np.ones(len(tails)), (tails, heads))), connection="strong")[1]
        closed = ~np.isin(sets, sets[tails[sets[tails] != sets[heads]]])
        for z in rows:
            if nodes := at_fault((z == NO_CLASS) & [bool(edges) for edges in around]):
                return Judgement("origins", Verdict.WRONG, f"node {nodes[0]} has no community", nodes)
            first: dict[int, int] = {}
            for j in at_fault(closed & (z != NO_CLASS)):
                if sets[i := first.setdefault(z[j], j)] != sets[j]:
                    detail = f"nodes {i} and {j} share a community, but no vote can carry one to both"
                    return Judgement("origins", Verdict.WRONG, detail, (i, j))
        return Judgement("origins", Verdict.RIGHT)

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
