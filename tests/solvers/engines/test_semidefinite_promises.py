"""The semidefinite engine keeps the promises of `Found` with any slack, clock and multipliers."""

import math
from itertools import combinations, count
from threading import Thread

import numpy as np
import pytest

from lpsbm.solvers.clock import Clock
from lpsbm.solvers.engines import semidefinite, sweep
from lpsbm.solvers.engines.interface import CAPACITY, Request
from lpsbm.solvers.engines.semidefinite import optima, relaxation, tree
from lpsbm.solvers.models.energy import Energy


def draw(seed):
    """Tables of any shape. Some classes are empty, and some energies have ties of a few units near 2⁴⁴."""
    rng = np.random.default_rng(seed)
    n, k = [(10, 2), (9, 2), (6, 3), (5, 4)][seed % 4]
    ends = np.array([pair for pair in combinations(range(n), 2) if rng.random() < 0.6])
    sizes = tuple(rng.multinomial(n, rng.dirichlet(np.ones(k))).tolist()) if rng.random() < 0.6 else None
    scale = rng.choice([1, 3, CAPACITY // (4 * n * n)])

    def tables(*shape):
        costs = rng.integers(0, 3, shape) * scale + rng.integers(0, 2, shape)
        if len(shape) == 3:
            costs = np.minimum(costs, costs.transpose(0, 2, 1))
        return costs - costs.min(axis=tuple(range(1, len(shape))), keepdims=True)

    nodes, pairs = tables(3, k) * rng.integers(0, 2), tables(1, k, k)[0] * (sizes is None)
    kinds = rng.integers(0, 2, len(ends))
    energy = Energy(rng.integers(0, 3, n), nodes, ends, kinds, tables(2, k, k), pairs, sizes)
    return energy, int(rng.choice([0, 0, 2, 5])), int(rng.choice([1, 3, 1000]))


def check(energy, slack, limit, clock):
    """The engine's answer, once it has been held to a sweep."""
    found = semidefinite.search(energy, Request(slack, limit, clock))
    truth = sweep.search(energy, Request(slack, 10**4, Clock(None)))
    listed, wanted = ({tuple(z) for z in answer.assignments.tolist()} for answer in (found, truth))
    assert found.bound <= truth.bound
    assert energy.allowed.allows(np.eye(energy.classes, dtype=int)[found.assignments].sum(axis=1)).all()
    assert len(listed) == len(found.assignments) <= limit
    assert not found.complete or wanted <= listed
    if clock.left:
        assert found.bound == truth.bound == energy.at(found.assignments[:1])[0]
        assert slack or len(listed) == min(limit, len(wanted))
    return found


@pytest.fixture(params=["bounds alone", "handing over"])
def small_parts(request, monkeypatch):
    monkeypatch.setattr(optima, "LISTED", 4)
    monkeypatch.setattr(tree, "ROOT_ROUNDS", 1)
    monkeypatch.setattr(tree, "MAX_ROUNDS", 2)
    monkeypatch.setattr(tree, "THREADS", 3)
    if request.param == "bounds alone":
        monkeypatch.setattr(optima.Optima, "_hand_over", lambda *_: False)


def test_any_slack_limit_and_scale(small_parts):
    assert {check(*draw(seed), Clock(None)).complete for seed in range(24)} == {True, False}


class Countdown(Clock):
    """Runs out after so many looks."""

    def __init__(self, looks):
        super().__init__(None)
        self.looks, self.taken = looks, count()

    @property
    def left(self):
        return math.inf if next(self.taken) < self.looks else 0.0


@pytest.mark.parametrize("seed", range(4))
def test_time_may_run_out_at_any_look(small_parts, seed):
    energy, slack, _ = draw(seed)
    whole = Countdown(math.inf)
    check(energy, slack, 1000, whole)
    moments = np.linspace(0, next(whole.taken), 8).astype(int)
    assert not all([check(energy, slack, 1000, Countdown(looks)).complete for looks in moments])  # noqa: C419


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("junk", [np.nan, np.inf, -np.inf, 1e30])
def test_multipliers_that_are_junk_cost_only_time(small_parts, junk, monkeypatch):
    descend, rng = relaxation.descend, np.random.default_rng(0)

    def spoilt(objective, *arguments):
        value = descend(objective, *arguments)
        for multipliers in objective[-2:]:  # Those of the cuts and of the lengths.
            multipliers[rng.random(len(multipliers)) < 0.02] = junk
        return value

    monkeypatch.setattr(relaxation, "descend", spoilt)
    for seed in range(4):
        check(*draw(seed), Clock(None))


def test_a_crowd_of_ties_does_not_end_the_listing_of_a_better_value(monkeypatch):
    """One thread finds too many ties at 5, just as another finds 0."""
    none, square = np.empty((0, 2), int), np.zeros((3, 3), int)
    costs = np.array([[0, 5, 9], [0, 0, 0]])
    energy = Energy(np.array([0, 1, 1]), costs, none, none[:, 0], square[None], square, None)
    monkeypatch.setattr(optima, "anneal", lambda *_, start: np.array([2, 0, 0]))
    goal = optima.Optima(energy, Request(0, 1, Clock(None)))
    other, stop = Thread(target=goal._offer, args=[np.zeros((1, 3), int)]), goal._stop_listing

    def overtaken():
        other.start()
        other.join(0.2)  # It gets in only if nothing keeps it out.
        stop()

    monkeypatch.setattr(goal, "_stop_listing", overtaken)
    assert goal._hand_over(np.array([1, -1, -1]), math.inf)
    other.join()
    assert goal.cutoff == goal.lowest == 0
