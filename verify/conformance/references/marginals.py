"""The posterior tasks."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from lpsbm.solvers import Posterior, posterior

from ..replies import Reply
from ..verdicts import Judgement, Verdict
from .base import (
    MAX_TRIED,
    Line,
    Reference,
    at_fault,
    compare,
    figure,
    figures,
    labels_kept,
    short,
    undefined,
)


class Marginals(Reference):
    @cached_property
    def exact(self) -> Posterior:
        return posterior(self.problem.model, time_limit=self.time_limit)

    def attempt(self) -> bool:
        return self.problem.nodes <= MAX_TRIED and self.exact.status != "stopped"

    def expected(self) -> Line:
        exact = self.exact if self.time_limit else posterior(self.problem.model, time_limit=None, exact=True)
        line = exact.fields()
        return {name: value for name, value in line.items() if name != "engine"}

    def alone(self, reply: Reply) -> Iterator[Judgement]:
        if (table := reply.table) is None:
            return
        tolerance = self.declared.tolerance
        if self.problem.task == "lsbm_posterior":
            yield labels_kept(self.problem, reply, tolerance)
        lawless = (table < -tolerance).any(axis=1) | (abs(table.sum(axis=1) - 1) > tolerance * table.shape[1])
        if nodes := at_fault(lawless):
            detail = f"node {nodes[0]} has {short(table[nodes[0]])}, which is no probability law"
            yield Judgement("marginals", Verdict.WRONG, detail, nodes)

    def judge(self, reply: Reply) -> Iterator[Judgement]:
        exact, declared = self.exact, self.declared
        if reply.table is None or exact.marginals is None or exact.log_evidence is None:
            yield undefined("marginals", exact.status == "solved", reply, declared.heuristic)
            return
        yield from (basics := list(self.alone(reply)))
        if not all(judgement.verdict.passes for judgement in basics):
            return
        judgement = compare("marginals", reply.table, np.asarray(exact.marginals, float), declared.tolerance)
        if declared.heuristic:
            verdict = judgement.verdict if judgement.verdict.passes else Verdict.GAP
            yield Judgement("marginals", verdict, gap=judgement.gap or 0)
            return
        yield judgement
        if judgement.verdict.passes and (stated := reply.figures.get("log_evidence")) is not None:
            yield figures([figure("log_evidence", stated, exact.log_evidence, declared.tolerance)])
