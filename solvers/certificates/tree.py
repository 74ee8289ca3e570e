"""The proof by branch and cut: the semidefinite engine's tree, with the duals that it leaves."""

import base64
import math
from collections import deque
from collections.abc import Iterator
from itertools import product
from threading import Lock
from typing import Any

import numpy as np

from ..clock import Clock, OutOfTime
from ..engines.semidefinite.bound import Dual
from ..engines.semidefinite.quadratic import Quadratic
from ..engines.semidefinite.relaxation import Relaxation
from ..engines.semidefinite.tree import Subproblem, Tree
from ..models.energy import Energy, Table, tally
from .checker import MAX_BYTES, Problem

LEAF = 256
"""A subproblem with so few assignments is left for the checker to enumerate."""
MARGIN = 2**23
"""A bound must pass the cutoff by this, as the checker's is a little lower: it has the dual in integers."""


def search(
    problem: Problem, minorant: Any, cutoff: int, clock: Clock, *, stopped: bool
) -> tuple[list[dict[str, Any]], int]:
    """The steps of a proof, and the cutoff for which it holds. That is lower only for a `stopped` answer."""
    energy, constant = _energy(problem, minorant), minorant[0]
    goal = _Proving(energy, float(cutoff - constant + MARGIN), stopped, clock)
    tree = Tree(Quadratic.of(energy), goal, clock)
    tree.search()
    reached = min(tree.bound, goal.lowest)
    if reached < goal.cutoff:
        if not stopped or reached == -math.inf:
            raise OutOfTime
        cutoff = math.floor(reached) + constant - MARGIN
    return list(_steps(tree.root, min(reached, goal.cutoff), problem.k)), cutoff


def _energy(problem: Problem, minorant: Any) -> Energy:
    """The minorant, less its constant."""
    _, fields, joined, everywhere = minorant
    weights, kinds = np.unique(joined.astype(np.int64), return_inverse=True)
    same, ends = np.eye(problem.k, dtype=np.int64), np.c_[problem.u, problem.v]
    tables = fields.astype(np.int64), ends, kinds, weights[:, None, None] * same, everywhere * same
    return Energy(np.arange(problem.n), *tables, tuple(problem.sizes) if problem.sizes else None)


class _Proving:
    """The goal of a search whose answer is known: only leaves may hold an energy up to the cutoff."""

    proving = True

    def __init__(self, energy: Energy, cutoff: float, stopped: bool, clock: Clock) -> None:
        self.energy, self.cutoff, self.stopped, self.clock = energy, cutoff, stopped, clock
        self.lowest = math.inf
        """Of a stopped answer, which may not be the best: the least energy in a leaf."""
        self._lock, self._uncounted, self._bytes = Lock(), deque[Subproblem](), 0

    def settle(self, form: Quadratic, subproblem: Subproblem) -> bool:
        with self._lock:
            self._count_bytes(subproblem)
            leaf = bool(form.classes**form.free <= LEAF)
            if leaf and self.stopped:
                self.lowest = min(self.lowest, self._least(form))
        return leaf

    def observe(self, relaxation: Relaxation) -> None:
        """No assignment is sought."""

    def advance(self, bound: float) -> None:
        if self.clock.progress:
            self.clock.progress(f"writing the proof: {self._bytes / 1e6:.1f} MB")

    def _least(self, form: Quadratic) -> float:
        rows = form.assignments(np.array(list(product(range(form.classes), repeat=form.free)), np.int64))
        if form.sizes:
            rows = rows[(tally(rows, form.classes) == form.sizes).all(axis=1)]
        return float(self.energy.at(rows).min()) if len(rows) else math.inf

    def _count_bytes(self, latest: Subproblem) -> None:
        """End the search before the proof outgrows what the checker reads."""
        self._uncounted.append(latest)
        while not self._uncounted[0].open:
            dual = self._uncounted.popleft().dual
            self._bytes += 24 * len(dual.cuts.lengths) + 36 * len(dual.prices) if dual else 20
        if self._bytes > 0.9 * MAX_BYTES:
            raise OutOfTime


def _steps(root: Subproblem, cutoff: float, classes: int) -> Iterator[dict[str, Any]]:
    """Each subproblem before its children, as far as the first whose bound reaches the cutoff."""
    stack = [root]
    while stack:
        subproblem = stack.pop()
        children = subproblem.children
        if subproblem.dual and subproblem.bound >= cutoff:
            yield _written(subproblem.dual, classes) | {"merges": []}
            continue
        if len(children) > 1:
            yield {"split": children[0].merges[0][:2]}
        elif children and subproblem.dual:
            yield _written(subproblem.dual, classes) | {"merges": children[0].merges}
        else:
            yield {}
        stack += reversed(children)


def _written(dual: Dual, classes: int) -> dict[str, Any]:
    """In the checker's units, where G = (K − 1) v_i · v_j and the energy is 2K times ours."""
    factor, codes = 2 * classes / (classes - 1), dual.cuts.members
    members = np.where(codes < 0, 0, (codes // 2 + 1) * (1 - 2 * (codes % 2)))
    weights = dual.cuts.multipliers.astype(float) * dual.unit * factor
    unit = int(weights.max(initial=0) / (2**32 - 1)) + 1
    return {
        "cuts": _packed(members.astype("<i2")),
        "weights": _packed(np.rint(weights / unit).astype("<u4")),
        "unit": unit,
        "prices": list(map(round, (dual.prices * factor).tolist())),
        "diagonal": list(map(math.ceil, (dual.diagonal * factor).tolist())),
    }


def _packed(array: Table) -> str:
    return base64.b64encode(array.tobytes()).decode()
