"""A file gives the graph that was saved, or a refusal whose advice leads to that graph."""

import ast
import io
import json
import re
import shlex
import zipfile
from fractions import Fraction
from itertools import combinations, permutations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from lpsbm.solvers import InputError, dlp, network, read, read_labels

NAMINGS = [
    list("012345678"),
    list("123456789"),
    [str(10 * i + 7) for i in range(9)],
    list("abcdefghk"),
    [f"node{i}" for i in range(9)],
    ["Ann", "Bob", "Zoë", "José", "O'Neil", "Søren", "Eve", "Fay", "Gus"],
]


@st.composite
def graphs(draw):
    names = draw(st.sampled_from(NAMINGS))[: draw(st.integers(2, 9))]
    weights = draw(st.sampled_from([[1], [1, 2, 3], [-1, 1], [0.5, 2.25, 7]]))
    graph = nx.Graph()
    graph.add_nodes_from(names)
    for i, pair in enumerate(draw(st.permutations(list(combinations(names, 2))))):
        if not i or draw(st.booleans()):
            graph.add_edge(*pair, weight=draw(st.sampled_from(weights)))
    return graph


def triples(graph):
    return [list(edge) for edge in graph.edges(data="weight")]


def pairs(graph):
    return [list(edge) for edge in graph.edges]


def entries(graph):
    return [[graph[u].get(v, {"weight": 0})["weight"] for v in graph] for u in graph]


def beside(names, rows):
    return [[name, *row] for name, row in zip(names, rows, strict=False)]


def connected(graph):
    return graph.subgraph(node for node in graph if graph[node])


def plain(graph):
    return nx.Graph(pairs(graph))


def numbered(graph):
    return nx.relabel_nodes(graph, {node: str(i) for i, node in enumerate(graph, 1)})


def unweighted(graph):
    return nx.Graph({node: list(graph[node]) for node in graph})


STYLES = {  # The rows of a table, and the graph that they hold.
    "pairs": (pairs, plain),
    "triples": (triples, connected),
    "header": (lambda g: [["Source", "Target", "Weight"], *triples(g)], connected),
    "other header": (lambda g: [["Von", "Nach", "Wert"], *triples(g)], connected),
    "row numbers": (lambda g: [["", "u", "v", "weight"], *beside(range(999), triples(g))], connected),
    "R table": (lambda g: [["Von", "Nach", "Wert"], *beside(range(2, 999, 3), triples(g))], connected),
    "unknown words": (lambda g: [["Von", "Nach"], *pairs(g)], plain),
    "id column": (lambda g: [["id", "user", "friend"], *beside(range(1, 99), pairs(g))], plain),
    "times": (lambda g: [[*row, 1700000000 + i] for i, row in enumerate(pairs(g))], plain),
    "counts": (lambda g: [[len(g), g.size()], *pairs(numbered(g))], lambda g: unweighted(numbered(g))),
    "biq mac": (lambda g: [[len(g), g.size()], *triples(numbered(g))], numbered),
    "bare matrix": (entries, numbered),
    "matrix with a top": (lambda g: [list(g), *entries(g)], nx.Graph),
    "matrix with a side": (lambda g: beside(g, entries(g)), nx.Graph),
    "pandas matrix": (lambda g: [["", *g], *beside(g, entries(g))], nx.Graph),
    "R matrix": (lambda g: [list(g), *beside(g, entries(g))], nx.Graph),
    "upper triangle": (lambda g: [["name", *g], *beside(g, np.triu(entries(g)).tolist())], nx.Graph),
    "neighbours": (lambda g: [[node, *g[node]] for node in g], unweighted),
}


def advice(error):
    """The keywords of each way out that a message offers."""
    calls = [
        ast.parse(f"f({text})").body[0].value
        for text in re.findall(r"\((\w+=[^ ][^()]*) in Python\)", str(error))
    ]
    return [{word.arg: ast.literal_eval(word.value) for word in call.keywords} for call in calls]


def outcomes(path, **options):
    """The network; or after a refusal, all those to which its advice leads."""
    try:
        return [read(path, **options)]
    except InputError as error:
        ways = [options | way for way in advice(error) if not way.keys() <= options.keys()]
        return [found for way in ways for found in outcomes(path, **way)]


def facts(graph):
    if not isinstance(graph, nx.Graph):
        return set(graph.nodes), {frozenset([graph.nodes[u], graph.nodes[v]]): w for u, v, w in graph.graph}
    return set(graph), {frozenset([u, v]): Fraction(w) for u, v, w in graph.edges(data="weight", default=1)}


