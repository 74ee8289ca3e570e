"""Posteriors past the reach of the literal sum, and what is said past the reach of every engine."""

import itertools
import math
import random
import re
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from lpsbm.solvers import Graph, InputError, Lsbm, Plsbm, posterior
from lpsbm.solvers.clock import Clock
from lpsbm.solvers.posteriors import groups, sweep

ENGINES = ["sweep", "elimination"]


def graph_of(graph):
    return Graph(len(graph), list(nx.convert_node_labels_to_integers(graph).edges))


def planted(graph, k=2, inside="0.6", across="0.3", **more):
    rng = random.Random(0)
    pi = [[Fraction(inside if a == b else across) / (1 + a * b) for b in range(k)] for a in range(k)]
    labels = [rng.choice([None, None, rng.randrange(k)]) for _ in graph]
    gamma = [Fraction(2 * a + 1, k * k) for a in range(k)]
    given = {"alpha": "0.8", "pairs": "ordered", "labels": labels} | more
    return Plsbm(graph_of(graph), classes=k, pi=pi, gamma=gamma, **given)


def glass(graph, doubt, **more):
    """Each edge is all but sure that its ends agree, or that they differ, and nothing pleases them all."""
    rng, n, doubt = random.Random(0), len(graph), Fraction(doubt)
    marks, law = [rng.randrange(2) for _ in graph.edges], [doubt, 1 - doubt]
    return Lsbm(graph_of(graph), marks, a=Fraction(n, 3), b=Fraction(n, 4), mu=law, nu=law[::-1], **more)


def assert_agree(found, truth):
    assert found.status == truth.status == "solved"
    assert found.log_evidence == pytest.approx(truth.log_evidence, rel=1e-12)
    for name in ["marginals"] + ["together"] * (truth.together is not None):
        np.testing.assert_allclose(getattr(found, name), getattr(truth, name).astype(float), 1e-11, 1e-310)


DENSE = nx.gnp_random_graph(18, 0.6, 0)


@pytest.mark.parametrize(
    "model",
    [
        planted(DENSE),
        planted(DENSE, sizes=[7, 11], across="1e-12"),
        planted(DENSE, inside="1e-300"),
        planted(nx.gnp_random_graph(11, 0.6, 0), 3, sizes=[2, 4, 5]),
        planted(nx.gnp_random_graph(9, 0.6, 0), 4, across="1e-40"),
        *(glass(DENSE, doubt, labels=[0] + [None] * 17) for doubt in ("1e-9", "1e-30", "1e-300", "1e-3999")),
    ],
    ids=range(9),
)
def test_the_two_engines_agree(model):
    assert_agree(*(posterior(model, engine=engine, together=True) for engine in ENGINES))


def test_partial_underflow_never_shows(monkeypatch):
    """As the doubt falls, the sweep's three matrices disagree more and more, until all products underflow."""
    monkeypatch.setattr(groups, "ONE_GROUP", 0)
    monkeypatch.setattr(sweep, "DIRECT", 1)
    for digits in [*range(10, 310, 10), 3999]:
        model = glass(nx.complete_graph(13), f"1e-{digits}", labels=[0] + [None] * 12)
        assert_agree(*(posterior(model, engine=engine, together=True) for engine in ENGINES))


@pytest.mark.parametrize("sizes", [None, [28, 32]])
@pytest.mark.parametrize("across", ["0.02", "1e-4"])
def test_floats_agree_with_fractions_on_a_sparse_graph(sizes, across):
    model = planted(
        nx.gnm_random_graph(60, 70, 0), inside="0.1", across=across, sizes=sizes, pairs="unordered"
    )
    assert_agree(posterior(model), posterior(model, exact=True))


@pytest.mark.parametrize("engine", ENGINES)
def test_sure_edges_leave_only_the_two_cliques(engine):
    graph = graph_of(nx.disjoint_union(nx.complete_graph(9), nx.complete_graph(12)))
    model = Plsbm(graph, classes=2, pi=[[1, 0], [0, 1]], gamma=["1/3", "2/3"], pairs="unordered")
    answer, first = posterior(model, engine=engine, together=True), np.arange(21) < 9
    assert answer.log_evidence == pytest.approx(math.log((2**9 + 2**12) / 3**21))
    np.testing.assert_allclose(answer.marginals[:, 0], np.where(first, 8 / 9, 1 / 9))
    np.testing.assert_allclose(answer.together, np.equal.outer(first, first))


