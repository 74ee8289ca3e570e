"""An energy as a quadratic form in unit vectors.

Each class is a corner of a regular simplex, its anchor, and each node is the corner of its class. Then
v_i · v_j is 1 within a class and −1/(K − 1) across, so whatever depends only on which nodes share a class is
linear in those products. Nodes that are known to share a class form a group, with one vector. Of two classes
the anchors are opposite, so a group may also hold nodes that are known to differ.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...models.energy import Energy, Table
from ...models.fields import Ints

Floats = NDArray[np.float64]
Merge = tuple[int, int, int]
"""Two groups, and 1 if they share a class or −1 if they are opposite."""

ROUNDOFF = 2.0**-52
"""Twice the relative error of one operation on doubles, which leaves room for the errors of errors."""


@dataclass(frozen=True)
class Quadratic:
    """E(z) ≥ constant + Σ_ij matrix[i, j] v_i · v_j, over the groups. Those of the anchors come last."""

    classes: int
    sizes: tuple[int, ...] | None
    matrix: Floats
    constant: float
    balance: Floats
    """The sizes are kept just when Σ_i balance[i] v_i = 0. It is all zero if they are free."""
    groups: Ints
    """The group of each node, and then of each anchor."""
    signs: Ints
    """Likewise: 1, or −1 for one that is opposite to its group's vector."""
    magnitude: float
    """At least the sum of the sizes of all the terms that went into `constant` and `matrix`."""

    @classmethod
    def of(cls, energy: Energy) -> "Quadratic":
        n, k, (u, v) = energy.nodes, energy.classes, energy.ends.T
        pair_weight, pair_field = _potts(energy.pair_table)
        edge_weights, edge_fields = (part[energy.edge_kinds] for part in _potts(energy.edge_tables))
        fields = energy.unary + (n - 1) * pair_field
        for end in (u, v):
            np.add.at(fields, end, edge_fields)
        # What each two nodes or anchors pay for sharing a class.
        weights = np.zeros((n + k, n + k))
        weights[:n, :n] = np.triu(np.full((n, n), pair_weight), 1)
        weights[u, v] += edge_weights
        weights[:n, n:] = fields - fields.mean(axis=1, keepdims=True)
        balance = np.zeros(n + k) if energy.sizes is None else np.r_[np.ones(n), np.negative(energy.sizes)]
        largest = sum(float(abs(table).max(axis=1).astype(float) @ uses) for table, uses in energy.terms())
        whole = cls(
            k,
            energy.sizes,
            (weights + weights.T) * ((k - 1) / (2 * k)),
            float(weights[:n, :n].sum() + fields.sum()) / k,
            balance,
            np.arange(n + k),
            np.ones(n + k, np.int64),
            16 * k * largest + 1,
        )
        return whole.merged([(n, n + 1, -1)])[0] if k == 2 else whole

    @property
    def anchors(self) -> Floats:
        """The vectors of the anchors' groups."""
        return corners(2)[1:] if self.classes == 2 else corners(self.classes)

    @property
    def free(self) -> int:
        """How many groups hold no anchor."""
        return len(self.matrix) - len(self.anchors)

    @property
    def overfull(self) -> bool:
        """Whether a class holds more nodes than its size already."""
        settled = self.settled
        return self.sizes is not None and bool(
            (np.bincount(settled[settled >= 0], minlength=self.classes) > self.sizes).any()
        )

    def error(self, terms: int, magnitude: float) -> float:
        """How far rounding can move a sum of this form's terms and so many more, of that total size."""
        return (2 * len(self.groups) ** 2 + terms + 100) * ROUNDOFF * (self.magnitude + magnitude)

    def merged(self, merges: Iterable[Merge]) -> tuple["Quadratic", Ints, Ints]:
        """The form after these merges, with the new group and the sign of each old one.

        A merged group takes the place and the sign of the later of the two.
        """
        count = len(self.matrix)
        roots, signs = np.arange(count), np.ones(count, np.int64)
        for i, j, sign in merges:
            early, late = sorted((roots[i], roots[j]))
            moved = roots == early
            signs[moved] *= sign * signs[i] * signs[j]
            roots[moved] = late
        groups = np.unique(roots, return_inverse=True)[1]
        join = csr_array((signs.astype(float), (groups, np.arange(count))))
        matrix = join @ (join @ self.matrix).T
        constant = self.constant + float(matrix.trace())
        np.fill_diagonal(matrix, 0)
        joined = replace(
            self,
            matrix=np.ascontiguousarray(matrix),
            constant=constant,
            balance=join @ self.balance,
            groups=groups[self.groups],
            signs=signs[self.groups] * self.signs,
        )
        return joined, groups, signs

    def project(self, matrix: Floats, stiffness: float) -> Floats:
        """Add balance ⊗ prices + prices ⊗ balance to a matrix, and return the prices.

        That changes no value at the right sizes. These prices leave the one direction that breaks the sizes
        with the eigenvalue `stiffness`, however dense the graph is.
        """
        weights = self.balance[: self.free]
        if not weights.any():
            return np.zeros(len(matrix))
        along = weights / (weights @ weights)
        pull = matrix[:, : self.free] @ along
        prices = (pull[: self.free] @ along + stiffness * (along @ along)) / 2 * self.balance - pull
        outer = np.outer(self.balance, prices)
        matrix += outer + outer.T
        return np.asarray(prices)

    def assignments(self, choices: Ints) -> Ints:
        """For each row of classes of the free groups, the classes of the nodes."""
        rows = self._with_anchors(choices)[:, self.groups]
        return np.where(self.signs < 0, 1 - rows, rows)[:, : -self.classes]

    def lower_bounds(self, choices: Ints) -> Floats:
        """For each such row, a number that its energy is not below."""
        vectors = corners(self.classes)[self._with_anchors(choices)]
        values = self.constant + np.einsum("rik,ij,rjk->r", vectors, self.matrix, vectors)
        return np.asarray(values - self.error(self.classes * self.matrix.size, 0))

    def _with_anchors(self, choices: Ints) -> Ints:
        anchors = np.arange(self.classes)[-len(self.anchors) :]
        return np.hstack([choices, np.tile(anchors, (len(choices), 1))])

    @property
    def settled(self) -> Ints:
        """The class of each node that is in an anchor's group, and −1 for the others."""
        return np.where(
            self.groups[: -self.classes] < self.free, -1, self.assignments(np.zeros((1, self.free), int))[0]
        )


@cache
def corners(classes: int) -> Floats:
    """A regular simplex of unit vectors."""
    return (np.eye(classes) - 1 / classes) * math.sqrt(classes / (classes - 1))


def _potts(tables: Table) -> tuple[Floats, Floats]:
    """w and f with T[k, l] ≥ w [k = l] + f[k] + f[l]. That is exact for two classes, and for Potts tables."""
    own = tables.diagonal(axis1=-2, axis2=-1).astype(float)
    excess = (own[..., :, None] + own[..., None, :]) / 2 - tables
    weight = excess.max(axis=(-2, -1), where=~np.eye(own.shape[-1], dtype=bool), initial=-np.inf)
    return weight, (own - weight[..., None]) / 2
