"""(I + 2λL)⁻¹Y by an elimination that never subtracts, so that each score has a small relative error.

Every score is a ratio of polynomials of degree ≤ n with positive coefficients (the matrix-forest theorem).
Rounding one step to 80 digits therefore changes it by a factor within about n² · 10⁻⁷⁹ of 1, and all n steps
by far less than `_MARGIN`, whatever λ and the weights are.
"""

import heapq
import math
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

_MARGIN = Decimal("1e-50")
_BYTES_PER_LINK = 400


class Enclosure(NamedTuple):
    scores: Floats
    error: float
    best: Mask
    """For each node, every class that may have its highest score."""
    reached: Mask
    """Where the true score is not 0."""


def eliminate(graph: Graph, lam: Fraction, y: Mask, clock: Clock, work: float = math.inf) -> Enclosure | None:
    """Remove nodes by the star-mesh transform, fewest neighbours first.

    Gives up past `work` multiplications, the memory limit, or half of the time that is left.
    """
    spare_links = MEMORY // _BYTES_PER_LINK - len(graph.ends) - y.size
    work -= 20 * (len(graph.ends) + y.size)
    if min(spare_links, work) < 0:
        return None
    clock = clock_share(clock, 1 / 2)
    with localcontext(prec=80, Emax=MAX_EMAX, Emin=MIN_EMIN):
        unit = Decimal(2 * lam.numerator) / (lam.denominator * graph.denominator)
        links: list[dict[int, Decimal]] = [{} for _ in range(graph.nodes)]
        for (u, v), weight in zip(graph.ends.tolist(), graph.numerators.tolist(), strict=True):
            if not clock.left:
                return None
            links[u][v] = links[v][u] = unit * weight
        # The last column is each node's link to the ground.
        sources = np.array([Decimal(0), Decimal(1)])[np.c_[y, np.ones(len(y), int)]]
        queue = sorted((len(around), i) for i, around in enumerate(links))
        totals: dict[int, Decimal] = {}
        while queue:
            degree, i = heapq.heappop(queue)
            if i in totals or degree != len(links[i]):
                continue
            around = list(links[i].items())
            totals[i] = sum(links[i].values(), sources[i, -1])
            work -= degree * (degree / 2 + y.shape[1])
            for place, (j, link) in enumerate(around):
                if min(spare_links, work) < 0 or not clock.left:
                    return None
                share, row = link / totals[i], links[j]
                sources[j] += share * sources[i]
                spare_links += len(row)
                for k, other in around[:place]:
                    row[k] = links[k][j] = row.get(k, 0) + share * other
                spare_links -= len(row)
                del row[i]
            for j, _ in around:
                heapq.heappush(queue, (len(links[j]), j))
        for i, total in reversed(totals.items()):
            if not clock.left:
                return None
            sources[i] = sum((link * sources[j] for j, link in links[i].items()), sources[i]) / total
        scores = sources[:, :-1]
        best = scores >= scores.max(axis=1, keepdims=True) * (1 - _MARGIN)
        return Enclosure(scores.astype(float), 2.0**-53, best, scores > 0)


def clock_share(clock: Clock, share: float) -> Clock:
    """A clock for a part of the time that is left."""
    return Clock(max(clock.left * share, 1e-9))
