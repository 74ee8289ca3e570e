"""Branch and cut: bound a subproblem, merge what the bound decides, and split what is left."""

import heapq
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from threading import Condition
from typing import Protocol

import numpy as np

from ...clock import Clock, OutOfTime
from ..branching.search import THREADS
from .blas import single_threaded
from .bound import Bound, Dual, merges
from .quadratic import Merge, Quadratic
from .relaxation import Point, Relaxation

PATIENCE = 3
"""Cuts are added while so many more rounds like the last would close the gap."""
MIN_ROUNDS, ROOT_ROUNDS, MAX_ROUNDS = 2, 6, 30
RIPE = 4.0
"""Merges are sought once the gap is within so many moves of one group."""
MEMORY = 2**30
"""Bytes for the open subproblems. Past that the search goes depth first."""


@dataclass
class Subproblem:
    """The assignments that keep its merges, and those of its ancestors."""

    parent: Point | None
    """Where to start from. It is dropped once used."""
    merges: list[Merge]
    bound: float
    depth: int = 0
    dual: Dual | None = None
    """What proves `bound`, unless that is the parent's."""
    children: list["Subproblem"] = field(default_factory=list)
    """One, whose merges `dual` proves, or one for each side of a split. Both fields are only for a proof."""
    open: bool = True


class Goal(Protocol):
    """What a search is for."""

    proving: bool

    @property
    def cutoff(self) -> float:
        """Assignments with a higher energy are of no interest."""

    def settle(self, form: Quadratic, subproblem: Subproblem) -> bool:
        """Deal with a subproblem without a relaxation, if it is small enough."""

    def observe(self, relaxation: Relaxation) -> None:
        """Learn what there is to learn from a round of a relaxation."""

    def advance(self, bound: float) -> None:
        """No assignment that has yet to be seen has a lower energy."""


