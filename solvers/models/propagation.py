"""What the other kinds of label propagation are given. `lpsbm check` tests them against their formulas."""

from ..errors import InputError
from .fields import Number, probability
from .graph import Graph
from .model import Labeled, Labels
from .parameters import Parameter


class Weighted(Labeled):
    """Labels on a graph whose weights are not negative."""

    edge_values = "nonnegative"


class Consistency(Weighted):
    """The local and global consistency of Zhou, Bousquet, Lal, Weston and Schölkopf."""

    parameters = (
        *Weighted.parameters,
        Parameter("alpha", "number", "the share of a score that comes from neighbours", required=True),
    )

    def __init__(self, graph: Graph, *, classes: int, alpha: Number, labels: Labels = None) -> None:
        super().__init__(graph, classes, labels)
        self.alpha = probability(alpha, "alpha")
        if self.alpha == 1:
            raise InputError("alpha: consistency needs α < 1")


class Communities(Weighted):
    """A graph with no labels, on which each node starts in a class of its own."""

    parameters = ()
    fixed_classes = 1

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph, 1)
