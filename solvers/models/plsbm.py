"""The partially labeled stochastic block model of Yamaguchi and Hayashi, Section 4.1."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations, product
from operator import add

import numpy as np

from ..clock import check_time
from ..errors import InputError
from .block import BlockModel, Factors, Unweighted, logs, multiply
from .fields import Number, items, law, probability, quote
from .graph import Graph, numbered
from .logs import Log
from .model import UNLABELED, Labels, Sizes
from .parameters import CLASSES, LABELS, SIZES, Parameter
from .tables import SMALL, each

PAIRS = (
    '"ordered" is the printed likelihood, over all (i, j) with i = j as a non-edge; "unordered" is the '
    "probability of an undirected graph, with each pair once. Their answers differ, so there is no default"
)
PAIR_CONVENTION = Parameter("pairs", "word", PAIRS, required=True, choices=("ordered", "unordered"))
_SPELLED = (str, Decimal, float)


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

    @cached_property
    def factors(self) -> Factors:
        k, times = self.classes, 2 if self.pairs == "ordered" else 1
        pi = np.fromiter(chain.from_iterable(self.pi), object).reshape(k, k)
        label = np.full((k + 1, k), Log.of(self.b(0, k - 1)))
        label[0] = Log()
        np.fill_diagonal(label[1:], Log.of(self.alpha))
        edge, non_edge = each(lambda p: Log.of(p) * times, pi), each(lambda p: Log.of(1 - p) * times, pi)
        # Among ordered pairs, each node is a non-edge with itself.
        own = each(lambda p: Log.of(1 - p) * (times - 1), pi.diagonal())
        # Equal classes share one object, so that tables which are built on these stay quick.
        priors, places = numbered(list(self.gamma))
        return Factors(each(add, logs(priors)[places], own), label, edge[None], non_edge)


class Unfitted(Unweighted):
    """What the PLSBM's parameters are fitted to: a graph, its labels and a convention for its pairs."""

    parameters = (*Unweighted.parameters, PAIR_CONVENTION)

    def __init__(self, graph: Graph, *, classes: int, pairs: str, labels: Labels = None) -> None:
        super().__init__(graph, classes, labels)
        self.pairs = pair_convention(pairs)


def pair_convention(pairs: object) -> str:
    if not isinstance(pairs, str) or pairs not in PAIR_CONVENTION.choices:
        raise InputError(f"pairs: {'missing' if pairs is None else 'got ' + quote(pairs)}. {PAIRS}")
    return pairs


def _symmetric(pi: object, classes: int) -> tuple[tuple[Fraction, ...], ...]:
    listed = enumerate(items(pi, "pi", classes, "class"))
    rows = [items(row, f"pi[{i}]", classes, "class") for i, row in listed]
    read: dict[str | int, Fraction] = {}

    def entries(i: int) -> tuple[Fraction, ...]:
        """A large matrix repeats a few numbers, and each is read once."""
        if i * classes > SMALL:
            check_time()
        keys = [str(value) if isinstance(value, _SPELLED) else id(value) for value in rows[i]]
        for j, key in enumerate(keys):
            if key not in read:
                read[key] = probability(rows[i][j], f"pi[{i}][{j}]")
        return tuple(map(read.__getitem__, keys))

    matrix = tuple(map(entries, range(classes)))
    if matrix != tuple(zip(*matrix, strict=True)):
        i, j = next((i, j) for i, j in combinations(range(classes), 2) if matrix[i][j] != matrix[j][i])
        raise InputError(
            f"pi: must be symmetric, but pi[{i}][{j}] is {quote(matrix[i][j])} "
            f"and pi[{j}][{i}] is {quote(matrix[j][i])}"
        )
    return matrix
