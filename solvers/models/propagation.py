"""The other kinds of label propagation. Their formulas are in `exact/iteration.py`."""

from collections.abc import Sequence
from fractions import Fraction
from typing import ClassVar

from ..errors import InputError
from .fields import Number, items, probability, quote, rational
from .graph import Graph
from .model import Labeled, Labels
from .parameters import LAMBDA, Parameter


class Weighted(Labeled):
    """Labels on a graph whose weights are not negative."""

    edge_values = "nonnegative"


class Harmonic(Weighted):
    """The harmonic function of Zhu, Ghahramani and Lafferty. Where no label reaches, its scores are 0."""


class PrintedLp(Weighted):
    """Eq. 2 of Yamaguchi and Hayashi as it is printed, which counts each edge once: (I + λL)⁻¹Y."""

    parameters = (*Weighted.parameters, LAMBDA)

    def __init__(self, graph: Graph, *, classes: int, lam: Number, labels: Labels = None) -> None:
        super().__init__(graph, classes, labels)
        self.lam = rational(lam, "lambda")
        if self.lam < 0:
            raise InputError(f"lambda: lp_printed needs λ ≥ 0, got {quote(lam)}")


class Consistency(Weighted):
    """The local and global consistency of Zhou, Bousquet, Lal, Weston and Schölkopf."""

    parameters: ClassVar[tuple[Parameter, ...]] = (
        *Weighted.parameters,
        Parameter("alpha", "number", "the share of a score that comes from neighbours", required=True),
    )

    def __init__(self, graph: Graph, *, classes: int, alpha: Number, labels: Labels = None) -> None:
        super().__init__(graph, classes, labels)
        self.alpha = probability(alpha, "alpha")
        if self.alpha == 1:
            raise InputError("alpha: consistency needs α < 1")


class CorrectAndSmooth(Consistency):
    """Huang, He, Singh, Lim and Benson's two propagations: of a predictor's errors, then of its guesses."""

    parameters = (
        *Consistency.parameters,
        Parameter("predictions", "table", "each node's class probabilities, by a predictor", required=True),
    )

    def __init__(
        self,
        graph: Graph,
        *,
        classes: int,
        alpha: Number,
        predictions: Sequence[Sequence[Number]],
        labels: Labels = None,
    ) -> None:
        super().__init__(graph, classes=classes, alpha=alpha, labels=labels)

        def read(row: object, field: str) -> tuple[Fraction, ...]:
            return tuple(probability(p, field) for p in items(row, field, self.classes, "class"))

        rows = items(predictions, "predictions", graph.nodes, "node")
        self.predictions = tuple(read(row, f"predictions[{i}]") for i, row in enumerate(rows))


class Communities(Weighted):
    """A graph with no labels, on which each node starts in a class of its own."""

    parameters = ()
    fixed_classes = 1

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph, 1)
