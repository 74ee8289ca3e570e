"""The whole optimal set of a model. An engine proposes; the model's own scores decide."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ..clock import Clock, OutOfTime, Progress
from ..engines import ENGINES, brute, load, schedule
from ..engines.interface import CAPACITY, Found, Request
from ..errors import EngineError, InputError
from ..limits import LISTED_CELLS, MAX_CELLS, MAX_DIGITS, MAX_SOLUTIONS, TIME_LIMIT
from ..models import Log, Model
from ..models.energy import Energy
from ..models.fields import Ints, integer, quote
from ..models.model import Value
from .answers import UNDEFINED, Assignment, Optimum, checked_assignment
from .pricing import Pricing

_UNPRINTABLE = 10**MAX_DIGITS
_CELLS_AT_ONCE = 2**20
_GRACE = 0.3
"""Seconds past the time limit that may go on building a model's tables, or on checking a long list."""


def optimum(
    model: Model,
    *,
    engine: str = "auto",
    time_limit: float | None = TIME_LIMIT,
    max_solutions: int | None = None,
    start: Sequence[int] | None = None,
    progress: Progress | None = None,
) -> Optimum:
    """Every best assignment of a model, with its exact value. A stopped answer is no worse than `start`.

    >>> from lpsbm.solvers import Dlp, Graph
    >>> optimum(Dlp(Graph(2, [(0, 1)]), classes=2, labels=[0, 1], lam="1/2")).solutions
    ((0, 0), (0, 1), (1, 1))
    """
    clock = Clock(time_limit, progress)
    if max_solutions is None:
        max_solutions = min(MAX_SOLUTIONS, _rows_in(LISTED_CELLS, model))
    limit = integer(max_solutions, "max solutions", 1, MAX_CELLS)
    first = None if start is None else checked_assignment(model, start, "start")
    if engine == "brute":
        return _advised(_by_definition(model, limit, clock, first), engine)
    if engine != "auto" and engine not in ENGINES:
        raise InputError(f"engine: expected one of auto, brute, {', '.join(ENGINES)}; got {quote(engine)}")
    # A start has to be scored in any case, so then the model's tables are built whatever they take.
    building = clock.extended(_GRACE if first is None else math.inf)
    try:
        with building.enforced():
            exact = model.compact_energy()
            chosen = schedule.obvious(exact) if engine == "auto" else engine
            pricing = Pricing(exact, CAPACITY if chosen == "auto" else load(chosen).CAPACITY, clock)
    except OutOfTime:  # Only a block model takes so long, and no probability exceeds 1.
        return _advised(Optimum(model, "stopped", engine, bound=Fraction(0)), engine)
    answer = _Decision(model, chosen, pricing, clock, first).answer(limit)
    return _advised(answer, engine)


