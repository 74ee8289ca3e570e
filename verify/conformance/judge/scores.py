"""The tasks whose answer is a table of scores, the classes that it gives, or both."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lpsbm.solvers.exact.scores import members
from lpsbm.solvers.models.fields import Ints, exact_text

from ..verdicts import Judgement, Verdict
from .answers import NO_CLASS, Answer, Floats, Line
from .base import Judge
from .comparing import at_fault, compare, figures, labels_kept, short
from .formulas import ERROR, Iteration, Table, finished

Mask = NDArray[np.bool_]

MAX_NODES = 100
"""Past this, fractions take too long."""


class Scores(Judge):
    table = "scores"
    states = ("scores", "solutions", "argmax")
    options = ("heuristic", "steps", "start", "normalised", "centred", "keeps_loops")
    partial = listable = True

    @property
    def solvable(self) -> bool:
        return self.problem.nodes <= MAX_NODES

    @cached_property
    def iteration(self) -> Iteration:
        return Iteration(self.problem, self.declared.keeps_loops)

    @cached_property
    def exact(self) -> Table:
        steps = self.declared.steps
        scores = self.iteration.limit() if steps is None else self.iteration.after(steps, self.declared.start)
        return finished(scores, self.declared)

    @cached_property
    def floats(self) -> Floats:
        return self.exact.astype(float)

    @cached_property
    def best(self) -> Mask:
        """The classes that cannot be ruled out."""
        error = ERROR if self.iteration.symmetric else 0
        size = abs(self.exact).max() + 1 if self.declared.centred else self.exact.max(axis=1, keepdims=True)
        best = self.exact >= self._contenders(self.exact).max(axis=1, keepdims=True) - 8 * error * size
        return np.asarray(best | ~self.problem.reached[:, None], bool)

    def expected(self) -> Line:
        line: Line = {"status": "solved", "scores": [list(map(exact_text, row)) for row in self.exact]}
        if self.iteration.symmetric:
            line |= {
                "scores": self.floats.tolist(),
                "error": 2**-52 * max(1.0, float(abs(self.floats).max())),
            }
        return line | {"argmax": list(map(list, members(self.best)))}

    def alone(self, answer: Answer) -> Iterator[Judgement]:
        declared = self.declared
        yield from self._clamps(answer)
        if answer.table is not None and not (declared.steps or declared.normalised or declared.centred):
            errors = np.where(self._free(answer.table), 0, self.iteration.residual(answer.table))
            if nodes := at_fault(errors > declared.tolerance):
                detail = (
                    f"node {errors.argmax()} breaks its equation: the error is {errors.max():.2g} or more"
                )
                yield Judgement("fixed point", Verdict.WRONG, detail, nodes)
            else:
                yield Judgement("fixed point", Verdict.RIGHT)

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        yield from (clamps := list(self._clamps(answer)))
        if not all(judgement.verdict.passes for judgement in clamps):
            return
        if answer.solutions is not None:
            yield max(map(self._classes, answer.solutions), key=lambda judgement: judgement.verdict.rank)
        if answer.table is not None:
            table = np.where(self._free(self.floats)[:, None], self.floats, answer.table)
            yield (judgement := compare("scores", table, self.floats, self.declared.tolerance))
            if judgement.verdict.passes and "argmax" in answer.figures:
                yield figures(self._misnamed(answer.figures["argmax"]))

    def promises(self, relation: str) -> bool:
        declared = self.declared
        if relation == "self-loop":
            return not (declared.keeps_loops and (declared.steps or self.iteration.symmetric))
        return relation != "isolated node" or not declared.centred  # A column's mean counts every node.

    def difference(self, first: Answer, second: Answer) -> str | None:
        if first.table is None or second.table is None:  # Classes alone do not show a tie.
            return None
        table = np.where(self.problem.reached[:, None], second.table, first.table)
        return compare("scores", table, first.table, 2 * self.declared.tolerance).detail

    def agrees(self, path: Floats, answer: Answer, tolerance: float) -> Mask:
        """Whether each of many tables of scores is the answer's."""
        agreed = np.ones(path.shape[:-1], bool)
        for z in () if answer.solutions is None else answer.solutions:
            agreed &= self._shortfall(path, z) <= tolerance
        if answer.table is not None:
            agreed &= (abs(path - answer.table).max(axis=-1) <= tolerance) | self._free(path)
        return np.asarray(agreed.all(axis=-1))

    def _clamps(self, answer: Answer) -> Iterator[Judgement]:
        if self.iteration.clamped and not self.declared.centred:
            yield labels_kept(self.problem, answer, self.declared.tolerance)

    def _free(self, scores: Floats) -> Mask:
        """The nodes whose scores the formula leaves open."""
        declared = self.declared
        open_ended = self.iteration.clamped or declared.normalised or declared.start == "half"
        return np.asarray((~self.problem.reached & open_ended) | (~scores.any(axis=-1) & declared.normalised))

    def _contenders(self, scores: Table) -> Table:
        """Centring can lift a class that has no label, but no library gives such a class a column."""
        used = np.isin(np.arange(self.problem.classes), self.problem.y)
        return scores[..., used] if used.any() else scores

    def _shortfall(self, scores: Floats, z: Ints) -> Floats:
        """How far each node's class is behind its best, as a share of the row, however small the row is."""
        top = self._contenders(scores).max(axis=-1)
        behind = top - np.where(z == NO_CLASS, 0, scores[..., np.arange(len(z)), z])
        size = np.ones_like(top) if self.declared.centred else scores.sum(axis=-1)
        return np.asarray(behind / np.where(size > 0, size, 1) * self.problem.reached)

    def _classes(self, z: Ints) -> Judgement:
        shortfall = self._shortfall(self.floats, z)
        if nodes := at_fault(shortfall > 2 * self.declared.tolerance):
            i = int(shortfall.argmax())
            own = "no class" if z[i] == NO_CLASS else f"class {z[i]}"
            detail = f"node {i} has {own}, but its true scores are {short(self.floats[i])}"
            return Judgement("classes", Verdict.WRONG, detail, nodes)
        if not self.best[np.arange(len(z)), z].all():
            return Judgement("classes", Verdict.CLOSE)
        return Judgement("classes", Verdict.TIE if self.best.sum() > len(z) else Verdict.RIGHT)

    def _misnamed(self, argmax: list[list[int]]) -> Iterator[str]:
        for i, (stated, row) in enumerate(zip(argmax, self.floats, strict=True)):
            near = self.best[i] | (row >= row.max() - 2 * self.declared.tolerance)
            if not stated or not near[stated].all():
                yield f"its argmax of node {i} is {stated}, but the scores are {short(row)}"
