"""(I + 2λL)⁻¹Y in floats, with a proven bound on the error of every entry.

A = I + 2λL has a non-negative inverse whose rows sum to 1, so no entry is off by more than the largest
residual. Conjugate gradients bring that down. Where they cannot, as on long paths at a huge λ or with weights
of very different sizes, an elimination that never subtracts takes over.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ..clock import Clock
from ..models import Graph
from .star_mesh import Enclosure, Floats, Mask, eliminate

TOLERANCE = 1e-9
_EPSILON = 2.0**-52  # Twice the unit roundoff, which covers the terms of second order.
_HUB = 200
_ROUND, _SLICE = 1_000, 25
_THREADED = 200_000


class Laplacian:
    """A graph with weights ≥ 0, prepared for any λ and any labels."""

    def __init__(self, graph: Graph) -> None:
        from scipy.sparse import csr_array

        if not graph.numerators.all():
            kept = graph.numerators != 0
            graph = Graph.of_arrays(graph.nodes, graph.ends[kept], graph.numerators[kept], graph.denominator)
        self.graph, self.heaviest = graph, int(graph.numerators.max(initial=1))
        weights = np.asarray(graph.numerators / self.heaviest, float)
        u, v = np.ascontiguousarray(graph.ends.T, np.int32)
        self.half = csr_array((weights, (u, v)), shape=(graph.nodes, graph.nodes))
        self.other_half = self.half.T
        self.strengths = self.neighbours(np.ones(graph.nodes))
        unweighted = graph.numerators.min(initial=self.heaviest) == self.heaviest
        self.degrees = self.strengths if unweighted else np.bincount(graph.ends.ravel(), None, graph.nodes)
        self.components = _components(graph.nodes, u, v)

    def neighbours(self, x: Floats) -> Floats:
        """The weighted sum of `x` over each node's neighbours, with the heaviest edge as the unit."""
        total: Floats = self.half @ x
        total += self.other_half @ x
        return total

    def solve(self, lam: Fraction, y: Mask, tolerance: float, clock: Clock) -> Enclosure:
        """The scores for each column of `y`. `error` is above `tolerance` only if a limit ran out."""
        if not lam:
            return _rounded(y.astype(float), 0.0, y)
        system = _System(self, lam, y)
        for attempt, found in enumerate(system.descend(tolerance, clock)):
            if found.error <= tolerance or not clock.left:
                break
            if not attempt and (direct := eliminate(self.graph, lam, y, clock)):
                return direct
        return found


class _System:
    """F = mean + `keep` · H, where `mean` averages Y over each component.

    Then (`keep` · I + `spread` · L) H = Y − mean, in which nothing grows or vanishes with λ.
    """

    def __init__(self, laplacian: Laplacian, lam: Fraction, y: Mask) -> None:
        self.laplacian, components = laplacian, laplacian.components
        coupling = 2 * lam * laplacian.heaviest / laplacian.graph.denominator
        self.keep, self.spread = float(1 / (1 + coupling)), float(coupling / (1 + coupling))
        self.diagonal = self.keep + self.spread * laplacian.strengths
        sizes = np.bincount(components)
        self.mean = np.array([(np.bincount(components, column) / sizes)[components] for column in y.T])
        self.right = y.T - self.mean

    def apply(self, h: Floats) -> Floats:
        return self.diagonal * h - self.spread * self.laplacian.neighbours(h)

    def descend(self, tolerance: float, clock: Clock) -> Iterator[Enclosure]:
        """What conjugate gradients have reached after each round, until they can do no more."""
        h = np.zeros_like(self.right)
        pending = [self._steps(x, b, tolerance / 2) for x, b in zip(h, self.right, strict=True)]
        while pending:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                # SciPy's products release the interpreter, so large columns run side by side.
                each = pool.map if self.laplacian.half.nnz >= _THREADED else map
                for _ in range(_ROUND // _SLICE):
                    pending = list(compress(pending, each(partial(_advance, clock=clock), pending)))
                    if not pending:
                        break
            yield self._enclose(h)

    def _steps(self, h: Floats, right: Floats, target: float) -> Iterator[bool]:
        scale = 1 / np.maximum(self.diagonal, 1e-300)
        residual = right.copy()
        direction = scale * residual
        energy = _dot(residual, direction)
        for _ in range(_ROUND + 10 * len(h)):
            if not target < abs(residual).max() < np.inf:
                return
            image = self.apply(direction)
            step = energy / _dot(direction, image)
            h += step * direction
            residual -= step * image
            scaled = scale * residual
            before, energy = energy, _dot(residual, scaled)
            direction = scaled + energy / before * direction
            yield True

    @np.errstate(all="ignore")
    def _enclose(self, h: Floats) -> Enclosure:
        laplacian = self.laplacian
        residual = np.max([abs(b - self.apply(x)) for x, b in zip(h, self.right, strict=True)], axis=0)
        # What rounding can hide in that residual. The last term covers underflow.
        size = abs(h).max(axis=0)
        terms = 1 + self.diagonal * size + self.spread * laplacian.neighbours(size) + 1e-300 * size.max()
        residual += (laplacian.degrees + 8) * _EPSILON * terms
        error = residual.max()
        if (hubs := laplacian.degrees > _HUB).any():
            # A residual at j moves no score by more than A⁻¹[j, j] ≤ 1 / (1 + Σ g/(1 + g)) times itself,
            # where g is 2λ times the weight of each edge of j.
            grounding = 1 + self.spread * laplacian.strengths[hubs]
            error = min(error, residual[~hubs].max(initial=0) + (residual[hubs] / grounding).sum())
        error = error * (1 + 1e-6) + 4 * _EPSILON
        scores = np.nan_to_num(self.mean + self.keep * h, copy=False).clip(0, 1)
        return _rounded(scores.T, float(error) if error < 1 else 1.0, self.mean.T > 0)


def _components(nodes: int, u: NDArray[np.int32], v: NDArray[np.int32]) -> NDArray[np.int32]:
    """One or two edges per node join most of a graph, and few others are then left to look at."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    def join(count: int, *ends: NDArray[np.int32]) -> tuple[int, NDArray[np.int32]]:
        count, groups = connected_components(coo_array((np.ones(len(ends[0])), ends), (count, count)), False)
        return count, groups

    stride = len(u) // (2 * nodes) + 1
    count, groups = join(nodes, u[::stride], v[::stride])
    u, v = groups.take(u), groups.take(v)
    apart = np.flatnonzero(u != v)
    return join(count, u[apart], v[apart])[1][groups]


def _rounded(scores: Floats, error: float, reached: Mask) -> Enclosure:
    near = scores >= scores.max(axis=1, keepdims=True) - 2 * error - _EPSILON
    return Enclosure(scores, error, near & reached | ~reached.any(axis=1, keepdims=True), reached)


def _dot(x: Floats, y: Floats) -> np.float64:
    """Not by BLAS, whose sum depends on its number of threads."""
    return np.float64(np.einsum("i,i", x, y))


@np.errstate(all="ignore")
def _advance(steps: Iterator[bool], clock: Clock) -> bool:
    """Take a slice of the steps, and say whether more are left."""
    return all(not clock.left or next(steps, False) for _ in range(_SLICE))
