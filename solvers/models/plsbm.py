"""The partially labeled stochastic block model of Yamaguchi and Hayashi, Section 4.1."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Any

import numpy as np

from ..errors import InputError
from .block import BlockModel, Factors, logs, multiply
from .fields import Number, items, law, probability, quote, spell
from .graph import Graph
from .model import UNLABELED, Labels, Sizes

PAIRS = (
    '"ordered" is the printed likelihood, over all (i, j) with i = j as a non-edge; "unordered" is the '
    "probability of an undirected graph, with each pair once. Their answers differ, so there is no default"
)


class Plsbm(BlockModel):
    """With no labels this is the plain SBM, and `alpha` may be left out."""

    def __init__(
        self,
        graph: Graph,
        *,
        classes: int,
        pi: Sequence[Sequence[Number]],
        gamma: Sequence[Number],
        alpha: Number | None = None,
        pairs: str | None = None,
        labels: Labels = None,
        sizes: Sizes = None,
    ) -> None:
        super().__init__(graph, classes, labels, sizes)
        graph.require_unweighted()
        self.edge_labels = np.zeros(len(graph.ends), np.int64)
        self.pi = _symmetric(pi, self.classes)
        self.gamma = law(gamma, "gamma", self.classes, "class")
        if alpha is None and (self.labels != UNLABELED).any():
            raise InputError("alpha: missing; it is the probability that an observed label is right")
        self.alpha = Fraction(1, self.classes) if alpha is None else probability(alpha, "alpha")
        if not isinstance(pairs, str) or pairs not in ("ordered", "unordered"):
            raise InputError(f"pairs: {'missing' if pairs is None else 'got ' + quote(pairs)}. {PAIRS}")
        self.pairs = pairs

    def b(self, label: int, k: int) -> Fraction:
        """The probability of observing `label` on a node of class `k`."""
        return self.alpha if label == k else (1 - self.alpha) / (self.classes - 1)

    def definition(self, z: Sequence[int]) -> Fraction:
        nodes = range(self.graph.nodes)
        joined = {pair for u, v in self.graph.ends.tolist() for pair in ((u, v), (v, u))}
        factors = [self.gamma[k] for k in z]
        factors += [self.b(y, k) for y, k in zip(self.label_list(), z, strict=True) if y is not None]
        for i, j in product(nodes, nodes) if self.pairs == "ordered" else combinations(nodes, 2):
            pi = self.pi[z[i]][z[j]]
            factors.append(pi if (i, j) in joined else 1 - pi)
        return multiply(factors)

    def _factors(self) -> Factors:
        classes, pi = range(self.classes), np.array(self.pi, object)
        label = logs([[1] * self.classes, *([self.b(y, k) for k in classes] for y in classes)])
        node, edge, gap = logs(self.gamma), logs([pi]), logs(1 - pi)
        if self.pairs == "ordered":
            return Factors(node + gap.diagonal(), label, edge * 2, gap * 2)
        return Factors(node, label, edge, gap)

    def fields(self) -> dict[str, Any]:
        return super().fields() | {
            "pi": [list(map(spell, row)) for row in self.pi],
            "gamma": list(map(spell, self.gamma)),
            "alpha": spell(self.alpha),
            "pairs": self.pairs,
        }


def _symmetric(pi: object, classes: int) -> tuple[tuple[Fraction, ...], ...]:
    matrix = tuple(
        tuple(probability(p, f"pi[{i}][{j}]") for j, p in enumerate(items(row, f"pi[{i}]", classes, "class")))
        for i, row in enumerate(items(pi, "pi", classes, "class"))
    )
    for i, j in combinations(range(classes), 2):
        if matrix[i][j] != matrix[j][i]:
            raise InputError(
                f"pi: must be symmetric, but pi[{i}][{j}] is {quote(matrix[i][j])} "
                f"and pi[{j}][{i}] is {quote(matrix[j][i])}"
            )
    return matrix
