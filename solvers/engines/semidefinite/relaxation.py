"""The semidefinite relaxation of one subproblem, and the rounds of cuts that tighten it."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...clock import Clock
from ...models.energy import Table
from ..branching.intrinsics import FLOAT_LANES as RANK
from .bound import Bound, Lagrangian
from .cuts import Cuts, separate, totals
from .descent import History, Objective, descend
from .quadratic import Floats, Merge, Quadratic

PENALTY = 0.085
"""On a violated cut, over the mean doubt: near an assignment the violations are small."""
LEAST_DOUBT = 0.04
SIZE_PENALTY = 6
STEPS = 12
"""Of L-BFGS, for each update of the multipliers."""
UPDATES = 4
"""Of the multipliers, in each round."""
JITTER = 0.02
"""Added to vectors that have nearly collapsed to an assignment, which is always a stationary point."""
SHIFT = 0.75
MOST_PAIRS = 300_000
SHORT, SHORT_FROM = 30, 130
"""From so many groups, a round adds up to one triangle through the pivot for each 30 products."""
LONG, LONG_UP_TO = 3, (400, 1300)
"""Other cuts take n³ steps to find: how many a round adds for each group, and up to how many groups,
at first and once the short ones have proved too weak."""


class Point(NamedTuple):
    """Where a relaxation stands. A subproblem starts from its parent's."""

    form: Quadratic
    vectors: Table
    cuts: Cuts
    unit: float
    """A typical entry of the whole problem's matrix. Single precision works in these units."""
    prices: Table | None = None
    """The multipliers of the sizes."""

    @classmethod
    def start(cls, form: Quadratic) -> "Point":
        rows = np.zeros((len(form.matrix), RANK), np.float32)
        rows[form.free :] = np.pad(form.anchors, [(0, 0), (0, RANK - form.classes)])
        norms = np.linalg.norm(form.matrix[: form.free], axis=1)
        unit = np.median(norms[norms > 0]) / math.sqrt(len(rows)) if norms.any() else 1
        return cls(form, _jittered(rows, form.free, 1, 0), Cuts.none(), float(unit))

    def merged(self, merges: Iterable[Merge]) -> "Point":
        form, groups, signs = self.form.merged(merges)
        rows = np.zeros((len(form.matrix), RANK), np.float32)
        np.add.at(rows, groups, self.vectors * signs[:, None].astype(np.float32))
        rows[form.free :] = self.vectors[self.form.free :]
        prices = None if self.prices is None else np.bincount(groups, self.prices * signs)
        rows = _jittered(rows, form.free, JITTER / 10, 0)
        return Point(form, rows, self.cuts.renumbered(groups, signs), self.unit, prices)


