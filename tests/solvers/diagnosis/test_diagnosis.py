import random

import networkx as nx
import numpy as np
import pytest

from lpsbm import solvers
from lpsbm.solvers import InputError, diagnose
from lpsbm.solvers.diagnosis.intervals import Interval, unevenness
from lpsbm.solvers.methods import accuracy, sample_plsbm

ASSORTATIVE = [[0.2, 0.08], [0.08, 0.2]]


def planted(pi=ASSORTATIVE, gamma=(0.5, 0.5), alpha=0.99, labeled=0.5):
    return sample_plsbm(300, pi=pi, gamma=gamma, alpha=alpha, labeled=labeled, seed=1)


def covers(interval, value):
    return interval.low <= value <= interval.high


def with_hubs(noise):
    """Two classes with heavy-tailed degrees, and a share of wrong labels."""
    graph, chance = (
        nx.disjoint_union(*(nx.barabasi_albert_graph(300, 4, s) for s in (1, 2))),
        random.Random(0),
    )
    graph.add_edges_from((chance.randrange(300), chance.randrange(300, 600)) for _ in range(150))
    return graph, {node: (node >= 300) != (chance.random() < noise) for node in graph}


@pytest.mark.parametrize(
    ("model", "weaknesses"),
    [
        ({}, []),
        ({"pi": [[0.08, 0.2], [0.2, 0.08]]}, ["disassortative"]),
        ({"pi": [[0.3, 0.05], [0.05, 0.12]]}, ["uneven-density"]),
        ({"gamma": [0.75, 0.25]}, ["uneven-classes"]),
        ({"alpha": 0.68}, ["noisy-labels"]),
    ],
)
def test_it_names_the_weakness_and_forecasts_both_methods(model, weaknesses):
    sample = planted(**model)
    found = diagnose(sample.graph, sample.labels)
    assert (found.weaknesses, found.misfits, found.estimated_from) == (weaknesses, [], "model")
    hidden = np.flatnonzero(sample.model.labels < 0)
    real = {
        method: accuracy(sample.truth[hidden], [result.assignment[i] for i in hidden])
        for method, result in (("lp", found.propagation), ("plsbm", found.fit))
    }
    assert {m: found.accuracy[m].estimate for m in real} == pytest.approx(real, abs=0.07)
    assert real[found.method] > max(real.values()) - 0.03


def test_the_intervals_cover_the_true_parameters_and_their_lambda():
    sample = planted(alpha=0.85)
    found = diagnose(sample.graph, sample.labels)
    assert covers(found.alpha, 0.85)
    assert covers(found.gamma[0], 0.5)
    assert covers(found.pi[0][0], 0.2)
    assert covers(found.pi[1][0], 0.08)
    assert found.pi[0][0].high - found.pi[0][0].low < 0.03
    lam = np.log(0.2 * 0.92 / 0.08 / 0.8) / np.log(0.85 / 0.15)
    assert covers(found.lam["ordered"], lam)
    assert covers(found.lam["unordered"], lam / 2)
    assert not covers(found.lam["unordered"], lam)


@pytest.mark.parametrize(("noise", "noisy"), [(0, False), (0.35, True)])
def test_a_bad_fit_is_not_taken_for_noisy_labels(noise, noisy):
    found = diagnose(*with_hubs(noise))
    assert "degrees are uneven" in found.misfits[0]
    assert found.estimated_from == "labels"
    assert ("noisy-labels" in found.weaknesses) == noisy
    assert found.alpha.estimate == pytest.approx(1 - noise, abs=0.07)


def test_a_geometric_graph_has_too_many_triangles():
    graph = nx.random_geometric_graph(300, 0.12, seed=1)
    labels = {u: (x > 0.5) != (y > 0.5) for u, (x, y) in graph.nodes(data="pos") if u % 4 == 0}
    found = diagnose(graph, labels)
    assert any("triangles" in misfit for misfit in found.misfits)
    assert (found.weaknesses, found.method) == ([], "lp")


