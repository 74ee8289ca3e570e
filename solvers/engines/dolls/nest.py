"""An energy laid out for the Russian-doll search."""

from typing import NamedTuple

import numpy as np

from ...jit import kernel
from ...models.energy import Energy, Table
from ...models.fields import Ints
from ..branching import is_potts
from ..branching.intrinsics import LANES

SCALE = 16
"""Costs are multiplied by this, so that prices can move by less than a unit."""
UNSOLVED = -(2**60)


class Nest(NamedTuple):
    couplings: Table
    """[node, its class, class, lower node], less `shifts`."""
    shifts: Ints
    """[node, its class, class]: the mean over the lower nodes, charged at once for all that get the class."""
    steps: Ints
    """By free nodes: how far a class's price moves for each node too many that prefers it."""
    strides: Ints
    """The sizes that are left, times these, are a doll's number."""
    standins: Ints
    """By number: the doll that is solved in place of this one."""
    dolls: Ints
    """By number: the optimum."""
    potts: bool
    """Whether the pairs treat all classes alike."""
    closed: int
    """A price that no node pays."""


def prepare(energy: Energy) -> tuple[Ints, Table, int, Nest, Ints]:
    """The order of the nodes, their own costs by class, a constant, the pairs, and the dolls to solve."""
    n, k, fixed = energy.nodes, energy.classes, energy.sizes is not None
    couplings, unary = energy.couplings() * SCALE, energy.unary * SCALE
    # Move to each node what its pairs charge whatever the other end does.
    means = couplings.sum(axis=3) // k
    means -= means.sum(axis=2, keepdims=True) // (2 * k)
    couplings -= means[:, :, :, None] + means[:, :, None, :]
    unary += means.sum(axis=1)
    constant = _balance(unary, energy.sizes) if energy.sizes and k > 1 else 0

    order = _order(np.sqrt(np.square(couplings, dtype=float).mean(axis=(2, 3))), 1.5 * unary.std(axis=1))
    lower, free = np.tri(n, k=-1, dtype=np.int64)[:, None, None, :], np.arange(n).clip(1)
    couplings = couplings[order[:, None], order].transpose(0, 2, 3, 1) * lower
    most = SCALE * (energy.typical_cost + 4 * int(energy.pair_table.max()))
    shifts = couplings.clip(-most, most).sum(axis=3) // free[:, None, None] * fixed
    couplings -= shifts[..., None] * lower
    variance = np.square(couplings.clip(-most, most), dtype=float).mean(axis=(1, 2)).sum(axis=1) / free
    steps = (1.5 * np.sqrt(np.cumsum(variance[::-1])[::-1]) / free).astype(np.int64) * fixed

    largest = int(abs(couplings).max(axis=(1, 2)).sum(axis=0).max() + abs(unary).max() + steps @ free)
    dtype = np.int32 if largest * LANES < 2**30 else np.int64
    width = -(-n // LANES) * LANES
    padded, own = np.zeros((n, k, k, width), dtype), np.zeros((k, width), dtype)
    padded[..., :n], own[:, :n] = couplings, unary[order].T
    potts = is_potts(energy)
    strides, standins, tasks = _dolls(energy, potts)
    dolls = np.full(len(standins), UNSOLVED)
    dolls[0] = 0
    return (
        order,
        own,
        constant,
        Nest(padded, shifts, steps, strides, standins, dolls, potts, 2 * largest + 1),
        tasks,
    )


def _balance(unary: Ints, sizes: tuple[int, ...]) -> int:
    """Price each class so that about as many nodes prefer it as it takes. Returns the constant to repay."""
    repaid = 0
    for k, size in enumerate(sizes):
        leads = sorted((np.delete(unary, k, axis=1).min(axis=1) - unary[:, k]).tolist(), reverse=True)
        price = min([max([0, *leads[size : size + 1]]), *leads[size - 1 : size]])
        unary[:, k] += price
        repaid -= price * size
    return repaid


def _dolls(energy: Energy, potts: bool) -> tuple[Ints, Ints, Ints]:
    """Strides, stand-ins, and a row for each doll to solve, smallest first: its nodes, sizes and number."""
    n, k = energy.nodes, energy.classes
    if energy.sizes is None:
        counts = np.arange(n + 1)
        return np.ones(k, np.int64), counts, np.column_stack([counts, np.full((n + 1, k), n), counts])[1:]
    radices = np.array(energy.sizes) + 1
    strides, numbers = np.cumprod([1, *radices[:-1]]), np.arange(radices.prod())
    left = numbers[:, None] // strides % radices
    standins = np.sort(left, axis=1)[:, radices.argsort().argsort()] @ strides if potts else numbers
    tasks = np.column_stack([left.sum(axis=1), left, numbers])[standins == numbers][1:]
    return strides, standins, tasks[tasks[:, 0].argsort(kind="stable")]


@kernel
def _order(strength: Table, pull: Table) -> Ints:
    """From the top down, the node that is held most firmly by those that are left and by its own costs."""
    n = len(pull)
    order, hold, placed = np.empty(n, np.int64), pull.copy(), np.zeros(n, np.bool_)
    for i in range(n):
        for j in range(n):
            hold[i] += strength[i, j]
    for place in range(n - 1, -1, -1):
        best = -1
        for i in range(n):
            if not placed[i] and (best < 0 or hold[i] > hold[best]):
                best = i
        order[place], placed[best] = best, True
        for i in range(n):
            hold[i] -= strength[best, i]
    return order
