"""Minimum bisection of a labeled graph, under the three weights that Xu, Lelarge and Massoulié discuss."""

from ..errors import InputError
from ..models import UNLABELED, Bisection, Graph, LogBisection, Lsbm
from ..models.fields import quote
from .formulas import odds, weight


def weighted_bisection(model: Lsbm, *, weights: str = "w") -> Bisection | LogBisection:
    """The problem to hand to `optimum`, with each edge weighed by its label.

    `"w"` is (aμ − bν)/(aμ + bν) and `"log"` is ln(aμ/bν). `"map"` takes ln((n − a)/(n − b)) from the latter,
    which makes the optima the MAP set among bisections.
    """
    if weights not in ("w", "log", "map"):
        raise InputError(f"weights: expected w, log or map; got {quote(weights)}")
    if (model.labels != UNLABELED).any():
        raise InputError("labels: a bisection pins no spins; solve the model itself to keep them")
    n, labels = model.graph.nodes, model.edge_labels.tolist()
    if model.ranges or model.sizes not in (None, ((n + 1) // 2, n // 2)):
        raise InputError(f"sizes: a bisection has the sizes {[(n + 1) // 2, n // 2]}")
    formula = weight if weights == "w" else odds
    table = {label: formula(model.a, model.b, model.mu[label], model.nu[label]) for label in set(labels)}
    if weights == "w":
        edges = zip(model.graph.ends.tolist(), labels, strict=True)
        return Bisection(Graph(n, [(u, v, table[label]) for (u, v), label in edges]))
    if weights == "map":
        if n in (model.a, model.b):
            raise InputError("a, b: the MAP weights are infinite unless both are below the number of nodes")
        table = {label: ratio * (n - model.b) / (n - model.a) for label, ratio in table.items()}
    return LogBisection(model.graph, [table[label] for label in labels])
