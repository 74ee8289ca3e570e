"""The depth-first search, against the order of elimination."""

import numpy as np

from ...jit import inline, kernel
from ...models.energy import Table
from ...models.fields import Ints
from ..branching.intrinsics import LANES, fetch_min, greatest, load, store
from ..branching.search import Solutions, keep, split_at, taken
from ..branching.signals import CUTOFF, HALT, cutoff
from .relaxation import SCALE
from .tables import Tables

_TRIED = 2**62


@kernel
def descend(tables: Tables, sizes: Ints, roots: Table, visits: int, solutions: Solutions) -> None:
    """Search the tree of each row of sizes, and halt every thread after so many visits."""
    cells, starts, offsets, spans, members, strides = tables
    n, classes, signals = len(starts) // 2, sizes.shape[1], solutions.signals
    lanes = np.empty(n * classes * LANES, cells.dtype)
    bounds, z = np.empty((n, classes), np.int64), np.zeros(n, np.int64)
    split = split_at(n, classes, len(sizes))
    for tree in range(len(sizes)):
        left, j, current = sizes[tree].copy(), n - 1, load(roots, tree * LANES)
        while j < n:
            visits -= 1
            if visits < 0:
                fetch_min(signals, CUTOFF, HALT)
            base = j * classes * LANES
            for table in range(starts[2 * j + 1], starts[2 * j + 2]):
                current = current - load(cells, _place(table, z, offsets, spans, members, strides))
            for a in range(classes):
                store(lanes, base + a * LANES, current)
            for table in range(starts[2 * j], starts[2 * j + 1]):
                at = _place(table, z, offsets, spans, members, strides)
                for a in range(classes):
                    store(
                        lanes, base + a * LANES, load(lanes, base + a * LANES) + load(cells, at + a * LANES)
                    )
            for a in range(classes):
                bounds[j, a] = greatest(load(lanes, base + a * LANES)) if left[a] else _TRIED

            # On to the best untried class, here or further up.
            while j < n:
                a, wanted = 0, cutoff(signals)
                if wanted < 0:
                    return
                for k in range(1, classes):
                    if bounds[j, k] < bounds[j, a]:
                        a = k
                bound, bounds[j, a], z[j] = bounds[j, a], _TRIED, a
                if bound > wanted * SCALE:
                    j += 1
                    if j < n:
                        left[z[j]] += 1
                elif j == split and taken(solutions, tree, z, split, classes):
                    continue
                elif j == 0:
                    keep(solutions, z, bound // SCALE)
                else:
                    current = load(lanes, (j * classes + a) * LANES)
                    left[a] -= 1
                    j -= 1
                    break


@inline
def _place(table: int, z: Ints, offsets: Ints, spans: Ints, members: Table, strides: Ints) -> int:
    at: int = offsets[table]
    # Unsigned indices spare Numba the check for negative ones.
    for p in range(np.uint64(spans[table]), np.uint64(spans[table + 1])):
        at += z[members[p]] * strides[p]
    return at
