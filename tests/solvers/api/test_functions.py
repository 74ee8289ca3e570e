"""The Python functions, on the user's objects and in the user's names."""

import pickle
from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import scipy.sparse

from lpsbm import solvers
from lpsbm.solvers import InputError, bisection, dlp, lp, lsbm_map, network, solve

EDGES = [(0, 1, 0.1), (1, 2, 2), (2, 3, 0.5)]
GRAPH = nx.Graph([(u, v, {"weight": w}) for u, v, w in EDGES])
MATRIX = nx.to_numpy_array(GRAPH)


@pytest.mark.parametrize(
    "graph",
    [
        GRAPH,
        GRAPH.to_directed(),
        nx.MultiGraph(GRAPH),
        GRAPH.edges(data=True),
        EDGES,
        EDGES[::-1],
        [*EDGES, (1, 0, "1/10"), (3, 3, 7)],
        np.array([*EDGES, (3, 3, 7)]),
        MATRIX,
        np.triu(MATRIX),
        MATRIX.astype(np.float32),
        scipy.sparse.csr_array(MATRIX),
        scipy.sparse.coo_matrix(MATRIX),
    ],
    ids=lambda graph: type(graph).__name__,
)
@pytest.mark.parametrize("labels", [{0: "a", 3: "b"}, ["a", None, None, "b"]])
def test_every_kind_of_graph_gives_the_same_answer(graph, labels):
    best = dlp(graph, labels, lam=1)
    assert (best.value, best.solutions) == (Fraction(6, 5), [{0: "a", 1: "b", 2: "b", 3: "b"}])


def test_weights_are_used_unless_turned_off():
    karate = nx.karate_club_graph()
    assert network(karate).graph.numerators.sum() == 231
    assert network(karate, weight=None).graph.numerators.sum() == 78
    with pytest.raises(InputError, match=r"block model has no weights.*weight=None"):
        solvers.vem(karate, "club")


def test_isolated_nodes_are_kept():
    assert len(bisection([("a", "b")], nodes="abcd").solutions[0]) == 4
    assert len(bisection(solvers.Graph(4, [(0, 1)])).solutions[0]) == 4
    assert len(dlp([(0, 1)], [0, None, 1], lam=1).solutions[0]) == 3


@pytest.mark.parametrize("labels", [[1, -1, -1, 0], np.array([1.0, -1, -1, 0])])
def test_minus_one_is_never_guessed(labels):
    with pytest.raises(InputError, match=r"could be a class, or the mark of an unlabeled node.*unlabeled="):
        lp(GRAPH, labels, lam=1)
    assert lp(GRAPH, labels, lam=1, unlabeled=-1).classes == [0, 1]
    assert lp(GRAPH, labels, lam=1, classes=[1, 0, -1]).argmax[1] == [-1]


def test_an_assignment_is_judged_in_the_users_names():
    best = dlp([("a", "b"), ("b", "c")], {"a": "x", "c": "y"}, lam="1/4", max_solutions=1)
    assert not best.complete
    assert best.is_optimal({"a": "x", "b": "x", "c": "y"})
    assert best.is_optimal([{"a"}, {"b", "c"}])
    assert best.gap(["x", "x", "x"]) == Fraction(1, 2)
    assert pickle.loads(pickle.dumps(best)).value == best.value


def test_edge_labels_follow_their_edges():
    edges = [("c", "d", "+"), ("b", "a", "+"), ("b", "c", "-")]
    laws = {"mu": {"+": 0.9, "-": 0.1}, "nu": {"-": 0.9, "+": 0.1}}
    best = lsbm_map(edges, {"a": 1}, a=2, b=2, classes=[1, -1], **laws)
    line = {"task": "lsbm_map", "nodes": 4, "edges": [[2, 3, 0], [1, 0, 0], [1, 2, 1]], "a": 2, "b": 2}
    line |= {"mu": [0.9, 0.1], "nu": [0.1, 0.9], "labels": [0, None, None, None]}
    assert best.solutions == [{"a": 1, "b": 1, "c": -1, "d": -1}]
    assert best.fields()["log_joint"] == solve(line)["log_joint"]


