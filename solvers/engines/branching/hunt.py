"""One search, shared by threads: the cutoff, the solutions found, the time limit and Ctrl-C.

Kernels run outside the main thread, and return as soon as they see a negative cutoff.
"""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from ...jit import inline, kernel
from ...models.energy import Energy, Table
from ...models.fields import Ints
from ..interface import Found, Request
from .anneal import Annealer
from .machine import fetch_add, fetch_min

THREADS = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
HALT = -(2**50)
SOLO = 0.001
"""Seconds for which one thread works alone, so that a short search starts no others."""
SUBTREES = 2**16


class Bag(NamedTuple):
    """The solutions that one thread holds."""

    rows: Table
    energies: Ints
    size: Ints
    slack: int
    cutoff: Ints
    """Shared: only energies up to this one are still wanted."""
    claims: Table
    """Shared: every thread walks the top of the tree, and a subtree goes to the first that reaches it."""


@kernel
def keep(bag: Bag, z: Ints, energy: int) -> None:
    rows, energies, size = bag.rows, bag.energies, bag.size[0]
    fetch_min(bag.cutoff, 0, energy + bag.slack)
    for i in range(rows.shape[1]):
        rows[size, i] = z[i]
    energies[size] = energy
    size += 1
    if size == len(rows):
        best, worst = energy, size - 1
        for row in range(size):
            best = min(best, energies[row])
            worst = row if energies[row] > energies[worst] else worst
        if energies[worst] <= best + bag.slack:
            # Too many to list, so from now on only a better one matters.
            fetch_min(bag.cutoff, 0, best - 1)
        size = 0
        for row in range(len(rows)):
            if row != worst and energies[row] <= best + bag.slack:
                for i in range(rows.shape[1]):
                    rows[size, i] = rows[row, i]
                energies[size] = energies[row]
                size += 1
    bag.size[0] = size


@inline
def split_at(nodes: int, classes: int, trees: int) -> int:
    """The node at which subtrees are claimed. The search assigns the highest node first."""
    return max(0, nodes - max(1, int(math.log(SUBTREES / trees) / math.log(max(classes, 2)))))


@inline
def taken(bag: Bag, tree: int, z: Ints, split: int, classes: int) -> bool:
    """Claim the subtree below `z[split:]`, and say whether another thread already has."""
    code = tree
    for i in range(split, bag.rows.shape[1]):
        code = code * classes + z[i]
    return bool(fetch_add(bag.claims, code, 1))


class Hunt:
    def __init__(self, energy: Energy, request: Request) -> None:
        self.energy, self.request = energy, request
        self.annealer = Annealer(energy)
        self.best = self.annealer.start if request.start is None else request.start
        self.lowest = int(energy.at(self.best[None])[0])
        self.bound = 0
        self.cutoff = np.array([HALT])
        self._last = HALT
        """The cutoff as the latest run left it."""

    def run(self, work: Callable[[], object]) -> bool:
        """Call `work` on every thread, and say whether it ended without being halted."""
        # A halted call does nothing but compile, and here Ctrl-C can reach the compiler.
        self.cutoff[0] = HALT
        work()
        self.cutoff[0] = self.lowest + self.request.slack
        clock = self.request.clock
        with ThreadPoolExecutor(THREADS) as pool:
            try:
                running = [pool.submit(work)]
                if wait(running, SOLO).not_done:
                    running += [pool.submit(work) for _ in range(THREADS - 1)]
                while wait(running, min(0.25, clock.left)).not_done and clock.left:
                    self.request.report(self.best, self.bound)
                finished = not wait(running, 0).not_done and self.cutoff[0] != HALT
            finally:
                self._last, self.cutoff[0] = int(self.cutoff[0]), HALT
        for future in running:
            future.result()
        return bool(finished)

    def anneal(self, steps: int) -> None:
        """Improve on the best solution, if two coolings of this length can."""
        steps = int(min(steps, self.request.clock.left * 2e6))  # A cooling that is cut short is worth little.
        seeds, results = iter([steps, steps + 1]), [self.best]

        def work() -> None:
            for seed in seeds if self.cutoff[0] >= 0 else [0]:
                results.append(self.annealer.run(steps, seed, self.cutoff))

        self.run(work)
        self._offer(np.array(results))

    def search(self, order: Ints, descend: Callable[[Bag], object], trees: int = 1) -> Found | None:
        """Run a search that fills bags with the classes of the nodes in `order`. `None` if it was halted."""
        self.request.report(self.best, self.bound)
        slack, limit, bags = self.request.slack, self.request.limit, []
        claims = np.zeros(max(SUBTREES, trees * self.energy.classes), np.uint8)

        def work() -> None:
            rows, energies = np.empty((limit + 1, len(order)), np.int16), np.empty(limit + 1, np.int64)
            bag = Bag(rows, energies, np.zeros(1, np.int64), slack, self.cutoff, claims)
            bags.append(bag)
            descend(bag)

        finished = self.run(work)
        energies = np.concatenate([bag.energies[: bag.size[0]] for bag in bags])
        minimum = int(energies.min(initial=-HALT))
        complete = finished and self._last == minimum + slack
        best = energies.argsort(kind="stable")[: None if complete else limit if finished else 1]
        rows = np.concatenate([bag.rows[: bag.size[0]] for bag in bags])[best]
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
