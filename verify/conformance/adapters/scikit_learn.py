"""scikit-learn. A callable kernel hands it the graph."""

from typing import Any

import numpy as np

from lpsbm.solvers.tasks import Problem

from . import adapter, bug, default, widened

# Its `tol` of 1e-3 bounds the last step, not the error, so only a far larger error counts.
_PROMISE: dict[str, Any] = {"without": ["no-labels"], "tolerance": 0.05}
_PROPAGATION = {
    "not-finite:*": bug("It divides each row of weights by its sum, and the NaN of a row of zeros spreads."),
    "stopped-too-early:*": default(
        "1,000 steps, or a last step under 1e-3, leave a slow graph far from the limit.",
        "a smaller `tol` and a larger `max_iter`",
    ),
}
_SPREADING = {
    "stopped-too-early:*": default(
        "At α = 0.2 a step soon falls under 1e-3, before the labels reach far nodes.",
        "a smaller `tol`, and past 30 edges a larger `max_iter`",
    )
}


def _fit(name: str, problem: Problem, weights: Any) -> dict[str, Any]:
    from sklearn import semi_supervised

    model = getattr(semi_supervised, name)(kernel=lambda *_: weights)
    model.fit(np.zeros((problem.nodes, 1)), problem.y)
    scores = widened(problem, model.label_distributions_, model.classes_)
    return {"scores": scores, "solutions": [model.transduction_]}


@adapter("LabelPropagation, dense kernel", "harmonic", known=_PROPAGATION, **_PROMISE)
def propagation(problem: Problem) -> Any:
    return _fit("LabelPropagation", problem, problem.matrix())


@adapter("LabelPropagation, sparse kernel", "harmonic", known=_PROPAGATION, **_PROMISE)
def propagation_sparse(problem: Problem) -> Any:
    return _fit("LabelPropagation", problem, problem.sparse())


@adapter(
    "LabelSpreading", "consistency", fixed={"alpha": "1/5"}, normalised=True, known=_SPREADING, **_PROMISE
)
def spreading(problem: Problem) -> Any:
    return _fit("LabelSpreading", problem, problem.matrix())
