"""scikit-network."""

from typing import Any

from ..problems import Problem
from . import adapter

_REFUSED = ["no-labels", "no-edges"]


@adapter(
    "DiffusionClassifier",
    "harmonic",
    steps=10,
    start="half",
    centred=True,
    keeps_loops=True,
    without=_REFUSED,
)
def diffusion(problem: Problem) -> Any:
    from sknetwork.classification import DiffusionClassifier

    return DiffusionClassifier().fit_predict(problem.sparse(), problem.y)


@adapter("Propagation", "vote", keeps_loops=True, without=_REFUSED)
def propagation(problem: Problem) -> Any:
    from sknetwork.classification import Propagation

    return Propagation().fit_predict(problem.sparse(), problem.y)
