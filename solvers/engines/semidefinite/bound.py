"""What multipliers prove. This module alone decides anything, and it allows for every rounding error.

Subtract from the form what the cuts, the sizes and the unit lengths guarantee, at any multipliers. If a
Cholesky factor L explains all that is left outside the anchors' corner, then

    E(z) ≥ value + |Lᵀ V|²,

where the rows of V are the groups' vectors. A Cholesky factorisation in floats that runs to its end is exact
for a matrix whose entry (i, j) is within (n + 1) u |L_i| |L_j| of the given one (Higham, "Accuracy and
Stability of Numerical Algorithms", Theorem 10.3).
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dtrtri

from ...jit import kernel
from .cuts import Cuts
from .quadratic import ROUNDOFF, Floats, Merge, Quadratic, corners


class Dual(NamedTuple):
    """All that another program needs in order to find the same bound."""

    cuts: Cuts
    """Their multipliers are in units of `unit`."""
    unit: float
    prices: Floats
    """The multiplier of each v_i · Σ_j balance[j] v_j = 0."""
    diagonal: Floats
    """That of L Lᵀ, for the free groups."""


class Bound(NamedTuple):
    value: float
    dual: Dual
    factor: Floats


class Lagrangian:
    """A form less its cuts and its sizes. `guess` is the multiplier of each free vector's length, roughly."""

    def __init__(self, form: Quadratic, cuts: Cuts, unit: float, guess: Floats, vectors: Floats) -> None:
        self.form, self.cuts, self.unit = form, cuts, unit
        self.matrix, gained, self.magnitude = _less_cuts(form.matrix, cuts, unit)
        self.constant = form.constant + gained
        own = np.arange(form.free)
        kept = self.matrix[own, own]
        self.matrix[own, own] -= guess
        self.prices = form.project(self.matrix, abs(kept - guess).mean())
        self.diagonal = self.matrix[own, own]
        self.matrix[own, own] = kept + 2 * (form.balance * self.prices)[own]
        self.magnitude += 2 * abs(form.balance).sum() * abs(self.prices).sum()
        self.estimate = float(self.constant + np.vdot(self.matrix @ vectors, vectors))
        """What `bound` would give without a shift, if the vectors were the minimum."""

    def bound(self, shifts: Floats) -> Bound | None:
        """The bound with the diagonal raised so, if that makes it positive definite."""
        form, matrix, free, diagonal = self.form, self.matrix, self.form.free, self.diagonal + shifts
        factor = np.zeros((len(matrix), free))
        if not _cholesky(matrix, diagonal, factor):
            return None
        corner = matrix[free:, free:] - factor[free:] @ factor[free:].T
        value = self.constant + (matrix.diagonal()[:free] - diagonal).sum()
        value += np.vdot(corner, form.anchors @ form.anchors.T)
        lengths = np.sqrt(np.einsum("ij,ij->i", factor, factor))
        value -= (len(matrix) + 2 * form.classes**2) * ROUNDOFF * lengths.sum() ** 2
        value -= form.error(4 * len(self.cuts.lengths), self.magnitude + abs(diagonal).sum())
        dual = Dual(self.cuts, self.unit, self.prices, diagonal)
        return Bound(float(value), dual, factor) if math.isfinite(value) else None


def merges(form: Quadratic, bound: Bound, cutoff: float) -> list[Merge]:
    """Merges that hold in every assignment with an energy up to `cutoff`. They join no two anchors.

    For any w, |Lᵀ V| ≥ |Vᵀ L w| / |w|. With w_i the i-th column of the inverse of L's free rows, Vᵀ L w_i is
    v_i − p_i, for a point p_i that only the anchors decide. So a corner far from p_i is costly for group i,
    and with w_i ∓ w_j, so are two different corners for groups i and j.
    """
    free, k, factor = form.free, form.classes, bound.factor
    inverse = np.tril(dtrtri(factor[:free], lower=1)[0])
    images, products = factor @ inverse, inverse.T @ inverse
    points = -images[free:].T @ form.anchors
    images[range(free), range(free)] -= 1
    lengths, slip = np.sqrt(products.diagonal()), (len(factor) + k) * ROUNDOFF
    noise = abs(images[:free]).sum(axis=0) + slip * (4 * lengths * np.linalg.norm(factor, axis=1).sum() + 4)
    room = math.sqrt(cutoff - bound.value) * (1 + 1e-9)

    # Each candidate has a score, which exceeds `room` if breaking the merge costs too much.
    distances = np.linalg.norm(points[:, None] - corners(k), axis=2)
    nearest = distances.argmin(axis=1)
    settled = (np.sort(distances, axis=1)[:, 1] * (1 - slip) - noise) / (lengths * (1 + slip)) > room
    found = [
        (i, free, 2 * c - 1) if k == 2 else (i, free + c, 1)
        for i, c in zip(np.flatnonzero(settled).tolist(), nearest[settled].tolist(), strict=True)
    ]
    rest = np.flatnonzero(~settled)
    if not len(rest):
        return found
    signs = np.where(products[rest] < 0, -1, 1) if k == 2 else np.ones((len(rest), free), np.int64)
    squares = (points**2).sum(axis=1)
    sizes = squares[rest, None] + squares
    apart = np.sqrt(abs(sizes - 2 * signs * (points[rest] @ points.T)) + 4 * slip * sizes)
    reach = math.sqrt(2 * k / (k - 1)) * (1 - slip) - apart - noise[rest, None] - noise
    sizes = products.diagonal()[rest, None] + products.diagonal()
    scores = reach / np.sqrt(abs(sizes - 2 * signs * products[rest]) + 4 * slip * sizes)
    scores[range(len(rest)), rest] = 0
    trees = np.where(settled, -1, np.arange(free))
    for row, (i, j) in enumerate(zip(rest.tolist(), scores.argmax(axis=1).tolist(), strict=True)):
        if scores[row, j] > room and trees[i] != trees[j]:
            found.append((i, j, int(signs[row, j])))
            trees[trees == max(trees[i], trees[j])] = min(trees[i], trees[j])
    return found


@kernel
def _less_cuts(matrix: Floats, cuts: Cuts, unit: float) -> tuple[Floats, float, float]:
    """The matrix less the cuts, what they guarantee, and the size of all the terms."""
    matrix, gained, magnitude = matrix.copy(), 0.0, 0.0
    members, lengths, floors, multipliers = cuts
    for c in range(len(members)):
        weight = max(0.0, multipliers[c] * unit)
        gained += weight * floors[c]
        magnitude += weight * (np.int64(lengths[c]) ** 2 + floors[c])
        for s in range(lengths[c]):
            for t in range(lengths[c]):
                p, q = members[c, s], members[c, t]
                matrix[p >> 1, q >> 1] -= weight * (1 - 2 * ((p ^ q) & 1))
    return matrix, gained, magnitude


@kernel
def _cholesky(matrix: Floats, diagonal: Floats, factor: Floats) -> bool:
    """Fill the columns of the free groups, taking their diagonal from `diagonal`. False if a pivot fails."""
    for i in range(len(matrix)):
        row = factor[i]
        for j in range(min(i + 1, len(diagonal))):
            other, known = factor[j], 0.0
            for t in range(j):
                known += row[t] * other[t]
            if j < i:
                row[j] = (matrix[i, j] - known) / other[j]
            elif diagonal[i] > known:
                row[i] = math.sqrt(diagonal[i] - known)
            else:
                return False
    return True
