"""Undirected graphs drawn from the block models, in time linear in their nodes and edges."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, TypeVar

import numpy as np

from ..errors import InputError
from ..exact.star_mesh import Floats
from ..models import Graph, Lsbm, Plsbm
from ..models.fields import Ints, Number, integer, items, probability
from ..models.model import Sizes
from .common import generator

MAX_EDGES = 100_000_000

Drawn = TypeVar("Drawn", Plsbm, Lsbm)
Probabilities = Sequence[Number]


@dataclass(frozen=True, eq=False, repr=False)
class Sample(Generic[Drawn]):
    """A graph drawn from a block model, with the classes that it was drawn from."""

    model: Drawn
    """What was observed, with the true parameters and free sizes."""
    truth: Ints

    @property
    def graph(self) -> Graph:
        return self.model.graph

    @property
    def labels(self) -> list[int | None]:
        return self.model.label_list()

    def __repr__(self) -> str:
        return f"<Sample of {self.graph.nodes:,} nodes and {len(self.graph.ends):,} edges>"


def sample_sbm(
    nodes: int, *, pi: Sequence[Probabilities], gamma: Probabilities, sizes: Sizes = None, seed: int = 0
) -> Sample[Plsbm]:
    """The PLSBM with no labels."""
    return sample_plsbm(nodes, pi=pi, gamma=gamma, alpha=1, labeled=0, sizes=sizes, seed=seed)


def sample_plsbm(
    nodes: int,
    *,
    pi: Sequence[Probabilities],
    gamma: Probabilities,
    alpha: Number,
    labeled: Number,
    sizes: Sizes = None,
    seed: int = 0,
) -> Sample[Plsbm]:
    """A random share `labeled` of the nodes shows a label, which is right with probability `alpha`.

    `sizes` conditions the draw on the number of nodes in each class.

    >>> sample_plsbm(4, pi=[[1, 0], [0, 1]], gamma=[0.5, 0.5], alpha=1, labeled=0.5, sizes=[3, 1])
    <Sample of 4 nodes and 3 edges>
    """
    rng, k = generator(seed), len(items(gamma, "gamma"))

    def model(graph: Graph, labels: Sequence[int | None] | None, sizes: Sizes) -> Plsbm:
        return Plsbm(
            graph, classes=k, pi=pi, gamma=gamma, alpha=alpha, pairs="unordered", labels=labels, sizes=sizes
        )

    parameters = model(Graph(nodes), None, sizes)
    nodes = parameters.graph.nodes
    truth = _classes(parameters, parameters.gamma, rng)
    graph = _graph(truth, np.array(parameters.pi, float), rng)
    shown = rng.choice(nodes, round(nodes * probability(labeled, "labeled")), replace=False)
    wrong = rng.random(len(shown)) >= float(parameters.alpha)
    other_class = (truth[shown] + rng.integers(1, max(k, 2), len(shown))) % k
    labels = np.full(nodes, None)
    labels[shown] = np.where(wrong, other_class, truth[shown])
    return Sample(model(graph, labels.tolist(), None), truth)


def sample_lsbm(
    nodes: int,
    *,
    a: Number,
    b: Number,
    mu: Probabilities,
    nu: Probabilities,
    sizes: Sizes = None,
    seed: int = 0,
) -> Sample[Lsbm]:
    """Edges with probability a/n within a class and b/n across, labeled by the laws `mu` and `nu`."""
    rng, parameters = generator(seed), Lsbm(Graph(nodes), a=a, b=b, mu=mu, nu=nu, sizes=sizes)
    truth = _classes(parameters, [Fraction(1, 2)] * 2, rng)
    graph = _graph(
        truth, np.array([[parameters.a, parameters.b], [parameters.b, parameters.a]], float) / len(truth), rng
    )
    return _label_edges(graph, truth, parameters, rng)


def sample_regular_lsbm(
    nodes: int, *, degree: int, mu: Probabilities, nu: Probabilities, seed: int = 0
) -> Sample[Lsbm]:
    """A random regular graph, in which only the edge labels depend on the spins: a = b = `degree`."""
    import networkx

    rng, empty = generator(seed), Graph(nodes)
    degree = integer(degree, "degree", 0, min(empty.nodes - 1, 2 * MAX_EDGES // empty.nodes))
    if degree * empty.nodes % 2:
        raise InputError("degree: no regular graph has an odd degree and an odd number of nodes")
    parameters = Lsbm(empty, a=degree, b=degree, mu=mu, nu=nu)
    # Pairing stubs at random hardly ever finishes on a dense graph, so that is drawn by its complement.
    sparse = min(degree, empty.nodes - 1 - degree)
    drawn = networkx.random_regular_graph(sparse, empty.nodes, seed=int(rng.integers(2**63)))
    edges = (drawn if sparse == degree else networkx.complement(drawn)).edges
    graph = Graph.of_arrays(empty.nodes, np.array(sorted(edges)))
    return _label_edges(graph, rng.integers(2, size=empty.nodes), parameters, rng)


def _classes(model: Plsbm | Lsbm, gamma: Sequence[Fraction], rng: "np.random.Generator") -> Ints:
    nodes, sizes = model.graph.nodes, model.sizes
    if model.ranges:
        raise InputError("sizes: a sampler takes one size for each class, not a range")
    if sizes is None:
        return rng.choice(len(gamma), nodes, p=np.array(gamma, float))
    return rng.permutation(np.repeat(np.arange(len(sizes)), sizes))


def _graph(truth: Ints, pi: Floats, rng: "np.random.Generator") -> Graph:
    """Each block of the adjacency matrix gets a binomial number of distinct cells."""
    sizes = np.bincount(truth, minlength=len(pi))
    if (expected := sizes @ pi @ sizes / 2) > MAX_EDGES:
        raise InputError(f"edges: about {expected:,.0f} are expected, and the limit is {MAX_EDGES:,}")
    members = np.split(np.argsort(truth, kind="stable"), sizes.cumsum())
    cells = np.triu(np.outer(sizes, sizes))
    counts = rng.binomial(cells, pi)
    blocks = [np.empty((0, 2), np.int64)]
    for first, second in np.argwhere(counts):
        chosen = rng.choice(cells[first, second], counts[first, second], replace=False, shuffle=False)
        ends = np.c_[members[first][chosen // sizes[second]], members[second][chosen % sizes[second]]]
        blocks.append(ends[ends[:, 0] < ends[:, 1]] if first == second else ends)
    # Sorted, so that the order of the edges tells nothing about the classes.
    u, v = np.concatenate(blocks).T
    keys = np.sort(np.minimum(u, v) * len(truth) + np.maximum(u, v))
    return Graph.of_arrays(len(truth), np.column_stack(np.divmod(keys, len(truth))))


def _label_edges(graph: Graph, truth: Ints, parameters: Lsbm, rng: "np.random.Generator") -> Sample[Lsbm]:
    same = truth[graph.ends[:, 0]] == truth[graph.ends[:, 1]]
    labels = np.empty(len(same), np.int64)
    for edges, shares in ((same, parameters.mu), (~same, parameters.nu)):
        labels[edges] = rng.choice(len(shares), edges.sum(), p=np.array(shares, float))
    return Sample(
        Lsbm(graph, labels.tolist(), a=parameters.a, b=parameters.b, mu=parameters.mu, nu=parameters.nu),
        truth,
    )
