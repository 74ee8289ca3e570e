import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpsbm.solvers import Graph, InputError, Lsbm, optimum, posterior
from lpsbm.solvers.methods import (
    accuracy,
    belief_propagation,
    coupling,
    detectability,
    overlap,
    sample_lsbm,
    spectral,
    tau,
    weight,
    weighted_bisection,
)

SIGNS = {"mu": ["4/5", "1/5"], "nu": ["1/5", "4/5"]}


def changed(model, **changes):
    given = {name: getattr(model, name) for name in ("a", "b", "mu", "nu")}
    return Lsbm(model.graph, model.edge_labels, **given | changes)


@given(st.integers(1, 6), st.sampled_from([["4/5", "1/5"], [1, 0], ["1/2", "1/2"]]), st.data())
def test_bp_is_exact_on_trees(n, mu, data):
    graph = Graph(n, [(data.draw(st.integers(0, v - 1)), v) for v in range(1, n)])
    labels = [0] + [data.draw(st.sampled_from([None, None, 0, 1])) for _ in range(1, n)]
    signs = [data.draw(st.integers(0, 1)) for _ in range(1, n)]
    model = Lsbm(graph, signs, a="1/2", b="1/2", mu=mu, nu=mu[::-1], labels=labels)
    exact = posterior(model, engine="brute")
    if exact.status == "undefined":
        with pytest.raises(InputError, match="probability 0"):
            belief_propagation(model)
    else:
        assert belief_propagation(model).marginals == pytest.approx(exact.marginals, abs=1e-9)


@pytest.mark.parametrize(("a", "b"), [(2, "1/5"), ("1/5", 2)])
def test_bps_mean_field_stands_for_the_missing_edges(a, b):
    sample = sample_lsbm(120, a=a, b=b, mu=[1], nu=[1])
    # Pins of one class only, so that the pairs with no edge matter.
    pins = [0 if k == 0 and i % 2 else None for i, k in enumerate(sample.truth)]
    model = changed(sample.model, labels=pins)
    exact, found = posterior(model).marginals, belief_propagation(model)
    assert found.converged
    assert abs(found.marginals - exact).mean() < 0.02


@pytest.mark.parametrize("seed", range(3))
def test_bp_settles_on_a_network_with_hubs(seed):
    club = nx.karate_club_graph()
    found = belief_propagation(Lsbm(Graph(34, list(club.edges)), a=8, b=1, mu=[1], nu=[1]), seed=seed)
    assert found.converged
    assert overlap([int(club.nodes[i]["club"] == "Officer") for i in club], found.assignment) > 0.8


@pytest.mark.parametrize(("a", "b"), [(5, 5), (12, 3), (3, 12), (60, 40)])
def test_bp_and_the_spectral_method_recover_the_spins(a, b):
    sample = sample_lsbm(2000, a=a, b=b, mu=[0.9, 0.1], nu=[0.1, 0.9])
    beliefs, split = belief_propagation(sample.model), spectral(sample.model)
    assert beliefs.converged
    assert split.converged
    assert overlap(sample.truth, beliefs.assignment) >= overlap(sample.truth, split.assignment) > 0.8


@pytest.mark.parametrize("method", [belief_propagation, spectral])
@pytest.mark.parametrize("seed", range(4))
def test_pins_choose_the_mirror_image(method, seed):
    sample = sample_lsbm(500, a=14, b=6, **SIGNS, seed=seed)
    model = changed(sample.model, labels=[*sample.truth[:5].tolist(), *[None] * 495])
    assert accuracy(sample.truth, method(model, seed=seed).assignment) > 0.9


@pytest.mark.parametrize("trim", [None, "1/4"])
def test_the_spectral_vector_is_the_top_eigenvector(trim):
    model = sample_lsbm(300, a=16, b=8, **SIGNS).model
    (u, v), matrix = model.graph.ends.T, np.zeros((300, 300))
    matrix[u, v] = matrix[v, u] = np.array([7 / 9, -1 / 3])[model.edge_labels]
    kept = (matrix != 0).sum(axis=1) <= (15 if trim else 300)
    values, vectors = np.linalg.eigh(matrix[kept][:, kept] - 8 / 600)
    found = spectral(model, trim=trim)
    assert found.eigenvalue == pytest.approx(values[-1])
    assert abs(found.vector[kept] @ vectors[:, -1]) == pytest.approx(1)
    assert (
        found.trimmed
        == np.flatnonzero(~kept).tolist()
        == [i for i in range(300) if found.assignment[i] is None]
    )


@pytest.mark.parametrize("seed", range(5))
def test_rounding_gives_no_spin_to_another_component(seed):
    parts = [sample_lsbm(300, a=rate, b=rate, **SIGNS, seed=seed + rate).model for rate in (9, 8)]
    graph = Graph(600, np.r_[parts[0].graph.ends, parts[1].graph.ends + 300])
    model = Lsbm(graph, np.r_[parts[0].edge_labels, parts[1].edge_labels], a=9, b=9, **SIGNS)
    assignment = spectral(model, seed=seed).assignment
    assert {None} in (set(assignment[:300]), set(assignment[300:]))


@pytest.mark.parametrize(
    ("method", "limit"),
    [
        (belief_propagation, {"max_sweeps": 2}),
        (belief_propagation, {"time_limit": 1e-9}),
        (spectral, {"time_limit": 1e-9}),
    ],
)
def test_a_method_says_when_it_has_not_converged(method, limit):
    found = method(sample_lsbm(300, a=6, b=6, **SIGNS).model, **limit)
    assert found.fields()["status"] == "stopped"
    assert found.message.startswith("not converged")


@pytest.mark.parametrize("method", [belief_propagation, spectral])
def test_a_graph_with_no_edge_decides_nothing(method):
    assert method(Lsbm(Graph(3), a=2, b=1, **SIGNS)).assignment == [None] * 3


@pytest.mark.parametrize("seed", range(5))
def test_the_map_weights_give_the_map_bisections(seed):
    model = sample_lsbm(9, a=6, b=2, mu=[0.3, 0.7], nu=[0.8, 0.2], seed=seed).model
    cuts = optimum(weighted_bisection(model, weights="map"), engine="brute")
    assert cuts.solutions == optimum(changed(model, sizes=[5, 4]), engine="brute").solutions


def test_the_other_weights():
    model = Lsbm(Graph(4, [(0, 1), (2, 3)]), [0, 1], a=3, b=1, **SIGNS)
    assert [w for *_, w in weighted_bisection(model).graph] == [Fraction(11, 13), Fraction(-1, 7)]
    assert weighted_bisection(model, weights="log").ratios == (12, Fraction(3, 4))


def test_the_formulas():
    assert math.tanh(coupling(3, 1, 0.8, 0.2)) == pytest.approx(weight(3, 1, 0.8, 0.2))
    assert tau(8, 4, [1], [1]) == detectability(8, 4, 2) == Fraction(2, 3)
    assert (detectability(150, 100, 2), detectability(15, 10, 2)) == (5, Fraction(1, 2))


def test_the_measures():
    truth, guess = [0, 0, 1, 1, 2, 2], [2, 2, 0, None, 1, 2]
    assert (accuracy(truth, guess), accuracy(truth, guess, match=True)) == (1 / 6, 4 / 6)
    assert overlap([0, 0, 1, 1], [1, 1, 0, None]) == 0.75
    with pytest.raises(InputError, match="one for each node"):
        accuracy(truth, guess[1:])
