"""Where variational EM begins. From most random points it falls to the uniform fixed point."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ..clock import Clock, OutOfTime
from ..exact.star_mesh import Floats, Mask
from ..models.fields import Ints
from .measures import matching
from .spectrum import eigenpairs

_SMOOTHING = 0.1  # The probability that a start spreads evenly over the classes.


def starting_points(matrix: Any, y: Mask, rng: "np.random.Generator", clock: Clock) -> Iterator[Floats]:
    """An endless series of starts, from spectral clusters, the labels, bands of degree and chance."""
    (n, k), degrees, soften = y.shape, matrix.sum(axis=1), partial(_soften, y)
    points = _embedding(matrix, k, rng, clock)
    yield soften(_cluster(points, k, rng, clock))
    if y.any():
        yield np.where(y.any(axis=1, keepdims=True), (1 - _SMOOTHING) * y + _SMOOTHING / k, 1 / k)
    yield soften(np.argsort(np.argsort(degrees, kind="stable")) * k // n)
    # Directions alone find the classes when degrees vary widely.
    directions = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-300)
    while True:
        yield soften(_cluster(directions, k, rng, clock))
        yield soften(rng.integers(0, int(k), (n,)))
        yield soften(_cluster(points, k, rng, clock))


def resplits(matrix: Any, y: Mask, q: Floats, rng: "np.random.Generator", clock: Clock) -> Iterator[Floats]:
    """`q` with two classes pooled and split afresh, the most confused pair first.

    Two small classes can be plain in their own subgraph, and yet be lost in the spectrum of the whole.
    """
    if q.shape[1] < 3:
        return
    pairs, shared = np.triu_indices(q.shape[1], 1), q.T @ q
    confusion = shared[pairs] / (shared.diagonal()[pairs[0]] * shared.diagonal()[pairs[1]] + 1e-300) ** 0.5
    for pair in np.transpose(pairs)[np.argsort(-confusion, kind="stable")]:
        clusters = q.argmax(axis=1)
        if len(nodes := np.flatnonzero(np.isin(clusters, pair))):
            clusters[nodes] = pair[
                _cluster(_embedding(matrix[nodes][:, nodes], 2, rng, clock), 2, rng, clock)
            ]
            yield _soften(y, clusters)


def _soften(y: Mask, clusters: Ints) -> Floats:
    """Probabilities near the clusters, which are renamed to agree with the labels."""
    hard = np.arange(y.shape[1])[:, None] == clusters
    if y.any():
        hard = hard[matching(y.T.astype(float) @ hard.T).tolist()]
    return np.asarray((1 - _SMOOTHING) * hard.T + _SMOOTHING / y.shape[1])


def _embedding(matrix: Any, count: int, rng: "np.random.Generator", clock: Clock) -> Floats:
    """Eigenvectors of the regularised adjacency, by magnitude, since disassortative ones are negative."""
    degrees = matrix.sum(axis=1)
    if not matrix.nnz:
        return np.zeros((len(degrees), 1))
    scale = (degrees + degrees.mean()) ** -0.5
    scaled = (matrix * scale * scale[:, None]).tocsr()
    try:
        return eigenpairs(scaled.dot, len(degrees), count, "LM", 1e-2, rng, clock)[1]
    except OutOfTime:
        return np.zeros((len(degrees), 1))


def _cluster(points: Floats, count: int, rng: "np.random.Generator", clock: Clock) -> Ints:
    """A few rounds of k-means, from centres spread as in k-means++."""
    from scipy.cluster.vq import vq

    centres, distances = np.empty((count, points.shape[1])), np.ones(len(points))
    for k in range(count):
        centres[k] = points[rng.choice(len(points), p=distances / distances.sum())]
        new = vq(points, centres[k : k + 1], check_finite=False)[1] ** 2 + 1e-300
        distances = np.minimum(distances, new) if k else new
    for _ in range(10):
        clusters: Ints = vq(points, centres, check_finite=False)[0]
        if not clock.left:
            break
        sizes = np.maximum(np.bincount(clusters, minlength=count), 1)
        centres = np.transpose([np.bincount(clusters, column, count) / sizes for column in points.T])
    return clusters
