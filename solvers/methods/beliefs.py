"""Belief propagation for the labeled SBM, with the mean field that stands for the pairs with no edge."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..clock import Clock
from ..errors import InputError
from ..exact.star_mesh import Floats
from ..limits import TIME_LIMIT
from ..models import UNLABELED, Graph, Lsbm
from ..models.fields import integer
from .common import Estimate, adjacency, decided, edge_weights, generator, not_converged, positive
from .formulas import centring

_ALMOST_ONE = 1 - 2.0**-52  # Keeps arctanh finite.
_BLOCK = 8192  # Edges whose temporary arrays fit in the cache.


@dataclass(frozen=True, eq=False)
class Beliefs(Estimate):
    """The result of belief propagation."""

    marginals: Floats = field(repr=False)
    sweeps: int

    def fields(self) -> dict[str, Any]:
        return super().fields() | {"marginals": self.marginals.tolist(), "sweeps": self.sweeps}


def belief_propagation(
    model: Lsbm,
    *,
    beta: float = 1,
    max_sweeps: int = 500,
    tolerance: float = 1e-6,
    seed: int = 0,
    time_limit: float | None = TIME_LIMIT,
) -> Beliefs:
    """Each spin's marginal, by the updates of Xu, Lelarge and Massoulié. Exact on trees when a = b.

    With no pinned spin a random start picks one of the two mirror images, whose true average is ½.

    >>> model = Lsbm(Graph(2, [(0, 1)]), [0], a=1, b=1, mu=[0.9, 0.1], nu=[0.1, 0.9], labels=[0, None])
    >>> belief_propagation(model).marginals.round(9).tolist()
    [[1.0, 0.0], [0.9, 0.1]]
    """
    clock, rng, tolerance = Clock(time_limit), generator(seed), positive(tolerance, "tolerance")
    max_sweeps, n, w = integer(max_sweeps, "max sweeps", 1, 10**9), model.graph.nodes, edge_weights(model)
    _require_possible(model, w)
    w = np.tanh(positive(beta, "beta") * np.arctanh(w * _ALMOST_ONE)) * _ALMOST_ONE
    pins = np.array([0, np.inf, -np.inf])[model.labels + 1]  # The fields of free, +1 and −1 spins.
    ends, centre = np.ascontiguousarray(model.graph.ends.T), float(centring(model.a, model.b, n))
    # messages[s, e] is what edge e adds to the field h of its end s: arctanh(tanh βJ · tanh h of the other).
    messages = np.zeros(ends.shape) if pins.any() else rng.normal(0, 0.1, ends.shape) * w
    move, last = np.zeros((2, *ends.shape))
    mean_field, sweeps, change = 0.0, 0, np.inf
    while True:
        h = pins + np.bincount(ends.ravel(), messages.ravel(), n) - mean_field
        if change <= tolerance or sweeps == max_sweeps or not clock.left:
            break
        for start in range(0, len(w), _BLOCK):
            edges = np.s_[..., start : start + _BLOCK]
            cavity = h[ends[edges]] - messages[edges]
            move[edges] = np.arctanh(np.tanh(cavity) * w[edges])[::-1] - messages[edges]
        shift = centre * np.tanh(h).sum() - mean_field
        change = max(move.max(initial=0), -move.min(initial=0), abs(shift))
        # The mean field lags a sweep, which can swing all spins to and fro. Half a step ends that.
        if centre and np.einsum("se,se", move, last) < 0:
            move, shift = np.divide(move, 2, out=move), shift / 2
        messages += move
        mean_field, sweeps, move, last = mean_field + shift, sweeps + 1, last, move
    spins = np.tanh(h)
    signed = np.array([spins, -spins]).T
    message = None if change <= tolerance else not_converged(change, sweeps)
    return Beliefs(decided(signed > tolerance), message, (1 + signed) / 2, sweeps)


def _require_possible(model: Lsbm, w: Floats) -> None:
    """Edges with w = ±1 and pins fix spins for certain. No chain of them may join a spin to its opposite."""
    from scipy.sparse.csgraph import connected_components

    decisive = [0 in (model.a * mu, model.b * nu) for mu, nu in zip(model.mu, model.nu, strict=True)]
    certain = np.array(decisive)[model.edge_labels]
    if not certain.any():
        return
    # Node 2i says that spin i is +1, and 2i + 1 that it is −1. Spin n is +1, and holds the pins.
    n, pinned = model.graph.nodes, np.flatnonzero(model.labels != UNLABELED)
    links = 2 * np.r_[model.graph.ends[certain], np.c_[pinned, np.full_like(pinned, n)]]
    links[:, 1] += np.r_[w[certain] < 0, model.labels[pinned]]
    cover = Graph.of_arrays(2 * n + 2, np.r_[links, links ^ 1])
    groups = connected_components(adjacency(cover, np.ones(len(cover.ends))), directed=False)[1]
    if (groups[::2] == groups[1::2]).any():
        raise InputError("edges: they and the pinned spins have probability 0 under a, b, mu and nu")
