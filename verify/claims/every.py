"""Fields for a `Grid`. Each docstring is what the report says about it."""

from itertools import product
from typing import Any

from ..case import Case, Many


def labeling(case: Case) -> list[tuple[int | None, ...]]:
    """every partial labeling"""
    return list(product([None, *range(getattr(case, "classes", 2))], repeat=case.graph.nodes))


def size_vector(case: Case) -> list[tuple[int, ...]]:
    """every size vector"""
    n = case.graph.nodes
    return [sizes for sizes in product(range(n + 1), repeat=getattr(case, "classes", 2)) if sum(sizes) == n]


def edge_labeling(case: Case) -> list[tuple[int, ...]]:
    """every labeling of the edges"""
    return list(product(range(len(case.mu)), repeat=len(case.graph.ends)))


def at_once(field: Any) -> Any:
    """All the values of `labels`, `edge_labels` or `sizes` as one batch, for a statement that takes one."""

    def batch(case: Case) -> list[Many]:
        values = field(case)
        return [Many(values)] if values else []

    batch.__doc__ = field.__doc__
    return batch
