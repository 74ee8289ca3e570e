"""L-BFGS on the augmented Lagrangian, over unit vectors of 32 single-precision floats.

Nothing here is trusted. It only proposes the multipliers from which `bound.py` proves a bound.
"""

import math
from typing import NamedTuple

import numpy as np

from ...jit import inline, kernel
from ...models.energy import Table
from ..branching.intrinsics import FLOAT_LANES as RANK
from ..branching.intrinsics import dot, load, store, zeros
from .cuts import Cuts

MEMORY = 4
"""How many steps L-BFGS remembers."""


class Objective(NamedTuple):
    matrix: Table
    """With zero rows added, up to a multiple of four."""
    free: int
    balance: Table
    prices: Table
    """The multiplier of each v_i · Σ_j balance[j] v_j = 0."""
    size_penalty: float
    cuts: Cuts
    penalty: float
    updated: Table
    """Takes the next multiplier of each cut."""
    diagonal: Table
    """Takes the multiplier of each |v_i|² = 1."""


class History(NamedTuple):
    steps: Table
    changes: Table
    """Of the gradient, over each step."""
    curvatures: Table
    """Each step times its change."""
    state: Table
    """How many steps there were, and the scale of the latest."""

    @classmethod
    def empty(cls, free: int) -> "History":
        return cls(vectors(MEMORY * free), vectors(MEMORY * free), np.zeros(MEMORY), np.array([0.0, 1.0]))


@kernel
def vectors(count: int) -> Table:
    """Rows of zeros, each on whole cache lines."""
    raw = np.zeros(count * RANK + 16, np.float32)
    start = -raw.ctypes.data % 64 // 4
    return raw[start : start + count * RANK].reshape(count, RANK)


@inline
def _get(rows: Table, i: int):  # type: ignore[no-untyped-def]
    return load(rows, i * RANK)


@inline
def _put(rows: Table, i: int, vector: Table) -> None:
    store(rows, i * RANK, vector)


@kernel
def _evaluate(objective: Objective, v: Table, gradient: Table, signed: Table, pushes: Table) -> float:
    """The augmented Lagrangian at `v`. Half its gradient along the spheres goes to `gradient`."""
    matrix, balance, prices = objective.matrix, objective.balance, objective.prices
    n, zero = matrix.shape[1], zeros(v)
    for i in range(0, n, 4):
        a = b = c = d = zero
        for j in range(n):
            vector = _get(v, j)
            a, b = a + vector * matrix[i, j], b + vector * matrix[i + 1, j]
            c, d = c + vector * matrix[i + 2, j], d + vector * matrix[i + 3, j]
        _put(gradient, i, a)
        _put(gradient, i + 1, b)
        _put(gradient, i + 2, c)
        _put(gradient, i + 3, d)
    value, imbalance, price = 0.0, zero, zero
    for i in range(n):
        vector = _get(v, i)
        value += dot(vector, _get(gradient, i))
        imbalance, price = imbalance + vector * balance[i], price + vector * prices[i]
        _put(signed, 2 * i, vector)
        _put(signed, 2 * i + 1, zero - vector)
        _put(pushes, 2 * i, zero)
        _put(pushes, 2 * i + 1, zero)
    value += dot(imbalance, price + price + imbalance * objective.size_penalty)
    price = price + imbalance * objective.size_penalty
    members, lengths, floors, multipliers = objective.cuts
    updated, penalty, paid = objective.updated, np.float32(objective.penalty), 0.0
    for cut in range(len(members)):
        total = _get(signed, members[cut, 0]) + _get(signed, members[cut, 1])
        for t in range(2, lengths[cut]):
            total = total + _get(signed, members[cut, t])
        old = multipliers[cut]
        new = updated[cut] = max(np.float32(0), old + penalty * (np.float32(floors[cut]) - dot(total, total)))
        paid += (new - old) * (new + old)
        if new > 0:
            total = total * new
            for t in range(lengths[cut]):
                _put(pushes, members[cut, t], _get(pushes, members[cut, t]) + total)
    diagonal = objective.diagonal
    for i in range(objective.free):
        slope = _get(gradient, i) - _get(pushes, 2 * i) + _get(pushes, 2 * i + 1)
        slope = slope + price * balance[i] + imbalance * prices[i]
        diagonal[i] = dot(slope, _get(v, i))
        _put(gradient, i, slope - _get(v, i) * diagonal[i])
    return float(value + paid / (2 * penalty))


