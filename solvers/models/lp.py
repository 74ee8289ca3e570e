"""Label propagation: Eq. 1 of Yamaguchi and Hayashi, over real scores."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ..errors import InputError
from .fields import Number, quote, rational, spell
from .graph import Graph
from .model import Labeled, Labels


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
    """Minimise Eq. 1 over real scores. The minimiser is (I + 2λL)⁻¹Y."""

    def __init__(self, graph: Graph, *, classes: int, lam: Number, labels: Labels = None) -> None:
        super().__init__(graph, classes, labels)
        self.lam = rational(lam, "lambda")
        if self.lam < 0:
            raise InputError(f"lambda: lp needs λ ≥ 0, got {quote(lam)}; dlp takes either sign")
        if (graph.numerators < 0).any():
            u, v, weight = next(edge for edge in graph if edge[2] < 0)
            raise InputError(f"edges: lp needs weights ≥ 0, but [{u}, {v}] weighs {quote(weight)}")

    def definition(self, scores: Sequence[Sequence[Fraction | int]]) -> Fraction:
        return objective(self, self.lam, scores)

    def fields(self) -> dict[str, Any]:
        return super().fields() | {"lambda": spell(self.lam)}

    def __repr__(self) -> str:
        return f"<Lp {self.fields()}>"
