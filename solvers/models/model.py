"""What all problems share, and what the oracle asks of a discrete one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..limits import MAX_CELLS, MAX_CLASSES
from .energy import Energy, tally
from .fields import Ints, exact_text, indices, integer, items, quote
from .graph import Graph
from .logs import Log
from .parameters import CLASSES, LABELS, SIZES, Parameter
from .sizes import Ranges, read_sizes

UNLABELED = -1

Labels = Sequence[int | None] | None
Sizes = Sequence[int | Sequence[int]] | None
Value = Fraction | Log


class Labeled:
    """A graph, a number of classes, and a class or `None` for each node."""

    parameters: ClassVar[tuple[Parameter, ...]] = (CLASSES, LABELS)
    """The keywords that follow the graph. Each is kept as the attribute of the same name."""
    fixed_classes: ClassVar[int | None] = None
    """The number of classes, if it is not a parameter."""
    edge_values: ClassVar[Literal["any", "nonnegative", "none", "labels"]] = "any"
    """What an edge may carry: any weight, a weight that is not negative, no weight, or a label."""

    def __init__(self, graph: Graph, classes: int, labels: Labels = None) -> None:
        if fault := self.refusal(graph, range(graph.nodes)):
            raise InputError(fault)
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

    @classmethod
    def read(cls, nodes: Any, edges: Any, given: Mapping[str, Any]) -> Self:
        """The model of a problem line, whose parameters are `given` by keyword."""
        return cls(Graph(nodes, edges), **given)

    @classmethod
    def refusal(cls, graph: Graph, names: Sequence[object]) -> str | None:
        """Why this model cannot take the graph's weights, if it cannot."""
        if cls.edge_values == "any":
            return None
        if cls.edge_values == "nonnegative":
            rule, wrong = "lp needs weights ≥ 0", graph.numerators < 0
        else:
            rule, wrong = "a block model has no weights", graph.numerators != graph.denominator
        if not wrong.any():
            return None
        u, v = (quote(names[end]) for end in graph.ends[wrong.argmax()])
        weight = Fraction(int(graph.numerators[wrong.argmax()]), graph.denominator)
        return f"edges: {rule}, but ({u}, {v}) weighs {quote(weight)}"

    def label_list(self) -> list[int | None]:
        return [None if y == UNLABELED else y for y in self.labels.tolist()]

    def fields(self) -> dict[str, Any]:
        """The problem as the fields of a problem line, all but `task`."""
        values = {parameter.name: self.written(parameter) for parameter in self.parameters}
        graph = {"nodes": self.graph.nodes, "edges": self.graph.rows()}
        return graph | {name: value for name, value in values.items() if value is not None}

    def written(self, parameter: Parameter) -> Any:
        """One parameter as a problem line has it."""
        return self.label_list() if parameter is LABELS else _as_json(getattr(self, parameter.keyword))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.fields()}>"


class Model(Labeled, ABC):
    """A problem over assignments of nodes to classes, written three independent ways."""

    sense: ClassVar[int] = 1
    """1 if the smallest value wins, −1 if the largest."""
    logarithmic: ClassVar[bool] = False
    """Whether the value is the logarithm of the definition."""

    def __init__(self, graph: Graph, classes: int, labels: Labels, sizes: Sizes) -> None:
        super().__init__(graph, classes, labels)
        self.sizes, self.ranges = read_sizes(sizes, graph.nodes, self.classes)
        """The class sizes if they are fixed, or else their ranges. With free sizes, both are `None`."""

    def allows(self, assignments: Ints) -> NDArray[np.bool_]:
        """Whether each row keeps the sizes."""
        if not (self.sizes or self.ranges):
            return np.ones(len(assignments), bool)
        return self.allowed.allows(tally(assignments, self.classes))

    @property
    def allowed(self) -> Ranges:
        """The sizes as ranges, whether they are fixed, free or neither."""
        return Ranges.of(self.graph.nodes, self.classes, self.sizes, self.ranges)

    def written(self, parameter: Parameter) -> Any:
        return self.ranges.entries() if parameter is SIZES and self.ranges else super().written(parameter)

    @abstractmethod
    def definition(self, z: Sequence[int]) -> Fraction:
        """The objective or the joint probability of one assignment, as the paper writes it."""

    @abstractmethod
    def score(self, assignments: Ints) -> Sequence[Value]:
        """The value of each row, from integer counts."""

    @abstractmethod
    def energy(self) -> Energy:
        """The problem as engines see it: `sense` × value = `unit` × E + a constant."""

    def compact_energy(self) -> Energy:
        """The energy in a form that may need to be `expanded`."""
        return self.energy()

    @property
    def unit(self) -> Fraction:
        return Fraction(1)


def _as_json(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_as_json, value))
    return exact_text(value) if isinstance(value, Fraction) else value
