"""The exact tasks.

`graph` is a networkx graph, a SciPy or NumPy matrix, a list of edges, a `Network` or a path. `labels` is a
dict, a sequence with `None` for the unlabeled, or the name of a node attribute. `sizes`, `gamma` and `pi`
follow the sorted classes, and the first two may be dicts instead.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from ..clock import Progress
from ..files.problems import Problem
from ..models.fields import Number
from ..tasks import answer
from .names import Setting
from .posing import Reading, pose
from .results import NamedOptimum, NamedPosterior, NamedScores

Sizes = Sequence[int] | Mapping[Any, int] | None
Law = Sequence[Number] | Mapping[Any, Number]


class Options(Reading, total=False):
    engine: str
    time_limit: float | None
    max_solutions: int | None
    progress: Progress | None


class PosteriorOptions(Options, total=False):
    exact: bool
    together: bool


def lp(graph: Any, labels: Any, *, lam: Number, **options: Unpack[Options]) -> NamedScores:
    """Label propagation: the scores that minimise Eq. 1 of Yamaguchi and Hayashi, (I + 2λL)⁻¹Y.

    >>> lp([("a", "b"), ("b", "c")], {"a": "red", "c": "blue"}, lam=1).argmax
    {'a': ['red'], 'b': ['blue', 'red'], 'c': ['blue']}
    """
    return NamedScores(*_solve("lp", graph, labels, options, lam=lam))


def dlp(
    graph: Any, labels: Any = None, *, lam: Number, sizes: Sizes = None, **options: Unpack[Options]
) -> NamedOptimum:
    """Discrete label propagation: every assignment that minimises Eq. 1. λ and weights take either sign.

    >>> dlp([("a", "b", 2), ("b", "c", 1)], {"a": "red", "c": "blue"}, lam="1/4").solutions
    [{'a': 'red', 'b': 'red', 'c': 'blue'}]
    """
    return NamedOptimum(*_solve("dlp", graph, labels, options, lam=lam, sizes=sizes))


def bisection(graph: Any, **options: Unpack[Options]) -> NamedOptimum:
    """Every lightest cut into a class 0 of ⌈n/2⌉ nodes and a class 1 of ⌊n/2⌋.

    >>> bisection([(1, 2), (2, 3), (3, 4)]).is_optimal([{1, 2}, {3, 4}])
    True
    """
    return NamedOptimum(*_solve("bisection", graph, None, options))


def plsbm_map(
    graph: Any,
    labels: Any = None,
    *,
    pi: Sequence[Sequence[Number]],
    gamma: Law,
    alpha: Number | None = None,
    pairs: str | None = None,
    sizes: Sizes = None,
    **options: Unpack[Options],
) -> NamedOptimum:
    """The most probable assignments of the partially labeled SBM, or with no labels of the plain SBM.

    `pairs` must be given: "ordered" is the printed likelihood, and "unordered" that of an undirected graph.

    >>> pi = [[0.9, 0.1], [0.1, 0.9]]
    >>> plsbm_map([("a", "b")], {"a": 1}, pi=pi, gamma=[0.5, 0.5], alpha=0.9, pairs="unordered").solutions
    [{'a': 1, 'b': 1}]
    """
    given = {"pi": pi, "gamma": gamma, "alpha": alpha, "pairs": pairs, "sizes": sizes}
    return NamedOptimum(*_solve("plsbm_map", graph, labels, options, **given))


def plsbm_posterior(
    graph: Any,
    labels: Any = None,
    *,
    pi: Sequence[Sequence[Number]],
    gamma: Law,
    alpha: Number | None = None,
    pairs: str | None = None,
    sizes: Sizes = None,
    **options: Unpack[PosteriorOptions],
) -> NamedPosterior:
    """The evidence and each node's class probabilities, under the model of `plsbm_map`."""
    given = {"pi": pi, "gamma": gamma, "alpha": alpha, "pairs": pairs, "sizes": sizes}
    return NamedPosterior(*_solve("plsbm_posterior", graph, labels, options, **given))


def lsbm_map(
    graph: Any,
    labels: Any = None,
    *,
    a: Number,
    b: Number,
    mu: Law = (1,),
    nu: Law = (1,),
    edge_labels: str | None = None,
    sizes: Sizes = None,
    **options: Unpack[Options],
) -> NamedOptimum:
    """The most probable spins of the labeled SBM of Xu, Lelarge and Massoulié. `labels` pins spins.

    An edge's label is its attribute `edge_labels` (by default "label"), or its third entry. `mu` and `nu` are
    dicts by edge label, or follow the sorted edge labels.

    >>> mu, nu = {"like": 0.9, "hate": 0.1}, {"like": 0.1, "hate": 0.9}
    >>> lsbm_map([("a", "b", "hate")], {"a": +1}, classes=(+1, -1), a=1, b=1, mu=mu, nu=nu).solutions
    [{'a': 1, 'b': -1}]
    """
    given = {"a": a, "b": b, "mu": mu, "nu": nu, "edge_labels": edge_labels, "sizes": sizes}
    return NamedOptimum(*_solve("lsbm_map", graph, labels, options, **given))


def lsbm_posterior(
    graph: Any,
    labels: Any = None,
    *,
    a: Number,
    b: Number,
    mu: Law = (1,),
    nu: Law = (1,),
    edge_labels: str | None = None,
    sizes: Sizes = None,
    **options: Unpack[PosteriorOptions],
) -> NamedPosterior:
    """The evidence and each node's spin probabilities, under the model of `lsbm_map`."""
    given = {"a": a, "b": b, "mu": mu, "nu": nu, "edge_labels": edge_labels, "sizes": sizes}
    return NamedPosterior(*_solve("lsbm_posterior", graph, labels, options, **given))


def _solve(
    task: str, graph: Any, labels: Any, options: Mapping[str, Any], **given: Any
) -> tuple[Setting, Any]:
    names, model, rest = pose(task, graph, labels, options, **given)
    asked = {name: rest.pop(name) for name in ("exact", "together") if name in rest and "posterior" in task}
    return names, answer(Problem(task, model, **asked), **rest)
