"""The posterior tasks."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from random import Random

import numpy as np

from lpsbm.solvers import Posterior, posterior

from ..verdicts import Judgement, Verdict
from .answers import Answer, Floats, Line
from .base import Judge
from .comparing import (
    at_fault,
    beats_chance,
    compare,
    figure,
    figures,
    has_pins,
    labels_kept,
    misnamed,
    one_undefined,
    short,
    undefined,
    within_limit,
)
from .formulas import normalised

_LEAST_LOG = -700
"""A probability with a smaller logarithm may be 0 as a float."""


class Marginals(Judge):
    table = "marginals"
    states = ("marginals", "log_evidence", "evidence", "argmax", "together")
    options = ("heuristic", "max_gap")
    junk_names = ("constant", "random", "reversed")
    listable = True

    @cached_property
    def exact(self) -> Posterior:
        return posterior(self.problem.model, time_limit=self.time_limit)

    def attempt(self) -> bool:
        return self.exact.status != "stopped"

    def expected(self) -> Line:
        exact = self.exact if self.time_limit else posterior(self.problem.model, time_limit=None, exact=True)
        return {name: value for name, value in exact.fields().items() if name != "engine"}

    def right_lines(self) -> Iterable[Line]:
        return [self.exact.fields()]

    def junk(self, random: Random) -> dict[str, Line]:
        n, k = self.problem.nodes, self.problem.classes
        tables = {
            "constant": np.ones((n, k)),
            "random": np.array([random.random() for _ in range(n * k)]).reshape(n, k),
        }
        if self.solvable and self.exact.marginals is not None:
            tables["reversed"] = 1 + 1e-9 - np.asarray(self.exact.marginals, float)
        y = self.problem.y[:, None]
        pinned = (y >= 0) & has_pins(self.problem)
        laws = {name: np.where(pinned, y == np.arange(k), normalised(t)) for name, t in tables.items()}
        return {name: {"marginals": law.tolist()} for name, law in laws.items()}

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
        if "argmax" in answer.figures:
            best = table >= table.max(axis=1, keepdims=True) - 2 * tolerance
            yield figures(misnamed(answer.figures["argmax"], best, table))

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        exact, declared = self.exact, self.declared
        yield from (basics := list(self.alone(answer)))
        if answer.table is None or exact.marginals is None:
            yield undefined("marginals", exact.status == "solved", answer, declared.heuristic)
            if answer.figures.get("evidence") or answer.figures.get("log_evidence", -math.inf) != -math.inf:
                yield figures(["it states an evidence, but every assignment has probability 0"])
            return
        if not all(judgement.verdict.passes for judgement in basics):
            return
        judgement = compare("marginals", answer.table, np.asarray(exact.marginals, float), declared.tolerance)
        if declared.heuristic and judgement.verdict.passes:
            judgement = judgement._replace(gap=0)
        elif declared.heuristic:
            judgement = within_limit(judgement, declared)
        yield judgement
        if judgement.verdict.passes and answer.figures.keys() & {"evidence", "log_evidence"}:
            yield figures(self._misstated(answer))
        if judgement.verdict.passes and "together" in answer.figures:
            yield self._together(answer.figures["together"])

    def against_chance(self, answer: Answer) -> Iterator[Judgement]:
        if answer.table is None or self.exact.marginals is None:
            return
        truth = np.asarray(self.exact.marginals, float)
        chance, own = (((table - truth) ** 2).sum(axis=1) for table in (1 / truth.shape[1], answer.table))
        # Only where most nodes are all but certain is an even guess clearly bad.
        if chance.mean() > 0.3:
            yield beats_chance("squared error", own.sum(), chance.sum(), at_fault(own > chance))

    def promises(self, relation: str) -> bool:
        return relation != "isolated node"  # Its missing edges are evidence.

    def difference(self, first: Answer, second: Answer) -> Judgement | None:
        if self.declared.heuristic:
            return None
        if first.table is None or second.table is None:
            return one_undefined(first, second)
        return compare("marginals", second.table, first.table, 2 * self.declared.tolerance)

    def _misstated(self, answer: Answer) -> Iterator[str]:
        stated, tolerance, truth = answer.figures, self.declared.tolerance, self.exact.log_evidence
        assert truth is not None
        if "log_evidence" in stated:
            yield figure("log_evidence", stated["log_evidence"], truth, tolerance)
        if "evidence" in stated and (stated["evidence"] or truth > _LEAST_LOG):
            top, bottom = stated["evidence"].as_integer_ratio()
            logarithm = math.log(top) - math.log(bottom) if top > 0 else -math.inf
            yield figure("logarithm of the evidence", logarithm, truth, tolerance)

    def _together(self, stated: Floats) -> Judgement:
        pairs = posterior(self.problem.model, time_limit=self.time_limit, together=True).together
        if pairs is None:
            return Judgement("figures", Verdict.UNCHECKED)
        detail = compare("figures", stated, np.asarray(pairs, float), self.declared.tolerance).detail
        return figures([f"in together, {detail}"] if detail else [])
