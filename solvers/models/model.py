"""What all problems share, and what the oracle asks of a discrete one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from ..errors import InputError
from ..limits import MAX_CELLS, MAX_CLASSES
from .energy import Energy
from .fields import Ints, indices, integer, items
from .graph import Graph
from .logs import Log

UNLABELED = -1

Labels = Sequence[int | None] | None
Sizes = Sequence[int] | None
Value = Fraction | Log


class Labeled:
    """A graph, a number of classes, and a class or `None` for each node."""

    def __init__(self, graph: Graph, classes: int, labels: Labels) -> None:
        self.graph = graph
        self.classes = integer(classes, "classes", 1, MAX_CLASSES)
        if graph.nodes * self.classes > MAX_CELLS:
            raise InputError(f"classes: nodes × classes may be at most {MAX_CELLS:,}")
        self.labels: Ints = np.full(graph.nodes, UNLABELED)
        """Each node's class, or `UNLABELED`."""
        if labels is not None:
            self.labels = indices(
                items(labels, "labels", graph.nodes, "node"), "labels", self.classes, UNLABELED
            )

    def label_list(self) -> list[int | None]:
        return [None if y == UNLABELED else y for y in self.labels.tolist()]

    def fields(self) -> dict[str, Any]:
        """The problem as the fields of a problem line, all but `task`."""
        graph = self.graph
        return {
            "nodes": graph.nodes,
            "edges": graph.rows(),
            "classes": self.classes,
            "labels": self.label_list(),
        }


class Model(Labeled, ABC):
    """A problem over assignments of nodes to classes, written three independent ways."""

    sense: ClassVar[int] = 1
    """1 if the smallest value wins, −1 if the largest."""
    logarithmic: ClassVar[bool] = False
    """Whether the value is the logarithm of the definition."""

    def __init__(self, graph: Graph, classes: int, labels: Labels, sizes: Sizes) -> None:
        super().__init__(graph, classes, labels)
        self.sizes: tuple[int, ...] | None = None
        if sizes is not None:
            given = items(sizes, "sizes", self.classes, "class")
            self.sizes = tuple(indices(given, "sizes", graph.nodes + 1).tolist())
            if sum(self.sizes) != graph.nodes:
                raise InputError(
                    f"sizes: they sum to {sum(self.sizes):,}, but there are {graph.nodes:,} nodes"
                )

    @abstractmethod
    def definition(self, z: Sequence[int]) -> Fraction:
        """The objective or the joint probability of one assignment, as the paper writes it."""

    @abstractmethod
    def score(self, assignments: Ints) -> Sequence[Value]:
        """The value of each row, from integer counts."""

    @abstractmethod
    def energy(self) -> Energy:
        """The problem as engines see it: `sense` × value = `unit` × E + a constant."""

    @property
    def unit(self) -> Fraction:
        return Fraction(1)

    def fields(self) -> dict[str, Any]:
        return super().fields() | ({} if self.sizes is None else {"sizes": list(self.sizes)})

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.fields()}>"
