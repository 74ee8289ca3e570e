"""Every assignment, a block at a time, as one matrix product. NumPy only, so it never waits for a compiler.

With one-hot rows x for the first half of the nodes and y for the second, E = a(x) + x·W·y + b(y).
The entries are integers below 2⁵³, which doubles add exactly in any order.
"""

from functools import lru_cache
from itertools import product

import numpy as np

from ..clock import Clock
from ..models.energy import Energy, Table, tally
from ..models.fields import Ints
from ..models.sizes import Ranges
from .interface import CAPACITY as CAPACITY
from .interface import Cost, Found, Request

TAKES_RANGES = True
BLOCK = 2**16
MAX_STATES = 2**36
SECONDS_PER_STATE = 4e-9


def refusal(energy: Energy) -> str | None:
    n, k = energy.nodes, energy.classes
    if n > 64 or k**n > MAX_STATES or k ** (n - n // 2) * n * k > 2**27:
        return f"visits all {k}^{n} assignments, which is too many"
    return None


def cost(energy: Energy, within: float, clock: Clock) -> Cost:
    seconds = SECONDS_PER_STATE * energy.classes**energy.nodes
    return Cost(seconds, seconds)


def search(energy: Energy, request: Request) -> Found:
    n, k = energy.nodes, energy.classes
    left, x = _states(n // 2, k)
    right, y = _states(n - n // 2, k)
    split = n // 2 * k
    w = energy.couplings().transpose(0, 2, 1, 3).reshape(n * k, n * k) / 2
    w.flat[:: n * k + 1] = energy.unary.ravel()
    a = ((x @ w[:split, :split]) * x).sum(axis=1)
    b = ((y @ w[split:, split:]) * y).sum(axis=1)
    cross = x @ (2 * w[:split, split:])

    kept, values = np.empty((0, n), np.int64), np.empty(0)
    dropped = best = np.inf
    for rows, columns, penalty in _blocks(n, k, energy.allowed if energy.sizes else energy.ranges):
        block = cross[rows] @ y[columns].T + a[rows, None] + b[columns] + penalty
        best = min(best, block.min())
        i, j = np.nonzero(block <= best + request.slack)
        kept = np.concatenate([kept, np.hstack([left[rows[i]], right[columns[j]]])])
        values = np.concatenate([values, block[i, j]])
        if len(values) > request.limit:
            order = np.argsort(values, kind="stable")
            dropped = min(dropped, values[order[request.limit]])
            kept, values = kept[order[: request.limit]], values[order[: request.limit]]
        if not request.clock.left and k**n > BLOCK:
            return Found(kept[[values.argmin()]], 0)
    near = values.argsort(kind="stable")[: np.count_nonzero(values <= best + request.slack)]
    return Found(kept[near], int(best), bool(dropped > best + request.slack))


@lru_cache(maxsize=32)
def _states(nodes: int, classes: int) -> tuple[Ints, Table]:
    """All assignments of some nodes, as classes and as one-hot rows."""
    states = np.array(list(product(range(classes), repeat=nodes)), np.int64)
    return states, (states[:, :, None] == np.arange(classes)).reshape(len(states), -1).astype(float)


@lru_cache(maxsize=64)
def _blocks(n: int, k: int, sizes: Ranges | None) -> list[tuple[Ints, Ints, Table | float]]:
    """Rectangles of left and right states that cover the sizes, each with ∞ wherever it breaks them."""
    left, right = (tally(_states(half, k)[0], k) for half in (n // 2, n - n // 2))
    groups = [(np.arange(len(left)), np.arange(len(right)))]
    if sizes is not None and k**n <= BLOCK:
        return [(*groups[0], np.where(sizes.allows(left[:, None] + right), 0, np.inf))]
    if sizes is not None:
        groups = [
            (np.flatnonzero((left == used).all(axis=1)), np.flatnonzero(sizes.allows(right + used)))
            for used in np.unique(left[(left <= sizes.high).all(axis=1)], axis=0)
        ]
    return [
        (part, columns, 0.0)
        for rows, columns in groups
        if len(columns)
        for part in np.array_split(rows, min(len(rows), -(-len(rows) * len(columns) // BLOCK)))
    ]