def test_labels_that_the_graph_cannot_predict_earn_no_trust():
    chance = random.Random(0)
    found = diagnose(planted().graph, [chance.choice([0, 1, None]) for _ in range(300)])
    assert not found.beats_chance
    assert "trust neither" in found.advice
    assert max(each.estimate for each in found.accuracy.values()) < 0.62


def test_two_labels_are_too_few():
    found = diagnose(nx.karate_club_graph(), {0: "Hi", 33: "Officer"})
    assert "<td" in found._repr_html_()
    assert found.advice in found._repr_html_()
    assert (found.enough_labels, found.weaknesses, len(found.undecided)) == (False, [], 4)
    assert "2 labels are too few to tell" in found.fields()["notes"][0]


def test_hidden_labels_change_nothing_but_their_own_accuracy():
    sample = planted(labeled=1)
    found = diagnose(sample.graph, sample.labels, keep_labels=0.3, seed=3)
    blind = diagnose(sample.graph, found.setting.labels, seed=3)
    assert found.fields() | {"hidden_accuracy": None} == blind.fields()
    advised = getattr(solvers, found.function)
    result = advised(sample.graph, sample.labels, keep_labels=0.3, seed=3, **found.options)
    assert result.accuracy == found.hidden_accuracy[found.method]


def test_a_model_that_fits_badly_is_not_advised_on_a_lead_within_the_noise(data):
    found = diagnose(data / "networks/polbooks.gml", "value", keep_labels="50%", seed=111)
    assert found.accuracy["plsbm"].estimate > found.accuracy["lp"].estimate + 0.03
    assert (found.method, max(found.hidden_accuracy, key=found.hidden_accuracy.get)) == ("lp", "lp")


def test_cora_is_no_block_model(data):
    found = diagnose(data / "networks/cora_gt.gml", "gt", keep_labels="10%")
    assert (found.method, "noisy-labels" in found.weaknesses) == ("lp", False)
    assert "degrees are uneven" in found.misfits[0]
    assert found.accuracy["lp"].estimate == pytest.approx(found.hidden_accuracy["lp"], abs=0.05)


@pytest.mark.parametrize("graph", [nx.path_graph(2), nx.complete_graph(5), nx.star_graph(6)])
def test_the_smallest_networks_get_finite_figures(graph):
    found = diagnose(graph, {0: "a", 1: "b"}, classes=["a", "b", "c"])
    assert np.isfinite(
        [found.alpha, *found.accuracy.values(), *(each.value for each in found.conditions)]
    ).all()
    assert any("No node is labeled c" in note for note in found.fields()["notes"])


@pytest.mark.parametrize(
    ("graph", "labels", "cause"),
    [
        (nx.path_graph(3), {0: "a", 1: "a"}, "at least two classes"),
        (nx.empty_graph(3), {0: "a", 1: "b"}, "the network has none"),
        (nx.path_graph(101), list(range(101)), "at most 100 classes"),
        ([(0, 1, -1)], [0, 1], "weights ≥ 0"),
    ],
)
def test_what_cannot_be_diagnosed_is_refused(graph, labels, cause):
    with pytest.raises(InputError, match=cause):
        diagnose(graph, labels)


def test_an_unfinished_diagnosis_gives_no_advice():
    with pytest.raises(TimeoutError):
        diagnose(nx.path_graph(3), [0, None, 1], time_limit=1e-9)
    with pytest.raises(TypeError, match="lam"):
        diagnose(nx.path_graph(3), [0, None, 1], lam=1)


def test_noise_alone_does_not_make_many_classes_uneven():
    rng = np.random.default_rng(0)
    ratios = [unevenness(rng.dirichlet(rng.multinomial(300, [1 / 30] * 30) + 1, 200)) for _ in range(30)]
    assert min(ratio.estimate for ratio in ratios) > 1.5
    assert {ratio.low for ratio in ratios} == {1}


def test_wilsons_interval():
    assert Interval.of_share(0.8, 10) == pytest.approx((0.8, 0.4902, 0.9433), abs=1e-4)
