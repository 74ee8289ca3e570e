"""The partially labeled stochastic block model of Yamaguchi and Hayashi, Section 4.1."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, product

import numpy as np

from ..errors import InputError
from .block import BlockModel, Factors, logs, multiply
from .fields import Number, items, law, probability, quote
from .graph import Graph
from .model import UNLABELED, Labels, Sizes
from .parameters import CLASSES, LABELS, SIZES, Parameter

PAIRS = (
    '"ordered" is the printed likelihood, over all (i, j) with i = j as a non-edge; "unordered" is the '
    "probability of an undirected graph, with each pair once. Their answers differ, so there is no default"
)
PAIR_CONVENTION = Parameter("pairs", "word", PAIRS, required=True, choices=("ordered", "unordered"))


class Plsbm(BlockModel):
    """The partially labeled SBM. With no labels this is the plain SBM, and `alpha` may be left out.

    >>> from lpsbm.solvers import plsbm_map
    >>> pi = [[0.9, 0.1], [0.1, 0.9]]
    >>> plsbm_map([("a", "b")], {"a": 1}, pi=pi, gamma=[0.5, 0.5], alpha=0.9, pairs="unordered").solutions
    [{'a': 1, 'b': 1}]
    """

    parameters = (
        CLASSES,
        LABELS,
        SIZES,
        Parameter("pi", "matrix", "the probability of an edge between each two classes", required=True),
        Parameter("gamma", "per class", "the prior of each class", required=True),
        Parameter("alpha", "number", "the probability that a label is right"),
        PAIR_CONVENTION,
    )
    edge_values = "none"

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
        self.edge_labels = np.zeros(len(graph.ends), np.int64)
        self.pi = _symmetric(pi, self.classes)
        self.gamma = law(gamma, "gamma", self.classes, "class")
        if alpha is None and (self.labels != UNLABELED).any():
            raise InputError("alpha: missing; it is the probability that an observed label is right")
        self.alpha = Fraction(1, self.classes) if alpha is None else probability(alpha, "alpha")
        self.pairs = pair_convention(pairs)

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
        node, edge, non_edge = logs(self.gamma), logs([pi]), logs(1 - pi)
        if self.pairs == "ordered":
            return Factors(node + non_edge.diagonal(), label, edge * 2, non_edge * 2)
        return Factors(node, label, edge, non_edge)


def pair_convention(pairs: object) -> str:
    if not isinstance(pairs, str) or pairs not in PAIR_CONVENTION.choices:
        raise InputError(f"pairs: {'missing' if pairs is None else 'got ' + quote(pairs)}. {PAIRS}")
    return pairs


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
