"""Exact values that differ from one row of a batch to the next, and how two of them compare."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partialmethod, reduce
from itertools import repeat
from typing import Any

import numpy as np

from lpsbm.solvers import InputError
from lpsbm.solvers.exact.batch import Optima
from lpsbm.solvers.models.fields import Ints

from ..case import Batched, Many


@dataclass(frozen=True, eq=False)
class Varying(Batched):
    """Row i has `values[index[i]]`. Thousands of rows share a few values, so arithmetic is done on those.

    >>> (2 * Varying.of(np.array([3, 1, 3])) + 1).rows()
    [7, 3, 7]
    """

    values: list[Any]
    index: Ints

    @classmethod
    def of(cls, integers: Ints) -> "Varying":
        values, index = np.unique(integers, return_inverse=True)
        return cls(values.tolist(), index)

    def rows(self) -> list[Any]:
        return [self.values[i] for i in self.index.tolist()]

    def _left(self, function: Callable[[Any, Any], Any], other: Any) -> Any:
        return rowwise(function, self, other)

    def _right(self, function: Callable[[Any, Any], Any], other: Any) -> Any:
        return rowwise(function, other, self)

    __add__, __radd__ = partialmethod(_left, operator.add), partialmethod(_right, operator.add)
    __sub__, __rsub__ = partialmethod(_left, operator.sub), partialmethod(_right, operator.sub)
    __mul__, __rmul__ = partialmethod(_left, operator.mul), partialmethod(_right, operator.mul)


@dataclass(frozen=True, eq=False)
class Law(Batched):
    """For each row of a batch, the law that is proportional to these weights. The first must be positive."""

    weights: Mapping[Any, Any]


def rowwise(function: Callable[..., Any], *arguments: Any) -> Any:
    """The function of its arguments. If some are `Varying`, it is called once for each combination."""
    varying = [x for x in arguments if isinstance(x, Varying)]
    if not varying:
        return function(*arguments)
    index, first = varying[0].index, None
    for x in varying[1:]:
        _, first, index = np.unique(index * len(x.values) + x.index, return_index=True, return_inverse=True)

    def column(x: Any) -> Any:
        if not isinstance(x, Varying):
            return repeat(x)
        return x.values if first is None else [x.values[i] for i in x.index[first].tolist()]

    return Varying(list(map(function, *map(column, arguments))), index)


def label_sum(labels: Any, terms: Callable[..., Any]) -> Any:
    """The sum of whole terms, one for each label. `terms` takes labelings as rows, with −1 for no label."""
    totals = terms((labels if isinstance(labels, Many) else Many([labels])).array).sum(axis=1)
    return Varying.of(totals) if isinstance(labels, Many) else int(totals[0])


def related(relation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """Whether the relation holds: a truth value or, if a side comes from a batch, one for each case."""
    if not (_is_batch(left) or _is_batch(right)):
        return relation(left, right)
    if isinstance(left, Varying) or isinstance(right, Varying):
        holds = rowwise(relation, left, right)
        return np.array(holds.values, bool)[holds.index, None]
    if relation is not operator.eq:
        raise InputError("statement: the sets and tables of a batch can only be compared with equal")
    if isinstance(left, Optima) or isinstance(right, Optima):
        return left.same(right) if isinstance(left, Optima) else right.same(left)
    if isinstance(left, Law) and isinstance(right, Law):
        first = next(iter(left.weights))
        left, right = (_divided(side.weights, side.weights[first]) for side in (left, right))
    left, right = (
        _divided(side.weights, sum(side.weights.values())) if isinstance(side, Law) else side
        for side in (left, right)
    )
    return left.keys() == right.keys() and reduce(
        np.logical_and, [related(relation, left[z], right[z]) for z in left]
    )


def _divided(table: Mapping[Any, Any], divisor: Any) -> dict[Any, Any]:
    return {z: rowwise(operator.truediv, x, divisor) for z, x in table.items()}


def _is_batch(side: object) -> bool:
    if isinstance(side, Mapping):
        return any(isinstance(value, Varying) for value in side.values())
    return isinstance(side, Varying | Law | Optima)
