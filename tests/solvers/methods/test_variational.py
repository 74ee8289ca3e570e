import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpsbm.solvers import Graph, InputError, optimum, posterior
from lpsbm.solvers.methods import accuracy, sample_plsbm, sample_sbm, vem

HALVES = [0.5, 0.5]


@settings(max_examples=60)
@given(st.integers(1, 5), st.integers(1, 3), st.sampled_from(["ordered", "unordered"]), st.data())
def test_the_elbo_climbs_and_is_what_the_likelihood_says(n, k, pairs, data):
    graph = Graph(n, [pair for pair in combinations(range(n), 2) if data.draw(st.booleans())])
    labels = [data.draw(st.none() | st.integers(0, k - 1)) for _ in range(n)]
    fit = vem(graph, labels, classes=k, pairs=pairs, starts=2)
    assert fit.converged
    assert (np.diff(fit.trace) > -1e-9).all()
    model, elbo, evidence = fit.model(), 0.0, 0
    for z in product(range(k), repeat=n):
        q, joint = fit.marginals[range(n), z].prod(), model.definition(z)
        evidence += joint
        if q > 1e-8:
            elbo += q * (math.log(joint) - math.log(q))
    assert fit.elbo == pytest.approx(elbo, abs=1e-3)
    assert fit.elbo <= math.log(evidence) + 1e-6


@pytest.mark.parametrize(
    "pi", [[[0.9, 0.1], [0.1, 0.9]], [[0.1, 0.9], [0.9, 0.1]], [[0.9, 0.5], [0.5, 0.05]]]
)
def test_with_a_strong_signal_it_agrees_with_the_oracle(pi):
    sample = sample_plsbm(18, pi=pi, gamma=HALVES, alpha=1, labeled=0.3, sizes=[9, 9])
    fit = vem(sample.graph, sample.labels, classes=2)
    assert optimum(fit.model()).is_optimal(fit.assignment)
    assert fit.marginals == pytest.approx(posterior(fit.model()).marginals, abs=0.02)


@pytest.mark.parametrize("pi", [[[0.15, 0.1], [0.1, 0.15]], [[0.1, 0.15], [0.15, 0.1]]])
def test_it_learns_the_papers_settings(pi):
    sample = sample_plsbm(1000, pi=pi, gamma=HALVES, alpha=0.8, labeled=0.5)
    blind, fit = vem(sample.graph, classes=2), vem(sample.graph, sample.labels, classes=2)
    assert accuracy(sample.truth, blind.assignment, match=True) > 0.98
    assert accuracy(sample.truth, fit.assignment) > 0.98
    assert fit.pi == pytest.approx(np.array(pi), abs=0.005)
    assert (fit.alpha, blind.alpha) == (pytest.approx(0.8, abs=0.06), None)


@pytest.mark.parametrize("seed", [101, 108, 110, 120])
def test_it_finds_two_small_classes_beside_a_large_one(seed):
    sample = sample_sbm(1000, pi=(0.1 + np.eye(3) / 20).round(2), gamma=[0.5, 0.25, 0.25], seed=seed)
    assert accuracy(sample.truth, vem(sample.graph, classes=3).assignment, match=True) > 0.88


def test_the_classes_are_never_the_opposite_of_the_labels():
    # Some starts climb to the mirror image, whose ELBO is the same at α = 0.007.
    sample = sample_plsbm(300, pi=[[0.3, 0.05], [0.05, 0.12]], gamma=HALVES, alpha=0.99, labeled=0.5, seed=1)
    for seed in range(8):
        fit = vem(sample.graph, sample.labels, classes=2, seed=seed)
        assert accuracy(sample.truth, fit.assignment) == 1
        assert sum(Fraction(str(share)) for share in fit.gamma) == 1


def test_it_tells_many_classes_apart():
    sample = sample_sbm(400, pi=np.where(np.eye(10), 0.6, 0.03), gamma=[0.1] * 10)
    assert accuracy(sample.truth, vem(sample.graph, classes=10).assignment, match=True) > 0.98


@pytest.mark.parametrize("seed", range(3))
def test_it_settles_quickly_on_a_large_sparse_graph(seed):
    sample = sample_sbm(15_000, pi=[["1/1000", "1/3000"], ["1/3000", "1/1000"]], gamma=HALVES, seed=seed)
    fit = vem(sample.graph, classes=2, starts=1, max_sweeps=200)
    assert fit.converged
    assert accuracy(sample.truth, fit.assignment, match=True) > 0.9


@pytest.mark.parametrize("limit", [{"max_sweeps": 1}, {"time_limit": 1e-9}])
def test_it_says_when_it_has_not_converged(limit):
    fit = vem(sample_sbm(300, pi=[[0.1, 0.05], [0.05, 0.1]], gamma=HALVES).graph, classes=2, **limit)
    assert fit.fields()["status"] == "stopped"
    assert fit.message.startswith("not converged")


def test_the_seed_decides_the_fit():
    graph = sample_sbm(300, pi=[[0.1, 0.08], [0.08, 0.1]], gamma=HALVES).graph
    assert vem(graph, classes=3, seed=4).fields() == vem(graph, classes=3, seed=4).fields()


@pytest.mark.parametrize("options", [{"pairs": "both"}, {"starts": 0}, {"max_sweeps": 0}, {"tolerance": "x"}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        vem(Graph(2, [(0, 1)]), classes=2, **options)
