"""A simple undirected graph on the nodes 0..n−1, with exact weights."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Clamped, Context, Decimal, InvalidOperation, Overflow, Rounded, localcontext
from fractions import Fraction
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..limits import MAX_DIGITS, MAX_NODES
from .fields import Ints, exact_text, integer, items, quote, rational

_TOO_LARGE = 10**MAX_DIGITS
_DECIMALS = re.compile(r"[-+.0-9eE]*")
_EXACT = Context(prec=1000, Emin=-400, Emax=1000, traps=[Clamped, InvalidOperation, Overflow, Rounded])
"""Wide enough for any doubles. What does not fit raises."""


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
        return [[u, v, exact_text(weight)] for u, v, weight in self]


def summable(integers: NDArray[Any]) -> NDArray[Any]:
    """The same integers, in a type in which no sum of them wraps."""
    largest = max(int(integers.max(initial=0)), -int(integers.min(initial=0)))
    return integers.astype(np.int64 if largest * integers.size < 2**62 else object)


def common_denominator(weights: Sequence[object]) -> tuple[NDArray[Any], int]:
    """Numerators and their least denominator, for any numbers. Repeats are read once."""
    kinds = set(map(type, weights))
    if kinds <= {int, np.int64}:
        with suppress(OverflowError):
            return np.array(weights, np.int64), 1
    # Repeats go by their text, since the float 0.1 equals a Decimal that it does not spell.
    if kinds <= {str, int, Decimal, float, np.float64}:
        with suppress(ValueError, ArithmeticError):  # The slow way names the edge that is at fault.
            return _spelled(list(map(str, weights)))
    return _over_one_denominator([rational(weight, f"edges[{i}] weight") for i, weight in enumerate(weights)])


def _spelled(texts: list[str]) -> tuple[NDArray[Any], int]:
    sample = texts[:: len(texts) // 2**14 + 1]
    if len(set(sample)) > 0.99 * len(sample):
        return _read(texts)
    distinct, places = numbered(texts)
    numerators, denominator = _read(distinct)
    return numerators[places], denominator


def _read(texts: list[str]) -> tuple[NDArray[Any], int]:
    """For decimals, each step is one loop in C: a million take about a second."""
    if not _DECIMALS.fullmatch("".join(texts)):
        return _over_one_denominator([rational(text, "weight") for text in texts])
    with localcontext(_EXACT) as context:
        numbers = list(map(context.create_decimal, texts))
        # An exact sum has as many places as the longest of its terms.
        places = -min(0, int(sum(numbers, Decimal(0)).as_tuple().exponent))
        numerators = list(map(int, map(Decimal(1).scaleb(places).__mul__, numbers)))
    shared = math.gcd(10**places, *numerators)
    whole = np.array(numerators, object)
    return whole // shared if shared > 1 else whole, 10**places // shared


def _over_one_denominator(numbers: list[Fraction]) -> tuple[NDArray[Any], int]:
    denominator = 1
    for divisor in {number.denominator for number in numbers}:
        denominator = math.lcm(denominator, divisor)
        if denominator >= _TOO_LARGE:
            raise InputError(f"edges: the weights' common denominator has more than {MAX_DIGITS:,} digits")
    return np.array([x.numerator * (denominator // x.denominator) for x in numbers], object), denominator


def numbered(values: list[Any]) -> tuple[list[Any], Ints]:
    """The distinct values, and each value's place among them. NumPy would sort, which is slow on objects."""
    places = dict(zip(dict.fromkeys(values), count()))
    return list(places), np.fromiter(map(places.__getitem__, values), np.int64, len(values))


def _columns(rows: Sequence[Any], nodes: int) -> tuple[Ints, list[object]]:
    """The ends of the rows, and their weights if any row has one."""
    widths = set(map(len, rows)) if set(map(type, rows)) <= {list, tuple} else {0}
    if not widths <= {2, 3}:
        for i, row in enumerate(rows):
            if len(items(row, f"edges[{i}]")) not in (2, 3):
                raise InputError(f"edges[{i}]: expected [u, v] or [u, v, x], got {quote(row)}")
    if widths == {3}:
        flat = list(chain.from_iterable(rows))
        weights = flat[2::3]
        del flat[2::3]
    elif widths <= {2}:
        flat, weights = list(chain.from_iterable(rows)), []
    else:
        flat = [end for row in rows for end in row[:2]]
        weights = [row[2] if len(row) == 3 else 1 for row in rows]
    if flat and not (set(map(type, flat)) == {int} and min(flat) >= 0 and max(flat) < nodes):
        flat = [integer(end, f"edges[{i // 2}] node", 0, nodes - 1) for i, end in enumerate(flat)]
    return np.array(flat, np.int64).reshape(-1, 2), weights
