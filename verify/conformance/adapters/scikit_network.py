"""scikit-network."""

from typing import Any

from lpsbm.solvers.tasks import Problem

from . import adapter, bug

_REFUSED = ["no-labels", "no-edges"]
_RESTARTED = bug(
    "It takes labels of a single class for no labels, and clamps none if all entries of `labels` differ."
)
_VOTE = {
    "wrong:labels-kept": _RESTARTED,
    "wrong:unknown-class": _RESTARTED,
    "wrong:fixed-point": bug("It looks up a vote's weight by the node's number, not the edge's."),
}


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


@adapter("Propagation", "vote", keeps_loops=True, known=_VOTE, without=_REFUSED)
def propagation(problem: Problem) -> Any:
    from sknetwork.classification import Propagation

    return Propagation().fit_predict(problem.sparse(), problem.y)
