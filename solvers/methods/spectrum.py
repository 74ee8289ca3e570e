"""The spectral method for the labeled SBM, and the eigenvectors that start variational EM."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..clock import Clock, OutOfTime
from ..errors import InputError
from ..exact.star_mesh import Floats
from ..limits import TIME_LIMIT
from ..models import Lsbm
from ..models.fields import Number, quote, rational
from .common import Estimate, adjacency, decided, edge_weights, generator
from .formulas import centring

_TOLERANCE = 1e-12
_NOISE = 1e-8
"""An entry below this share of the largest has no reliable sign: the error is the residual over the gap."""


@dataclass(frozen=True, eq=False)
class Split(Estimate):
    """The result of the spectral method."""

    vector: Floats = field(repr=False)
    eigenvalue: float | None
    trimmed: list[int] = field(repr=False)

    def fields(self) -> dict[str, Any]:
        found = {"vector": self.vector.tolist(), "eigenvalue": self.eigenvalue, "trimmed": self.trimmed}
        return super().fields() | found


def spectral(
    model: Lsbm,
    *,
    trim: Number | None = None,
    centre: float | None = None,
    seed: int = 0,
    time_limit: float | None = TIME_LIMIT,
) -> Split:
    """The signs of the top eigenvector of A − (a − b)/2n · 11ᵀ, where A holds each edge's weight w.

    `trim` first removes the nodes whose degree is above (1 + trim)(a + b)/2. They get no class, and neither
    do nodes left with no edge. Pinned spins only choose between the vector and its mirror image.
    `centre` is subtracted in place of (a − b)/2n.
    """
    clock, rng, graph, w = Clock(time_limit), generator(seed), model.graph, edge_weights(model)
    trimmed = np.zeros(graph.nodes, bool)
    if trim is not None:
        if (slack := rational(trim, "trim")) < 0:
            raise InputError(f"trim: expected a number ≥ 0, got {quote(trim)}")
        cap = min((1 + slack) * (model.a + model.b) // 2, graph.nodes)
        trimmed = np.bincount(graph.ends.ravel(), minlength=graph.nodes) > cap
    matrix = adjacency(graph, w * ~trimmed[graph.ends].any(axis=1))
    kept = np.flatnonzero(abs(matrix).sum(axis=1))
    matrix, mean = matrix[kept][:, kept], float(centring(model.a, model.b, graph.nodes))
    mean = mean if centre is None else centre
    vector, eigenvalue, message = np.zeros(graph.nodes), None, None
    if len(kept):
        try:
            values, vectors = eigenpairs(
                lambda x: matrix @ x - mean * x.sum(axis=0), len(kept), 1, "LA", _TOLERANCE, rng, clock
            )
            vector[kept], eigenvalue = vectors[:, 0], float(values[0])
        except OutOfTime:
            message = "not converged: no eigenvector was found within the limits; allow more time"
    pins = np.array([0, 1, -1])[model.labels + 1]
    agreement = pins @ vector
    vector *= np.sign(agreement if agreement != 0 else vector[abs(vector).argmax()])
    assignment = decided(_NOISE * abs(vector).max() < np.array([vector, -vector]).T)
    return Split(assignment, message, vector, eigenvalue, np.flatnonzero(trimmed).tolist())


def eigenpairs(
    apply: Callable[[Floats], Floats],
    size: int,
    count: int,
    which: str,
    tolerance: float,
    rng: "np.random.Generator",
    clock: Clock,
) -> tuple[Floats, Floats]:
    """The `count` largest eigenpairs of a symmetric operator, by value (`"LA"`) or magnitude (`"LM"`)."""
    from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh

    if size <= max(100, 4 * count):
        values, vectors = np.linalg.eigh(apply(np.eye(size)))
        top = np.argsort(abs(values) if which == "LM" else values)[-count:]
        return values[top], vectors[:, top]

    def timed(x: Floats) -> Floats:
        clock.check()
        return apply(x)

    operator = LinearOperator((size, size), timed, dtype=float)
    try:
        values, vectors = eigsh(operator, count, which=which, tol=tolerance, v0=rng.normal(size=size))
    except ArpackNoConvergence:
        raise OutOfTime from None
    return values, vectors
