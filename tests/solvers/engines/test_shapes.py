"""Inputs that look easy: thin graphs, a few heavy edges, weights of every scale, and long lists of ties."""

import math
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from lpsbm.solvers import Bisection, Dlp, Graph, optimum
from lpsbm.solvers.clock import Clock
from lpsbm.solvers.engines.interface import CAPACITY
from lpsbm.solvers.exact import optimum as deciding
from lpsbm.solvers.exact.pricing import Pricing


def weighted(nodes, edges, weight):
    rng = random.Random(2)
    return Graph(nodes, [(u, v, weight(rng)) for u, v in nx.gnm_random_graph(nodes, edges, 1).edges])


def any_scale(rng):
    return 2 ** rng.randint(0, 200)


def test_a_star_is_bisected_in_every_way():
    answer = optimum(Bisection(Graph(600, [(0, v) for v in range(1, 600)])), max_solutions=3, time_limit=20)
    assert (answer.status, answer.value, answer.count) == ("solved", 300, math.comb(600, 300))


def test_a_large_complete_graph_is_bisected():
    answer = optimum(Bisection(Graph(210, list(nx.complete_graph(210).edges))), max_solutions=3)
    assert (answer.status, answer.value) == ("solved", 105**2)


def test_a_path_takes_a_thousand_classes():
    path = Graph(30, [(v, v + 1) for v in range(29)])
    model = Dlp(path, classes=1000, labels=[0, *[None] * 28, 999], lam="1/4")
    answer = optimum(model, max_solutions=1, time_limit=20)
    assert (answer.status, answer.value) == ("solved", Fraction(29, 2))


@pytest.mark.parametrize(("nodes", "edges", "engine"), [(60, 150, "buckets"), (45, 250, "dolls")])
@pytest.mark.parametrize("heavy", [10**4, 10**9, 10**19])
def test_a_few_heavy_edges_do_not_stall_the_search(nodes, edges, engine, heavy):
    graph = weighted(nodes, edges, lambda rng: rng.randint(heavy, 2 * heavy) if rng.random() < 0.03 else 1)
    lighter = Graph(nodes, [(u, v, min(weight, edges)) for u, v, weight in graph])
    answer, expected = optimum(Bisection(graph), engine=engine, time_limit=10), optimum(Bisection(lighter))
    assert expected.value < edges
    assert (answer.status, answer.value, answer.solutions) == ("solved", expected.value, expected.solutions)


@pytest.mark.parametrize("engine", ["auto", "buckets"])
def test_weights_of_every_scale_are_priced_again(engine):
    graph = weighted(60, 150, any_scale)
    answer = optimum(
        Dlp(graph, classes=3, labels=[0, 0, 1, 2] + [None] * 56, lam=1), engine=engine, time_limit=10
    )
    assert (answer.status, answer.value, answer.solutions[0]) == ("solved", 30, (0,) * 60)
    assert answer.complete


def test_capped_prices_keep_the_optima_and_bound_any_assignment():
    model = Bisection(weighted(12, 18, any_scale))
    best = optimum(model, engine="brute")
    pricing = Pricing(model.energy(), CAPACITY).finer(np.array(best.solutions[0]))
    rows = np.array([np.random.default_rng(seed).permutation(12) % 2 for seed in range(200)])
    prices, attained = pricing.energy.at(rows), pricing.energy.at(np.array(best.solutions))
    bound = int(min(prices.min(), attained.min()))
    assert attained.max() <= bound + pricing.slack
    for z, value in zip(rows, model.score(rows), strict=True):
        assert value - pricing.gap(z, bound) <= best.value


@pytest.mark.parametrize("engine", ["sweep", "elimination", "mincut", "dolls", "buckets"])
def test_a_list_that_time_cuts_short_is_not_complete(engine, monkeypatch):
    monkeypatch.setattr(deciding, "_CELLS_AT_ONCE", 100)
    monkeypatch.setattr(deciding, "_GRACE", -60)
    answer = optimum(Dlp(Graph(8), classes=2, labels=[1, *[None] * 7], lam=1), engine=engine, time_limit=60)
    assert (answer.status, answer.value, answer.complete) == ("solved", Fraction(7, 2), False)
    assert answer.count in (None, 128)
    assert 0 < len(answer.solutions) < 128


def test_a_long_list_of_ties_keeps_to_the_time_limit():
    model = Bisection(Graph(100, list(nx.complete_graph(100).edges)))
    optimum(model, engine="dolls")
    clock = Clock(None)
    answer = optimum(model, engine="dolls", max_solutions=200_000, time_limit=1)
    assert clock.elapsed < 3
    assert (answer.value, answer.complete) == (2500, False)
