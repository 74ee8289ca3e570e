"""(I + 2λL)⁻¹Y in floats, with a proven bound on the error of every entry.

A = I + 2λL has a non-negative inverse whose rows sum to 1, so no entry is off by more than the largest
residual. Conjugate gradients bring that down. Where they cannot, as on long paths at a huge λ or with weights
of very different sizes, an elimination that never subtracts takes over.
"""

import heapq
from collections.abc import Iterator
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..clock import Clock
from ..limits import MEMORY
from ..models import Graph

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

TOLERANCE = 1e-9
_EPSILON = 2.0**-52  # Twice the unit roundoff, which covers the terms of second order.
_HUB = 200
_ROUND = 1_000
_BYTES_PER_LINK = 400


class Enclosure(NamedTuple):
    scores: Floats
    error: float
    reached: Mask
    """Where the true score is not 0."""

    def best(self) -> Mask:
        """For each node, every class that may have its highest score."""
        near = self.scores >= self.scores.max(axis=1, keepdims=True) - 2 * self.error - _EPSILON
        return np.asarray(near & self.reached | ~self.reached.any(axis=1, keepdims=True))


class Laplacian:
    """A graph with weights ≥ 0, prepared for any λ and any labels."""

    def __init__(self, graph: Graph) -> None:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        if not graph.numerators.all():
            kept = graph.numerators != 0
            graph = Graph.of_arrays(graph.nodes, graph.ends[kept], graph.numerators[kept], graph.denominator)
        self.graph, self.heaviest = graph, int(graph.numerators.max(initial=1))
        weights = (graph.numerators / self.heaviest).astype(float)
        u, v = np.ascontiguousarray(graph.ends.T, np.int32)
        self.half = coo_array((weights, (u, v)), shape=(graph.nodes, graph.nodes))
        self.other_half = self.half.T
        self.degrees = np.bincount(graph.ends.ravel(), minlength=graph.nodes)
        self.strengths = self.neighbours(np.ones(graph.nodes))
        self.components = connected_components(self.half, directed=False)[1]

    def neighbours(self, x: Floats) -> Floats:
        """The weighted sum of `x` over each node's neighbours, with the heaviest edge as the unit."""
        total: Floats = self.half @ x
        total += self.other_half @ x
        return total.reshape(x.shape)

    def solve(self, lam: Fraction, y: Mask, tolerance: float, clock: Clock) -> Enclosure:
        """The scores for each column of `y`. `error` is above `tolerance` only if a limit ran out."""
        if not lam:
            return Enclosure(y.astype(float), 0.0, y)
        system = _System(self, lam, y)
        for attempt, found in enumerate(system.descend(tolerance, clock)):
            if found.error <= tolerance or not clock.left:
                break
            if not attempt and (scores := _eliminate(self.graph, lam, y, clock)) is not None:
                return Enclosure(scores, _EPSILON, found.reached)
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
            with np.errstate(all="ignore"):
                pending = [steps for steps in pending if _advance(steps, clock)]
                found = self._enclose(h)
            yield found

    def _steps(self, h: Floats, right: Floats, target: float) -> Iterator[None]:
        scale = 1 / np.maximum(self.diagonal, 1e-300)
        residual = right.copy()
        direction = scale * residual
        energy = residual @ direction
        for _ in range(_ROUND + 10 * len(h)):
            if not target < abs(residual).max() < np.inf:
                return
            image = self.apply(direction)
            step = energy / (direction @ image)
            h += step * direction
            residual -= step * image
            scaled = scale * residual
            before, energy = energy, residual @ scaled
            direction = scaled + energy / before * direction
            yield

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
        return Enclosure(scores.T, float(error) if error < 1 else 1.0, self.mean.T > 0)


def _advance(steps: Iterator[None], clock: Clock) -> bool:
    """Take one round of steps, and say whether more are left."""
    taken = 0
    while taken < _ROUND and clock.left:
        if next(steps, True):
            return False
        taken += 1
    return True


def _eliminate(graph: Graph, lam: Fraction, y: Mask, clock: Clock) -> Floats | None:
    """Remove nodes by the star-mesh transform, fewest neighbours first. `None` if it outgrows its share.

    Each score is a ratio of polynomials of degree ≤ n with positive coefficients (the matrix-forest theorem),
    and nothing is subtracted. So 50 digits leave a relative error of order n³ · 10⁻⁴⁹, whatever the weights.
    """
    room, reserve = MEMORY // _BYTES_PER_LINK - len(graph.ends) - y.size, clock.left / 2
    if room < 0:
        return None
    reserve = reserve if reserve < np.inf else 0
    with localcontext(prec=50, Emax=MAX_EMAX, Emin=MIN_EMIN):
        unit = Decimal(2 * lam.numerator) / (lam.denominator * graph.denominator)
        links: list[dict[int, Decimal]] = [{} for _ in range(graph.nodes)]
        for (u, v), weight in zip(graph.ends.tolist(), graph.numerators.tolist(), strict=True):
            if clock.left <= reserve:
                return None
            links[u][v] = links[v][u] = unit * weight
        # The last column is each node's link to the ground.
        sources = np.where(np.c_[y, np.ones(len(y), bool)], *np.array([Decimal(1), Decimal(0)]))
        queue = sorted((len(around), i) for i, around in enumerate(links))
        totals: dict[int, Decimal] = {}
        while queue:
            degree, i = heapq.heappop(queue)
            if i in totals or degree != len(links[i]):
                continue
            around = list(links[i].items())
            totals[i] = sum(links[i].values(), sources[i, -1])
            for place, (j, link) in enumerate(around):
                if clock.left <= reserve or room < 0:
                    return None
                share, row = link / totals[i], links[j]
                sources[j] += share * sources[i]
                room += len(row)
                for k, other in around[:place]:
                    row[k] = links[k][j] = row.get(k, 0) + share * other
                room -= len(row)
                del row[i]
            for j, _ in around:
                heapq.heappush(queue, (len(links[j]), j))
        for i, total in reversed(totals.items()):
            if not clock.left:
                return None
            sources[i] = sum((link * sources[j] for j, link in links[i].items()), sources[i]) / total
    return np.asarray(sources[:, :-1], float)
