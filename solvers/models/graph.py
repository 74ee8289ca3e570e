"""A simple undirected graph on the nodes 0..n−1, with exact weights."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..limits import MAX_DIGITS, MAX_NODES
from .fields import Ints, integer, items, quote, rational, spell

_TOO_LARGE = 10**MAX_DIGITS


class Graph:
    """Edge `e` joins `ends[e]` and weighs `numerators[e] / denominator`.

    `edges` holds rows `(u, v)` or `(u, v, weight)`. Self-loops are ignored; a repeated pair is an error.

    >>> list(Graph(3, [(0, 1), (2, 1, "3/2"), (2, 2)]))
    [(0, 1, Fraction(1, 1)), (2, 1, Fraction(3, 2))]
    """

    nodes: int
    ends: Ints
    numerators: NDArray[Any]
    """int64 when every sum of them fits, else Python integers."""
    denominator: int

    def __init__(self, nodes: int, edges: Sequence[Sequence[object]] | NDArray[Any] = ()) -> None:
        nodes = integer(nodes, "nodes", 1, MAX_NODES)
        rows = items(edges.tolist() if isinstance(edges, np.ndarray) else edges, "edges")
        ends, weights = _columns(rows, nodes)
        self._fill(nodes, ends, *(common_denominator(weights) if weights else (None, 1)))
        self._refuse_repeats()

    @classmethod
    def of_arrays(
        cls, nodes: int, ends: Ints, numerators: NDArray[Any] | None = None, denominator: int = 1
    ) -> "Graph":
        """The fast way in, for callers that already know their pairs to be distinct and in range."""
        graph = cls.__new__(cls)
        graph._fill(nodes, np.asarray(ends, np.int64).reshape(-1, 2), numerators, denominator)
        return graph

    def _fill(self, nodes: int, ends: Ints, numerators: NDArray[Any] | None, denominator: int) -> None:
        numerators = np.ones(len(ends), np.int64) if numerators is None else summable(numerators)
        proper = ends[:, 0] != ends[:, 1]
        if not proper.all():
            ends, numerators = ends[proper], numerators[proper]
        self.nodes, self.ends, self.numerators, self.denominator = nodes, ends, numerators, denominator

    def _refuse_repeats(self) -> None:
        u, v = self.ends.T
        keys = np.minimum(u, v) * self.nodes + np.maximum(u, v)
        keys.sort()
        repeated = keys[1:][keys[1:] == keys[:-1]]
        if len(repeated):
            raise InputError(f"edges: the pair {list(divmod(int(repeated[0]), self.nodes))} is listed twice")

    def __iter__(self) -> Iterator[tuple[int, int, Fraction]]:
        for (u, v), numerator in zip(self.ends.tolist(), self.numerators.tolist(), strict=True):
            yield u, v, Fraction(numerator, self.denominator)

    def __repr__(self) -> str:
        return f"Graph({self.nodes}, {self.rows()})"

    @property
    def weighted(self) -> bool:
        return bool((self.numerators != self.denominator).any())

    def rows(self) -> list[list[Any]]:
        """The edges as a problem line lists them."""
        if not self.weighted:
            return list(self.ends.tolist())
        return [[u, v, spell(weight)] for u, v, weight in self]

    def require_unweighted(self) -> None:
        if self.weighted:
            u, v, weight = next(edge for edge in self if edge[2] != 1)
            raise InputError(
                f"edges: a block model has no weights, but [{u}, {v}] weighs {quote(weight)}; "
                "turn weights off to use the graph without them"
            )


def summable(integers: NDArray[Any]) -> NDArray[Any]:
    """The same integers, in a type in which no sum of them wraps."""
    largest = max(int(integers.max(initial=0)), -int(integers.min(initial=0)))
    return integers.astype(np.int64 if largest * integers.size < 2**62 else object)


def common_denominator(weights: Sequence[object]) -> tuple[NDArray[Any], int]:
    """Numerators and one denominator for any numbers. Each distinct weight is read once."""
    read: dict[object, Fraction] = {}
    exact = []
    for i, weight in enumerate(weights):
        # By type too: True equals 1, and the float 0.1 equals a fraction that it does not spell.
        key = (type(weight), weight) if getattr(weight, "__hash__", None) else i
        if key not in read:
            read[key] = rational(weight, f"edges[{i}] weight")
        exact.append(read[key])
    denominator = 1
    for divisor in {number.denominator for number in read.values()}:
        denominator = math.lcm(denominator, divisor)
        if denominator >= _TOO_LARGE:
            raise InputError(f"edges: the weights' common denominator has more than {MAX_DIGITS:,} digits")
    return np.array([x.numerator * (denominator // x.denominator) for x in exact], object), denominator


def _columns(rows: Sequence[Any], nodes: int) -> tuple[Ints, list[object]]:
    """The ends of the rows, and their weights if any row has one."""
    widths = set(map(len, rows)) if set(map(type, rows)) <= {list, tuple} else {0}
    if not widths <= {2, 3}:
        for i, row in enumerate(rows):
            if len(items(row, f"edges[{i}]")) not in (2, 3):
                raise InputError(f"edges[{i}]: expected [u, v] or [u, v, x], got {quote(row)}")
    pairs = rows if widths <= {2} else [row[:2] for row in rows]
    flat = list(chain.from_iterable(pairs))
    if flat and not (set(map(type, flat)) == {int} and min(flat) >= 0 and max(flat) < nodes):
        flat = [integer(end, f"edges[{i // 2}] node", 0, nodes - 1) for i, end in enumerate(flat)]
    weights = [] if widths <= {2} else [row[2] if len(row) == 3 else 1 for row in rows]
    return np.array(flat, np.int64).reshape(-1, 2), weights
