"""Simulated annealing: the solution that a search starts by trying to beat."""

import math

import numpy as np

from ...jit import inline, kernel
from ...models.energy import Energy, Table
from ...models.fields import Ints
from .signals import cutoff


class Annealer:
    def __init__(self, energy: Energy) -> None:
        self.energy = energy
        n, ends = energy.nodes, energy.ends.ravel()
        order = np.argsort(ends, kind="stable")
        starts = np.concatenate([[0], np.cumsum(np.bincount(ends, minlength=n))])
        self.arrays = (
            starts,
            ends[order ^ 1],
            energy.edge_kinds[order // 2],
            energy.edge_tables,
            energy.unary,
        )
        strength = energy.edge_tables.max(axis=(1, 2), initial=0)[energy.edge_kinds]
        strength = np.minimum(strength, float(energy.typical_cost))
        # About the spread of what one node's edges charge for a move.
        self.heat = (
            math.sqrt(2 * float(strength @ strength) / n) / 2 or float(energy.node_tables.max()) or 1.0
        )
        self.start = energy.any_assignment()
        self.limits = np.array([energy.allowed.low, energy.allowed.high])

    def run(self, steps: int, seed: int, signals: Ints, start: Ints | None = None, heat: float = 1) -> Ints:
        """The best assignment met in one cooling from this share of the full heat. It may be halted."""
        z = np.array(self.start if start is None else start, np.int64)
        return _cool(
            z, *self.arrays, self.energy.pair_table, self.limits, heat * self.heat, steps, seed, signals
        )


@inline
def _next(state: np.uint64) -> np.uint64:
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@inline
def _pick(state: np.uint64, count: int) -> int:
    return int(np.int64(state >> np.uint64(33)) * count >> 31)


@kernel
def _cool(
    z: Ints,
    starts: Ints,
    neighbours: Ints,
    kinds: Ints,
    tables: Table,
    unary: Table,
    pairs: Table,
    limits: Ints,
    heat: float,
    steps: int,
    seed: int,
    signals: Ints,
) -> Ints:
    n, classes = unary.shape
    # What each class would cost a node (`field`), and what it would cost any node in pairs (`crowd`).
    field, crowd = unary.copy(), np.zeros(classes, np.int64)
    best, sizes, fixed = z.copy(), np.zeros(classes, np.int64), True
    for k in range(classes):
        fixed &= limits[0, k] == limits[1, k]
    for i in range(n):
        if cutoff(signals) < 0:
            return best
        sizes[z[i]] += 1
        for k in range(classes):
            crowd[k] += pairs[z[i], k]
            for e in range(starts[i], starts[i + 1]):
                field[neighbours[e], k] += tables[kinds[e], z[i], k]
    state, energy, lowest, temperature = np.uint64(seed), 0, 0, heat
    for step in range(steps):
        if step % n == 0:
            temperature = heat * (1.1 - step / steps)
            if energy < lowest:
                lowest = energy
                for i in range(n):
                    best[i] = z[i]
        if cutoff(signals) < 0:
            break
        state = _next(state)
        i = j = step % n
        a, b = z[i], _pick(state, classes)
        # A node moves alone if the sizes allow it, and otherwise trades classes with another.
        trade = fixed or sizes[a] == limits[0, a] or sizes[b] == limits[1, b]
        if trade:
            state = state if fixed else _next(state)
            j = _pick(state, n)
            b = z[j]
            change = field[i, b] - field[i, a] + field[j, a] - field[j, b]
        else:
            change = field[i, b] - field[i, a] + crowd[b] - crowd[a] + pairs[a, a] - pairs[a, b]
        if a == b or change > 8 * temperature:
            continue
        if trade:
            for e in range(starts[i], starts[i + 1]):
                if neighbours[e] == j:
                    change += 2 * tables[kinds[e], a, b] - tables[kinds[e], a, a] - tables[kinds[e], b, b]
        state = _next(state)
        if change > 0 and _pick(state, 2**30) > 2**30 * math.exp(-change / temperature):
            continue
        energy += change
        for _ in range(1 + trade):
            z[i] = b
            sizes[a] -= 1
            sizes[b] += 1
            for k in range(classes):
                crowd[k] += pairs[b, k] - pairs[a, k]
                for e in range(starts[i], starts[i + 1]):
                    field[neighbours[e], k] += tables[kinds[e], b, k] - tables[kinds[e], a, k]
            i, a, b = j, b, a
    return z if energy < lowest else best
