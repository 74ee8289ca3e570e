"""Label propagation: Eq. 1 of Yamaguchi and Hayashi, over real scores."""

from collections.abc import Sequence
from fractions import Fraction

from ..errors import InputError
from .fields import Number, quote, rational
from .graph import Graph
from .model import Labeled, Labels
from .parameters import CLASSES, LABELS, LAMBDA


def objective(problem: Labeled, lam: Fraction, f: Sequence[Sequence[Fraction | int]]) -> Fraction:
    """Eq. 1: Q = ½ Σ_i ‖f_i − y_i‖² + λ/2 Σ_i Σ_j x_ij ‖f_i − f_j‖²."""

    def distance(a: Sequence[Fraction | int], b: Sequence[Fraction | int]) -> Fraction | int:
        return sum((p - q) ** 2 for p, q in zip(a, b, strict=True))

    y = [one_hot(label, problem.classes) for label in problem.labels.tolist()]
    fit = sum(distance(f_i, y_i) for f_i, y_i in zip(f, y, strict=True))
    smoothness = sum(x * (distance(f[i], f[j]) + distance(f[j], f[i])) for i, j, x in problem.graph)
    return Fraction(fit) / 2 + lam / 2 * smoothness


def one_hot(label: int, classes: int) -> list[int]:
    return [int(k == label) for k in range(classes)]


class Lp(Labeled):
    """Minimise Eq. 1 over real scores. The minimiser is (I + 2λL)⁻¹Y.

    >>> from lpsbm.solvers import lp
    >>> lp([("a", "b"), ("b", "c")], {"a": "red", "c": "blue"}, lam=1).argmax
    {'a': ['red'], 'b': ['blue', 'red'], 'c': ['blue']}
    """

    parameters = (CLASSES, LABELS, LAMBDA)
    edge_values = "nonnegative"

    def __init__(self, graph: Graph, *, classes: int, lam: Number, labels: Labels = None) -> None:
        super().__init__(graph, classes, labels)
        self.lam = rational(lam, "lambda")
        if self.lam < 0:
            raise InputError(f"lambda: lp needs λ ≥ 0, got {quote(lam)}; dlp takes either sign")

    def definition(self, scores: Sequence[Sequence[Fraction | int]]) -> Fraction:
        return objective(self, self.lam, scores)
