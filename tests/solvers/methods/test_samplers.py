from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from scipy.stats import chisquare

from lpsbm.solvers import Graph, InputError, Lsbm, Plsbm
from lpsbm.solvers.methods import sample_lsbm, sample_plsbm, sample_regular_lsbm, sample_sbm

PAIRS = list(combinations(range(3), 2))
TWO = {"pi": [["2/3", "1/4"], ["1/4", "1/2"]], "gamma": ["2/5", "3/5"]}
THREE = {"pi": [[1, "1/2", 0], ["1/2", 0, 1], [0, 1, "1/3"]], "gamma": ["1/2", "1/4", "1/4"]}
SIGNS = {"mu": ["3/4", "1/4"], "nu": ["1/3", "2/3"]}


def outcome(model, z):
    edges = zip(map(tuple, model.graph.ends.tolist()), model.edge_labels.tolist(), strict=True)
    return tuple(z), frozenset(edges), tuple(model.label_list())


def plsbm_models(shown, **given):
    k = len(given["gamma"])
    for kept in product([0, 1], repeat=3):
        graph = Graph(3, [pair for pair, keep in zip(PAIRS, kept, strict=True) if keep])
        for labels in product([None, *range(k)], repeat=3):
            if 3 - labels.count(None) == shown:
                yield Plsbm(graph, classes=k, labels=labels, pairs="unordered", **given)


def lsbm_models(**given):
    for labels in product([None, 0, 1], repeat=3):
        edges = {pair: label for pair, label in zip(PAIRS, labels, strict=True) if label is not None}
        yield Lsbm(Graph(3, list(edges)), list(edges.values()), **given)


def fit(samples, models, sizes=None):
    """The p-value of the draws of classes, graph and labels together, under the literal likelihood."""
    law = {
        outcome(model, z): float(model.definition(z))
        for model in models
        for z in product(range(model.classes), repeat=3)
        if sizes in (None, np.bincount(z, minlength=model.classes).tolist()) and model.definition(z)
    }
    seen = Counter(outcome(sample.model, sample.truth.tolist()) for sample in samples)
    assert seen.keys() <= law.keys()
    expected = np.array(list(law.values())) * len(samples) / sum(law.values())
    return chisquare([seen[key] for key in law], expected).pvalue


@pytest.mark.parametrize(("given", "sizes"), [(TWO, None), (TWO, [1, 2]), (THREE, None)])
def test_the_sbm_follows_its_likelihood(given, sizes):
    samples = [sample_sbm(3, **given, sizes=sizes, seed=seed) for seed in range(1500)]
    assert fit(samples, plsbm_models(0, **given), sizes) > 1e-3
    wrong = given | {"pi": [["1/2"] * len(row) for row in given["pi"]]}
    assert fit(samples, plsbm_models(0, **wrong), sizes) < 1e-9


def test_the_plsbm_follows_its_likelihood():
    samples = [sample_plsbm(3, **THREE, alpha="1/2", labeled="1/3", seed=seed) for seed in range(3000)]
    assert fit(samples, plsbm_models(1, **THREE, alpha="1/2")) > 1e-3
    assert fit(samples, plsbm_models(1, **THREE, alpha="2/3")) < 1e-9


@pytest.mark.parametrize("sizes", [None, [2, 1]])
def test_the_labeled_sbm_follows_its_likelihood(sizes):
    samples = [sample_lsbm(3, a=2, b="3/2", **SIGNS, sizes=sizes, seed=seed) for seed in range(2500)]
    assert fit(samples, lsbm_models(a=2, b="3/2", **SIGNS), sizes) > 1e-3
    assert fit(samples, lsbm_models(a="3/2", b="3/2", **SIGNS), sizes) < 1e-9


@pytest.mark.parametrize(("nodes", "degree"), [(2000, 5), (100, 97)])
def test_a_regular_graph_has_its_degree_and_its_label_laws(nodes, degree):
    sample = sample_regular_lsbm(nodes, degree=degree, **SIGNS)
    ends, labels = sample.graph.ends, sample.model.edge_labels
    assert set(np.bincount(Graph(nodes, ends).ends.ravel())) == {degree}
    same = np.equal(*sample.truth[ends].T)
    assert [labels[same].mean(), labels[~same].mean()] == pytest.approx([1 / 4, 2 / 3], abs=0.03)


def test_a_large_sparse_graph_needs_no_table_of_pairs():
    sample = sample_lsbm(1_000_000, a="0.3", b="0.1", mu=[1], nu=[1])
    same = np.equal(*sample.truth[sample.graph.ends].T)
    assert [same.sum(), (~same).sum()] == pytest.approx([75_000, 25_000], rel=0.02)


def test_the_seed_decides_the_draw():
    draws = [sample_plsbm(30, **TWO, alpha=0.8, labeled=0.5, seed=seed) for seed in (1, 1, 2)]
    first, again, other = (outcome(draw.model, draw.truth) for draw in draws)
    assert first == again != other


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: sample_sbm(100_000, **TWO), "the limit is"),
        (lambda: sample_sbm(3, **TWO, sizes=[1, 1]), "sizes"),
        (lambda: sample_sbm(3, **TWO, seed=-1), "seed"),
        (lambda: sample_plsbm(3, **TWO, alpha=1, labeled=2), "labeled"),
        (lambda: sample_lsbm(3, a=4, b=1, **SIGNS), "a/n is a probability"),
        (lambda: sample_regular_lsbm(5, degree=3, **SIGNS), "odd"),
    ],
)
def test_bad_settings_are_refused(draw, cause):
    with pytest.raises(InputError, match=cause):
        draw()
