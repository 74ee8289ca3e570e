"""Turns, with scripted engines, and with real ones that are paused as often as possible."""

import sys
import threading
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest

from lpsbm.solvers import Bisection, Dlp, Graph, optimum
from lpsbm.solvers.clock import Clock
from lpsbm.solvers.engines import schedule
from lpsbm.solvers.engines.branching import search
from lpsbm.solvers.engines.interface import CAPACITY, Cost, Found, Request
from lpsbm.solvers.exact.pricing import Pricing

PATH = Pricing(Bisection(Graph(4, [(0, 2), (2, 1), (1, 3)])).energy(), CAPACITY).energy
BEST, WORSE = np.array([[0, 1, 0, 1]]), np.array([[0, 1, 1, 0]])


@pytest.fixture
def minimise(monkeypatch):
    """Schedules these functions, the first of them as the favourite."""

    def run(**searches):
        for rank, (name, function) in enumerate(searches.items()):
            cost = Cost(1e6**rank / 1000)
            engine = SimpleNamespace(refusal=lambda _: None, cost=lambda *_, cost=cost: cost, search=function)
            monkeypatch.setitem(sys.modules, f"lpsbm.solvers.engines.{name}", engine)
        monkeypatch.setattr(schedule, "AUTO", tuple(searches))
        return schedule.minimise(PATH, Request(0, 5, Clock(None)))

    return run


def endless(energy, request):
    while True:
        request.clock.check()


def test_an_outsider_wins_when_the_favourite_never_ends(minimise):
    threads = threading.active_count()
    found = minimise(favourite=endless, outsider=lambda *_: Found(BEST, 1))
    assert (found.engine, found.bound, threading.active_count()) == ("outsider", 1, threads)


def test_the_best_assignment_and_the_best_bound_may_come_from_different_engines(minimise):
    found = minimise(finder=lambda *_: Found(BEST, 0), prover=lambda *_: Found(WORSE, 1))
    assert (found.assignments.tolist(), found.bound, found.complete) == (BEST.tolist(), 1, False)


def test_an_engine_that_fails_is_not_hidden(minimise):
    with pytest.raises(ZeroDivisionError):
        minimise(favourite=endless, broken=lambda *_: 1 / 0)


def test_searches_that_are_paused_lose_nothing(monkeypatch):
    graph = Graph(46, list(nx.gnp_random_graph(46, 0.25, seed=1).edges))
    expected = optimum(Bisection(graph), engine="dolls")
    for name in "OPENING", "TRIAL", "HEAD_START":
        monkeypatch.setattr(schedule, name, 0.001)
    monkeypatch.setattr(search, "POLL", 0.0002)
    monkeypatch.setattr(schedule, "AUTO", ("dolls", "buckets", "annealing"))
    found = optimum(Bisection(graph))
    assert (found.value, found.solutions, found.complete) == (expected.value, expected.solutions, True)


def test_exchanging_classes_finds_which_cluster_has_which_label():
    ring = nx.ring_of_cliques(6, 8)
    labels = [v // 8 if v % 8 == 3 else None for v in ring]
    model = Dlp(Graph(48, list(ring.edges)), classes=6, labels=labels, lam=1, sizes=[8] * 6)
    truth = np.arange(48) // 8
    energy = Pricing(model.energy(), CAPACITY).energy
    state = search.Search(energy, Request(0, 1, Clock(None), start=(truth + 1) % 6))
    state.rematch(10**6, seed=0)
    assert state.best.tolist() == truth.tolist()
