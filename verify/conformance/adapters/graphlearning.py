"""graphlearning."""

from typing import Any

import numpy as np

from lpsbm.solvers.tasks import Problem

from . import adapter, bug, widened

_KNOWN = {
    "not-finite:*": bug(
        "Its conjugate gradients divide 0 by 0 once the column of one class is solved exactly."
    )
}


@adapter("ssl.laplace", "harmonic", tolerance=1e-3, without=["no-labels"], known=_KNOWN)
def laplace(problem: Problem) -> Any:
    from graphlearning import ssl

    labeled = np.flatnonzero(problem.y >= 0)
    # It wants the classes that occur to be numbered from 0.
    classes, labels = np.unique(problem.y[labeled], return_inverse=True)
    model = ssl.laplace(problem.sparse())
    scores = model.fit(labeled, labels)
    return {"scores": widened(problem, scores, classes), "solutions": [classes[model.predict()]]}
