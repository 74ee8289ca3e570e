"""What the two block models share: a joint probability that is a product over nodes and pairs."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from .energy import Energy, Table, pair_counts, tally
from .fields import Ints
from .logs import Log
from .model import Labeled, Model


class Unweighted(Labeled):
    """Labels on a graph without weights: what a block model is fitted to."""

    edge_values = "none"


@dataclass(frozen=True)
class Factors:
    """The logarithm of each factor of the joint probability."""

    node: Table
    """By class."""
    label: Table
    """By observed label + 1, then class. Row 0 is for the unlabeled."""
    edge: Table
    """By edge label, then the two classes."""
    non_edge: Table
    """For a pair with no edge, by the two classes."""


class BlockModel(Model):
    """The value of an assignment is ln P(graph, labels, z)."""

    sense = -1
    logarithmic = True
    edge_labels: Ints

    @abstractmethod
    def _factors(self) -> Factors: ...

    @cached_property
    def factors(self) -> Factors:
        return self._factors()

    def score(self, assignments: Ints) -> list[Log]:
        k, factors, rows = self.classes, self.factors, len(assignments)
        first, second = (assignments[:, end] for end in self.graph.ends.T)
        between = np.minimum(first, second) * k + np.maximum(first, second)
        sizes = tally(assignments, k)
        labels = tally((self.labels + 1) * k + assignments, factors.label.size)
        edges = tally(self.edge_labels * k * k + between, factors.edge.size)
        non_edges = pair_counts(sizes).reshape(rows, -1) - tally(between, k * k)
        logs = [*factors.node.flat, *factors.label.flat, *factors.edge.flat, *factors.non_edge.flat]
        counts = list(map(tuple, np.hstack([sizes, labels, edges, non_edges]).tolist()))
        values = {row: Log.total(zip(row, logs, strict=True)) for row in set(counts)}
        return [values[row] for row in counts]

    def energy(self) -> Energy:
        factors = self.factors
        # Charge every pair as a non-edge, and let an edge's table take that charge back.
        node_tables, pair_table = -factors.label, np.full_like(factors.non_edge, Log())
        if self.sizes is None:
            node_tables, pair_table = node_tables - factors.node, -factors.non_edge
        edge_tables = factors.non_edge - factors.edge
        return Energy(
            self.labels + 1,
            node_tables,
            self.graph.ends,
            self.edge_labels,
            edge_tables,
            pair_table,
            self.sizes,
            self.ranges,
        )


def logs(probabilities: object) -> Table:
    return np.asarray(np.frompyfunc(Log.of, 1, 1)(np.array(probabilities, object)))


def multiply(factors: list[Fraction]) -> Fraction:
    """A product that is reduced once, at the end."""
    return Fraction(math.prod(x.numerator for x in factors), math.prod(x.denominator for x in factors))
