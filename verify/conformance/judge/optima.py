"""The tasks whose answer is a set of best assignments."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from random import Random
from typing import Any

import numpy as np

from lpsbm.solvers import Log, Optimum, optimum
from lpsbm.solvers.models.fields import Ints, quote

from ...generate.costs import assignments, costs
from ..verdicts import Judgement, Verdict
from .answers import Answer, Line
from .base import Judge
from .comparing import (
    at_fault,
    beats_chance,
    figure,
    figures,
    has_pins,
    labels_kept,
    one_undefined,
    undefined,
    within_limit,
)

MAX_RENAMED = 6
"""With more classes than this, their permutations are not tried."""
GUESSES = 40
"""How many random assignments show what chance achieves."""


class Optima(Judge):
    states = ("solutions", "value", "log_joint", "count", "complete", "bound")
    options = ("heuristic", "max_gap", "renames")
    junk_names = ("constant", "random", "maximising")
    listable = True

    @cached_property
    def exact(self) -> Optimum:
        listed = 100 if self.time_limit else self.problem.classes**self.problem.nodes
        return optimum(self.problem.model, time_limit=self.time_limit, max_solutions=listed)

    def attempt(self) -> bool:
        """Even a search that was stopped has found a value to compare with."""
        return self.exact.status != "stopped" or bool(self.exact.solutions)

    def expected(self) -> Line:
        return {name: value for name, value in self.exact.fields().items() if name != "engine"}

    def right_lines(self) -> Iterable[Line]:
        return [{"solutions": [list(z)]} for z in self.exact.solutions] or [self.expected()]

    def junk(self, random: Random) -> dict[str, Line]:
        rows = {"constant": self._filled(None), "random": self._filled(random)}
        if self.solvable:
            every = assignments(self.problem.nodes, self.problem.classes)
            rows["maximising"] = every[np.nan_to_num(costs(self.problem.model, every), posinf=-1).argmax()]
        return {name: {"solutions": [z.tolist()]} for name, z in rows.items()}

    def alone(self, answer: Answer) -> Iterator[Judgement]:
        yield from self._constraints(answer)
        yield from self._own_value(answer)

    def _own_value(self, answer: Answer) -> Iterator[Judgement]:
        if answer.solutions is not None and answer.figures.keys() & {"value", "log_joint"}:
            yield figures(self._misvalued(answer, self.problem.model.score(self.named(answer.solutions))))

    def judge(self, answer: Answer) -> Iterator[Judgement]:
        exact, model = self.exact, self.problem.model
        yield from (basics := list(self._constraints(answer)))
        if not all(judgement.verdict.passes for judgement in basics):
            return
        if answer.solutions is None or not exact.solutions:
            yield undefined("optimum", bool(exact.solutions), answer, self.declared.heuristic)
            yield from self._own_value(answer)
            return
        rows = self.named(answer.solutions)
        values = model.score(rows)
        gaps = [(value - exact.value) * model.sense for value in values]
        worst, solved = gaps.index(gap := max(gaps)), exact.status == "solved"
        if gap > gap * 0:
            nearest = min(exact.solutions, key=lambda z: np.count_nonzero(rows[worst] != z))
            which = rows[worst].tolist() if len(nearest) <= 40 else "its solution"
            best = f"{'the optimum is' if solved else 'the oracle found'} {shown(exact.value)}"
            detail = f"{which} has the {self._name} {shown(values[worst])}, and {best}: a gap of {shown(gap)}"
            verdict = Verdict.EARLY if answer.stopped else Verdict.WRONG
            judgement = Judgement("optimum", verdict, detail, at_fault(rows[worst] != nearest), float(gap))
            judgement = within_limit(judgement, self.declared) if self.declared.heuristic else judgement
        elif solved:
            whole = len(np.unique(rows, axis=0)) == exact.count
            judgement = Judgement("optimum", Verdict.RIGHT if whole else Verdict.TIE, gap=0)
        else:
            judgement = Judgement("optimum", Verdict.CONSISTENT)
        yield judgement
        if answer.figures and judgement.verdict.passes:
            yield figures([*self._misvalued(answer, values), *self._miscounted(answer, rows, any(gaps))])

    def against_chance(self, answer: Answer) -> Iterator[Judgement]:
        if answer.solutions is None or not self.exact.solutions:
            return
        random = Random(0)
        guesses = [self._filled(random) for _ in range(GUESSES)]
        rows = np.array([self.exact.solutions[0], self.named(answer.solutions)[0], *guesses])
        best, own, *chance = np.minimum(costs(self.problem.model, rows), 1e100)
        mean = np.mean(chance) - best
        # Only where guesses fall far behind the best is it clearly bad to be among them.
        if 1e99 > mean > 3 * np.std(chance):
            yield beats_chance("gap", own - best, mean, at_fault(rows[0] != rows[1]))

    def promises(self, relation: str) -> bool:
        # In a block model a new node's missing edges are evidence, and sizes count every node.
        model = self.problem.model
        return relation != "isolated node" or not (model.logarithmic or model.sizes or model.ranges)

    def difference(self, first: Answer, second: Answer) -> Judgement | None:
        if self.declared.heuristic:
            return None
        if first.solutions is None or second.solutions is None:
            return one_undefined(first, second)
        rows = self.named(np.array([first.solutions[0], second.solutions[0]]))
        before, after = self.problem.model.score(rows)
        if before == after:
            return Judgement("optimum", Verdict.RIGHT)
        detail = f"its solution is worth {shown(after)}, not {shown(before)}"
        return Judgement("optimum", Verdict.WRONG, detail, at_fault(rows[0] != rows[1]))

    def named(self, rows: Ints) -> Ints:
        """If the numbers of the classes mean nothing: each row under the numbering that suits it best."""
        model = self.problem.model
        if not self.declared.renames or model.classes > MAX_RENAMED:
            return rows
        orders, best = np.array(list(permutations(range(model.classes)))), []
        for z in rows:
            sized = model.allows(orders[:, z])
            options = orders[sized][:, z] if sized.any() else z[None]
            values = [value * model.sense for value in model.score(options)]
            best.append(options[values.index(min(values))])
        return np.array(best)

    @property
    def _name(self) -> str:
        return "log_joint" if self.problem.model.logarithmic else "value"

    @cached_property
    def _pins(self) -> Ints:
        """The class that each node must have, or −1. Labels that the sizes have no room for pin nothing."""
        y, allowed = self.problem.y, self.problem.model.allowed
        counts = np.bincount(y[y >= 0], minlength=self.problem.classes)
        fit = (counts <= allowed.high).all() and np.maximum(counts, allowed.low).sum() <= len(y)
        return y if has_pins(self.problem) and fit else np.full(len(y), -1)

    def _filled(self, random: Random | None) -> Ints:
        """An assignment that keeps the sizes and the pins, and knows nothing else."""
        model, z = self.problem.model, self._pins.copy()
        free = int((z < 0).sum())
        if model.sizes or model.ranges:
            sizes = model.allowed.without(np.bincount(z[z >= 0], minlength=model.classes)).middle()
            classes = np.repeat(np.arange(model.classes), sizes).tolist()
            z[z < 0] = random.sample(classes, free) if random else classes
        else:
            z[z < 0] = random.choices(range(model.classes), k=free) if random else 0
        return z

    def _constraints(self, answer: Answer) -> Iterator[Judgement]:
        if answer.solutions is None:
            return
        rows, model = self.named(answer.solutions), self.problem.model
        if has_pins(self.problem) and (self._pins == self.problem.y).all():
            yield labels_kept(self.problem, replace(answer, solutions=rows), 0)
        if len(broken := rows[~model.allows(rows)]):
            counts = np.bincount(broken[0], minlength=model.classes)
            wanted = model.sizes or self.problem["sizes"]
            detail = f"its classes have the sizes {tuple(counts.tolist())}, not {wanted}"
            yield Judgement(
                "sizes", Verdict.SIZES, detail, at_fault((counts > model.allowed.high)[broken[0]])
            )
        elif model.sizes or model.ranges:
            yield Judgement("sizes", Verdict.RIGHT)

    def _misvalued(self, answer: Answer, values: Any) -> Iterator[str]:
        best = min(values, key=lambda value: value * self.problem.model.sense)
        for name in answer.figures.keys() & {"value", "log_joint"}:
            if name == self._name:
                yield figure(name, answer.figures[name], float(best), self.declared.tolerance)
            else:
                yield f"it states a {name}, but the answers of {self.problem.task} have a {self._name}"

    def _miscounted(self, answer: Answer, rows: Ints, has_gap: bool) -> Iterator[str]:
        stated, exact, sense = answer.figures, self.exact, self.problem.model.sense
        assert exact.value is not None
        value, slack = float(exact.value), self.declared.tolerance * max(1, abs(float(exact.value)))
        if "bound" in stated and not (stated["bound"] - value) * sense <= slack:
            yield f"it states a bound of {stated['bound']:.10g}, but a solution is worth {shown(exact.value)}"
        if exact.status != "solved":
            return
        counts = {exact.count} if exact.count else set()
        listed, optima = self._distinct(rows.tolist()), self._distinct(exact.solutions)
        if exact.complete:
            counts.add(len(optima))
        if "count" in stated and (stated["count"] not in counts if counts else stated["count"] < len(optima)):
            number = max(counts) if counts else f"at least {len(optima)}"
            yield f"it states a count of {quote(stated['count'])}, but the number of optima is {number}"
        if stated.get("complete") and (has_gap or optima - listed):
            yield f"it calls its list complete, but gives {len(optima & listed)} of the {len(optima)} optima"

    def _distinct(self, rows: Iterable[Any]) -> set[tuple[int, ...]]:
        """Under `renames`, assignments that differ only in the numbers of their classes count once."""
        return {tuple(map(list(z).index, z)) if self.declared.renames else tuple(z) for z in rows}


def shown(value: Any) -> str:
    return f"{float(value):.10g}" if isinstance(value, Log) else quote(value)
