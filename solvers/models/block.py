"""What the two block models share: a joint probability that is a product over nodes and pairs."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import neg, sub

import numpy as np

from .energy import Energy, Table, pair_counts, tally
from .fields import Ints
from .logs import Log
from .model import Labeled, Model
from .tables import each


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

    @cached_property
    @abstractmethod
    def factors(self) -> Factors: ...

    def score(self, assignments: Ints) -> list[Log]:
        k, factors, rows = self.classes, self.factors, len(assignments)
        first, second = (assignments[:, end] for end in self.graph.ends.T)
        between = np.minimum(first, second) * k + np.maximum(first, second)
        sizes = tally(assignments, k)
        labels = tally((self.labels + 1) * k + assignments, factors.label.size)
        edges = tally(self.edge_labels * k * k + between, factors.edge.size)
        non_edges = pair_counts(sizes).reshape(rows, -1) - tally(between, k * k)
        logs = np.concatenate(
            [t.ravel() for t in (factors.node, factors.label, factors.edge, factors.non_edge)]
        )
        counts = np.hstack([sizes, labels, edges, non_edges])
        keys = [row.tobytes() for row in counts]
        values = {
            key: Log.total(zip(row[row != 0].tolist(), logs[row != 0], strict=True))
            for key, row in dict(zip(keys, counts, strict=True)).items()
        }
        return [values[key] for key in keys]

    def energy(self) -> Energy:
        factors = self.factors
        # Charge every pair as a non-edge, and let an edge's table take that charge back.
        node_tables, pair_table = each(neg, factors.label), np.full_like(factors.non_edge, Log())
        if self.sizes is None:
            node_tables, pair_table = each(sub, node_tables, factors.node), each(neg, factors.non_edge)
        edge_tables = each(sub, factors.non_edge, factors.edge)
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
    return each(Log.of, np.array(probabilities, object))


def multiply(factors: list[Fraction]) -> Fraction:
    """A product that is reduced once, at the end."""
    return Fraction(math.prod(x.numerator for x in factors), math.prod(x.denominator for x in factors))
