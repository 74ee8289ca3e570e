"""Whether a network looks like a draw from the block model that was fitted to it."""

from collections.abc import Iterator

import numpy as np

from ..methods import Fit
from .holdout import Holdout

MAX_DISPERSION = 1.5
MAX_TRIANGLE_EXCESS = 2
_SAMPLED_NODES = 200


def misfits(fit: Fit, holdout: Holdout, rng: "np.random.Generator") -> Iterator[str]:
    """A phrase for each way in which it does not."""
    if (dispersion := _dispersion(fit)) > max(MAX_DISPERSION, 1 + 5 * (2 / len(fit.marginals)) ** 0.5):
        yield f"degrees are uneven, with {dispersion:.1f} times the variance that it allows"
    found, expected = _triangles(fit, rng)
    if found > MAX_TRIANGLE_EXCESS * expected + 5 * (3 * expected) ** 0.5 + 10:
        yield f"there are {found / max(expected, 1):.1f} times as many triangles as it allows"
    # If the model held, the labels would depend on the graph only through the fitted classes.
    if holdout.beats("lp", "plsbm"):
        yield "its classes predict the labels worse than label propagation does"


def _dispersion(fit: Fit) -> float:
    """The variance of the degrees within the fitted classes, over the variance that the model gives them."""
    q, degrees = fit.marginals, fit.steps.matrix.sum(axis=1)
    others = q.sum(axis=0) - np.eye(len(fit.pi))
    mean, variance = (others * fit.pi).sum(axis=1), (others * fit.pi * (1 - fit.pi)).sum(axis=1)
    # The floor keeps a class of isolated nodes, or a clique, from dividing by 0.
    return float((q * (degrees[:, None] - mean) ** 2 / np.maximum(variance, 0.5)).sum() / len(q))


def _triangles(fit: Fit, rng: "np.random.Generator") -> tuple[float, float]:
    """The triangles at a sample of the nodes: how many there are, and how many the model expects."""
    q, matrix = fit.marginals, fit.steps.matrix
    nodes = rng.choice(len(q), min(len(q), _SAMPLED_NODES), replace=False)
    rows, step = matrix[nodes], fit.pi * q.sum(axis=0)
    expected = q[nodes].sum(axis=0) @ (step @ step @ fit.pi).diagonal()
    return float((rows @ matrix * rows).sum() / 2), float(expected / 2)