@inline
def _inner(a: Table, start: int, b: Table, rows: int) -> float:
    total = zeros(a)
    for i in range(rows):
        total = total + _get(a, start + i) * _get(b, i)
    return dot(total, zeros(a) + 1.0)  # type: ignore[no-any-return]


@inline
def _add(target: Table, factor: float, source: Table, start: int, rows: int) -> None:
    for i in range(rows):
        _put(target, i, _get(target, i) + _get(source, start + i) * factor)


@kernel
def _direction(history: History, gradient: Table, ease: Table, direction: Table) -> None:
    """The two loops of L-BFGS. `ease` is the inverse of each vector's curvature, roughly."""
    steps, changes, curvatures, state = history
    free, count, shares = len(ease), int(state[0]), np.empty(MEMORY)
    for i in range(free):
        _put(direction, i, _get(gradient, i))
    for past in range(count - 1, max(0, count - MEMORY) - 1, -1):
        slot = past % MEMORY
        shares[slot] = _inner(steps, slot * free, direction, free) / curvatures[slot]
        _add(direction, -shares[slot], changes, slot * free, free)
    for i in range(free):
        _put(direction, i, _get(direction, i) * (state[1] * ease[i]))
    for past in range(max(0, count - MEMORY), count):
        slot = past % MEMORY
        share = shares[slot] - _inner(changes, slot * free, direction, free) / curvatures[slot]
        _add(direction, share, steps, slot * free, free)


@kernel
def descend(objective: Objective, point: Table, ease: Table, history: History, steps: int) -> float:
    """Move the free vectors of `point` by so many steps, and return the value there."""
    n, free = len(point), objective.free
    v, trial, direction = vectors(n), vectors(n), vectors(n)
    gradient, next_gradient = vectors(n + 3), vectors(n + 3)
    signed, pushes = vectors(2 * n), vectors(2 * n)
    for i in range(n):
        _put(v, i, _get(point, i))
        _put(trial, i, _get(point, i))
    value = _evaluate(objective, v, gradient, signed, pushes)
    for _ in range(steps):
        _direction(history, gradient, ease, direction)
        length, slope, overshot = 1.0, 2 * _inner(gradient, 0, direction, free), False
        for _ in range(5):
            for i in range(free):
                moved = _get(v, i) - _get(direction, i) * length
                _put(trial, i, moved * (1 / math.sqrt(dot(moved, moved))))
            reached = _evaluate(objective, trial, next_gradient, signed, pushes)
            if reached > value + 1e-6 * abs(value):
                length *= max(0.1, min(0.5, slope * length / (2 * (reached - value + slope * length))))
                overshot = True
            elif overshot or value - reached < 0.9 * slope * length + 1e-6 * abs(value):
                break
            else:
                length *= 4  # It is leaving a saddle.
        count = int(history.state[0])
        slot, along, across = count % MEMORY, zeros(v), zeros(v)
        for i in range(free):
            step, change = _get(trial, i) - _get(v, i), _get(next_gradient, i) - _get(gradient, i)
            _put(history.steps, slot * free + i, step)
            _put(history.changes, slot * free + i, change)
            along, across = along + step * change, across + change * change * ease[i]
        ones = zeros(v) + 1.0
        curvature = history.curvatures[slot] = dot(along, ones)
        usable = curvature > 1e-12
        history.state[0], history.state[1] = (
            (count + 1, curvature / dot(across, ones)) if usable else (0, 1.0)
        )
        v, trial, gradient, next_gradient, value = trial, v, next_gradient, gradient, reached
    for i in range(free):
        _put(point, i, _get(v, i))
    return value
