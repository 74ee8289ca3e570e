"""`auto`: engines take turns on one energy, and the first to prove its minimum wins.

An engine runs in a thread of its own and waits between its turns, so no work is lost. Its share of the time
falls with its expected cost, but never to nothing: a wrong estimate delays the answer and cannot prevent it.
"""

import math
import sys
from collections.abc import Collection
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from threading import Lock, Thread

import numpy as np

from ..clock import Gate, OutOfTime
from ..errors import InputError
from ..models.energy import Energy
from ..models.fields import Ints
from . import load, mincut
from .interface import Cost, Found, Request

AUTO = ("dolls", "buckets", "semidefinite", "ilp", "annealing", "sweep", "twins", "elimination")
"""Those that plan in order to know their cost come last, so that they know how much is worth planning for."""
OPENING = 0.04
"""Seconds for which the favourite runs alone."""
TRIAL = 0.015
"""The shortest turn. Each engine gets one early, whatever its estimate."""
HEAD_START = 0.3
"""Up to so many seconds, the favourite is not charged for four times its estimate."""
STARTUP = 0.5
"""About the seconds that Numba takes to load."""
OUTLIVED = 10.0
"""The most seconds that an engine is expected to take only because its estimate was too low."""
HOPELESS = 1e4
"""Estimates above this many seconds tell the engines apart no further."""


def obvious(exact: Energy) -> str:
    """The engine, where a model's own energy settles it. Otherwise `auto`."""
    if exact.nodes <= 64 and exact.classes**exact.nodes <= 2**21:
        return "sweep"
    return "auto" if exact.logarithmic or mincut.refusal(exact) else "mincut"


def run(name: str, energy: Energy, request: Request) -> Found:
    """The answer of one engine or of `auto`, even if time runs out."""
    if name == "auto":
        return minimise(energy, request)
    if refusal := load(name, energy).refusal(energy):
        raise InputError(f"engine: {name} {refusal}; use auto")
    try:
        return load(name, energy).search(energy, request)._replace(engine=name)
    except OutOfTime:
        return Found(_start(energy, request)[None], 0, engine=name)


def _start(energy: Energy, request: Request) -> Ints:
    return energy.any_assignment() if request.start is None else request.start


def minimise(energy: Energy, request: Request, without: Collection[str] = ()) -> Found:
    """The answer of the first engine to finish, or else the best assignment and bound of them all."""
    if not ("mincut" in without or request.slack or mincut.refusal(energy)):
        return run("mincut", energy, request)
    schedule = _Schedule(energy, request, without)
    with suppress(OutOfTime):
        if name := schedule.quick():
            return run(name, energy, request)
        if found := schedule.run():
            return found
    return Found(schedule.best[None], schedule.bound, engine=schedule.leader)


class _Runner:
    """One engine's search, which goes on only during `turn`."""

    def __init__(self, name: str, energy: Energy, request: Request) -> None:
        self.gate, self.clock, self.spent = Gate(), request.clock, 0.0
        self.result: Future[Found | None] = Future()
        request = replace(request, clock=request.clock.behind(self.gate))
        # As a daemon, so that Ctrl-C need not wait for a compiler.
        self.thread = Thread(target=self._search, args=(name, energy, request), daemon=True)
        self.thread.start()

    def _search(self, name: str, energy: Energy, request: Request) -> None:
        try:
            self.result.set_result(load(name, energy).search(energy, request))
        except OutOfTime:
            self.result.set_result(None)
        except BaseException as error:
            self.result.set_exception(error)

    def turn(self, seconds: float) -> None:
        clock, start = self.clock.within(seconds), self.clock.elapsed
        self.gate.open.set()
        while (left := clock.left) and wait([self.result], left).not_done:
            pass  # Clocks stand still while Numba compiles.
        self.gate.open.clear()
        self.spent += self.clock.elapsed - start

    def cancel(self) -> None:
        self.gate.cancelled = True
        self.gate.open.set()


