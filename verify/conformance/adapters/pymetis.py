"""PyMetis."""

from typing import Any

import numpy as np

from lpsbm.solvers.tasks import Problem

from . import adapter

_REFUSED = ["fractional-weights", "negative-weights", "zero-weights", "self-loops"]
_KNOWN = {"breaks-the-sizes:sizes": "By design. METIS treats the balance as a goal, not as a constraint."}


@adapter(
    "part_graph", "bisection", heuristic=True, renames=True, max_nodes=150, without=_REFUSED, known=_KNOWN
)
def part_graph(problem: Problem) -> Any:
    import pymetis

    weights = problem.sparse()
    adjacency = pymetis.CSRAdjacency(weights.indptr.tolist(), weights.indices.tolist())
    return np.array(pymetis.part_graph(2, adjacency, eweights=weights.data.astype(int).tolist())[1])
