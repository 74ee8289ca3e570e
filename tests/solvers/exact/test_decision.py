"""What is made of an engine's word when it adds only a few digits, so that nearly all prices are rounded."""

import random
from fractions import Fraction
from itertools import combinations

import pytest

from lpsbm.solvers import Bisection, Graph, LogBisection, optimum
from lpsbm.solvers.engines import sweep
from lpsbm.solvers.exact.pricing import Pricing


def near_ties(seed, logarithmic):
    """Six nodes that differ only in far digits, and two free ones, so that ties abound."""
    rng, pairs = random.Random(seed), list(combinations(range(6), 2))
    costs = [7654321 * rng.choice([100, 141]) + 100 * rng.randrange(100) + rng.randrange(100) for _ in pairs]
    if logarithmic:
        return LogBisection(Graph(8, pairs), [Fraction(cost, 10**8) for cost in costs])
    return Bisection(Graph(8, [(*pair, cost) for pair, cost in zip(pairs, costs, strict=True)]))


@pytest.mark.parametrize("logarithmic", [False, True])
def test_a_short_list_under_rounded_prices_holds_only_optima(logarithmic, monkeypatch):
    monkeypatch.setattr(sweep, "CAPACITY", 2**12)
    for seed in range(25):
        model = near_ties(seed, logarithmic)
        ours, truth = optimum(model, engine="sweep", max_solutions=1), optimum(model, engine="brute")
        assert (ours.status, ours.value) == ("solved", truth.value), seed


@pytest.mark.parametrize("logarithmic", [False, True])
@pytest.mark.parametrize("capacity", [2**12, 2**16, 2**20])
def test_rounded_prices_fit_the_engine(logarithmic, capacity):
    for seed in range(5):
        pricing = Pricing(near_ties(seed, logarithmic).energy(), capacity)
        assert not pricing.exact
        assert 0 < pricing.energy.ceiling <= capacity


@pytest.mark.parametrize("logarithmic", [False, True])
def test_a_bound_that_falls_one_unit_short_is_true_and_close(logarithmic, monkeypatch):
    honest = sweep.search
    monkeypatch.setattr(sweep, "CAPACITY", 2**24)
    model = near_ties(0, logarithmic)
    monkeypatch.setattr(
        sweep, "search", lambda *given: (found := honest(*given))._replace(bound=found.bound - 1)
    )
    answer, best = optimum(model, engine="sweep"), float(optimum(model, engine="brute").value)
    assert answer.status == "stopped"
    assert 0 < (best - answer.bound) / abs(best) < 0.05
