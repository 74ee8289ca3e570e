"""The posterior tasks."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from lpsbm.solvers import Posterior, posterior

from ..verdicts import Judgement, Verdict
from .answers import Answer, Line
from .base import MAX_TRIED, Judge
from .comparing import (
    ONE_UNDEFINED,
    at_fault,
    compare,
    figure,
    figures,
    has_pins,
    labels_kept,
    short,
    undefined,
)


class Marginals(Judge):
    table = "marginals"
    states = ("marginals", "log_evidence")
    options = ("heuristic",)
    listable = True

    @cached_property
    def exact(self) -> Posterior:
        return posterior(self.problem.model, time_limit=self.time_limit)

    def attempt(self) -> bool:
        return self.problem.nodes <= MAX_TRIED and self.exact.status != "stopped"

    def expected(self) -> Line:
        exact = self.exact if self.time_limit else posterior(self.problem.model, time_limit=None, exact=True)
        line = exact.fields()
        return {name: value for name, value in line.items() if name != "engine"}

    def alone(self, answer: Answer) -> Iterator[Judgement]:
        if (table := answer.table) is None:
            return
        tolerance = self.declared.tolerance
        if has_pins(self.problem):
            yield labels_kept(self.problem, answer, tolerance)
        lawless = (table < -tolerance).any(axis=1) | (abs(table.sum(axis=1) - 1) > tolerance * table.shape[1])
        if nodes := at_fault(lawless):
            detail = f"node {nodes[0]} has {short(table[nodes[0]])}, which is no probability law"
            yield Judgement("marginals", Verdict.WRONG, detail, nodes)

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        exact, declared = self.exact, self.declared
        if answer.table is None or exact.marginals is None or exact.log_evidence is None:
            yield undefined("marginals", exact.status == "solved", answer, declared.heuristic)
            return
        yield from (basics := list(self.alone(answer)))
        if not all(judgement.verdict.passes for judgement in basics):
            return
        judgement = compare("marginals", answer.table, np.asarray(exact.marginals, float), declared.tolerance)
        if declared.heuristic:
            verdict = judgement.verdict if judgement.verdict.passes else Verdict.GAP
            yield Judgement("marginals", verdict, gap=judgement.gap or 0)
            return
        yield judgement
        if judgement.verdict.passes and (stated := answer.figures.get("log_evidence")) is not None:
            yield figures([figure("log_evidence", stated, exact.log_evidence, declared.tolerance)])

    def promises(self, relation: str) -> bool:
        return relation != "isolated node"  # Its missing edges are evidence.

    def difference(self, first: Answer, second: Answer) -> str | None:
        if self.declared.heuristic:
            return None
        if first.table is None or second.table is None:
            return None if first.undefined == second.undefined else ONE_UNDEFINED
        return compare("marginals", second.table, first.table, 2 * self.declared.tolerance).detail
