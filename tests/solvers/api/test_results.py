"""Results in a notebook, their remarks, and the record that repeats them."""

import json
import pickle
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

from lpsbm import solvers
from lpsbm.solvers import InputError, dlp, lp, network, plsbm_map, vem

GRAPH = nx.relabel_nodes(nx.barbell_graph(3, 0), dict(enumerate(["<b>", "b", "c", "d", "e", ("f", 1)])))
LABELS = {"<b>": "red", ("f", 1): "blue"}
PLSBM = {"pi": [[0.9, 0.1], [0.1, 0.9]], "gamma": [0.5, 0.5], "alpha": 0.9, "pairs": "unordered"}
CALLS = {
    "lp": {"lam": 1},
    "dlp": {"lam": "1/4"},
    "dlp_path": {"lam": (0, "3/4")},
    "plsbm_map": PLSBM,
    "plsbm_posterior": PLSBM | {"exact": True},
    "lsbm_map": {"a": 5, "b": 1},
    "lsbm_posterior": {"a": 5, "b": 1, "sizes": [(2, 4), (2, 4)]},
    "propagate": {"lam": 1},
    "vem": {},
    "belief_propagation": {"a": 5, "b": 1},
    "spectral": {"a": 5, "b": 1},
}
KARATE = network(nx.karate_club_graph(), weight=None)


@pytest.fixture(scope="module", params=CALLS)
def result(request):
    return getattr(solvers, request.param)(GRAPH, LABELS, time_limit=np.int64(60), **CALLS[request.param])


def test_each_has_an_assignment_and_an_array(result):
    assert result.assignment == dict(zip(GRAPH, ["red"] * 3 + ["blue"] * 3, strict=True))
    array = np.array(result)
    assert (array.shape, array.dtype, array.argmax(axis=1).tolist()) == ((6, 2), float, [1, 1, 1, 0, 0, 0])
    for name in {"scores", "marginals"} & set(result.fields()):
        assert np.array_equal(np.array(getattr(result, name)), array)
    assert pickle.loads(pickle.dumps(result)).assignment == result.assignment


def test_each_is_a_data_frame(result):
    pytest.importorskip("pandas")
    frame = result.to_pandas()
    assert list(frame["class"].items()) == list(result.assignment.items())
    assert frame["label"].isna().sum() == 4


def test_each_shows_and_draws_itself_with_names_as_text(result, tmp_path):
    page = ElementTree.fromstring(f"<div>{result._repr_html_()}</div>")
    assert result.status in "".join(page.itertext())
    assert page.find(".//table") is not None
    assert page.find(".//b") is None
    picture = result.draw(tmp_path / "result.svg")
    assert picture._repr_svg_() == (tmp_path / "result.svg").read_text("utf-8")
    assert ElementTree.fromstring(picture).tag.endswith("svg")


def test_an_answer_with_no_assignment_says_so():
    result = solvers.lsbm_map([(0, 1)], a=0, b=0)
    assert result.assignment is None
    assert "undefined" in result._repr_html_()
    with pytest.raises(InputError, match="undefined"):
        np.array(result)


def test_a_map_value_shows_as_a_number():
    result = plsbm_map(GRAPH, LABELS, **PLSBM)
    assert float(repr(result.value)) == result.fields()["log_joint"]
    assert f"{result.value:.2f}" == f"{float(result.value):.2f}"
    assert str(result.value) in repr(result)


@pytest.mark.parametrize("seed", range(4))
def test_what_vem_fits_goes_into_plsbm_map(seed):
    graph, labels = nx.gnp_random_graph(10, 0.4, seed), {0: "a", 1: "b", 2: "c", 3: "a"}
    fit = vem(graph, labels, starts=2)
    for fitted in (vars(fit.answer), json.loads(json.dumps(fit.fields()))):
        given = {name: fitted[name] for name in ("pi", "gamma", "alpha")}
        assert plsbm_map(graph, labels, pairs="unordered", **given).status == "solved"


