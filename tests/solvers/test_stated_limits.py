"""Limits and error bounds that no comparison of answers can see."""

from fractions import Fraction

import numpy as np
import pytest

from lpsbm.solvers import Bisection, Graph, Lsbm, optimum
from lpsbm.solvers.clock import Clock, OutOfTime
from lpsbm.solvers.engines import buckets, semidefinite
from lpsbm.solvers.exact.iteration import Conventions, Iteration
from lpsbm.solvers.posteriors.arithmetic import Integers
from lpsbm.solvers.tasks import Problem


def test_the_semidefinite_engine_takes_just_2000_nodes():
    assert semidefinite.refusal(Bisection(Graph(2000)).energy()) is None
    assert "2,000 nodes" in semidefinite.refusal(Bisection(Graph(2002)).energy())


def test_buckets_only_anneals_when_its_narrowest_tables_do_not_fit(monkeypatch):
    ring = Bisection(Graph(20, [(v, (v + 1) % 20) for v in range(20)]))
    monkeypatch.setattr(buckets, "MEMORY", 20 * 2 * 2 * 16 * 4)  # The edges alone, in 16 lanes of 4 bytes.
    assert optimum(ring, engine="buckets").status == "stopped"


def test_long_fractions_mind_the_clock():
    model = Lsbm(Graph(30, [(0, 1)]), a=2 + Fraction(1, 10**30), b=1, mu=[1], nu=[1])
    integers = Integers(model.energy(), Clock(1e-9))
    with pytest.raises(OutOfTime):
        integers.ring.times(np.array([1], object), np.array([2], object))
    with pytest.raises(OutOfTime):
        integers.shares(np.array([[1, 2]], object))


def test_the_error_bound_holds_from_a_signed_start_at_any_scale():
    edges = [[0, 1, 10**12 + 1], [1, 2, 3 * 10**12], [0, 2, 7 * 10**12], [3, 4, 1]]
    model = Problem(task="consistency", nodes=5, edges=edges, classes=1, labels=[0] * 5, alpha="9/10").model
    exact, floats = (Iteration(model, Conventions(), exact=exact) for exact in (True, False))
    start = np.array([[10**12], [-(10**12)], [3 * 10**11], [0], [0]], object)
    (truth, _), (scores, error) = exact.after(2, start * Fraction(1)), floats.after(2, start.astype(float))
    assert (abs(truth - np.frompyfunc(Fraction, 1, 1)(scores)) <= error).all()
    assert error[3] < 1e-7  # The light edge's rows are not charged for the heavy ones.
