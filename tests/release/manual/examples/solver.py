"""Label propagation in Python, as an implementation for lpsbm to check:

lpsbm check lp --command "python examples/solver.py"
"""

import json
import sys
from fractions import Fraction

import numpy as np


def lp(problem):
    """(I + 2λL)⁻¹Y. A number in a problem line is an integer or a string such as "3/2"."""
    n = problem["nodes"]
    weights, y = np.zeros((n, n)), np.zeros((n, problem["classes"]))
    for u, v, *weight in problem["edges"]:
        if u != v:
            weights[u, v] = weights[v, u] = Fraction(weight[0]) if weight else 1
    for node, label in enumerate(problem.get("labels", [])):
        if label is not None:
            y[node, label] = 1
    laplacian = np.diag(weights.sum(axis=1)) - weights
    return np.linalg.solve(np.eye(n) + 2 * float(Fraction(problem["lambda"])) * laplacian, y)


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps({"scores": lp(json.loads(line)).tolist()}), flush=True)