def test_a_collapse_is_pointed_out_with_an_option_that_prevents_it():
    leaders = {0: "Hi", 33: "Officer"}
    (remark,) = dlp(KARATE, leaders, lam=1).remarks
    assert "32 of the 32 unlabeled nodes" in remark
    assert "--sizes 13..21,13..21" in remark
    assert dlp(KARATE, leaders, lam=1, sizes=[(13, 21), (13, 21)]).remarks == []
    assert dlp(KARATE, leaders, lam="1/100").remarks == []
    assert "for λ from 1/20 to 1 puts 32" in solvers.dlp_path(KARATE, leaders, lam=(0, 1)).remarks[0]


def test_a_class_with_no_labeled_node_is_named():
    result = lp(GRAPH, LABELS, lam=1, classes=["red", "green", "blue"])
    assert result.fields()["remarks"] == ["no labeled node is in the class green"]
    assert "green" in repr(result)
    assert solvers.bisection(GRAPH).remarks == []


def test_the_record_repeats_the_answer():
    first = dlp(KARATE, "club", lam=0.25, sizes=[(15, 19), (0, 34)], keep_labels=0.2, seed=3, time_limit=None)
    line = first.fields()
    assert (line["task"], line["seed"], len(line["labels"])) == ("dlp", 3, 7)
    assert line["parameters"] == {"sizes": [[15, 19], [15, 19]], "lambda": "1/4", "time_limit": "inf"}
    again = dlp(KARATE, line["labels"], lam="1/4", sizes=line["parameters"]["sizes"], classes=line["classes"])
    assert again.solutions == first.solutions


def test_the_digest_tells_graphs_apart_but_not_their_spellings():
    def digest(edges, **options):
        return solvers.bisection(edges, **options).fields()["digest"]

    edges = [("a", "b", 1), ("b", "c", 0.5), ("c", "d", 1)]
    assert digest(edges) == digest([("d", "c", 1), ("c", "b", "1/2"), ("a", "b", "1.0")])
    others = [
        digest(edges, weight=None),
        digest(edges, nodes="abcde"),
        digest([*edges[:2], ("c", "e", 1)]),
        digest([*edges[:2], ("a", "d", 1)]),
        digest([(u, v, 2 * weight) for u, v, weight in edges]),
        digest([("a", "b", 0.5), ("b", "c", 1), ("c", "d", 1)]),
    ]
    assert len({digest(edges), *others}) == 7


def test_a_stopped_answer_measures_gaps_from_its_start():
    rings = [(f"n{i}", f"n{(i + 2) % 40}") for i in range(40)]
    start = {f"n{i}": i % 2 for i in range(40)}
    found = solvers.bisection(rings, engine="brute", time_limit=0.01, start=start)
    assert (found.status, found.value, found.gap(start | {"n0": 1, "n1": 0})) == ("stopped", 0, 4)
    assert solvers.dlp_path(rings, classes=2, lam=(1, 2), start=start).status == "solved"


def test_each_field_is_an_attribute(result):
    for name, value in result.answer.fields().items():
        attribute = getattr(result, {"lambda": "lam"}.get(name, name))
        assert name not in ("log_joint", "pairs") or attribute == value


def test_sizes_that_would_not_prevent_a_collapse_are_not_offered():
    (remark,) = dlp(nx.path_graph(300), dict.fromkeys(range(100), "a") | {299: "b"}, lam=2).remarks
    assert remark.endswith("give sizes or ranges with --sizes (sizes= in Python)")


def test_a_seed_is_any_whole_number():
    lines = [lp(KARATE, "club", lam=1, keep_labels=0.5, seed=seed).fields() for seed in (3, np.int64(3))]
    assert lines[0] == lines[1]
    with pytest.raises(InputError, match="seed"):
        lp(KARATE, "club", lam=1, keep_labels=0.5, seed=None)


def test_classes_that_print_alike_keep_their_columns():
    pytest.importorskip("pandas")
    result = lp([(0, 1)], [1, "1"], lam=1)
    assert result.to_pandas().iloc[:, 2:].to_numpy().tolist() == np.array(result).tolist()


@pytest.mark.parametrize("high", ["5e-324", "1e-400", "1e400"])
def test_a_path_of_any_length_is_drawn(high):
    assert ElementTree.fromstring(solvers.dlp_path(GRAPH, LABELS, lam=(0, high)).draw()).tag.endswith("svg")
