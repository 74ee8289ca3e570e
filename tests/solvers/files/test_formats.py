"""Random graphs, written by other programs where there is one, read back whole and damaged."""

import contextlib
import csv
import io
import json
import random
from fractions import Fraction

import networkx as nx
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

from lpsbm.solvers import InputError, limits, read_labels, solve

NAMES = ["007", "7", "NA", "Zoë", "a b", "a,b;c", "<&>", "=1+1", "节点", "-1", "1.0", "R&D&copy", "x"]
WEIGHTS = st.one_of(st.integers(1, 10**15), st.floats(-1e20, 1e20, allow_subnormal=False).filter(bool))


@st.composite
def graphs(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=7, unique=True))
    graph = nx.Graph()
    graph.add_nodes_from((name, {"club": draw(st.sampled_from(NAMES))}) for name in names)
    for i, pair in enumerate(nx.complete_graph(names).edges):
        if not i or draw(st.booleans()):
            graph.add_edge(*pair, weight=draw(WEIGHTS))
    return graph


def written(write, graph):
    write(file := io.BytesIO(), graph)
    return file.getvalue()


def table(delimiter):
    def write(graph):
        rows = [("source", "target", "weight"), *graph.edges(data="weight"), *((v, v, 1) for v in graph)]
        csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
        return file.getvalue().encode()

    return write


def metis(graph):
    number = {node: i for i, node in enumerate(graph, 1)}
    rows = [" ".join(f"{number[v]} {edge['weight']}" for v, edge in graph[u].items()) for u in graph]
    return "\n".join([f"{len(graph)} {graph.size()} 1", *rows, ""]).encode()


def by_networkx(write):
    return lambda graph: written(lambda file, graph: write(graph, file), graph)


def pajek(graph):
    return by_networkx(nx.write_pajek)(nx.Graph(graph))


def market(dense):
    def write(graph):
        matrix = nx.to_numpy_array(graph) if dense else nx.to_scipy_sparse_array(graph, dtype=float)
        return written(scipy.io.mmwrite, matrix)

    return write


WRITERS = {
    "spaces.txt": table(" "),
    "tabs.tsv": table("\t"),
    "commas.csv": table(","),
    "semicolons.csv": table(";"),
    "graph.gml": by_networkx(nx.write_gml),
    "graph.graphml": by_networkx(nx.write_graphml),
    "graph.gexf": by_networkx(nx.write_gexf),
    "graph.net": pajek,
    "graph.graph": metis,
    "sparse.mtx": market(False),
    "dense.mtx": market(True),
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=40)
@given(graph=graphs())
def test_a_written_graph_reads_back(load, edges, name, graph):
    found = load(WRITERS[name](graph), name)
    if name.endswith((".graph", ".mtx")):
        graph = nx.relabel_nodes(graph, {node: str(i) for i, node in enumerate(graph, 1)})
    assert sorted(found.nodes) == sorted(graph)
    assert edges(found) == {tuple(sorted([u, v])): Fraction(str(w)) for u, v, w in graph.edges(data="weight")}
    if name.endswith(("ml", "gexf")):
        assert dict(zip(found.nodes, found.attributes["club"], strict=True)) == dict(graph.nodes(data="club"))


JUNK = [
    *(bytes([byte]) for byte in b'\0\xff\n\r\t ,;"[]{}<>&#%*-0/.'),
    b"9" * 5000,
    b"1e999999999",
    b"\xc2\xb2",
]


def damaged(data, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 0, 1, 1, 5, 30, len(data)])
        piece = rng.choice([b"", rng.choice(JUNK), data[rng.randrange(len(data) + 1) :][: rng.randrange(30)]])
        data = data[:start] + piece + data[end:]
    return data


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_gives_a_graph_or_our_error(load, name):
    graph = nx.Graph([("1", "a b", {"weight": 1.5}), ("a b", "é", {"weight": 2}), ("é", "4", {"weight": 3})])
    data, rng, read = WRITERS[name](graph), random.Random(name), 0
    for _ in range(500):
        with contextlib.suppress(InputError):
            read += bool(json.dumps(load(damaged(data, rng), name).fields()))
    assert 0 < read < 500


@pytest.mark.parametrize(
    "data", [b"node,class\n1,a\n2,\n3,b\n", b"1 a\n2 b\n", b",id,x,club\n0,1,5,a\n1,2,6,b\n"]
)
def test_a_damaged_label_file_gives_labels_or_our_error(save, data):
    rng, read = random.Random(data), 0
    for _ in range(500):
        with contextlib.suppress(InputError):
            read += bool(
                read_labels(save(damaged(data, rng)), "123", column=rng.choice([None, None, "2", "club"]))
            )
    assert 0 < read < 500


