"""Hypothesis strategies for graphs, labels and exact parameters. Each shrinks to its smallest value.

Those that a field's function may ask for in every case are cached, as building one costs more than a draw.
"""

import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any, TypeVar

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from lpsbm.solvers import Bisection, Dlp, Graph, InputError, Lsbm, Plsbm
from lpsbm.solvers.models.fields import Number, rational
from lpsbm.solvers.tasks import Problem, tasks

from ..case import Case
from .lines import draw_line
from .scope import Scope

Value = TypeVar("Value")

TINY = Fraction(1, 10**30)


@st.composite
def cases(draw: DrawFn, /, **fields: Any) -> Case:
    """Cases whose fields are drawn in order.

    A field is a strategy, a constant, or a function from the case so far to either. A value that is itself
    a `Case` brings all its fields, and a name that starts with `_` is dropped at the end.
    """
    case = Case()
    for name, given in fields.items():
        value = given(case) if callable(given) else given
        case = case.extend(name, draw(value) if isinstance(value, SearchStrategy) else value)
    return case.public()


def graphs(
    *, min_nodes: int = 1, max_nodes: int = 6, weights: SearchStrategy[Any] | None = None
) -> SearchStrategy[Graph]:
    if not 1 <= min_nodes <= max_nodes <= 60:
        raise InputError(f"nodes: expected 1 ≤ min_nodes ≤ max_nodes ≤ 60, got {min_nodes} and {max_nodes}")
    return _graphs(min_nodes, max_nodes, weights)


@st.composite
def _graphs(draw: DrawFn, min_nodes: int, max_nodes: int, weights: SearchStrategy[Any] | None) -> Graph:
    n = draw(st.integers(min_nodes, max_nodes))
    # One Boolean for each pair shrinks to the minimum, which a list of edges does not.
    pairs = [(u, v) for v in range(n) for u in range(v) if draw(st.booleans())]
    return Graph(n, pairs if weights is None else [(u, v, draw(weights)) for u, v in pairs])


@st.composite
def forests(draw: DrawFn, *, min_nodes: int = 1, max_nodes: int = 8) -> Graph:
    n = draw(st.integers(min_nodes, max_nodes))
    parents = {v: draw(st.integers(-1, v - 1)) for v in range(n)}
    return Graph(n, [(u, v) for v, u in parents.items() if u >= 0])


@cache
def assignments(nodes: int, classes: int = 2) -> SearchStrategy[tuple[int, ...]]:
    return st.tuples(*[st.integers(0, classes - 1)] * nodes)


@cache
def labelings(nodes: int, classes: int = 2) -> SearchStrategy[tuple[int | None, ...]]:
    """A class or `None` for each node."""
    return st.tuples(*[st.sampled_from([None, *range(classes)])] * nodes)


@cache
def size_vectors(nodes: int, classes: int = 2) -> SearchStrategy[tuple[int, ...]]:
    """Sizes that sum to `nodes`. A class may be empty."""
    return assignments(nodes, classes).map(lambda z: tuple(map(z.count, range(classes))))


@cache
def labeled_graphs(
    classes: int = 2,
    *,
    min_nodes: int = 1,
    max_nodes: int = 6,
    every_class: bool = False,
    free_sizes: bool = False,
) -> SearchStrategy[Case]:
    """`graph`, `labels` and `sizes` together.

    With `every_class`, each class has a label and a node. With `free_sizes`, the sizes may be `None`.
    """
    first = tuple(range(classes)) if every_class else ()

    def sizes(case: Case) -> SearchStrategy[Any]:
        rest = size_vectors(case.graph.nodes - len(first), classes)
        fixed = rest.map(lambda vector: tuple(size + every_class for size in vector))
        return st.none() | fixed if free_sizes else fixed

    return cases(
        graph=graphs(min_nodes=max(min_nodes, len(first)), max_nodes=max_nodes),
        labels=lambda case: labelings(case.graph.nodes - len(first), classes).map(first.__add__),
        sizes=sizes,
    )