@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=40)
@given(
    graph=graphs(),
    delimiter=st.sampled_from([",", ";", "\t", " ", ", "]),
    ending=st.sampled_from(["\n", "\r\n", ";\n"]),
    top=st.sampled_from(["", "# saved today\n", "Friendships\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    name=st.sampled_from(["g.txt", "g.csv", "g.mtx", "g.net", "g.gml"]),
)
def test_a_saved_graph_is_read_back_or_asked_about(
    save, style, graph, delimiter, ending, top, encoding, name
):
    rows, meant = STYLES[style]
    if style == "neighbours":  # It is written with spaces, and a title would be one more node.
        delimiter, top = " ", ""
    text = top + "".join(delimiter.join(map(str, row)) + ending for row in rows(graph))
    assert facts(meant(graph)) in map(facts, outcomes(save(text.encode(encoding), name))), text


@pytest.mark.parametrize(
    "style",
    sorted(STYLES.keys() - {"id column", "R table", "unknown words", "times", "counts", "neighbours"}),
)
@pytest.mark.parametrize(
    "graph", [nx.karate_club_graph(), nx.les_miserables_graph()], ids=["numbers", "names"]
)
def test_an_ordinary_file_needs_no_option(load, style, graph):
    rows, meant = STYLES[style]
    graph = nx.relabel_nodes(graph, str)
    assert facts(load("".join(",".join(map(str, row)) + "\n" for row in rows(graph)))) == facts(meant(graph))


def npz():
    scipy.sparse.save_npz(file := io.BytesIO(), scipy.sparse.csr_array([[0, 2, 0], [2, 0, 1], [0, 1, 0]]))
    return file.getvalue()


def gexf(declared, nodes, edge=""):
    return (
        f"<gexf><graph>{declared}<nodes>{nodes}<node id='2' label='b'/></nodes>"
        f"<edges><edge source='1' target='2' weight='9'>{edge}</edge></edges></graph></gexf>"
    )


def spelled(found):
    """As in "a-b b-c:2 d", where d is isolated."""
    edges = [f"{found.nodes[u]}-{found.nodes[v]}" + (f":{w}" if w != 1 else "") for u, v, w in found.graph]
    return " ".join(edges + [name for i, name in enumerate(found.nodes) if i not in found.graph.ends])


NODE = "<node id='1' label='a'/>"
WEIGHT = "<attributes class='edge'><attribute id='w' title='Weight'/></attributes>"
GML = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 %s ] ]"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1\t0;\n2\t0;\n2\t1;\n", "0-1 0-2 1-2"),
        (",p,q,r\nr,0,0,0\np,0,1,2\nq,1,-\n", "r-p:2 p-q"),
        (",p,q,r\np,,TRUE,\nq,,,FALSE\nr\n", "p-q r"),
        (";p;q\np;0;1,5\nq;1,5;0\n", "p-q:3/2"),
        ("Name,p,q,r,s\np,,,,\nq,,,2,\nr,,2,,\ns,,,,\n", "q-r:2 p s"),
        ('"","V1","V2","V3","V4"\n"1",0,2,0,0\n"2",2,0,0,0\n"3",0,0,0,1\n"4",0,0,1,0\n', "1-2:2 3-4"),
        (",1,2,x\n1,0,1,0\n2,1,0,3\nx,0,3,0\n", "1-2 2-x:3"),
        ("a b c\na 0\nb 1 0\nc 0 2 0\n", "a-b b-c:2"),
        ("graph theory {}\n", "graph-theory"),
        ("0 7 4 2\n7 0 5 7\n4 5 0 0\n2 7 0 0\n", "1-2:7 1-3:4 1-4:2 2-3:5 2-4:7"),
        ("4 2\n1 2 -3\n2 3 1\n", "1-2:-3 2-3 4"),
        ("c a path\np edge 4 2\ne 1 2\ne 2 3\n", "1-2 2-3 4"),
        ("p sp 2 2\na 1 2 5\na 2 1 5\n", "1-2:5"),
        ("3 2\n2\n1 3\n2\n", "1-2 2-3"),
        ("2 1 10 0\n7 2\n7 1\n", "1-2"),
        (npz(), "0-1:2 1-2"),
        ("% bip unweighted\n1 1\n2 1\n", "row 1-column 1 row 2-column 1"),
        ("A path\n\n*Vertices 3\n*Arcslist\n2 1 -3\n", "1-2 2-3"),
        ("*Vertices 3 1\n*Matrix\n2 1\n", "1-2:2 1-3"),
        ("*Vertices 2\n*Edges\n1 2 w 5 c Red\n", "1-2"),
        ("%%MatrixMarket matrix coordinate unsigned-integer symmetric\n2 2 1\n2 1 3\n", "1-2:3"),
        ("from,to,value\n1,2,3\n", "1-2:3"),
        (GML % "value 3", "1-2:3"),
        (GML % "value 3 weight 4", "1-2:4"),
        (GML % "score 3 year 2020", "1-2:3"),
        (GML % 'value "friend"', "1-2"),
        (gexf(WEIGHT, NODE, "<attvalues><attvalue for='w' value='2' start='1'/></attvalues>"), "a-b:2"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_file_with_one_reading(load, content, expected):
    assert spelled(load(content)) == expected


CHANGING = "<attvalue for='w' value='2' start='10'/><attvalue for='w' value='5' start='9'/>"
QUESTIONS = [  # A file, the cause, and the graph that each piece of advice gives.
    ("3 2\n1 2\n1 3\n", "counts the nodes", ["1-2 1-3 2-3", "1-2 1-3"]),
    ("0,1\n7,8\n8,9\n", "header", ["0-1 7-8 8-9", "7-8 8-9"]),
    ("id,user,friend\n1,7,8\n2,8,9\n", "columns 2 and 3", ["1-7:8 2-8:9", "7-8 8-9"]),
    ("X,from,to\n1,7,8\n2,8,9\n", "the rows' numbers", ["7-8 8-9:2", "7-8 8-9"]),
    ("1 2 1700000000\n", "could be times", ["1-2:1700000000", "1-2"]),
    (",x1,x2\nann,1,1\nbob,0,1\ncy,0,0\n", "two-mode", [None, "ann-x1 ann-x2 bob-x2 cy"]),
    ("a b c\nb\nc\n", "adjacency list", ["a-b a-c"]),
    (
        '*Vertices 3\n*Edges :1 "is fond of"\n1 2\n*Edges :2 "no"\n2 3\n',
        "relations",
        ["1-2 3", "1-2 2-3", "1-2 2-3"],
    ),
    (GML % "value 3 strength 4", "more than one column", ["1-2:3", "1-2:4", "1-2"]),
    (gexf(WEIGHT, NODE, f"<attvalues>{CHANGING}</attvalues>"), "change over time", ["a-b:5", "a-b:2", "a-b"]),
    (",A,B,C,D\na,0,1,0,0\nb,1,0,0,0\nc,0,0,0,1\nd,0,0,1,0\n", "the same names", ["a-b c-d"]),
    ("a b c\nb a c\nc a b\n", "neighbours", [None, "a-b a-c b-c"]),
    ("a b x\n", "expected a finite number", ["a-b"]),
    ("a,b\nx,y\ny,z\n", "header", ["a-b x-y y-z", "x-y y-z"]),
    ("s t\na b\nb c\n", "header", ["s-t a-b b-c", "a-b b-c"]),
    ("source,target\nsource,a\n", "header", ["source-target source-a", "source-a"]),
    ("0 1\n5 6\n6 7\n", "header", ["0-1 5-6 6-7", "5-6 6-7"]),
    ("0,1\n3,4\n0,3\n1,4\n", "header", ["0-1 0-3 1-4 3-4", "0-3 1-4 3-4"]),
    ("0 1 2\n1 2 3\n", "edge_index", ["0-1:2 1-2:3"]),
    ("1.0 2.0 3.0\n2.0 3.0 1.0\n", "edge_index", ["1.0-2.0:3 2.0-3.0"]),
    ("# a\nb 2\nc 3\n", "LGL", ["b-2 c-3"]),
    ("# 0\n1 5\n# 2\n3 7\n", "LGL", ["1-5 3-7"]),
    ("1 1\n1 0\n", "adjacency matrix", ["0-1", "1-2"]),
    ("0.9 0.5\n0.5 0.8\n", "adjacency matrix", ["0.9-0.5 0.5-0.8", "1-2:1/2"]),
    ("0\n1 0\n2 0 1\n", "one triangle", ["0-1 0-2 1-2"]),
]


@pytest.mark.parametrize(("text", "cause", "expected"), QUESTIONS, ids=[case[1] for case in QUESTIONS])
def test_the_advice_of_a_question_works(lpsbm, save, text, cause, expected):
    path = save(text)
    with pytest.raises(InputError, match=cause) as refusal:
        read(path)
    flags = re.findall(r"(--[^()]*) \(\w+=[^ ]", str(refusal.value))
    for way, typed, graph in zip(advice(refusal.value), flags, expected, strict=True):
        if graph:
            assert spelled(found := read(path, **way)) == graph
            assert lpsbm("inspect --json", path, *map(Path, shlex.split(typed))).json["edges"] == len(
                found.graph.ends
            )


@pytest.mark.parametrize("delimiter", " ,\t")
@pytest.mark.parametrize("names", ["0123", "1234", "abcd", "ABCD"])
@pytest.mark.parametrize("ends", ["01 12", "01 12 23", "01 12 20", "01 02 12", "01 12 02"])
@pytest.mark.parametrize("weights", [[], [1, 1, 1], [5, 7, 2], [0.5, 1, 2.5]])
def test_a_typed_path_or_triangle_needs_no_option(load, delimiter, names, ends, weights):
    rows = [[names[int(u)], names[int(v)], *weights[e : e + 1]] for e, (u, v) in enumerate(ends.split())]
    found = load("".join(delimiter.join(map(str, row)) + "\n" for row in rows))
    assert facts(found)[1] == {frozenset(row[:2]): row[2] if weights else 1 for row in rows}


@pytest.mark.parametrize("format", [None, "matrix"])
@pytest.mark.parametrize(
    "text", ["0\n1 0\n0 1 0\n1 0 1 0\n", "0 1 1\n0 1\n0\n", "a\nb 1\nc 0 2\n", "a b c\na 0 1 0\nb 0 2\nc 0\n"]
)
def test_a_triangle_of_a_matrix_is_named(load, text, format):
    with pytest.raises(InputError, match=r"one triangle.*fill it up with zeros"):
        load(text, format=format)


@pytest.mark.parametrize("text", ["1 2 3\n4 5 6\n7 8 9\n", "1 .5 .2\n.4 1 .3\n.2 .1 1\n"])
def test_a_bare_square_that_is_no_usual_edge_list_is_asked_about(load, text):
    with pytest.raises(InputError, match="for an adjacency matrix"):
        load(text)


@pytest.mark.parametrize(
    ("text", "graph"), [("4,1,2\n7,2,3\n", "1-2 2-3"), ("1,2,3\n2,3,4\n3,4,5\n4,5,6\n", "2-3 3-4 4-5 5-6")]
)
def test_a_short_index_column_is_asked_about(save, text, graph):
    with pytest.raises(InputError, match="columns 2 and 3"):
        read(path := save(text))
    assert graph in map(spelled, outcomes(path))


def archive(name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
        packed.writestr(name, "1 2\n")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (archive("xl/workbook.xml"), "a workbook"),
        (archive("edges.txt"), "an archive"),
        (archive("edge_index.npy"), "a NumPy archive"),
        (b"\x1f\x8b\x08\x00", "gzip data"),
        ("graph G {\n a -- b\n}", "DOT"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 5\n", "a Git LFS pointer"),
        ("<!DOCTYPE html><html>", "a web page"),
        ("nodedef>name\na\nedgedef>node1,node2\n", "GDF"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_another_format_is_named(load, content, name):
    with pytest.raises(InputError, match=f"looks like {name}"):
        load(content)


def matlab():
    scipy.io.savemat(file := io.BytesIO(), {"A": nx.to_numpy_array(nx.path_graph(4))})
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.dl", "DL n=4\nformat = edgelist1\ndata:\n1 2\n2 3\n3 4\n"),
        ("g.lgl", "# a\nb\n# c\nb\nd\n"),
        ("g.txt", "#save.py\n# GMT Mon\n# \na 1\nb {}\nb 1\nc {}\nc 1\nd {}\nd 0\n"),
        ("lgl.txt", "# a\nb 2\n# b\nc 3\n# c\nd 1\n"),
        ("g.txt", "# a\nb 2\n# c\nb 3\nd 1\n"),
        (
            "lists.json",
            json.dumps(
                {
                    "graph": {"tags": []},
                    "nodes": [{"id": [i, 0], "at": [0, i], "club": None, "more": {}} for i in range(4)],
                    "edges": [
                        {"source": [i, 0], "target": [i + 1, 0], "weight": weight, "years": [1]}
                        for i, weight in enumerate([1, 2.5, 3])
                    ],
                }
            ),
        ),
        ("g.g6", "Ch\n"),
        ("g.s6", ":Cdv\n"),
        (
            "g.gw",
            "LEDA.GRAPH\nstring\nint\n-2\n"
            "4\n|{a}|\n|{b}|\n|{c}|\n|{d}|\n3\n1 2 0 |{}|\n2 3 0 |{}|\n3 4 0 |{}|\n",
        ),
        (
            "g.json",
            json.dumps(nx.node_link_data(nx.path_graph(4), edges="links")),
        ),
        ("g.mat", matlab()),
    ],
    ids=lambda value: str(value)[:8],
)
def test_the_advised_conversion_works(save, tmp_path, monkeypatch, name, content):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="convert it") as refusal:
        read(path := save(content, name))
    code = re.search("`(.*)`", str(refusal.value))[1]
    if "igraph" in code:
        pytest.importorskip("igraph")
    exec(code, {"FILE": str(path), "VARIABLE": "A"})
    [new] = tmp_path.iterdir()
    assert nx.is_isomorphic(nx.Graph(read(new).graph.ends.tolist()), nx.path_graph(4))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_short_file_keeps_its_letters(load, encoding):
    names = ["José", "Zoë", "Ægir", "O’Neil", "€", "É", "Œuvre", "Straße"]
    for pair in permutations(names if encoding == "cp1252" else [*names, "节点", "Ж", "α"], 2):
        assert load(f"{pair[0]},{pair[1]}".encode(encoding)).nodes == list(pair)


def test_partitions_are_classes(load, save):
    network_text = '*Vertices 3\n1 "c"\n2 "b"\n3 "a"\n*Edges\n1 2\n'
    partition = "*Vertices 3\n2\n1\n9999998\n"
    assert load(f"*Network n\n{network_text}*Partition side\n{partition}").attributes["side"] == [
        "2",
        "1",
        None,
    ]
    assert read_labels(save(partition, "p.clu"), load(network_text).nodes) == {"c": "2", "b": "1", "a": None}
    with pytest.raises(InputError, match="values for 3 nodes, but the graph has 2"):
        read_labels(save(partition, "p.clu"), "ab")


def test_an_attribute_is_the_nodes_own_and_of_one_time(load):
    port = "<node id='a'><data key='k'>own</data><port name='p'><data key='k'>port</data></port></node>"
    nested = "<node id='b'><graph><data key='k'>inner</data></graph></node>"
    assert load(f"<graphml><graph>{port}{nested}</graph></graphml>").attributes["k"] == ["own", None]

    declared = "<attributes class='node'><attribute id='w' title='%s'/></attributes>"
    node = "<node id='1' label='a'><attvalues>%s</attvalues></node>"
    found = load(gexf(declared % "club", node % CHANGING))
    assert ("club" in found.attributes, found.attributes["club@latest"]) == (False, ["2", None])
    found = load(gexf(declared % "label", node % "<attvalue for='w' value='red'/>"))
    assert (found.nodes, found.attributes["label"]) == (["a", "b"], ["red", None])


def test_a_skew_symmetric_matrix_has_both_signs(load):
    text = "%%MatrixMarket matrix array real skew-symmetric\n3 3\n2\n0\n-5\n"
    assert spelled(load(text, repeats="max")) == "1-2:2 2-3:5"


def test_an_edge_index_is_a_row_of_sources_above_a_row_of_targets():
    index = np.array([[0, 1, 2, 3], [1, 2, 3, 4]])
    for given_index in (index, index.tolist(), tuple(index)):
        assert network(given_index).graph.rows() == [[0, 1], [1, 2], [2, 3], [3, 4]]
    for short in (index[:, :3], index[:, :3].tolist(), tuple(index[:, :3])):
        with pytest.raises(InputError, match="could be an edge_index or two edges") as refusal:
            network(short)
        ways = re.findall(r"\[.*?\]", str(refusal.value))
        graphs = [network(ast.literal_eval(way)).graph.rows() for way in ways]
        assert graphs == [[[0, 1], [1, 2], [2, 3]], [[0, 1, "2"], [1, 2, "3"]]]
    assert network([[0, 1, 5], [1, 2, 7]]).graph.rows() == [[0, 1, "5"], [1, 2, "7"]]


@pytest.mark.parametrize("other", ["dark RED", "darkred", "dark  red "])
def test_classes_that_differ_only_in_case_or_spacing_are_pointed_out(other):
    [note] = dlp([(0, 1)], ["dark red", other], lam=1).fields()["network"]["notes"]
    assert "'dark red'" in note
    assert repr(other) in note


@pytest.mark.parametrize(
    "write", [nx.write_gml, nx.write_graphml, nx.write_gexf, nx.write_pajek, nx.write_edgelist]
)
@pytest.mark.parametrize(
    ("graph", "width"),
    [
        (nx.karate_club_graph(), 10),
        (nx.petersen_graph(), 5),
        (nx.hypercube_graph(4), 8),
        (nx.complete_graph(7), 12),
    ],
)
def test_a_file_gives_its_known_bisection_width(lpsbm, tmp_path, write, graph, width):
    write(nx.convert_node_labels_to_integers(nx.Graph(graph.edges)), tmp_path / "graph")
    assert lpsbm("solve bisection --json --graph", tmp_path / "graph").json["value"] == str(width)