class _Schedule:
    def __init__(self, energy: Energy, request: Request, without: Collection[str]) -> None:
        self.energy, self.request, self.clock = energy, request, request.clock
        self.best = _start(energy, request)
        self.bound, self.leader = 0, "auto"
        self.names = [name for name in AUTO if name not in without and not load(name, energy).refusal(energy)]
        self.start, self.lock = self.clock.elapsed, Lock()
        self.costs: dict[str, Cost] = {}
        self.runners: dict[str, _Runner] = {}

    def run(self) -> Found | None:
        try:
            found = self._take_turns()
        finally:
            for runner in self.runners.values():
                runner.cancel()
        for runner in self.runners.values():
            runner.thread.join()
        return found or next(filter(None, map(self._collect, list(self.runners))), None)

    def quick(self) -> str | None:
        """An engine that is sure to finish before the favourite is worth starting. These need no compiler."""
        n, k = self.energy.nodes, self.energy.classes
        # Elimination is likely to win on a graph that is nearly a forest, and it counts the many ties.
        forest_like = 2 * np.count_nonzero(self.energy.coupled) <= 3 * n
        patient = (n <= 12 and k**n <= 2**24) or (forest_like and "numba" not in sys.modules)
        quick, within = None, STARTUP if patient else OPENING
        for name in self.names:
            cost = self.costs[name] = load(name, self.energy).cost(self.energy, within, self.clock)
            if cost.certain and cost.likely <= within:
                quick, within = name, cost.likely
            elif not (patient or quick):
                within = min(min(self.costs.values()).least or TRIAL, OPENING)
        return quick

    def _take_turns(self) -> Found | None:
        asked = 2 * OPENING
        name: str | None
        while self.clock.left:
            spent = self.clock.elapsed - self.start
            idle = all(cost.likely == math.inf for cost in self.costs.values())
            if idle or spent > asked:
                asked = self.clock.left if idle else min(2 * spent, self.clock.left)
                for name in [name for name, cost in self.costs.items() if cost.likely == math.inf]:
                    self.costs[name] = load(name, self.energy).cost(self.energy, asked, self.clock)
            if not (name := self._next(spent)):
                return None
            if name not in self.runners:
                request = replace(self.request, report=self._offer, start=self.best)
                self.runners[name] = _Runner(name, self.energy, request)
            self.runners[name].turn(min(max(TRIAL, spent / 8), 0.25) if spent > TRIAL else OPENING)
            if found := self._collect(name):
                return found
            self.request.report(self.best, self.bound)
        return None

    def _next(self, spent: float) -> str | None:
        """The engine that is furthest behind its share."""
        costs = {name: cost for name, cost in self.costs.items() if cost.likely < math.inf}
        if not self.runners:
            self.leader = min(costs or ["auto"], key=lambda name: costs.get(name, Cost()))
            return self.leader if costs else None
        for name, cost in costs.items():
            # One that is sure to finish takes over when the others have had as long, or at its last chance.
            in_time = name in self.runners or cost.likely < self.clock.left
            if cost.certain and in_time and (cost.likely <= spent or self.clock.left < 2 * cost.likely):
                return name

        def lag(name: str) -> tuple[bool, bool, float]:
            likely, least, share = costs[name]
            used = self.runners[name].spent if name in self.runners else 0
            lead = min(4 * likely, HEAD_START) if name == self.leader else 0
            # An estimate that has been outlived says that the problem is harder than it looked.
            expected = min(max(likely, 4 * used, min(used * used / likely, OUTLIVED)), HOPELESS)
            return least > spent, name in self.runners, (used - lead) / share * math.sqrt(expected)

        return min(costs, key=lag, default=None)

    def _collect(self, name: str) -> Found | None:
        """The engine's answer, if it has proved the minimum. One that ends without doing so is dropped."""
        if not self.runners[name].result.done():
            return None
        del self.costs[name]
        if found := self.runners.pop(name).result.result():
            if found.bound >= self.energy.at(found.assignments[:1])[0]:
                return found._replace(engine=name)
            self._offer(found.assignments[0], found.bound)
        return None

    def _offer(self, z: Ints, bound: int) -> None:
        with self.lock:
            self.bound = max(self.bound, bound)
            if z is not self.best and self.energy.at(z[None]) < self.energy.at(self.best[None]):
                self.best = z
