"""The labeled stochastic block model of Xu, Lelarge and Massoulié."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any, Self

from ..errors import InputError
from .block import BlockModel, Factors, logs, multiply
from .fields import Ints, Number, indices, integer, items, law, quote, rational
from .graph import Graph
from .model import Labels, Sizes
from .parameters import LABELS, SIZES, Parameter


class Lsbm(BlockModel):
    """The labeled SBM. Class 0 is spin +1, and `labels` pins spins.

    `edge_labels` holds an index into `mu` and `nu` for each edge. With one label it may be left out.

    >>> from lpsbm.solvers import lsbm_map
    >>> mu, nu = {"like": 0.9, "hate": 0.1}, {"like": 0.1, "hate": 0.9}
    >>> lsbm_map([("a", "b", "hate")], {"a": +1}, classes=(+1, -1), a=1, b=1, mu=mu, nu=nu).solutions
    [{'a': 1, 'b': -1}]
    """

    parameters = (
        LABELS,
        SIZES,
        Parameter("a", "number", "nodes × the probability of an edge within a class", required=True),
        Parameter("b", "number", "nodes × the probability of an edge across classes", required=True),
        Parameter("mu", "per edge label", "the law of edge labels within a class", True, default=(1,)),
        Parameter("nu", "per edge label", "the law of edge labels across classes", True, default=(1,)),
    )
    fixed_classes = 2
    edge_values = "labels"

    def __init__(
        self,
        graph: Graph,
        edge_labels: Sequence[int] | Ints | None = None,
        *,
        a: Number,
        b: Number,
        mu: Sequence[Number],
        nu: Sequence[Number],
        labels: Labels = None,
        sizes: Sizes = None,
    ) -> None:
        super().__init__(graph, 2, labels, sizes)
        self.a, self.b = _rate(a, "a", graph.nodes), _rate(b, "b", graph.nodes)
        self.mu = law(mu, "mu")
        self.nu = law(nu, "nu", len(self.mu), "entry of mu")
        if edge_labels is None:
            if len(self.mu) > 1 and len(graph.ends):
                raise InputError(f"edges: each needs a label, since mu and nu have {len(self.mu)} entries")
            edge_labels = [0] * len(graph.ends)
        given = items(edge_labels, "edge labels", len(graph.ends), "edge")
        self.edge_labels = indices(given, "label of edges", len(self.mu))

    @classmethod
    def read(cls, nodes: Any, edges: Any, given: Mapping[str, Any]) -> Self:
        """Here an edge's third entry is its label."""
        graph, last = Graph(nodes, edges), max(len(items(given["mu"], "mu")) - 1, 0)
        labels = []
        for e, (u, v, *label) in enumerate(edges):
            if integer(u, "edges", 0, graph.nodes) == integer(v, "edges", 0, graph.nodes):
                continue
            if last and not label:
                raise InputError(f"edges[{e}]: it needs a label, an index into mu and nu, as its third entry")
            labels.append(integer(label[0], f"edges[{e}] label", 0, last) if label else 0)
        return cls(Graph.of_arrays(graph.nodes, graph.ends), labels, **given)

    def definition(self, z: Sequence[int]) -> Fraction:
        n = self.graph.nodes
        if any(y not in (None, k) for y, k in zip(self.label_list(), z, strict=True)):
            return Fraction(0)
        observed = dict(zip(map(frozenset, self.graph.ends.tolist()), self.edge_labels.tolist(), strict=True))
        factors = [Fraction(1, 2)] * n
        for u, v in combinations(range(n), 2):
            p, shares = (self.a / n, self.mu) if z[u] == z[v] else (self.b / n, self.nu)
            label = observed.get(frozenset((u, v)))
            factors.append(1 - p if label is None else p * shares[label])
        return multiply(factors)

    @cached_property
    def factors(self) -> Factors:
        def table(same: Fraction, across: Fraction) -> list[list[Fraction]]:
            return [[same, across], [across, same]]

        p, q = self.a / self.graph.nodes, self.b / self.graph.nodes
        return Factors(
            node=logs([Fraction(1, 2)] * 2),
            label=logs([[1, 1], [1, 0], [0, 1]]),
            edge=logs([table(p * mu, q * nu) for mu, nu in zip(self.mu, self.nu, strict=True)]),
            non_edge=logs(table(1 - p, 1 - q)),
        )

    def fields(self) -> dict[str, Any]:
        edges = zip(self.graph.ends.tolist(), self.edge_labels.tolist(), strict=True)
        return super().fields() | {"edges": [[u, v, label] for (u, v), label in edges]}


def _rate(value: Number, field: str, nodes: int) -> Fraction:
    rate = rational(value, field)
    if not 0 <= rate <= nodes:
        raise InputError(
            f"{field}: {field}/n is a probability, so 0 ≤ {field} ≤ {nodes:,}; got {quote(value)}"
        )
    return rate