GRAPH = {"nodes": 3, "edges": [[0, 1], [1, 2, 1]]}
PLSBM = {
    "classes": 2,
    "labels": [0, None, 1],
    "pi": [[0.5, 0], [0, 1]],
    "gamma": ["1/3", "2/3"],
    "alpha": 0.9,
}
LSBM = {"edges": [[0, 1, 0], [1, 2, 1]], "a": 2, "b": 1, "mu": [0.5, 0.5], "nu": [0.1, 0.9], "sizes": [2, 1]}
PROBLEMS = {
    "lp": {"classes": 2, "labels": [0, None, 1], "lambda": 0.5},
    "dlp": {"classes": 2, "labels": [0, None, 1], "lambda": "-3/2", "sizes": [2, 1]},
    "bisection": {},
    **dict.fromkeys(["plsbm_map", "plsbm_posterior"], PLSBM | {"pairs": "unordered"}),
    **dict.fromkeys(["lsbm_map", "lsbm_posterior"], LSBM),
}
VALUES = [
    None,
    True,
    -1,
    0,
    1,
    2,
    0.5,
    "x",
    "",
    "1/0",
    "1e-3999",
    10**400,
    [],
    [[]],
    [None],
    {},
    [[0, 1]] * 2,
]


def changed(value, rng):
    if not isinstance(value, dict | list) or not value or rng.random() < 0.2:
        return rng.choice(VALUES)
    copy, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = changed(value[key], rng)
    return copy


@pytest.mark.parametrize("task", PROBLEMS)
def test_a_damaged_problem_line_gets_an_answer_line(task):
    problem, rng = {"task": task} | GRAPH | PROBLEMS[task], random.Random(task)
    lines = [damaged(json.dumps(problem).encode(), rng) for _ in range(200)]
    lines += [json.dumps(changed(problem, rng)) for _ in range(300)]
    answers = [solve(line, time_limit=1) for line in lines]
    assert {"solved", "error"} <= {answer["status"] for answer in answers}
    assert all(answer["message"] for answer in answers if answer["status"] != "solved")
    json.dumps(answers, allow_nan=False)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.gml",
            'Creator "x"\ngraph [ node [ id 1 label "é" ] node [ id 2 ]'
            " edge [ source 1 target 2 weight 1e-3 ]"
            " edge [ source 2 target 1 weight 0.001 graphics [ weight 5 ] ] ]",
            {("1", "2"): Fraction(1, 1000)},
        ),
        (
            "a.net",
            '*Vertices 4\n1 "a"\n2 "a"\n*Arcs\n1 2 1\n*Edges\n3 2 1 c Red\n*Edgeslist\n4 1 2\n',
            {("1", "2"): 1, ("2", "3"): 1, ("1", "4"): 1, ("2", "4"): 1},
        ),
        ("a.net", "*Vertices 2\n*Matrix\n0 2.5\n0 0\n", {("1", "2"): Fraction(5, 2)}),
        ("a.graph", "% weights on nodes\n3 1 011\n9 2 4\n9 1 4\n9\n", {("1", "2"): 4}),
        (
            "a.mtx",
            f"%%MatrixMarket matrix coordinate integer general\n3 3 2\n1 2 {10**19 + 1}\n2 3 0\n",
            {("1", "2"): 10**19 + 1},
        ),
        (
            "a.xml",
            '<g:graphml xmlns:g="x"><g:key id="d" for="edge" attr.name="weight">'
            "<g:default>0.1</g:default></g:key>"
            '<g:graph><g:node id="a"/><g:node id="b"/><g:edge source="a" target="b"/></g:graph></g:graphml>',
            {("a", "b"): Fraction(1, 10)},
        ),
    ],
)
def test_forms_that_the_usual_readers_get_wrong(load, edges, name, text, expected):
    assert edges(load(text, name)) == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.gml", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "'2', which is not among the nodes"),
        ("a.gml", "graph [ node [ id 1 ] node [ id 1 ] ]", "declared twice"),
        ("a.gml", "graph [ node [ id 1 ]", "cut short"),
        ("a.gml", "graph [" + " a [" * 100_000, "nested at most 100"),
        ("a.graphml", "<graphml>" + "<a>" * 100_000, "nested at most 100"),
        ("a.graphml", '<!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>', "entities"),
        ("a.graph", "3 2\n2\n1 3\n\n", "line 3: node 2 lists 3, but 3 does not list it back"),
        ("a.graph", "99999999999 0\n", "line 1: the number of nodes"),
        ("a.net", "*Vertices 99999999999\n", "line 1: the number of nodes"),
        ("a.net", "*Vertices 2\n*Edges\n1 3\n", "line 3: a node's number"),
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "declares 2 entries"),
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n0 1\n", "line 4: a node's"),
        ("a.mtx", "%%MatrixMarket matrix array real general\n9999999 9999999\n1\n", "declares"),
        ("a.txt", "a b 1e999999999\n", "line 1: weight.*4,000 digits"),
        ("a.txt", "1 " * 20_000, "10,000 columns"),
        ("a.txt.gz", "not compressed", "cannot read it"),
    ],
    ids=lambda value: value[:30],
)
def test_broken_files_and_files_past_a_limit_are_refused(load, name, text, message):
    with pytest.raises(InputError, match=message):
        load(text, name)


def test_a_file_past_the_limit_is_refused_by_its_size(save):
    with (path := save("")).open("r+b") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="at most 1,073,741,824 bytes"):
        read_labels(path, [])
    path.unlink()