def even_graphs(*, min_nodes: int = 2, max_nodes: int = 6) -> SearchStrategy[Graph]:
    """Graphs that have a bisection into equal halves."""
    halves = st.integers((min_nodes + 1) // 2, max_nodes // 2)
    return halves.flatmap(lambda half: graphs(min_nodes=2 * half, max_nodes=2 * half))


def rationals(low: Number = -3, high: Number = 3, *, extreme: bool = False) -> SearchStrategy[Fraction]:
    """The two bounds, and simple fractions between them, which make ties.

    With `extreme`, some are moved by 1e-30, which makes near-ties.
    """
    low, high = rational(low, "low"), rational(high, "high")
    if low > high:
        raise InputError(f"low: it may not exceed high, got {low} and {high}")
    simple = {Fraction(p, q) for q in range(1, 7) for p in range(-12 * q, 12 * q + 1)}
    spread = {low + (high - low) * Fraction(i, 6) for i in range(7)}
    inside = {x for x in simple if low <= x <= high}
    values = _simplest_first(inside | (spread if len(inside) < 7 or high - low > 24 else {low, high}))
    if not extreme:
        return values
    nudged = st.builds(Fraction.__add__, values, st.sampled_from([0, 0, TINY, -TINY]))
    return nudged.map(lambda x: min(max(x, low), high))


@cache
def probabilities(*, extreme: bool = False, ends: bool = False) -> SearchStrategy[Fraction]:
    """Strictly between 0 and 1, unless `ends` is set. `extreme` adds some within 1e-30 of 0, ½ and 1."""
    values = {Fraction(p, q) for q in (2, 3, 4, 5, 10) for p in range(1, q)}
    values |= {TINY, Fraction(1, 2) - TINY, Fraction(1, 2) + TINY, 1 - TINY} if extreme else set()
    return _simplest_first(values | {Fraction(0), Fraction(1)} if ends else values)


@cache
def laws(length: int, *, zeros: bool = False) -> SearchStrategy[tuple[Fraction, ...]]:
    """Probability vectors, positive unless `zeros` is set."""
    parts = st.sampled_from([1, 2, 3, 4, 9, 0, 0] if zeros else [1, 2, 3, 4, 9])
    weights = st.tuples(*[parts] * length).filter(any)
    return weights.map(lambda w: tuple(Fraction(x, sum(w)) for x in w))


@st.composite
def symmetric_matrices(draw: DrawFn, size: int, entries: SearchStrategy[Any]) -> tuple[tuple[Any, ...], ...]:
    upper = {(i, j): draw(entries) for j in range(size) for i in range(j + 1)}
    return tuple(tuple(upper[min(i, j), max(i, j)] for j in range(size)) for i in range(size))


@st.composite
def planted_partitions(draw: DrawFn, nodes: int, classes: int, *, degree: int = 3) -> Case:
    """`graph`, `labels` and `sizes` past the reach of a draw for each pair, from one drawn seed.

    The classes are as equal as can be. A few labels are swapped and a few hidden, so the optima stay few.
    """
    rng = random.Random(draw(st.integers(0, 2**32)))
    z = rng.sample([i % classes for i in range(nodes)], nodes)
    rates = [rng.uniform(0.5, 1.5) * degree / nodes for _ in ("across", "within")]
    edges = [(u, v) for u, v in combinations(range(nodes), 2) if rng.random() < rates[z[u] == z[v]]]
    labels: list[int | None] = list(z)
    for _ in range(nodes // 6):
        u, v = rng.sample(range(nodes), 2)
        labels[u], labels[v] = labels[v], labels[u]
    for u in rng.sample(range(nodes), min(4, nodes // 2)):
        labels[u] = None
    return Case(graph=Graph(nodes, edges), labels=tuple(labels), sizes=tuple(map(z.count, range(classes))))


@st.composite
def cut_models(draw: DrawFn, *, min_nodes: int = 1, max_nodes: int = 6) -> Dlp | Bisection:
    """With signed, huge and nearly equal weights."""
    numbers: SearchStrategy[Fraction | int]
    numbers = rationals(extreme=True) | st.sampled_from([TINY, 10**19, 10**19 + 1])
    graph = draw(
        graphs(min_nodes=min_nodes, max_nodes=max_nodes, weights=draw(st.sampled_from([None, numbers])))
    )
    if draw(st.integers(0, 3)) == 3:
        return Bisection(graph)
    classes = draw(st.integers(2, 3))
    return Dlp(graph, classes=classes, lam=draw(numbers), **draw(_observations(graph.nodes, classes)))


@st.composite
def block_models(draw: DrawFn, *, min_nodes: int = 1, max_nodes: int = 5) -> Plsbm | Lsbm:
    """With probabilities of 0 and 1, and nearly equal ones."""
    graph, zeros = draw(graphs(min_nodes=min_nodes, max_nodes=max_nodes)), draw(st.integers(0, 3)) == 3
    n, chances = graph.nodes, probabilities(extreme=True, ends=zeros)
    if draw(st.booleans()):
        kinds = draw(st.integers(1, 3))
        a, b = n * draw(chances), n * draw(chances)
        mu, nu = draw(laws(kinds, zeros=zeros)), draw(laws(kinds, zeros=zeros))
        edge_labels = draw(assignments(len(graph.ends), kinds))
        return Lsbm(graph, edge_labels, a=a, b=b, mu=mu, nu=nu, **draw(_observations(n, 2)))
    classes = draw(st.integers(2, 3))
    return Plsbm(
        graph,
        classes=classes,
        pi=draw(symmetric_matrices(classes, chances)),
        gamma=draw(laws(classes, zeros=zeros)),
        alpha=draw(chances),
        pairs=draw(st.sampled_from(["ordered", "unordered"])),
        **draw(_observations(n, classes)),
    )


def seeded(function: Callable[[random.Random], Value]) -> SearchStrategy[Value]:
    """What a function makes from a random generator. Hypothesis draws only the seed."""
    return st.binary(min_size=6, max_size=6).map(lambda seed: function(random.Random(seed)))


def problems(
    kind: str, shapes: Sequence[tuple[int, int]], *, without: Sequence[str] = ()
) -> SearchStrategy[Problem]:
    """Seeded lines of the tasks with this kind of answer. A shape is a number of nodes and of classes."""
    names = list(tasks(lambda task: task.exact and task.kind == kind))
    scope = Scope(without=without, extreme=True)

    def line(rng: random.Random) -> Problem:
        nodes, classes = rng.choice(shapes)
        return draw_line(rng, rng.choice(names), nodes, classes, scope)

    return seeded(line)


def _observations(nodes: int, classes: int) -> SearchStrategy[dict[str, Any]]:
    return st.fixed_dictionaries(
        {"labels": st.none() | labelings(nodes, classes), "sizes": st.none() | size_vectors(nodes, classes)}
    )


def _simplest_first(values: set[Fraction]) -> SearchStrategy[Fraction]:
    return st.sampled_from(sorted(values, key=lambda x: (x.denominator, abs(x), x < 0)))
