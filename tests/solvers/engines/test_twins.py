import math
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpsbm.solvers import Bisection, Dlp, Graph, InputError, Plsbm, optimum
from lpsbm.solvers.engines import twins


@st.composite
def nearly_twins(draw):
    """Groups of twins, in which one edge or one label may be out of line."""
    k = draw(st.integers(2, 3))
    group = draw(st.lists(st.integers(0, 2), min_size=2, max_size=12 - 2 * k))
    n, weights = len(group), st.sampled_from([0, 1, 1, 2, -1])
    between = {(a, b): draw(weights) for a in range(3) for b in range(a, 3)}
    edges = {(u, v): between[tuple(sorted((group[u], group[v])))] for u, v in combinations(range(n), 2)}
    labels = np.array([draw(st.none() | st.integers(0, k - 1)) for _ in range(3)])[group].tolist()
    if draw(st.booleans()):
        edges[0, 1], labels[-1] = draw(weights), draw(st.sampled_from([labels[-1], 0]))
    sizes = np.bincount([draw(st.integers(0, k - 1)) for _ in group], minlength=k).tolist()
    sizes = draw(st.sampled_from([None, sizes, [[size // 2, size + 1] for size in sizes]]))
    known = {"classes": k, "labels": labels, "sizes": sizes}
    if draw(st.booleans()):
        return Dlp(Graph(n, [(*pair, w) for pair, w in edges.items() if w]), lam="1/4", **known)
    pi = [[f"1/{2 + a * b + (a != b)}" for a in range(k)] for b in range(k)]
    graph = Graph(n, [pair for pair, w in edges.items() if w > 0])
    return Plsbm(graph, pi=pi, gamma=[f"1/{k}"] * k, alpha="3/4", pairs="ordered", **known)


@settings(max_examples=150)
@given(nearly_twins(), st.sampled_from([1, 3, 1000]))
def test_sharing_groups_finds_what_a_sweep_does(model, limit):
    whole, found = optimum(model, engine="sweep"), optimum(model, engine="twins", max_solutions=limit)
    assert (found.status, found.value, found.complete) == ("solved", whole.value, whole.count <= limit)
    assert set(found.solutions) <= set(whole.solutions)
    assert len(found.solutions) == min(limit, whole.count)
    assert found.count in (None, whole.count)


@pytest.mark.parametrize(
    ("graph", "cut", "count"),
    [
        (nx.complete_bipartite_graph(20, 20), 200, math.comb(20, 10) ** 2),
        (nx.complete_graph(210), 105**2, math.comb(210, 105)),
        (nx.barbell_graph(40, 0), 1, 2),
    ],
)
def test_auto_sees_twins(graph, cut, count):
    answer = optimum(Bisection(Graph(len(graph), list(graph.edges))), max_solutions=5)
    assert (answer.engine, answer.value, answer.count) == ("twins", cut, count)


def test_a_hash_that_collides_makes_no_twins(monkeypatch):
    monkeypatch.setattr(twins, "_signatures", lambda energy: np.zeros(energy.nodes))
    triangle = Graph(3, list(combinations(range(3), 2)))
    for model in (
        Bisection(Graph(3, [(0, 1)])),
        Bisection(Graph(3, [(0, 1, 1), (0, 2, 1), (1, 2, 2)])),
        Dlp(triangle, classes=2, labels=[0, 1, 1], lam=1),
    ):
        with pytest.raises(InputError, match="twins"):
            optimum(model, engine="twins")