class Relaxation:
    def __init__(self, start: Point, clock: Clock) -> None:
        self.form, self.unit, self.clock = start.form, start.unit, clock
        self.vectors, self.cuts, self.rounds = start.vectors.copy(), start.cuts, 0
        form, count = self.form, len(self.vectors)
        matrix = form.matrix / self.unit
        self._projection = form.project(matrix, 0)
        self._matrix = np.zeros((-(-count // 4) * 4, count), np.float32)
        self._matrix[:count] = matrix
        self._norms = np.linalg.norm(self._matrix[: form.free], axis=1) + 1e-3
        self._balance, self._prices = form.balance.astype(np.float32), np.zeros(count, np.float32)
        self._diagonal = np.zeros(form.free, np.float32)
        if start.prices is not None:
            self._prices += start.prices - self._projection
        self._look()
        self._weigh()

    @property
    def point(self) -> Point:
        return Point(self.form, self.vectors, self.cuts.active(), self.unit, self._prices + self._projection)

    @property
    def clustered(self) -> bool:
        """Whether the vectors are nearly those of an assignment, for a good part of the groups."""
        return bool(np.count_nonzero(self.doubts < 0.15) > len(self.doubts) / 3)

    @property
    def stiffness(self) -> float:
        """About what it costs to move one group."""
        return float(np.median(self._norms)) * self.unit

    def improve(self) -> float:
        """One round of the method of multipliers. It returns an estimate of the relaxation's minimum."""
        history = History.empty(self.form.free)
        for _ in range(UPDATES):
            value = self._update(self._penalty, history, 1)
        self._look()
        return value

    def polish(self, softness: float) -> Lagrangian:
        """Come close to the minimum for one update of the multipliers, as a bound needs.

        A softer penalty makes that easier.
        """
        self._update(self._penalty * softness, History.empty(self.form.free), UPDATES)
        guess = self._diagonal.astype(float) * self.unit
        return Lagrangian(self.form, self.cuts.active(), self.unit, guess, self.vectors.astype(float))

    def bound(self, lagrangian: Lagrangian, loss: float) -> Bound | None:
        """The bound that lies at most `loss` below the estimate, if that can be proved."""
        self.clock.check()
        shares = self._curvatures * (self.doubts + 0.01) ** SHIFT
        return lagrangian.bound(loss * shares / shares.sum())

    def add_cuts(self) -> None:
        self.rounds += 1
        n, k = len(self.vectors), self.form.classes
        short = MOST_PAIRS if k > 2 else n * n // SHORT if n >= SHORT_FROM else 0
        needed = self.rounds > 4 or self.cuts.lengths.max(initial=0) > 3
        long = LONG * n if n <= LONG_UP_TO[bool(needed)] else 0
        self.cuts = separate(self.cuts, self.products, k, short, long, self.rounds)
        self._weigh()
        if self.clustered:
            self.vectors = _jittered(self.vectors, self.form.free, JITTER, self.rounds)

    def loads(self) -> Floats:
        """For each group, the sum of the multipliers of the cuts that it is in."""
        return totals(self.cuts, len(self.vectors))[1]

    def _look(self) -> None:
        self.products = self.vectors @ self.vectors.T
        rows, k = self.products[: self.form.free], self.form.classes
        between = abs((1 - rows) * (rows + 1 / (k - 1))).mean(axis=1) * (2 - 2 / k) ** 2
        self.doubts = np.maximum(between - between.mean() / 2, 0)
        """For each free group: 0 if its products are an assignment's, and about ½ if they say nothing."""

    def _weigh(self) -> None:
        uses, loads = (total[: self.form.free] for total in totals(self.cuts, len(self.vectors)))
        doubt, squares = float(self.doubts.mean()), self.form.balance[: self.form.free] ** 2
        self._penalty = PENALTY / max(doubt, LEAST_DOUBT)
        stiffness = SIZE_PENALTY * float(self._norms.mean() + loads.mean())
        self._size_penalty = stiffness / float(squares.sum()) if squares.any() else 0.0
        # Roughly the diagonal of the Hessian: of the form, of the cuts and of the sizes.
        own = np.maximum(2 * self._norms, self._matrix.diagonal()[: len(loads)] - self._diagonal - loads)
        self._curvatures = own + self._penalty * uses * (doubt + 0.01) / 4 + self._size_penalty * squares

    def _update(self, penalty: float, history: History, parts: int) -> float:
        updated, ease = np.empty_like(self.cuts.multipliers), 1 / self._curvatures
        sizes, cuts = (self._balance, self._prices, self._size_penalty), (self.cuts, penalty, updated)
        objective = Objective(self._matrix, self.form.free, *sizes, *cuts, self._diagonal)
        for _ in range(parts):
            self.clock.check()
            value = descend(objective, self.vectors, ease, history, STEPS)
        self.cuts = self.cuts._replace(multipliers=updated)
        if self._size_penalty:
            # A price on each product, unlike one on the sum itself, turns as the vectors turn.
            v = self.vectors
            step = np.linalg.solve(v.T @ v + np.eye(RANK), self._balance @ v)
            self._prices += self._size_penalty * (v @ step)
        return self.form.constant + value * self.unit


def _jittered(rows: Table, free: int, size: float, seed: int) -> Table:
    """Unit vectors near these. Those of the anchors stay as they are."""
    rows = rows.copy()
    rows[:free] += np.random.default_rng(seed).normal(0, size, (free, RANK))
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))
