"""Inputs that are small to write and large to price, and what a stopped answer is good for."""

import random
import tracemalloc
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from lpsbm.solvers import Bisection, Dlp, Graph, InputError, Log, LogBisection, optimum
from lpsbm.solvers.clock import Clock
from lpsbm.solvers.engines.branching.search import anneal
from lpsbm.solvers.engines.interface import CAPACITY
from lpsbm.solvers.exact import pricing
from lpsbm.solvers.exact.pricing import Pricing

HARD = Graph(150, list(nx.gnp_random_graph(150, 0.3, seed=0).edges))


@pytest.fixture
def small_scratch(monkeypatch):
    monkeypatch.setattr("lpsbm.solvers.exact.compression.MAX_MULTIPLE", 2)


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_many_classes_cost_only_the_engines_own_tables(small_scratch):
    rng = random.Random(0)
    graph = Graph(301, [(v, v + 1, rng.random() / 1000) for v in range(300)])
    model = Dlp(graph, classes=100, labels=[v % 100 for v in range(301)], lam="1/4")
    assert peak_bytes(lambda: Pricing(model.compact_energy(), CAPACITY)) < 1.3 * 300 * 100**2 * 8


def test_long_weights_are_priced_without_a_row_for_every_digit(small_scratch):
    model = Bisection(Graph(600, [(v, v + 1, Fraction(1, 1000 + v)) for v in range(599)]))
    assert peak_bytes(lambda: Pricing(model.energy(), CAPACITY)) < 1.2e6


def test_a_problem_that_there_is_no_time_to_price_is_stopped_with_a_true_bound(monkeypatch):
    monkeypatch.setattr(pricing, "GRACE", 0)
    model = LogBisection(Graph(30, [(v, v + 1) for v in range(29)]), [f"{v + 3}/7" for v in range(29)])
    clock = Clock(1e-9)
    assert not Pricing(model.energy(), CAPACITY, clock).energy.edge_tables.any()
    stopped = optimum(model, time_limit=1e-9)
    assert stopped.status == "stopped"
    assert stopped.bound <= optimum(model).value.approximate()


def test_equal_logarithms_print_alike():
    for n in range(2, 60):
        assert float(Log({6: 11 * n, 10: -n})) == float(Log({2: 10 * n, 3: 11 * n, 5: -n}))
    assert float(Log.of(1 + Fraction(1, 10**200))) == 1e-200


@pytest.mark.parametrize("engine", ["auto", "ilp", "buckets"])
def test_a_stopped_answer_is_no_worse_than_its_start_and_judges_others(engine):
    model, plain = Bisection(HARD), [0] * 75 + [1] * 75
    start = anneal(Pricing(model.energy(), CAPACITY).energy, Clock(None))
    answer = optimum(model, engine=engine, start=start, time_limit=1e-9)
    assert (answer.status, answer.gap(start)) == ("stopped", 0)
    assert answer.gap(plain) == model.score(np.array([plain]))[0] - answer.value > 0
    assert f"engine {engine}" not in answer.message
    with pytest.raises(InputError, match="start: it does not have the sizes"):
        optimum(model, start=[0] * 150)
