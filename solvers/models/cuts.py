"""Problems that pay for cut edges: discrete label propagation and minimum bisection."""

import math
from collections.abc import Sequence
from copy import copy
from fractions import Fraction

import numpy as np

from ..errors import InputError
from ..limits import MAX_CELLS
from .energy import Energy, Potts, Table
from .fields import Ints, Number, items, quote, rational
from .graph import Graph, numbered
from .logs import Log
from .lp import objective, one_hot
from .model import UNLABELED, Labeled, Labels, Model, Sizes
from .parameters import CLASSES, LABELS, LAMBDA, SIZES, Parameter


class Dlp(Model):
    """Discrete label propagation: Eq. 1 over one-hot scores (Yamaguchi and Hayashi, Definition 3).

    λ and the weights may have either sign.

    >>> from lpsbm.solvers import dlp
    >>> dlp([("a", "b", 2), ("b", "c", 1)], {"a": "red", "c": "blue"}, lam="1/4").solutions
    [{'a': 'red', 'b': 'red', 'c': 'blue'}]
    """

    parameters = (CLASSES, LABELS, SIZES, LAMBDA)

    def __init__(
        self, graph: Graph, *, classes: int, lam: Number, labels: Labels = None, sizes: Sizes = None
    ) -> None:
        super().__init__(graph, classes, labels, sizes)
        self.lam = rational(lam, "lambda")

    def definition(self, z: Sequence[int]) -> Fraction:
        return objective(self, self.lam, [one_hot(k, self.classes) for k in z])

    def counts(self, assignments: Ints) -> list[tuple[int, int]]:
        """For each row, the labels that it overrules, and its cut times the graph's denominator."""
        mismatches = ((assignments != self.labels) & (self.labels != UNLABELED)).sum(axis=1)
        return list(zip(mismatches.tolist(), _cuts(self.graph, assignments), strict=True))

    def score(self, assignments: Ints) -> list[Fraction]:
        unlabeled, counts = int(np.count_nonzero(self.labels == UNLABELED)), self.counts(assignments)
        price = 2 * self.lam / self.graph.denominator
        values = {(m, cut): Fraction(2 * m + unlabeled, 2) + price * cut for m, cut in set(counts)}
        return [values[count] for count in counts]

    @property
    def unit(self) -> Fraction:
        return Fraction(1, self.lam.denominator * self.graph.denominator)

    def energy(self) -> Energy:
        return self.compact_energy().expanded()

    def compact_energy(self) -> Energy:
        return _potts(self, self.graph.numerators, 2 * self.lam.numerator, self.unit.denominator)


class DlpPath(Labeled):
    """Discrete label propagation for every λ in a range.

    >>> from lpsbm.solvers import dlp_path
    >>> dlp_path([("a", "b", 2)], {"a": "red", "b": "blue"}, lam=(0, 1)).breakpoints
    [Fraction(1, 4)]
    """

    parameters = (
        CLASSES,
        LABELS,
        SIZES,
        Parameter("lambda", "range", "the lowest and highest λ", required=True),
    )

    def __init__(
        self, graph: Graph, *, classes: int, lam: Sequence[Number], labels: Labels = None, sizes: Sizes = None
    ) -> None:
        super().__init__(graph, classes, labels)
        if not isinstance(lam, list | tuple | np.ndarray) or len(items(lam, "lambda")) != 2:
            raise InputError(f"lambda: expected a range, as [0, 2] or as --lambda 0..2; got {quote(lam)}")
        self.lam = low, high = rational(lam[0], "lambda[0]"), rational(lam[1], "lambda[1]")
        if low >= high:
            raise InputError(f"lambda: a range goes from low to high, got {quote(low)} to {quote(high)}")
        self._dlp = Dlp(graph, classes=classes, lam=low, labels=labels, sizes=sizes)
        self.sizes = self._dlp.written(SIZES)

    def at(self, lam: Fraction) -> Dlp:
        dlp = copy(self._dlp)
        dlp.lam = lam
        return dlp


