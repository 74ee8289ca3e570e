"""Elimination and the minimum cut, on bare energies: slack, limits, counts and integers of any size."""

import math
import random
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpsbm.solvers import Bisection, Dlp, EngineError, Graph, InputError, optimum
from lpsbm.solvers.clock import Clock
from lpsbm.solvers.engines import elimination, mincut
from lpsbm.solvers.engines.elimination import plan, tables, ties
from lpsbm.solvers.engines.interface import Request
from lpsbm.solvers.engines.mincut import flow, library
from lpsbm.solvers.exact.pricing import Pricing
from lpsbm.solvers.models.energy import Energy, tally


def symmetric(draw, k, costs):
    upper = {(a, b): draw(costs) for a in range(k) for b in range(a, k)}
    table = np.array([[upper[min(a, b), max(a, b)] for b in range(k)] for a in range(k)], object)
    return table - table.min()


@st.composite
def energies(draw, *, cut=False):
    k = 2 if cut else draw(st.integers(1, 4))
    n = draw(st.integers(1, {1: 4, 2: 9, 3: 6, 4: 5}[k]))
    large = [2**59, 2**61 + 1, 10**30, 10**30 + 1, 7**200] if cut else [2**14, 2**31, 2**36]
    costs = st.integers(0, 3) | st.sampled_from(large) if draw(st.booleans()) else st.integers(0, 2)
    ends = [
        pair[:: draw(st.sampled_from([1, -1]))] for pair in combinations(range(n), 2) if draw(st.booleans())
    ]
    edges = np.array([symmetric(draw, k, costs) for _ in range(3)])
    nodes = np.array([symmetric(draw, k, costs).diagonal() for _ in range(3)])
    pairs, sizes = np.zeros((k, k), object), None
    if cut:
        for table in edges:
            table[0, 1] = table[1, 0] = max(table[0, 1], (table[0, 0] + table[1, 1] + 1) // 2)
            table -= table.min()
    elif draw(st.booleans()):
        sizes = tuple(np.bincount([draw(st.integers(0, k - 1)) for _ in range(n)], minlength=k).tolist())
    elif draw(st.booleans()):
        pairs = symmetric(draw, k, costs)
    node_kinds, edge_kinds = (np.array([draw(st.integers(0, 2)) for _ in x], int) for x in (range(n), ends))
    exact = Energy(node_kinds, nodes, np.array(ends, int).reshape(-1, 2), edge_kinds, edges, pairs, sizes)
    return Pricing(exact, None).energy


def check(engine, energy, slack, limit):
    rows = np.array(list(product(range(energy.classes), repeat=energy.nodes)))
    if energy.sizes is not None:
        rows = rows[(tally(rows, energy.classes) == energy.sizes).all(axis=1)]
    values = energy.at(rows)
    near = set(map(tuple, rows[values <= values.min() + slack].tolist()))
    found = engine.search(energy, Request(slack, limit, Clock(None)))
    listed = set(map(tuple, found.assignments.tolist()))
    assert found.bound == values.min() == energy.at(found.assignments).min()
    assert len(listed) == len(found.assignments) <= limit
    assert found.ties in (None, np.count_nonzero(values == values.min()))
    if found.complete:
        assert listed >= near
    if engine is elimination or not slack:
        assert listed <= near
        assert (len(listed), found.complete) == (min(limit, len(near)), len(near) <= limit)
    return found


requests = {"slack": st.sampled_from([0, 0, 1, 3]), "limit": st.sampled_from([1, 2, 5, 1100])}


@settings(max_examples=300)
@given(energy=energies(), tiny=st.booleans(), **requests)
def test_elimination_lists_and_counts(energy, tiny, slack, limit):
    with pytest.MonkeyPatch.context() as patch:
        if tiny:  # What only large tables would reach.
            patch.setattr(tables, "BLOCK", 8)
            patch.setattr(plan, "LEAF", 8)
            patch.setattr(ties, "CHUNK", 8)
        found = check(elimination, energy, slack, limit)
    assert found.complete or slack or found.ties


@settings(max_examples=300)
@given(energy=energies(cut=True), bits=st.sampled_from([60, 8]), **requests)
def test_mincut_lists_in_integers_of_any_size(energy, bits, slack, limit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(flow, "BITS", bits)
        check(mincut, energy, slack, limit)


def graph_of(graph):
    return Graph(len(graph), list(nx.convert_node_labels_to_integers(graph).edges))


def labeled(graph, seed, weights, lam):
    rng = random.Random(seed)
    edges = [(u, v, rng.choice(weights)) for u, v in graph.edges]
    labels = [rng.choice([0, 1, None]) for _ in graph]
    return Dlp(Graph(len(graph), edges), classes=2, labels=labels, lam=lam)


def outcome(answer):
    return answer.status, answer.value, answer.solutions, answer.count


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("weights", "lam"), [([1], "1/4"), ([1, 2, 10**19], "1/2"), ([1, 3], "1e-30")])
def test_the_two_agree_beyond_brute_force(seed, weights, lam):
    model = labeled(nx.connected_watts_strogatz_graph(50, 4, 0.1, seed=seed), seed, weights, lam)
    cut, eliminated = (optimum(model, engine=name, max_solutions=5000) for name in ("mincut", "elimination"))
    assert cut.complete
    assert outcome(cut) == outcome(eliminated)


@pytest.mark.parametrize(("nodes", "sizes"), [(40, [17, 23]), (24, [7, 8, 9]), (16, [5, 0, 7, 4])])
def test_elimination_agrees_with_cpsat_beyond_brute_force(nodes, sizes):
    rng = random.Random(nodes)
    edges = [(u, v, rng.randint(-3, 9)) for u, v in nx.gnm_random_graph(nodes, nodes * 3 // 2, nodes).edges]
    labels = [rng.choice([None, rng.randrange(len(sizes))]) for _ in range(nodes)]
    model = Dlp(Graph(nodes, edges), classes=len(sizes), labels=labels, lam="1/7", sizes=sizes)
    assert outcome(optimum(model, engine="elimination")) == outcome(optimum(model, engine="cpsat"))


@pytest.mark.parametrize(
    ("graph", "cut", "count"),
    [
        (nx.grid_2d_graph(10, 10), 10, 4),
        (nx.path_graph(2000), 1, 2),
        (nx.cycle_graph(300), 2, 300),
        (nx.star_graph(199), 100, math.comb(200, 100)),
        (nx.empty_graph(101), 0, math.comb(101, 50)),
    ],
    ids=["lattice", "path", "cycle", "star", "empty"],
)
def test_bisections_with_known_counts(graph, cut, count):
    answer = optimum(Bisection(graph_of(graph)), engine="elimination", max_solutions=50)
    assert (answer.value, answer.count, len(answer.solutions)) == (cut, count, min(count, 50))


def test_sizes_of_many_classes_outgrow_64_bits():
    model = Dlp(Graph(6, [(0, 1), (2, 3)]), classes=40, lam=1, sizes=[0] * 37 + [2] * 3)
    assert outcome(optimum(model, engine="elimination")) == outcome(optimum(model, engine="brute"))


def test_mincut_counts_the_ties_of_unlabeled_components():
    model = Dlp(Graph(103, [(0, 1), (1, 2)]), classes=2, labels=[0, None, 1] + [None] * 100, lam="1/4")
    assert optimum(model, engine="mincut").count == 2 * 2**100


def test_each_refuses_what_it_cannot_take():
    dense = Bisection(graph_of(nx.complete_graph(60)))
    assert elimination.cost(Pricing(dense.energy(), None).energy, 60, Clock(None)).likely == math.inf
    with pytest.raises(InputError, match="GB"):
        optimum(dense, engine="elimination")
    for model in dense, Dlp(dense.graph, classes=2, lam=-1), Dlp(dense.graph, classes=3, lam=1):
        with pytest.raises(InputError, match="mincut needs"):
            optimum(model, engine="mincut")


def test_a_flow_in_another_process_is_the_same_and_keeps_the_time_limit(monkeypatch, tmp_path):
    model = labeled(nx.gnm_random_graph(200, 700, 0), 0, [1, 2], "1/8")
    here = optimum(model, engine="mincut")
    monkeypatch.setattr(flow, "MAX_ARCS_HERE", 0)
    assert outcome(optimum(model, engine="mincut")) == outcome(here)
    (tmp_path / "slow.py").write_text("import time; time.sleep(600)")
    monkeypatch.setattr(library, "__file__", str(tmp_path / "slow.py"))
    assert optimum(model, engine="mincut", time_limit=0.2).status == "stopped"


@pytest.mark.parametrize("spoil", [lambda f, arcs: 0 * f, lambda f, arcs: 2 * f, lambda f, arcs: arcs[2]])
def test_a_wrong_flow_is_caught(monkeypatch, spoil):
    right = library.flows
    monkeypatch.setattr(library, "flows", lambda arcs, nodes: spoil(right(arcs, nodes), arcs))
    with pytest.raises(EngineError, match="maximum flow"):
        optimum(labeled(nx.gnm_random_graph(30, 90, 0), 0, [1], "1/8"), engine="mincut")


def test_a_proved_minimum_survives_the_time_limit(monkeypatch):
    def late(plan, tables, spare, limit, clock):
        clock.seconds = clock.elapsed
        return ties.listed(plan, tables, spare, limit, clock)

    monkeypatch.setattr(elimination, "listed", late)
    monkeypatch.setattr(ties, "GRACE", 600)
    answer = optimum(Bisection(graph_of(nx.cycle_graph(20))), engine="elimination")
    assert (answer.status, answer.value, answer.complete, answer.count) == ("solved", 2, False, None)
