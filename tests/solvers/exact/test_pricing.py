"""Integer prices against the exact costs, and the checks on an engine's word."""

import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpsbm.solvers import Bisection, Dlp, EngineError, Graph, Log, LogBisection, optimum
from lpsbm.solvers.engines import brute, sweep
from lpsbm.solvers.exact.pricing import Pricing

weights = st.one_of(
    st.integers(1, 10**6),
    st.builds(lambda a, e, b: a * 10**e + b, st.integers(1, 9), st.integers(1, 40), st.integers(-3, 3)),
)


@st.composite
def bisections(draw):
    edges = [pair for pair in combinations(range(6), 2) if draw(st.booleans())]
    if draw(st.booleans()):
        return LogBisection(Graph(6, edges), [Fraction(draw(weights), draw(weights)) for _ in edges])
    return Bisection(Graph(6, [(u, v, draw(weights) * draw(st.sampled_from([1, -1]))) for u, v in edges]))


@settings(max_examples=300)
@given(bisections(), st.sampled_from([2**4, 2**10, 2**20, 2**44]))
def test_prices_keep_their_promises_at_any_capacity(model, capacity):
    rows = np.array(list(brute.assignments(model)))
    values = model.score(rows)
    best = np.array([value == min(values) for value in values])
    pricing = Pricing(model.energy(), capacity)
    energies = pricing.energy.at(rows)
    lowest = energies == energies.min()
    assert (energies[best] <= energies.min() + pricing.slack).all()
    if pricing.exact:
        assert (lowest == best).all()
    for probe in pricing.probes() or ():
        lowest &= probe.at(rows) == probe.at(rows).min()
    assert best[lowest].all()
    for z, value in zip(rows[:4], values, strict=False):
        lost = value - min(values)
        exact = lost.approximate() if isinstance(lost, Log) else lost / model.unit
        assert exact <= pricing.gap(z, int(energies.min()))


@pytest.mark.parametrize("lam", [Fraction(1, 10**30), Fraction(1, 6) + Fraction(1, 10**30), 10**40])
def test_near_ties_get_small_exact_prices(lam):
    rng = random.Random(0)
    graph = Graph(30, [pair for pair in combinations(range(30), 2) if rng.random() < 0.2])
    pricing = Pricing(Dlp(graph, classes=2, labels=[0, 1] * 15, lam=lam).energy(), 2**24)
    assert pricing.exact
    assert max(pricing.energy.node_tables.max(), pricing.energy.edge_tables.max()) < 1000


@pytest.mark.parametrize(
    ("lie", "cause"),
    [
        (lambda found: found._replace(assignments=found.assignments * 0), "sizes"),
        (lambda found: found._replace(assignments=found.assignments + 1), "unknown class"),
        (lambda found: found._replace(assignments=found.assignments[[0, 0]]), "twice"),
        (lambda found: found._replace(bound=found.bound + 1), "below its own bound"),
    ],
)
def test_a_lying_engine_is_caught(monkeypatch, lie, cause):
    honest = sweep.search
    monkeypatch.setattr(sweep, "search", lambda *arguments: lie(honest(*arguments)))
    with pytest.raises(EngineError, match=cause):
        optimum(Bisection(Graph(4, [(0, 1), (1, 2)])), engine="sweep")


def test_an_unproved_minimum_is_not_solved(monkeypatch):
    honest = sweep.search
    monkeypatch.setattr(sweep, "search", lambda *arguments: honest(*arguments)._replace(bound=0))
    answer = optimum(Bisection(Graph(4, [(0, 1), (1, 2), (2, 3)])), engine="sweep")
    assert (answer.status, answer.value, answer.bound) == ("stopped", 1, 0)
