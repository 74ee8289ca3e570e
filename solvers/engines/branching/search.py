"""One search, shared by threads: the cutoff, the solutions found, the time limit and Ctrl-C.

Kernels run outside the main thread, and return as soon as they see a negative cutoff.
"""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext
from itertools import count
from typing import NamedTuple

import numpy as np

from ...clock import Clock
from ...jit import inline, kernel
from ...models.energy import Energy, Table
from ...models.fields import Ints
from ..interface import Found, Request
from .anneal import Annealer
from .intrinsics import fetch_add, fetch_min
from .signals import CUTOFF, HALT, Brake

THREADS = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
SOLO = 0.001
"""Seconds for which one thread works alone, so that a short search starts no others."""
POLL = 0.005
"""Seconds between two looks at the clock."""
SUBTREES = 2**16


class Solutions(NamedTuple):
    """The solutions that one thread holds."""

    rows: Table
    energies: Ints
    size: Ints
    slack: int
    signals: Ints
    """Shared: see `signals.py`."""
    claims: Table
    """Shared: every thread walks the top of the tree, and a subtree goes to the first that reaches it."""


@kernel
def keep(solutions: Solutions, z: Ints, energy: int) -> None:
    rows, energies, size = solutions.rows, solutions.energies, solutions.size[0]
    fetch_min(solutions.signals, CUTOFF, energy + solutions.slack)
    for i in range(rows.shape[1]):
        rows[size, i] = z[i]
    energies[size] = energy
    size += 1
    if size == len(rows):
        best, worst = energy, size - 1
        for row in range(size):
            best = min(best, energies[row])
            worst = row if energies[row] > energies[worst] else worst
        if energies[worst] <= best + solutions.slack:
            # Too many to list, so from now on only a better one matters.
            fetch_min(solutions.signals, CUTOFF, best - 1)
        size = 0
        for row in range(len(rows)):
            if row != worst and energies[row] <= best + solutions.slack:
                for i in range(rows.shape[1]):
                    rows[size, i] = rows[row, i]
                energies[size] = energies[row]
                size += 1
    solutions.size[0] = size


@inline
def split_at(nodes: int, classes: int, trees: int) -> int:
    """The node at which subtrees are claimed. The search assigns the highest node first."""
    return max(0, nodes - max(1, int(math.log(SUBTREES / trees) / math.log(max(classes, 2)))))


@inline
def taken(solutions: Solutions, tree: int, z: Ints, split: int, classes: int) -> bool:
    """Claim the subtree below `z[split:]`, and say whether another thread already has."""
    code = tree
    for i in range(split, solutions.rows.shape[1]):
        code = code * classes + z[i]
    return bool(fetch_add(solutions.claims, code, 1))


def anneal(energy: Energy, clock: Clock, steps: int | None = None, start: Ints | None = None) -> Ints:
    """A good assignment, no worse than `start`: the best of two coolings with so many moves each."""
    search = Search(energy, Request(0, 1, clock, start=start))
    search.anneal(steps or 400 * energy.nodes * (energy.classes - 1))
    return search.best