class Bisection(Model):
    """The lightest cut into ⌈n/2⌉ and ⌊n/2⌋ nodes. Weights may have either sign.

    >>> from lpsbm.solvers import bisection
    >>> bisection([(1, 2), (2, 3), (3, 4)]).is_optimal([{1, 2}, {3, 4}])
    True
    """

    parameters = ()
    fixed_classes = 2

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph, 2, None, _halves(graph.nodes))

    def definition(self, z: Sequence[int]) -> Fraction:
        return sum((weight for u, v, weight in self.graph if z[u] != z[v]), Fraction(0))

    def score(self, assignments: Ints) -> list[Fraction]:
        cuts = _cuts(self.graph, assignments)
        values = {cut: Fraction(cut, self.graph.denominator) for cut in set(cuts)}
        return [values[cut] for cut in cuts]

    @property
    def unit(self) -> Fraction:
        return Fraction(1, self.graph.denominator)

    def energy(self) -> Energy:
        return _potts(self, self.graph.numerators, 1, 0)


class LogBisection(Model):
    """Minimum bisection in which edge `e` weighs exactly ln `ratios[e]`. It has no problem line."""

    parameters = (
        Parameter("ratios", "per edge label", "e to the power of each edge's weight", required=True),
    )
    fixed_classes = 2
    edge_values = "none"
    logarithmic = True

    def __init__(self, graph: Graph, ratios: Sequence[Number]) -> None:
        super().__init__(graph, 2, None, _halves(graph.nodes))
        given = items(ratios, "ratios", len(graph.ends), "edge")
        self.ratios = tuple(rational(ratio, f"ratios[{e}]") for e, ratio in enumerate(given))
        if min(self.ratios, default=1) <= 0:
            raise InputError(f"ratios: each must be positive, got {quote(min(self.ratios))}")

    def definition(self, z: Sequence[int]) -> Fraction:
        edges = zip(self.graph, self.ratios, strict=True)
        return Fraction(math.prod(ratio for (u, v, _), ratio in edges if z[u] != z[v]))

    def score(self, assignments: Ints) -> list[Log]:
        weights, rows = list(map(Log.of, self.ratios)), _is_cut(self.graph, assignments).tolist()
        return [Log.total(zip(row, weights, strict=True)) for row in rows]

    def energy(self) -> Energy:
        ratios, kinds = np.unique(np.array(self.ratios, object), return_inverse=True)
        zero, tables = np.full((2, 2), Log()), np.full((len(ratios), 2, 2), Log())
        tables[:, 0, 1] = tables[:, 1, 0] = list(map(Log.of, ratios))
        return Energy(self.labels + 1, zero[:1], self.graph.ends, kinds, tables, zero, self.sizes)


def _halves(nodes: int) -> tuple[int, int]:
    return (nodes + 1) // 2, nodes // 2


def _is_cut(graph: Graph, assignments: Ints) -> Table:
    u, v = graph.ends.T
    return np.asarray(assignments[:, u] != assignments[:, v])


def _cuts(graph: Graph, assignments: Ints) -> list[int]:
    return list((_is_cut(graph, assignments) @ graph.numerators).tolist())


def _potts(model: Model, weights: Table, per_weight: int, per_mismatch: int) -> Energy:
    k = model.classes
    if len(weights) and (weights == weights[0]).all():
        distinct, kinds = weights[:1], np.zeros(len(weights), np.int64)
    elif weights.dtype == object:
        listed, kinds = numbered(weights.tolist())
        distinct = np.array(listed, object)
    else:
        distinct, kinds = np.unique(weights, return_inverse=True)
    if len(distinct) * k * k > MAX_CELLS:
        raise InputError(f"edges: distinct weights × classes² may be at most {MAX_CELLS:,}")
    largest = max(per_mismatch, (abs(per_weight) or 1) * int(abs(distinct).max(initial=1)))
    dtype = np.int64 if largest < 2**61 else object
    nodes, differ = np.array([[0, 0], [0, per_mismatch]], dtype), np.array([[0, 1], [1, 0]], dtype)
    edges = (distinct.astype(dtype) * per_weight)[:, None, None] * differ
    labeled = (model.labels != UNLABELED).astype(np.int64)
    tables = labeled, nodes, model.graph.ends, kinds, edges, 0 * differ, model.sizes, model.ranges
    energy = Potts(*tables, labels=model.labels, class_count=k)
    return energy if k > 2 else energy.expanded()