def test_a_large_empty_graph_has_a_binomial_sum():
    n, gaps = 600, (math.log1p(-0.01), math.log1p(-0.009))
    model = Lsbm(Graph(n), a=6, b="5.4", mu=[1], nu=[1], labels=[0] + [None] * (n - 1))
    others = np.arange(n)
    across = others * (n - others)
    logs = [math.log(math.comb(n - 1, j)) for j in range(n)] + across * gaps[1]
    logs += (math.comb(n, 2) - across) * gaps[0] - n * math.log(2)
    answer, evidence = posterior(model), np.logaddexp.reduce(logs)
    assert answer.log_evidence == pytest.approx(evidence, rel=1e-12)
    np.testing.assert_allclose(answer.marginals[1:, 1], np.exp(logs - evidence) @ others / (n - 1), 1e-9)


def test_pinned_nodes_cost_nothing():
    """Given all the others, one node's odds are a ratio of two joint probabilities."""
    graph, rng = nx.gnm_random_graph(3000, 30_000, 0), random.Random(0)
    rest = [rng.randrange(2) for _ in range(2999)]
    model = glass(graph, "0.4", labels=[None, *rest])
    first, second = model.score(np.array([[0, *rest], [1, *rest]]))
    (p, q), *_ = posterior(model).marginals
    assert q / p == pytest.approx(float((second - first).exp()), rel=1e-12)


def test_uneven_sizes_bring_a_dense_graph_within_reach():
    model = planted(nx.gnp_random_graph(40, 0.8, 0), sizes=[39, 1])
    floats, fractions = (
        posterior(model, engine="sweep", together=True),
        posterior(model, exact=True, together=True),
    )
    assert fractions.engine == "brute"
    assert_agree(floats, fractions)


@pytest.mark.parametrize(
    ("graph", "engine"), [(nx.complete_graph(24), "sweep"), (nx.grid_2d_graph(5, 8), "elimination")]
)
def test_auto_follows_the_structure(graph, engine):
    assert posterior(planted(graph)).engine == engine


@pytest.mark.parametrize(
    ("graph", "options", "words"),
    [
        (nx.complete_graph(48), {}, r"about [\d,]+ s; try a longer time limit"),
        (nx.complete_graph(80), {"time_limit": None}, "in 2 GB; try a smaller .* vem"),
        (nx.complete_graph(32), {"exact": True}, "try floats"),
        (nx.path_graph(2000), {"exact": True}, "digits; try floats"),
        (nx.path_graph(80), {"engine": "sweep"}, "try the engine auto"),
    ],
)
def test_what_is_out_of_reach_is_not_begun(graph, options, words):
    answer = posterior(planted(graph), **options)
    assert (answer.status, answer.marginals, answer.log_evidence) == ("stopped", None, None)
    assert re.search(words, answer.message)


@pytest.mark.parametrize("engine", [*ENGINES, "brute"])
def test_a_sum_that_is_cut_short_gives_no_figures(engine, monkeypatch):
    """Each look at the clock takes a second."""
    seconds, shown = itertools.count(), []
    monkeypatch.setattr(Clock, "elapsed", property(lambda _: next(seconds)))
    model = planted(DENSE, sizes=[9, 9])
    answer = posterior(model, engine=engine, time_limit=100, progress=shown.append)
    assert (answer.status, answer.engine, answer.marginals) == ("stopped", engine, None)
    assert "did not finish" in answer.message
    assert engine == "brute" or re.fullmatch(rf"{engine}: \d+% done", shown[-1])


@pytest.mark.parametrize(
    ("nodes", "options", "words"),
    [
        (3, {"engine": "cpsat"}, "engine: a posterior takes"),
        (3, {"engine": "sweep", "exact": True}, "works in floats"),
        (201, {"engine": "brute"}, "at most 200"),
        (5001, {"together": True}, "together: "),
    ],
)
def test_what_an_engine_cannot_do_is_refused(nodes, options, words):
    with pytest.raises(InputError, match=words):
        posterior(planted(nx.empty_graph(nodes)), **options)