class Tree:
    def __init__(self, form: Quadratic, goal: Goal, clock: Clock) -> None:
        self.goal, self.clock = goal, clock
        self.root = Subproblem(Point.start(form), [], -math.inf)
        self._waiting: list[tuple[float, int, Subproblem]] = [(0, 0, self.root)]
        self._running: dict[int, Subproblem] = {}
        self._serial, self._bytes, self._halted = count(1), 0, False
        self._changed = Condition()

    @property
    def bound(self) -> float:
        """The least bound of an open subproblem, or ∞ once the search is over."""
        with self._changed:
            unfinished = [*self._running.values(), *(entry[2] for entry in self._waiting)]
        return min((subproblem.bound for subproblem in unfinished), default=math.inf)

    @single_threaded()
    def search(self) -> None:
        """Until no subproblem is open, or time runs out."""
        # The first steps compile the kernels, and in this thread Ctrl-C can reach the compiler.
        while len(self._waiting) == 1 and self._step():
            pass
        with ThreadPoolExecutor(THREADS) as pool:
            helpers = [pool.submit(self._work) for _ in range(THREADS - 1 if self._waiting else 0)]
            self._work()
        for helper in helpers:
            helper.result()

    def _work(self) -> None:
        try:
            while self._step():
                pass
        finally:
            with self._changed:
                self._halted = True
                self._changed.notify_all()

    def _step(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._halted or self._waiting or not self._running)
            if self._halted or not self._waiting:
                return False
            _, serial, subproblem = heapq.heappop(self._waiting)
            self._running[serial] = subproblem
        try:
            children = self._expand(subproblem)
        except OutOfTime:
            self._halted = True
            return False
        with self._changed:
            subproblem.open = False
            del self._running[serial]
            for child in children:
                assert child.parent
                size = child.parent.form.matrix.nbytes + child.parent.cuts.members.nbytes * 2
                crowded = len(self._waiting) * size > MEMORY
                rank = -(2.0**70) * child.depth if crowded else child.bound
                heapq.heappush(self._waiting, (rank, -next(self._serial), child))
            self._changed.notify_all()
        if serial % 16 == 0 or subproblem.depth < 4:
            self.goal.advance(self.bound)
        return True

    def _expand(self, subproblem: Subproblem) -> list[Subproblem]:
        self.clock.check()
        assert subproblem.parent
        if subproblem.bound > self.goal.cutoff:
            return []
        point = subproblem.parent.merged(subproblem.merges) if subproblem.merges else subproblem.parent
        subproblem.parent = None
        if point.form.overfull or self.goal.settle(point.form, subproblem):
            return []
        relaxation = Relaxation(point, self.clock)
        forced = self._tighten(relaxation, subproblem)
        if subproblem.bound > self.goal.cutoff:
            return []
        point, sides = relaxation.point, [forced] if forced else _split(relaxation)
        children = [Subproblem(point, side, subproblem.bound, subproblem.depth + 1) for side in sides]
        if self.goal.proving:
            subproblem.children = children
        return children

    def _tighten(self, relaxation: Relaxation, subproblem: Subproblem) -> list[Merge]:
        """Add cuts for as long as that promises to close the gap. It returns the merges that are proved."""
        last = relaxation.improve() if subproblem.depth == 0 else -math.inf
        # One split changes little in a large subproblem.
        patience = PATIENCE * max(1, relaxation.form.free / 120)
        ripening = RIPE
        for rounds in count():
            value = relaxation.improve()
            if value <= self.goal.cutoff:
                self.goal.observe(relaxation)
            gap = self.goal.cutoff - value
            if gap < 0 and self._refute(relaxation, subproblem):
                break
            earliest = MIN_ROUNDS if subproblem.depth else ROOT_ROUNDS
            stalled = rounds >= MAX_ROUNDS or (rounds >= earliest and (value - last) * patience < gap)
            ripe = relaxation.clustered and gap < ripening * relaxation.stiffness
            # A large subproblem takes seconds, and a search that stops in it should still have a bound.
            if stalled or ripe or (relaxation.form.free > 200 and rounds % 5 == 0):
                forced = self._prove(relaxation, subproblem, stalled or ripe)
                if stalled or len(forced) > relaxation.form.free / 8 or subproblem.bound > self.goal.cutoff:
                    return forced
                if ripe:  # A proof costs several rounds, so the next waits for a clearly smaller gap.
                    ripening = max(0.6 * gap / relaxation.stiffness, RIPE / 20)
            last = value
            relaxation.add_cuts()
        return []

    def _refute(self, relaxation: Relaxation, subproblem: Subproblem) -> bool:
        for softness in (0.3, 0.09):
            lagrangian = relaxation.polish(softness)
            margin = lagrangian.estimate - self.goal.cutoff
            if margin <= 0:
                break
            bound = relaxation.bound(lagrangian, 0.98 * margin)
            if bound and bound.value > self.goal.cutoff:
                self._record(subproblem, bound)
                return True
        return False

    def _prove(self, relaxation: Relaxation, subproblem: Subproblem, merging: bool) -> list[Merge]:
        """Record the best bound that the relaxation gives as it stands, and return the merges that follow."""
        lagrangian, cutoff = relaxation.polish(0.3), self.goal.cutoff
        loss = max(abs(cutoff - lagrangian.estimate) / 2, relaxation.stiffness / 20)
        for attempt in range(14):
            if merging and relaxation.clustered and 0 < attempt < 5:
                lagrangian = relaxation.polish(0.3 ** (attempt + 1))  # Merges need a small loss.
            elif attempt:
                loss *= 2
            if bound := relaxation.bound(lagrangian, loss):
                decided = merging and relaxation.clustered and bound.value <= cutoff
                forced = merges(relaxation.form, bound, cutoff) if decided else []
                if forced or bound.value > subproblem.bound:
                    self._record(subproblem, bound)
                return forced
        return []

    def _record(self, subproblem: Subproblem, bound: Bound) -> None:
        subproblem.bound = bound.value
        subproblem.dual = bound.dual if self.goal.proving else None


def _split(relaxation: Relaxation) -> list[list[Merge]]:
    """Split on what is least decided, among the groups that the cuts lean on most."""
    form, free = relaxation.form, relaxation.form.free
    weights = relaxation.loads() + np.linalg.norm(form.matrix, axis=1) / relaxation.unit / 100 + 1e-9
    if form.classes > 2:
        i = int((weights[:free] * (1.01 - relaxation.products[:free, free:].max(axis=1))).argmax())
        return [[(i, anchor, 1)] for anchor in range(free, len(weights))]
    scores = np.outer(weights, weights) * (1.01 - abs(relaxation.products))
    np.fill_diagonal(scores, -np.inf)
    i, j = divmod(int(scores.argmax()), len(scores))
    return [[(i, j, 1)], [(i, j, -1)]]
