"""Good assignments from a relaxation's vectors, and the smaller energies that fixed nodes leave."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from ...models.energy import Energy, Table, tally
from ...models.fields import Ints
from .cuts import pivot
from .quadratic import corners
from .relaxation import Relaxation


def leanings(relaxation: Relaxation) -> Table:
    """For each node, how near its vector is to the centre of each class.

    With few labels the anchors say little, so the centres are those of the vectors' own clusters.
    """
    form, k = relaxation.form, relaxation.form.classes
    rows = relaxation.vectors[form.groups] * form.signs[:, None]
    centres = relaxation.vectors[None, pivot(relaxation.products)]
    while len(centres) < k:
        centres = np.vstack([centres, rows[(rows @ centres.T).max(axis=1).argmin()]])
    for _ in range(2):
        centres = centres + np.eye(k)[(rows @ centres.T).argmax(axis=1)].T @ rows
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-9
    order = linear_sum_assignment(corners(k) @ centres[:, :k].T, maximize=True)[1]
    return np.asarray(rows[:-k] @ centres[order].T)


def rounded(scores: Table, sizes: tuple[int, ...] | None) -> Ints:
    """Each node's best class, except that the surest nodes come first where a class is full."""
    if sizes is None:
        return np.asarray(scores.argmax(axis=1))
    z, left = np.full(len(scores), -1), np.array(sizes)
    while left.any():
        waiting = np.flatnonzero(z < 0)
        offers = np.where(left > 0, scores[waiting], -9)
        wishes, margins = offers.argmax(axis=1), sureness(offers)
        for k in np.flatnonzero(left):
            takers = np.flatnonzero(wishes == k)
            takers = waiting[takers[np.argsort(-margins[takers])[: left[k]]]]
            z[takers], left[k] = k, left[k] - len(takers)
    return z


def sureness(scores: Table) -> Table:
    ordered = np.sort(scores, axis=1)
    return np.asarray(ordered[:, -1] - ordered[:, -2])


def restricted(energy: Energy, settled: Ints) -> Energy:
    """The energy of the nodes whose class is −1 in `settled`, less a constant, with the others held."""
    k, free = energy.classes, settled < 0
    counts = tally(settled[None, ~free], k)[0]
    unary = energy.unary + counts @ energy.pair_table
    for near, far in energy.ends.T, energy.ends.T[::-1]:
        held = free[near] & ~free[far]
        np.add.at(unary, near[held], energy.edge_tables[energy.edge_kinds[held], settled[far[held]]])
    unary, inside = unary[free], free[energy.ends].all(axis=1)
    return replace(
        energy,
        node_kinds=np.arange(len(unary)),
        node_tables=unary - unary.min(axis=1, keepdims=True),
        ends=(np.cumsum(free) - 1)[energy.ends[inside]],
        edge_kinds=energy.edge_kinds[inside],
        sizes=energy.sizes and tuple((energy.sizes - counts).tolist()),
    )


def completed(settled: Ints, rows: Ints) -> Ints:
    """Whole assignments, from those of a `restricted` energy."""
    whole = np.tile(settled, (len(rows), 1))
    whole[:, settled < 0] = rows
    return whole
