"""A Gibbs sampler for the classes of the PLSBM."""

from typing import Any

import numpy as np

from ..exact.star_mesh import Floats
from ..jit import kernel
from ..models.fields import Ints
from .variational import Parameters, Steps, safe_log


def gibbs_sweep(steps: Steps, z: Ints, parameters: Parameters, rng: "np.random.Generator") -> None:
    """Draw each node's class in turn, given the classes of all the others. `z` is changed in place."""
    edge, non_edge = safe_log(parameters.pi), safe_log(1 - parameters.pi)
    own = np.tile(safe_log(parameters.gamma), (len(z), 1))
    if parameters.alpha is not None:
        right, wrong = steps.label_logs(parameters.alpha)
        own[steps.label_cells] += right - wrong
    if steps.pairs == "ordered":
        own, edge, non_edge = own + non_edge.diagonal(), 2 * edge, 2 * non_edge
    # The largest of log weights plus Gumbel noise is a draw from those weights.
    own += rng.gumbel(size=own.shape)
    _sweep(steps.matrix.indptr, steps.matrix.indices, z, own, edge - non_edge, non_edge)


@kernel
def _sweep(starts: Any, neighbours: Any, z: Ints, own: Floats, edge_odds: Floats, non_edge: Floats) -> None:
    nodes, classes = own.shape
    # Every pair is first counted as a non-edge; `edge_odds` then corrects those that are edges.
    everyone = np.zeros(classes)
    for i in range(nodes):
        for k in range(classes):
            everyone[k] += non_edge[z[i], k]
    for i in range(nodes):
        for e in range(starts[i], starts[i + 1]):
            for k in range(classes):
                own[i, k] += edge_odds[z[neighbours[e]], k]
        best = 0
        for k in range(classes):
            everyone[k] -= non_edge[z[i], k]
            own[i, k] += everyone[k]
            if own[i, k] > own[i, best]:
                best = k
        z[i] = best
        for k in range(classes):
            everyone[k] += non_edge[best, k]