class Search:
    """The best assignment and the bound so far, and the threads that improve them."""

    def __init__(self, energy: Energy, request: Request) -> None:
        self.energy, self.request = energy, request
        self.annealer = Annealer(energy)
        self.best = self.annealer.start if request.start is None else request.start
        self.lowest = int(energy.at(self.best[None])[0])
        self.bound = 0
        self.signals = np.array([HALT, 0])
        self._last = HALT
        """The cutoff as the latest run left it."""

    def run(self, work: Callable[[], object]) -> bool:
        """Call `work` on every thread, and say whether it ended without being halted."""
        # A halted call does nothing but compile, and here Ctrl-C can reach the compiler.
        self.signals[CUTOFF] = HALT
        work()
        self.signals[CUTOFF] = self.lowest + self.request.slack
        clock, brake = self.request.clock, Brake(self.signals)
        with ThreadPoolExecutor(THREADS) as pool:
            try:
                running = [pool.submit(work)]
                if wait(running, SOLO).not_done:
                    running += [pool.submit(work) for _ in range(THREADS - 1)]
                polls = count(1)
                while wait(running, POLL).not_done:
                    with brake.applied() if clock.paused else nullcontext():
                        if not clock.left:
                            break
                    if not next(polls) % 50:
                        self.request.report(self.best, self.bound)
                finished = not wait(running, 0).not_done and self.signals[CUTOFF] != HALT
            finally:
                self._last, self.signals[CUTOFF] = int(self.signals[CUTOFF]), HALT
        for future in running:
            future.result()
        return bool(finished)

    def anneal(self, steps: int) -> None:
        """Improve on the best solution, if two coolings of this length can."""
        steps = int(min(steps, self.request.clock.left * 2e6))  # A cooling that is cut short is worth little.
        seeds, results = iter([steps, steps + 1]), [self.best]

        def work() -> None:
            for seed in seeds if self.signals[CUTOFF] >= 0 else [0]:
                results.append(self.annealer.run(steps, seed, self.signals))

        self.run(work)
        self._offer(np.array(results))

    def rematch(self, steps: int, seed: int) -> None:
        """Exchange two classes of the best solution and cool it again, over and over, for so many moves.

        A cooling finds the clusters, but single moves cannot change which class each of them has.
        """
        energy, rng, each = (
            self.energy,
            np.random.default_rng(seed),
            20 * self.energy.nodes * self.energy.classes,
        )
        trials, results = iter(range(steps // each)), [self.best]

        def work() -> None:
            best, lowest = self.best, self.lowest
            for trial in trials if self.signals[CUTOFF] >= 0 else ():
                if self.signals[CUTOFF] < 0:
                    break
                z = self.annealer.run(each, seed + trial, self.signals, _exchanged(best, energy, rng), 0.5)
                if (value := energy.at(z[None])[0]) <= lowest:
                    best, lowest = z, value
            results.append(best)

        self.run(work)
        self._offer(np.array(results))

    def descend(self, order: Ints, walk: Callable[[Solutions], object], trees: int = 1) -> Found | None:
        """Run a search that fills `Solutions` with the classes of the nodes in `order`. `None` if halted."""
        self.request.report(self.best, self.bound)
        slack, limit, held = self.request.slack, self.request.limit, []
        claims = np.zeros(max(SUBTREES, trees * self.energy.classes), np.uint8)

        def work() -> None:
            rows, energies = np.empty((limit + 1, len(order)), np.int16), np.empty(limit + 1, np.int64)
            solutions = Solutions(rows, energies, np.zeros(1, np.int64), slack, self.signals, claims)
            held.append(solutions)
            walk(solutions)

        finished = self.run(work)
        energies = np.concatenate([solutions.energies[: solutions.size[0]] for solutions in held])
        minimum = int(energies.min(initial=-HALT))
        complete = finished and self._last == minimum + slack
        best = energies.argsort(kind="stable")[: None if complete else limit if finished else 1]
        rows = np.concatenate([solutions.rows[: solutions.size[0]] for solutions in held])[best]
        rows = rows.take(np.argsort(order), axis=1).astype(np.int64)
        if not finished:
            self._offer(rows)
            return None
        return Found(rows, minimum, complete)

    def unfinished(self) -> Found:
        return Found(self.best[None], self.bound)

    def _offer(self, rows: Ints) -> None:
        energies = self.energy.at(rows)
        if len(rows) and energies.min() < self.lowest:
            self.best, self.lowest = rows[energies.argmin()], int(energies.min())


def _exchanged(z: Ints, energy: Energy, rng: np.random.Generator) -> Ints:
    """Two classes trade their nodes. If the sizes forbid that, some nodes of the larger stay behind."""
    a, b = rng.choice(energy.classes, 2, replace=False)
    first, second = rng.permutation(np.flatnonzero(z == a)), rng.permutation(np.flatnonzero(z == b))
    moved = min(len(first), len(second)) if energy.sizes or energy.ranges else None
    z = z.copy()
    z[first[:moved]], z[second[:moved]] = b, a
    return z
