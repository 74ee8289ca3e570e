"""The literal definitions, in fractions, on every assignment. This engine never sees an energy."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from ..clock import Clock
from ..errors import InputError
from ..models import Lp, Model
from ..models.sizes import Ranges

MAX_NODES = 200


def assignments(model: Model) -> Iterator[tuple[int, ...]]:
    """Every assignment that keeps the sizes, in lexicographic order."""
    if model.ranges is not None:
        return _completions((), [0] * model.classes, model.ranges)
    if model.sizes is None:
        return product(range(model.classes), repeat=model.graph.nodes)
    return arrangements(model.sizes)


def arrangements(sizes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    z = [k for k, size in enumerate(sizes) for _ in range(size)]
    while True:
        yield tuple(z)
        pivot = next((i for i in reversed(range(len(z) - 1)) if z[i] < z[i + 1]), None)
        if pivot is None:
            return
        larger = next(i for i in reversed(range(len(z))) if z[i] > z[pivot])
        z[pivot], z[larger] = z[larger], z[pivot]
        z[pivot + 1 :] = z[:pivot:-1]


def _completions(z: tuple[int, ...], sizes: list[int], ranges: Ranges) -> Iterator[tuple[int, ...]]:
    """The allowed assignments that begin with `z`, which has these sizes."""
    if len(z) == ranges.nodes:
        yield z
    for k in range(len(sizes)):
        sizes[k] += 1
        if sizes[k] <= ranges.high[k] and sum(map(max, sizes, ranges.low)) <= ranges.nodes:
            yield from _completions((*z, k), sizes, ranges)
        sizes[k] -= 1


def table(model: Model) -> Iterator[tuple[tuple[int, ...], Fraction]]:
    """Every assignment with its objective or its joint probability."""
    return ((z, model.definition(z)) for z in assignments(model))


def stationary_point(model: Lp, clock: Clock) -> list[list[Fraction]]:
    """The scores at which each derivative of Eq. 1 is 0, by Gauss-Jordan elimination."""
    n, classes = model.graph.nodes, range(model.classes)
    if n > MAX_NODES:
        raise InputError(f"engine: brute takes at most {MAX_NODES} nodes; use auto")
    # ∂Q/∂f_i = f_i − y_i + 2λ Σ_j x_ij (f_i − f_j). Each row holds the factors of f, and then y_i.
    rows = [
        [Fraction(i == j) for j in range(n)] + [Fraction(label == k) for k in classes]
        for i, label in enumerate(model.label_list())
    ]
    for u, v, weight in model.graph:
        for i, j in (u, v), (v, u):
            rows[i][i] += 2 * model.lam * weight
            rows[i][j] -= 2 * model.lam * weight
    for i in range(n):
        pivot = rows[i] = [x / rows[i][i] for x in rows[i]]  # The matrix is positive definite.
        for j, row in enumerate(rows):
            clock.check()
            if j != i and row[i]:
                rows[j] = [x - row[i] * y for x, y in zip(row, pivot, strict=True)]
    return [row[n:] for row in rows]
