"""The tasks whose answer is a table of scores, the classes that it gives, or both."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpsbm.solvers.exact.iteration import ROOT_ERROR
from lpsbm.solvers.exact.scores import members
from lpsbm.solvers.models.energy import Table
from lpsbm.solvers.models.fields import Ints, exact_text
from lpsbm.solvers.models.propagation import Consistency, Harmonic
from lpsbm.solvers.tasks import Task

from ..verdicts import Judgement, Verdict
from .answers import NO_CLASS, Answer, Floats, Line
from .base import Judge
from .comparing import at_fault, compare, figures, labels_kept, misnamed, short
from .formulas import declared_scores, finished

Mask = NDArray[np.bool_]


class Scores(Judge):
    table = "scores"
    states = ("scores", "solutions", "argmax", "error")
    options = (
        "heuristic",
        "steps",
        "start",
        "normalised",
        "centred",
        "clipped",
        "clips",
        "keeps_loops",
        "adds_loops",
    )
    junk_names = ("constant", "all zeros", "random", "reversed")
    partial = listable = True

    @classmethod
    def allows(cls, task: Task, option: str) -> bool:
        particular = {
            "symmetric": issubclass(task.model, Harmonic),
            "random_walk": issubclass(task.model, Consistency),
            "resets": issubclass(task.model, Consistency),
            "scale": task.takes("predictions"),
        }
        return particular.get(option, option in cls.options)

    @property
    def solvable(self) -> bool:
        return True

    @cached_property
    def solution(self) -> tuple[Table, Floats]:
        """The scores, and a bound on the error of each row."""
        return declared_scores(self.problem, self.declared)

    @cached_property
    def floats(self) -> Floats:
        return self.solution[0].astype(float)

    @cached_property
    def reached(self) -> Mask:
        """The nodes that have scores of their own."""
        return self.problem.reached | ("predictions" in self.problem)

    @cached_property
    def best(self) -> Mask:
        """The classes that cannot be ruled out."""
        scores, errors = self.solution
        margin: Any = 2 * errors if errors.any() else 0
        if scores.dtype == object and errors.any():  # In fractions too, so that no rounding blurs a tie.
            sizes = abs(scores).max() + 1 if self.declared.centred else scores.max(axis=1, keepdims=True)
            margin = 8 * ROOT_ERROR * sizes
        best = scores >= self._contenders(scores).max(axis=1, keepdims=True) - margin
        return np.asarray(best | ~self.reached[:, None], bool)

    def expected(self) -> Line:
        scores, errors = self.solution
        line: Line = {"status": "solved"}
        if scores.dtype == object and not errors.any():
            line["scores"] = [list(map(exact_text, row)) for row in scores]
        else:
            error = errors.max() + 2**-52 * max(1.0, abs(self.floats).max())
            line |= {"scores": self.floats.tolist(), "error": float(error)}
        return line | {"argmax": list(map(list, members(self.best)))}

    def example(self) -> Line:
        return self._line(self.floats)

    def junk(self, random: Random) -> dict[str, Line]:
        shape = self.floats.shape
        tables = {
            "constant": np.full(shape, 1 / shape[1]),
            "all zeros": np.zeros(shape),
            "random": np.array([random.random() for _ in range(self.floats.size)]).reshape(shape),
            "reversed": self.floats.max(axis=1, keepdims=True)
            + self.floats.min(axis=1, keepdims=True)
            - self.floats,
        }
        y = self.problem.y[:, None]
        kept = (y >= 0) & self._clamped
        return {
            name: self._line(finished(np.where(kept, y == np.arange(shape[1]), table), self.declared))
            for name, table in tables.items()
        }

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        tolerance, errors = self.declared.tolerance, self.solution[1]
        if self._clamped and not self.declared.centred:
            yield (kept := labels_kept(self.problem, answer, tolerance))
            if not kept.verdict.passes:
                return
        if answer.solutions is not None:
            yield max(map(self._classes, answer.solutions), key=lambda judgement: judgement.verdict.rank)
        table = self.floats
        if answer.table is not None:
            table = self._where_bound(self.floats, answer.table)
            judgement = compare("scores", table, self.floats, tolerance + errors[:, 0])
            yield self._qualified(judgement, errors[:, 0] <= tolerance)
            if not judgement.verdict.passes:
                return
        if answer.figures:
            yield figures(self._misstated(answer, table))

    def promises(self, relation: str) -> bool:
        declared = self.declared
        if relation == "self-loop":
            return not (
                declared.keeps_loops and (declared.steps or declared.symmetric or "alpha" in self.problem)
            )
        # A column's mean counts every node, and so would a new node's predictions.
        return relation != "isolated node" or not (declared.centred or "predictions" in self.problem)

    def difference(self, first: Answer, second: Answer) -> Judgement | None:
        if first.table is None or second.table is None:  # Classes alone do not show a tie.
            return None
        table = np.where(self.reached[:, None], second.table, first.table)
        return compare("scores", table, first.table, 2 * (self.declared.tolerance + self.solution[1][:, 0]))

    def agrees(self, path: Floats, answer: Answer, tolerance: float) -> Mask:
        """Whether each of many tables of scores is the answer's."""
        agreed = np.ones(path.shape[:-1], bool)
        for z in () if answer.solutions is None else answer.solutions:
            agreed &= self._shortfall(path, z) <= tolerance
        if answer.table is not None:
            agreed &= abs(path - self._where_bound(path, answer.table)).max(axis=-1) <= tolerance
        return np.asarray(agreed.all(axis=-1))

    @property
    def _clamped(self) -> bool:
        return isinstance(self.problem.model, Harmonic) or self.declared.resets

    def _line(self, scores: Floats) -> Line:
        used = self._contenders(np.arange(self.problem.classes))
        return {"scores": scores.tolist(), "solutions": [used[scores[:, used].argmax(axis=1)].tolist()]}

    def _where_bound(self, scores: Floats, table: Floats) -> Floats:
        """The answer's table, with the true scores in the rows that the formula leaves open."""
        declared = self.declared
        free = ~self.reached & (
            isinstance(self.problem.model, Harmonic) or declared.normalised or declared.start == "half"
        )
        # A row of zeros cannot be divided by its sum. It may stay as it is, or become even.
        even = np.ptp(table, axis=-1) <= declared.tolerance
        free = free | (~scores.any(axis=-1) & even & declared.normalised)
        return np.where(free[..., None], scores, table)

    def _contenders(self, scores: Table) -> Table:
        """Centring can lift a class that has no label, but no library gives such a class a column."""
        used = np.isin(np.arange(self.problem.classes), self.problem.y)
        return scores[..., used] if used.any() and "predictions" not in self.problem else scores

    def _sizes(self, scores: Floats) -> Floats:
        """What the lead of a class is measured against: its row, however small that is."""
        signed = self.declared.centred or "predictions" in self.problem
        sizes = np.ones(scores.shape[:-1]) if signed else scores.sum(axis=-1)
        return np.where(sizes > 0, sizes, 1)

    def _shortfall(self, scores: Floats, z: Ints) -> Floats:
        """How far each node's class is behind its best."""
        top = self._contenders(scores).max(axis=-1)
        behind = top - np.where(z == NO_CLASS, 0, scores[..., np.arange(len(z)), z])
        return np.asarray(behind / self._sizes(scores) * self.reached)

    def _classes(self, z: Ints) -> Judgement:
        tolerance, doubts = self.declared.tolerance, self.solution[1][:, 0] / self._sizes(self.floats)
        excess = self._shortfall(self.floats, z) - 2 * (tolerance + doubts)
        if nodes := at_fault(excess > 0):
            i = int(excess.argmax())
            own = "no class" if z[i] == NO_CLASS else f"class {z[i]}"
            detail = f"node {i} has {own}, but its true scores are {short(self.floats[i])}"
            return Judgement("classes", Verdict.WRONG, detail, nodes)
        verdict = Verdict.TIE if self.best.sum() > len(z) else Verdict.RIGHT
        verdict = verdict if self.best[np.arange(len(z)), z].all() else Verdict.CLOSE
        return self._qualified(Judgement("classes", verdict), doubts <= tolerance)

    def _qualified(self, judgement: Judgement, known: Mask) -> Judgement:
        """A pass says less where the error of our own floats hid some nodes, or all of them."""
        if not judgement.verdict.passes or known[self.reached].all():
            return judgement
        compared = known[self.reached & (self.problem.y < 0)].any()
        return judgement._replace(verdict=Verdict.CONSISTENT if compared else Verdict.UNCHECKED)

    def _misstated(self, answer: Answer, table: Floats) -> Iterator[str]:
        errors = self.solution[1]
        if "argmax" in answer.figures:
            slack = 2 * (self.declared.tolerance * self._sizes(self.floats)[:, None] + errors)
            # The best classes of its own scores are as good as those of the true ones.
            near = (self.floats >= self.floats.max(axis=1, keepdims=True) - slack) | (
                table == table.max(axis=1, keepdims=True)
            )
            yield from misnamed(answer.figures["argmax"], self.best | near, self.floats)
        off = max(0, (abs(table - self.floats) - errors - 2**-52 * abs(self.floats)).max())
        if not (stated := answer.figures.get("error", np.inf)) >= off:
            yield f"it states an error of {stated:.2g}, but a score is off by {off:.2g}"