class _Decision:
    """Turns what engines say about priced energies into what is true of the model."""

    def __init__(self, model: Model, engine: str, pricing: Pricing, clock: Clock, start: Ints | None) -> None:
        self.model, self.requested, self.pricing, self.clock = model, engine, pricing, clock
        self.engine = engine
        """The one that gave the latest answer."""
        self.start, self._reported = start, -math.inf

    def answer(self, limit: int) -> Optimum:
        """Search until the candidates decide. While they do not, refine the prices or else list more."""
        candidates, most = limit, max(1, MAX_CELLS // self.model.graph.nodes)
        earlier, start = None, self.start
        while True:
            found, proved = self._search(
                self.pricing.energy, self.pricing.slack, min(candidates, most), start
            )
            if not proved:
                found = earlier or found
                return self.stopped(found.assignments, found.bound)
            value, ties, scored = self._best(found.assignments)
            if answer := self._decide(_first(found, scored), value, ties, limit):
                return answer
            start = ties[0]
            if self.clock.left and (finer := self.pricing.finer(start)):
                self.pricing, earlier = finer, None
            elif self.clock.left and candidates < most:
                earlier, candidates = found._replace(assignments=ties[:1]), candidates * 16
            else:
                return self.stopped(ties[:1], found.bound)

    def _decide(self, found: Found, value: Value, ties: Ints, limit: int) -> Optimum | None:
        """The answer, if the best of the candidates, which are `ties`, are sure to be optimal."""
        exact = self.pricing.exact
        if exact and len(ties) < len(found.assignments):
            raise EngineError(f"{self.engine}: the assignments that it found tied have different values")
        if _impossible(value) and (exact or self.pricing.slack):
            return Optimum(self.model, "undefined", self.engine, message=UNDEFINED)
        # Rounded prices can hide a better assignment among those that were not listed.
        if not (found.complete or exact or (len(ties) >= limit and self._withstands_probes(ties[:1], found))):
            return None
        count = len(ties) if found.complete else found.ties if exact else None
        count = None if count and count >= _UNPRINTABLE else count
        complete = found.complete and len(ties) <= limit
        return Optimum(self.model, "solved", self.engine, value, _sorted(ties[:limit]), complete, count)

    def _search(
        self, energy: Energy, slack: int, limit: int, start: Ints | None = None
    ) -> tuple[Found, bool]:
        """What the engine found within the slack of its best, and whether that is the proved minimum."""
        request = Request(slack, limit, self.clock, start=start)
        if self.clock.progress and energy is self.pricing.energy:
            request = replace(request, report=self._report)
        found = schedule.run(self.requested, energy, request)
        self.engine = found.engine
        return self._checked(energy, slack, found)

    def _checked(self, energy: Energy, slack: int, found: Found) -> tuple[Found, bool]:
        rows = found.assignments
        if not len(rows) or rows.min() < 0 or rows.max() >= energy.classes:
            raise EngineError(f"{self.engine}: it returned no assignment, or one with an unknown class")
        energies = np.concatenate([energy.at(part) for part in self._parts(rows)])
        found = _first(found, len(energies))
        rows = found.assignments
        if not self.model.allows(rows).all():
            raise EngineError(f"{self.engine}: it returned an assignment that breaks the sizes")
        if len(rows) > 1 and len({row.tobytes() for row in rows}) < len(rows):
            raise EngineError(f"{self.engine}: it listed an assignment twice")
        minimum = int(energies.min())
        if found.bound > minimum:
            raise EngineError(f"{self.engine}: an assignment that it returned is below its own bound")
        return found._replace(assignments=rows[energies <= minimum + slack]), found.bound == minimum

    def _parts(self, rows: Ints) -> Iterator[Ints]:
        """The rows, or as many as there is time for."""
        step = _rows_in(_CELLS_AT_ONCE, self.model)
        for start in range(0, len(rows), step):
            yield rows[start : start + step]
            if self.clock.elapsed > self.clock.seconds + _GRACE:
                return

    def _best(self, rows: Ints) -> tuple[Value, Ints, int]:
        """The best value, the rows that have it, and how many rows were scored."""
        values: list[Any] = [value for part in self._parts(rows) for value in self.model.score(part)]
        distinct = {id(value): value for value in values}
        best = (min if self.model.sense > 0 else max)(distinct.values())
        tied = {key for key, value in distinct.items() if value == best}
        return best, rows[np.flatnonzero([id(value) in tied for value in values])], len(values)

    def _withstands_probes(self, z: Ints, found: Found) -> bool:
        probes = self.pricing.probes()
        return (
            probes is not None
            and self.pricing.energy.at(z)[0] == found.bound
            and all(self._search(probe, 0, 1)[0].bound == probe.at(z)[0] for probe in probes)
        )

    def stopped(self, rows: Ints, bound: int) -> Optimum:
        value, ties, _ = self._best(rows if self.start is None else np.vstack([self.start, rows]))
        if _impossible(value):
            # All that is known is that no probability exceeds 1.
            return Optimum(self.model, "stopped", self.engine, bound=Fraction(0))
        gap = self.pricing.gap(ties[0], bound)
        if isinstance(value, Log):
            near = value.approximate()
            limit = near - self.model.sense * (gap + abs(near) / 2**39)
            limit = min(limit, Fraction(0)) if self.model.sense < 0 else limit
        else:
            limit = value - math.floor(gap) * self.model.unit
        return Optimum(self.model, "stopped", self.engine, value, _sorted(ties[:1]), bound=limit)

    def _report(self, z: Ints, bound: int) -> None:
        if self.clock.elapsed < self._reported + 0.2:
            return
        state, self._reported = self.stopped(z[None], bound), self.clock.elapsed
        if self.clock.progress and state.value is not None and state.bound is not None:
            self.clock.progress(f"{self.engine}: best {_short(state.value)}, bound {_short(state.bound)}")


def _by_definition(model: Model, limit: int, clock: Clock, start: Ints | None) -> Optimum:
    if len(model.graph.ends) > 10_000 or model.graph.nodes > brute.MAX_NODES:
        raise InputError("engine: brute takes at most 200 nodes and 10,000 edges; use auto")
    best: Fraction | None = None
    ties: list[Assignment] = []
    count = 0
    for z, value in brute.table(model):
        if best is not None and not clock.left:
            decision = _Decision(
                model, "brute", Pricing(model.compact_energy(), CAPACITY, clock), clock, start
            )
            return decision.stopped(np.array(ties), 0)
        if best is None or value * model.sense < best * model.sense:
            best, ties, count = value, [], 0
        if value == best:
            count += 1
            if count <= limit:
                ties.append(z)
    assert best is not None
    if model.logarithmic and not best:
        return Optimum(model, "undefined", "brute", message=UNDEFINED)
    return Optimum(
        model,
        "solved",
        "brute",
        Log.of(best) if model.logarithmic else best,
        tuple(ties),
        count <= limit,
        count,
    )


def _advised(answer: Optimum, requested: str) -> Optimum:
    """With what to try next, if it is stopped."""
    if answer.status != "stopped":
        return answer
    other = "a good start" if requested == "auto" else "the engine auto"
    message = (
        f"the optimum was not proved within the limits; try a longer time limit, {other}, "
        "a smaller graph, or an approximate method such as lp or vem"
    )
    return replace(answer, message=message)


def _first(found: Found, count: int) -> Found:
    rows = found.assignments
    return found if count == len(rows) else found._replace(assignments=rows[:count], complete=False)


def _rows_in(cells: int, model: Model) -> int:
    return max(1, cells // (model.graph.nodes + len(model.graph.ends) + model.classes**2))


def _impossible(value: Value) -> bool:
    return isinstance(value, Log) and value.zeros > 0


def _sorted(rows: Ints) -> tuple[Assignment, ...]:
    return tuple(sorted(map(tuple, rows.tolist())))


def _short(value: Value) -> str:
    number = value.approximate() if isinstance(value, Log) else value
    return f"{float(number):.8g}" if abs(number) < 1e300 else quote(number)
