"""The optimal sets of many small problems on one graph: all labelings and size vectors in one call."""

import math
from collections.abc import Iterable, Set
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..limits import LISTED_CELLS
from ..models import UNLABELED, Dlp, Graph, Lp, Plsbm
from ..models.energy import Table, tally
from ..models.fields import Ints
from ..models.model import Labeled
from .scores import scores

Mask = NDArray[np.bool_]
Labelings = tuple[tuple[int | None, ...], ...]
SizeVectors = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, eq=False)
class Optima:
    """An optimal set for each labeling and size vector. Every answer is an array of that shape."""

    assignments: Ints
    labelings: Labelings
    best: Mask
    """Labelings × assignments: optimal among those of its own sizes or, with free sizes, among all."""
    allowed: Mask
    """Assignments × size vectors. Free sizes are one column that allows all."""

    def __getitem__(self, cell: tuple[int, int]) -> frozenset[tuple[int, ...]]:
        labeling, sizes = cell
        return frozenset(map(tuple, self.assignments[self.best[labeling] & self.allowed[:, sizes]].tolist()))

    def __eq__(self, other: object) -> bool:
        raise InputError("optima: a batch has many sets, so one truth value cannot speak for them")

    def __bool__(self) -> bool:
        return self != frozenset()

    @cached_property
    def count(self) -> Table:
        return _count(self.best, self.allowed)

    def same(self, other: "Optima | Set[tuple[int, ...]]") -> Mask:
        """Whether each set equals the other batch's, or equals one set."""
        if not isinstance(other, Optima):
            members = np.array([[tuple(z) in other for z in self.assignments.tolist()]])
            shared = _count(self.best & members, self.allowed)
            return np.asarray((shared == self.count) & (shared == len(other)))
        shared = _count(self.best & other.best, self.allowed & other.allowed)
        return np.asarray((shared == self.count) & (shared == other.count))

    def overrule(self) -> Mask:
        """Whether some optimum disagrees with a label."""
        kinds, agreements = _agreements(self.labelings, *self._shape)
        return _count(self.best & (agreements[:, 1] > 0)[kinds], self.allowed) > 0

    @property
    def _shape(self) -> tuple[int, int]:
        return self.assignments.shape[1], int(self.assignments.max()) + 1


def optima(model: Dlp | Plsbm, labelings: Labelings, sizes: SizeVectors | None = None) -> Optima:
    """Solve an unlabeled model with free sizes under each of these labelings and size vectors.

    The model scores each assignment once. A labeling then adds its mismatches to Q, or multiplies the joint
    probability by P(labels | z). The few values that can arise are ranked exactly, and only ranks are
    compared.

    >>> optima(Dlp(Graph(2, [(0, 1)]), classes=2, lam="1/2"), ((0, 1), (0, 0))).count.tolist()
    [[3], [1]]
    """
    n, k = model.graph.nodes, model.classes
    if model.sizes or model.ranges or (model.labels != UNLABELED).any():
        raise InputError("model: a batch brings the labels and sizes, so the model must have none")
    _require_small(model, labelings)
    rows, groups = _assignments(n, k)
    kinds, agreements = _agreements(labelings, n, k)
    if isinstance(model, Dlp):
        values, scale = _integers(model.score(rows))
        distinct, which = np.unique(values, return_inverse=True)
        costs = distinct[:, None] + agreements[:, 1].astype(object) * scale
    else:
        distinct, which = np.unique(_integers(_joints(model, rows))[0], return_inverse=True)
        chances = [
            model.b(0, 0) ** right * model.b(0, k - 1) ** wrong for right, wrong in agreements.tolist()
        ]
        costs = -distinct[:, None] * _integers(chances)[0]
    levels, ranks = np.unique(costs.ravel(), return_inverse=True)
    table = ranks.astype(np.int32).take(kinds + which * len(agreements))

    if sizes is None:
        least, allowed = table.min(axis=1, keepdims=True), np.ones((len(rows), 1), bool)
    else:
        starts = np.flatnonzero(np.diff(groups, prepend=-1))
        least = np.minimum.reduceat(table, starts, axis=1).take(groups, axis=1)
        allowed = _allowed(sizes, n, k)
    best = table == least
    if isinstance(model, Plsbm) and levels[-1] == 0:
        best &= table < len(levels) - 1  # What has probability 0 is no estimate.
    return Optima(rows, labelings, best, allowed)


