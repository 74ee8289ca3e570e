"""The tasks whose answer is a set of best assignments."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np

from lpsbm.solvers import Log, Optimum, optimum
from lpsbm.solvers.models.fields import Ints, quote

from ..verdicts import Judgement, Verdict
from .answers import Answer, Line
from .base import MAX_TRIED, Judge
from .comparing import ONE_UNDEFINED, figure, figures, has_pins, labels_kept, undefined

MAX_RENAMED = 6
"""With more classes than this, their permutations are not tried."""


class Optima(Judge):
    states = ("solutions", "value", "log_joint", "count", "complete")
    options = ("heuristic", "renames")
    listable = True

    @cached_property
    def exact(self) -> Optimum:
        listed = 100 if self.time_limit else self.problem.classes**self.problem.nodes
        return optimum(self.problem.model, time_limit=self.time_limit, max_solutions=listed)

    def attempt(self) -> bool:
        return self.problem.nodes <= MAX_TRIED and self.exact.status != "stopped"

    def expected(self) -> Line:
        return {name: value for name, value in self.exact.fields().items() if name != "engine"}

    def alone(self, answer: Answer) -> Iterator[Judgement]:
        if answer.solutions is None:
            return
        rows, sizes = self.named(answer.solutions), self.problem.model.sizes
        if has_pins(self.problem) and self._pins_fit():
            yield labels_kept(self.problem, replace(answer, solutions=rows), 0)
        if sizes is not None:
            counts = (tuple(np.bincount(z, minlength=len(sizes)).tolist()) for z in rows)
            if other := next((count for count in counts if count != sizes), None):
                yield Judgement("sizes", Verdict.SIZES, f"its classes have the sizes {other}, not {sizes}")
            else:
                yield Judgement("sizes", Verdict.RIGHT)

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        heuristic, exists = self.declared.heuristic, self.exact.status == "solved"
        yield from (basics := list(self.alone(answer)))
        if not all(judgement.verdict.passes for judgement in basics):
            return
        if answer.solutions is None or not exists:
            yield undefined("optimum", exists, answer, heuristic)
            return
        rows = self.named(answer.solutions)
        values = self.problem.model.score(rows)
        gaps = [(value - self.exact.value) * self.problem.model.sense for value in values]
        distinct = len(np.unique(rows, axis=0))
        if not (gap := max(gaps)):
            yield Judgement("optimum", Verdict.RIGHT if distinct == self.exact.count else Verdict.TIE, gap=0)
        elif heuristic:
            yield Judgement("optimum", Verdict.GAP, gap=float(gap))
        else:
            worst = gaps.index(gap)
            detail = (
                f"{rows[worst].tolist()} has the {self._name} {shown(values[worst])}, "
                f"and the optimum is {shown(self.exact.value)}: a gap of {shown(gap)}"
            )
            yield Judgement("optimum", Verdict.EARLY if answer.stopped else Verdict.WRONG, detail)
            return
        if answer.figures:
            yield figures(self._misstated(answer.figures, values[gaps.index(min(gaps))], distinct))

    def promises(self, relation: str) -> bool:
        # In a block model a new node's missing edges are evidence, and sizes count every node.
        model = self.problem.model
        return relation != "isolated node" or not (model.logarithmic or model.sizes)

    def difference(self, first: Answer, second: Answer) -> str | None:
        if self.declared.heuristic:
            return None
        if first.solutions is None or second.solutions is None:
            return None if first.undefined == second.undefined else ONE_UNDEFINED
        before, after = self.problem.model.score(
            self.named(np.array([first.solutions[0], second.solutions[0]]))
        )
        return "" if before == after else f"its solution is worth {shown(after)}, not {shown(before)}"

    def named(self, rows: Ints) -> Ints:
        """If the numbers of the classes mean nothing: each row under the numbering that suits it best."""
        model = self.problem.model
        if not self.declared.renames or model.classes > MAX_RENAMED:
            return rows
        orders, best = np.array(list(permutations(range(model.classes)))), []
        for z in rows:
            sized = [
                model.sizes in (None, tuple(np.bincount(row, minlength=model.classes)))
                for row in orders[:, z]
            ]
            options = orders[sized][:, z] if any(sized) else z[None]
            values = [value * model.sense for value in model.score(options)]
            best.append(options[values.index(min(values))])
        return np.array(best)

    @property
    def _name(self) -> str:
        return "log_joint" if self.problem.model.logarithmic else "value"

    def _pins_fit(self) -> bool:
        labels = self.problem.labels
        return all(labels.count(k) <= size for k, size in enumerate(self.problem.get("sizes", ())))

    def _misstated(self, stated: dict[str, Any], value: Any, listed: int) -> Iterator[str]:
        if self._name in stated:
            yield figure(self._name, stated[self._name], float(value), self.declared.tolerance)
        if (count := self.exact.count) and not self.declared.heuristic and not self.declared.renames:
            if stated.get("count", count) != count:
                yield f"it states a count of {quote(stated['count'])}, but the number of optima is {count}"
            if stated.get("complete") and listed != count:
                yield f"it calls its list complete, but gives {listed} of the {count} optima"


def shown(value: Any) -> str:
    return f"{float(value):.10g}" if isinstance(value, Log) else quote(value)
