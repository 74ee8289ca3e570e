"""The depth-first search of one doll, and the loop over the dolls."""

import numpy as np

from ...jit import inline, kernel
from ...models.energy import Table
from ...models.fields import Ints
from ..branching.intrinsics import LANES, below, fetch_add, first, least, load, store, total
from ..branching.search import Solutions, keep, split_at, taken
from ..branching.signals import cutoff
from .nest import SCALE, Nest


@kernel
def solve_dolls(
    nest: Nest, no_costs: Table, tasks: Ints, ticket: Ints, spent: Ints, solutions: Solutions
) -> None:
    """Solve ever larger dolls while that pays. A doll that is left unsolved gives no bound, which is safe."""
    nodes, classes = len(nest.couplings), len(no_costs)
    while cutoff(solutions.signals) >= 0:
        turn = fetch_add(ticket, 0, 1)
        if turn >= len(tasks) - 1:
            return
        size = tasks[turn, 0]
        # Doing without this layer costs at most a visit to each assignment of the nodes above it.
        if spent[size - 1] >= float(classes) ** (nodes - size):
            fetch_add(ticket, 0, len(tasks))
            return
        fetch_add(spent, size, descend(nest, no_costs, np.int64(0), tasks[turn], solutions))


@kernel
def descend(nest: Nest, unary: Table, constant: np.int64, task: Ints, solutions: Solutions) -> int:
    """Solve a doll, or for the whole problem keep its solutions. Returns the number of visits."""
    couplings, shifts, steps, strides, standins, dolls, potts, closed = nest
    top, sizes, number, signals = task[0], task[1:-1], task[-1], solutions.signals
    whole, left = top == len(couplings), sizes.copy()
    classes, width = unary.shape
    # For each number of free nodes: what each class costs each of them, given the assigned ones.
    level = classes * width
    costs = np.empty((top + 1) * level, unary.dtype)
    for k in range(classes):
        for i in range(width):
            costs[top * level + k * width + i] = unary[k, i] + (closed if left[k] == 0 else 0)
    z, tried, paid = np.zeros(top + 1, np.int64), np.zeros(top + 1, np.int64), np.zeros(top + 1, np.int64)
    split = split_at(top, classes, 1) if whole else -1
    j, visits, ceiling, paid[top] = top - 1, 0, 2**60, constant
    while True:
        if tried[j] == classes:
            j += 1
            if j == top:
                break
            left[z[j]] += 1
            number += strides[z[j]]
            continue
        tried[j] += 1
        a = z[j] = z[j] + 1 if z[j] + 1 < classes else 0
        if left[a] == 0 or (potts and not whole and _mirrors(a, left, sizes)):
            continue
        wanted = cutoff(signals)
        if wanted < 0:
            return visits
        if whole:
            ceiling = wanted * SCALE
        visits += 1

        here, there, row = (j + 1) * level, j * level, (j * classes + a) * level
        cost = paid[j + 1] + costs[here + a * width + j]
        left[a] -= 1
        for k in range(classes):
            cost += shifts[j, a, k] * left[k]
        shut = closed if left[a] == 0 else 0
        inner = dolls[standins[number - strides[a]]]
        bound = cost + inner
        for i in range(0, j, LANES):
            low = load(costs, here + a * width + i) + load(couplings, row + a * width + i) + shut
            store(costs, there + a * width + i, low)
            for k in range(classes):
                if k != a:
                    other = load(costs, here + k * width + i) + load(couplings, row + k * width + i)
                    store(costs, there + k * width + i, other)
                    low = least(low, other)
            store(costs, i, low)  # Level 0 is spare.
            bound += total(first(low, j - i))
        if steps[j] and j and bound <= ceiling:
            for k in range(classes):
                cost -= left[k] * _reprice(costs, there + k * width, j, left[k], steps[j])
            bound = cost + inner + _cheapest(costs, there, j, classes, width)

        if bound > ceiling or (j == split and taken(solutions, 0, z, split, classes)):
            left[a] += 1
        elif j == 0:
            left[a] += 1
            if whole:
                keep(solutions, z, cost // SCALE)
            else:
                ceiling = cost - 1
        else:
            number -= strides[a]
            paid[j] = cost
            j -= 1
            favourite = 0
            for k in range(1, classes):
                if costs[there + k * width + j] < costs[there + favourite * width + j]:
                    favourite = k
            z[j], tried[j] = favourite - 1, 0
    if not whole:
        dolls[number] = ceiling + 1
    return visits


@inline
def _mirrors(a: int, left: Ints, sizes: Ints) -> bool:
    """Whether class `a` is still empty, and so is an earlier one of the same size."""
    same = False
    if left[a] == sizes[a]:
        for k in range(a):
            same |= (left[k] == sizes[k]) & (sizes[k] == sizes[a])
    return same


@inline
def _reprice(costs: Table, start: int, free: int, places: int, step: int) -> int:
    """Raise a class's price by a step for each node too many that finds it cheapest."""
    fans = 0
    for i in range(0, free, LANES):
        fans += total(first(below(load(costs, start + i), load(costs, i) + 1), free - i))
    rise = step * (fans - places)
    for i in range(0, free, LANES):
        store(costs, start + i, load(costs, start + i) + rise)
    return rise


@inline
def _cheapest(costs: Table, start: int, free: int, classes: int, width: int) -> int:
    cost = 0
    for i in range(0, free, LANES):
        low = load(costs, start + i)
        for k in range(1, classes):
            low = least(low, load(costs, start + k * width + i))
        cost += total(first(low, free - i))
    return cost