def roundings(model: Lp, labelings: Labelings) -> Optima:
    """For each labeling, the assignments that give every node a class in which LP scores it highest.

    The scores are linear in the labels, so one exact solve with a class for each node serves them all.

    >>> sorted(roundings(Lp(Graph(2, [(0, 1)]), classes=2, lam=1), ((0, 1), (1, None)))[1, 0])
    [(1, 1)]
    """
    n, k = model.graph.nodes, model.classes
    _require_small(model, labelings)
    inverse = scores(Lp(model.graph, classes=n, lam=model.lam, labels=range(n))).scores
    weights = _integers(x for row in inverse for x in row)[0].reshape(n, n)
    totals = weights @ (_labels(labelings, n, k)[:, :, None] == np.arange(k)).astype(int).astype(object)
    highest, rows = totals == totals.max(axis=2, keepdims=True), assignments(n, k)
    return Optima(rows, labelings, highest[:, np.arange(n), rows].all(axis=2), np.ones((len(rows), 1), bool))


def assignments(nodes: int, classes: int) -> Ints:
    """Every assignment, in the order of the columns of a batch."""
    return _assignments(nodes, classes)[0]


def _require_small(model: Labeled, labelings: Labelings) -> None:
    n, k = model.graph.nodes, model.classes
    if n > 24 or k**n * max(len(labelings), n) > LISTED_CELLS:
        raise InputError(f"labelings: labelings × assignments may be at most {LISTED_CELLS:,}")


def _joints(model: Plsbm, rows: Ints) -> list[Fraction]:
    logs = model.score(rows)
    joints = {key: score.exp() for key, score in {id(score): score for score in logs}.items()}
    return [joints[id(score)] for score in logs]


def _integers(numbers: Iterable[Fraction]) -> tuple[Table, int]:
    """The numbers times their common denominator, and that denominator."""
    numbers = list(numbers)
    scale = math.lcm(*{x.denominator for x in numbers})
    return np.array([x.numerator * (scale // x.denominator) for x in numbers], object), scale


def _count(best: Mask, allowed: Mask) -> Table:
    # Singles hold these counts exactly, and multiply fastest.
    return np.asarray(best.astype(np.float32) @ allowed.astype(np.float32)).astype(np.int64)


@lru_cache(maxsize=8)
def _assignments(nodes: int, classes: int) -> tuple[Ints, Ints]:
    """Every assignment, those of equal sizes together, and the index of each one's sizes."""
    rows = np.array(list(product(range(classes), repeat=nodes)), np.int64)
    groups = np.unique(tally(rows, classes), axis=0, return_inverse=True)[1].ravel()
    order = np.argsort(groups, kind="stable")
    return rows[order], groups[order]


@lru_cache(maxsize=8)
def _labels(labelings: Labelings, nodes: int, classes: int) -> Ints:
    graph = Graph(nodes)
    return np.array([Labeled(graph, classes, y).labels for y in labelings]).reshape(-1, nodes)


@lru_cache(maxsize=8)
def _agreements(labelings: Labelings, nodes: int, classes: int) -> tuple[Ints, Ints]:
    """For each labeling and assignment, an index into the pairs (labels kept, labels overruled)."""
    rows, labels = assignments(nodes, classes), _labels(labelings, nodes, classes)
    right = (labels[:, None] == rows).sum(axis=2)
    wrong = (labels != UNLABELED).sum(axis=1, keepdims=True) - right
    codes, kinds = np.unique(right * (nodes + 1) + wrong, return_inverse=True)
    return kinds.reshape(right.shape), np.column_stack(np.divmod(codes, nodes + 1))


@lru_cache(maxsize=8)
def _allowed(sizes: SizeVectors, nodes: int, classes: int) -> Mask:
    counted = tally(_assignments(nodes, classes)[0], classes)
    checked = [Dlp(Graph(nodes), classes=classes, lam=0, sizes=vector).sizes for vector in sizes]
    return np.asarray((counted[:, None] == np.array(checked).reshape(-1, classes)).all(axis=2))
