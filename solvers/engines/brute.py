"""The literal definitions, in fractions, on every assignment. This engine never sees an energy."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from ..models import Model


def assignments(model: Model) -> Iterator[tuple[int, ...]]:
    """Every assignment that keeps the sizes, in lexicographic order."""
    if model.sizes is None:
        yield from product(range(model.classes), repeat=model.graph.nodes)
        return
    z = [k for k, size in enumerate(model.sizes) for _ in range(size)]
    while True:
        yield tuple(z)
        pivot = next((i for i in reversed(range(len(z) - 1)) if z[i] < z[i + 1]), None)
        if pivot is None:
            return
        larger = next(i for i in reversed(range(len(z))) if z[i] > z[pivot])
        z[pivot], z[larger] = z[larger], z[pivot]
        z[pivot + 1 :] = z[:pivot:-1]


def table(model: Model) -> Iterator[tuple[tuple[int, ...], Fraction]]:
    """Every assignment with its objective or its joint probability."""
    return ((z, model.definition(z)) for z in assignments(model))
