from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpsbm.solvers import Graph, InputError, Lp, scores
from lpsbm.solvers.exact import enclosure
from lpsbm.solvers.methods import accuracy, propagate, sample_plsbm


def planted(nodes=200, seed=0):
    pi = [[0.15, 0.02], [0.02, 0.15]]
    return sample_plsbm(nodes, pi=pi, gamma=[0.5, 0.5], alpha=0.9, labeled=0.3, seed=seed)


@given(st.integers(1, 7), st.sampled_from([0, "1e-9", "1/3", 5, "1e9"]), st.data())
def test_scores_ties_and_unreached_nodes_are_the_oracles(n, lam, data):
    graph = Graph(n, [(u, v) for u in range(n) for v in range(u) if data.draw(st.booleans())])
    labels = [data.draw(st.none() | st.integers(0, 2)) for _ in range(n)]
    found, exact = (
        propagate(graph, labels, classes=3, lam=lam),
        scores(Lp(graph, classes=3, labels=labels, lam=lam)),
    )
    assert found.converged
    pairs = zip(found.scores.ravel().tolist(), np.ravel(exact.scores), strict=True)
    assert max(abs(Fraction(x) - y) for x, y in pairs) <= found.error <= 1e-9
    assert found.assignment == [best[0] if len(best) == 1 else None for best in exact.argmax]
    assert found.unreached == [i for i in range(n) if not any(exact.scores[i])]
    assert found.ties == [i for i in range(n) if any(exact.scores[i]) and len(exact.argmax[i]) > 1]


def test_a_label_reaches_the_end_of_a_long_path():
    n = 2000
    found = propagate(
        Graph(n, [(i, i + 1) for i in range(n - 1)]), [0, 1] + [None] * (n - 2), classes=2, lam=0.1
    )
    assert found.assignment == [0] + [1] * (n - 1)


@pytest.mark.parametrize("seed", range(5))
def test_labels_reach_just_their_components(seed):
    # Dense enough that components are first found from a part of the edges.
    whole = nx.disjoint_union_all([nx.gnm_random_graph(40, edges, seed) for edges in (700, 30, 500, 45)])
    labels = [0 if i % 35 == 0 else None for i in whole]
    found = propagate(Graph(len(whole), list(whole.edges)), labels, classes=2, lam=1)
    dark = [i for part in nx.connected_components(whole) if all(j % 35 for j in part) for i in part]
    assert found.unreached == sorted(dark) != []


def test_cross_validation_with_five_labels_leaves_each_out_once():
    graph = planted(60).graph
    labels = [0, 1, 0, 0, 1] + [None] * 55
    found = propagate(graph, labels, classes=2)
    for lam, share in found.validation.items():
        right = 0
        for i in range(5):
            best = scores(Lp(graph, classes=2, lam=lam, labels=[*labels[:i], None, *labels[i + 1 :]])).argmax[
                i
            ]
            right += (labels[i] in best) / len(best)
        assert share == pytest.approx(right / 5)
    assert found.validation[found.lam] == max(found.validation.values())


def test_cross_validation_avoids_the_lambdas_that_flatten_everything():
    sample = planted()
    found = propagate(sample.graph, sample.labels, classes=2)
    flat = propagate(sample.graph, sample.labels, classes=2, lam=max(found.validation))
    assert accuracy(sample.truth, flat.assignment) < 0.6 < 0.85 < accuracy(sample.truth, found.assignment)


def test_threads_change_no_digit(monkeypatch):
    sample = planted()
    alone = propagate(sample.graph, sample.labels, classes=2, lam=3)
    monkeypatch.setattr(enclosure, "_THREADED", 0)
    assert (propagate(sample.graph, sample.labels, classes=2, lam=3).scores == alone.scores).all()


@pytest.mark.parametrize("lam", [None, 3])
def test_running_out_of_time_is_reported(lam):
    sample = planted()
    found = propagate(sample.graph, sample.labels, classes=2, lam=lam, time_limit=1e-9)
    assert found.fields()["status"] == "stopped"
    assert found.message.startswith("not converged")
    settled = propagate(sample.graph, sample.labels, classes=2, lam=found.lam)
    assert abs(found.scores - settled.scores).max() <= found.error


@pytest.mark.parametrize("options", [{"lam": -1}, {"tolerance": 0}, {"seed": 0.5}, {"time_limit": -1}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        propagate(Graph(2, [(0, 1)]), [0, None], classes=2, **options)