def test_hidden_labels_are_seeded_and_scored():
    graph, truth = nx.barbell_graph(10, 0), [0] * 10 + [1] * 10
    first, again, other = (lp(graph, truth, lam=1, keep_labels=0.5, seed=seed) for seed in (1, 1, 2))
    assert first.setting.hidden == again.setting.hidden != other.setting.hidden
    right = sum(first.argmax[node] == [truth[node]] for node in first.setting.hidden)
    assert first.accuracy == right / 10
    assert lp(nx.empty_graph(20), truth, lam=1, keep_labels=0.5).accuracy == 0


def test_an_answer_past_pythons_digit_limit_prints():
    best = dlp([(0, 1, 10**3000)], [0, 1], lam=-(10**3000))
    assert len(best.fields()["value"]) == 6002
    assert "solved" in repr(best)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dlp(GRAPH, {"0": "a"}, lam=1), "labels: the graph has no node '0'"),
        (lambda: dlp([("Ann", "Bob")], {"bob": "a"}, lam=1), "no node 'bob'; it has 'Bob'"),
        (lambda: dlp(GRAPH, "labels.csv", lam=1), r"read_labels\('labels.csv'"),
        (lambda: dlp(GRAPH, Path("labels"), lam=1), r"read_labels\('labels'"),
        (lambda: dlp(GRAPH, {0: "a", 1: "b"}, lam=1, sizes="2,2"), "sizes: expected a list"),
        (lambda: bisection(GRAPH, header=True), "header: it says how a file is read"),
        (lambda: dlp(GRAPH, ["a"], lam=1), "labels: expected 4 entries"),
        (lambda: dlp(GRAPH, "club", lam=1), "no node attribute 'club'"),
        (lambda: dlp(nx.Graph([(1, 0)]), ["a", "b"], lam=1), "numbers out of order"),
        (lambda: dlp([("a", "b")], ["x", "y"], lam=1), "give a dict"),
        (lambda: dlp(GRAPH, lam=1), "classes: no node has a label"),
        (lambda: dlp(GRAPH, {0: "a", 1: "b"}, lam=1, sizes={"a": 4}), "sizes: expected an entry for each"),
        (lambda: lp([("a", "b", -1)], {"a": 0}, lam=1), r"\('a', 'b'\) weighs -1"),
        (lambda: bisection([("a", "b", 1), ("b", "a", 2)]), r"\('a', 'b'\).*repeats="),
        (lambda: bisection([("a", "b", float("nan"))]), "finite number"),
        (lambda: bisection(np.array(EDGES)), "adjacency matrix or a list of edges"),
        (lambda: bisection(np.array([[0, 1], [1, 2]])), "adjacency matrix or a list of edges"),
        (lambda: bisection([[0, 1, 1], [1, 0, 0], [1, 0, 0]]), "adjacency matrix or a list of edges"),
        (lambda: bisection(scipy.sparse.coo_array((2, 3))), "square"),
        (lambda: bisection({0: [1]}), "graph: expected"),
        (lambda: bisection(None), "graph: expected"),
        (lambda: bisection([]), "has 0"),
        (lambda: dlp(nx.empty_graph(1001), range(1001), lam=1), "at most 1,000 classes"),
    ],
)
def test_a_mistake_gets_our_error(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_path_takes_the_options_that_the_messages_advise(tmp_path):
    path = tmp_path / "staff.csv"
    path.write_text("Person:Friend\nAnn:Bob\nBob:Cy\nCy:Dee\n")
    best = bisection(path, header=True, delimiter=":", format="edgelist")
    assert (list(best.nodes), best.value) == (["Ann", "Bob", "Cy", "Dee"], 1)


def test_labels_are_one_column_of_a_data_frame():
    frame = pytest.importorskip("pandas").DataFrame({"node": [0, 3], "class": ["a", "b"]})
    with pytest.raises(InputError, match="one column"):
        dlp(GRAPH, frame, lam=1)
    assert dlp(GRAPH, frame.set_index("node")["class"], lam=1).classes == ["a", "b"]


def test_a_share_may_be_a_percentage():
    assert lp(GRAPH, ["a", "a", "b", "b"], lam=1, keep_labels="25%").fields()["hidden"] == 3


def test_an_option_of_another_task_is_not_ignored():
    with pytest.raises(TypeError, match="exact"):
        bisection(GRAPH, exact=True)
