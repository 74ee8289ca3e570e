"""What makes a case a real test.

A feature sees the case and its first comparison, and its docstring names it in the report.
"""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from lpsbm.solvers.exact.batch import Optima
from lpsbm.solvers.models.fields import Ints

from ..case import Case, each
from .statement import Comparison
from .varying import label_sum, related

Feature = Callable[[Case, Comparison], Any]


def ties(case: Case, comparison: Comparison) -> Any:
    """several optima"""
    optima = _first(comparison)
    return (optima.count if isinstance(optima, Optima) else len(optima)) > 1


def overruled(case: Case, comparison: Comparison) -> Any:
    """an optimum that disagrees with a label"""
    optima = _first(comparison)
    if isinstance(optima, Optima):
        return optima.overrule()
    return any(y not in (None, k) for z in optima for y, k in zip(case.labels, z, strict=True))


def cuts_vary(case: Case, comparison: Comparison) -> Any:
    """more than one feasible cut value"""
    n, (u, v) = case.graph.nodes, case.graph.ends.T
    vectors = each(getattr(case, "sizes", None))
    rows = _shuffles(tuple(tuple(sizes or (n - n // 2, n // 2)) for sizes in vectors))
    return np.ptp((rows[..., u] != rows[..., v]).sum(axis=2), axis=1) > 0


def strict(case: Case, comparison: Comparison) -> Any:
    """a strict inequality"""
    left, right = comparison.sides.values()
    return related(operator.ne, left, right)


def has_edges(case: Case, comparison: Comparison) -> bool:
    """an edge"""
    return len(case.graph.ends) > 0


def has_labels(case: Case, comparison: Comparison) -> Any:
    """a labeled node"""
    return related(operator.gt, label_sum(case.labels, lambda labels: labels >= 0), 0)


def unequal_rates(case: Case, comparison: Comparison) -> bool:
    """a ≠ b"""
    return bool(case.a != case.b)


def _first(comparison: Comparison) -> Any:
    return next(iter(comparison.sides.values()))


@lru_cache(maxsize=64)
def _shuffles(sizes: tuple[tuple[int, ...], ...]) -> Ints:
    """Some assignments with each size vector. A cut value that they miss only lowers the count."""
    ordered = np.array([np.repeat(range(len(vector)), vector) for vector in sizes])
    return np.random.default_rng(0).permuted(np.repeat(ordered[:, None], 64, axis=1), axis=2)
