"""Public networks, straight from their files."""

import pytest

from lpsbm.solvers import read

COUNTS = [
    ("karate_gt.gml", "--label-attr gt", 34, 78, 2),
    *((f"karate.{suffix}", "", 34, 78, 0) for suffix in ("gml", "graphml", "graph", "mtx")),
    ("karate.gexf", "--label-attr club", 34, 78, 2),
    ("zachary.net", "", 34, 78, 0),
    ("out.moreno_lesmis", "", 77, 254, 0),
    ("dolphins.edges", "--labels dolphins.clusters", 62, 159, 2),
    ("polbooks.gml", "--label-attr value", 105, 441, 3),
    ("football_616_original.gml", "--label-attr value", 115, 613, 12),
    ("polblogs.gml", "--label-attr value", 1490, 16715, 2),
    ("polblogs.graph", "", 1490, 16715, 0),
    ("email-Eu-core.txt", "--labels email-Eu-core-department-labels.txt", 1005, 16064, 42),
    ("cora.cites", "", 2708, 5278, 0),
    ("cora_gt.gml", "--label-attr gt", 2708, 5278, 7),
    ("polbooks_edges.csv", "", 105, 441, 0),
    ("football.mtx", "", 115, 613, 0),
    ("polBooks.paj", "--label-attr position", 105, 441, 3),
    ("StudentGov.net", "--labels StudentGov.clu", 11, 32, 3),
    ("divorce.net", "", 59, 225, 0),
    ("SupremeCourt.net", "--edge-labels relation", 35, 234, 0),
    ("celegansneural.gml", "--repeats sum", 297, 2148, 0),
    ("gephi_matrix.csv", "", 5, 3, 0),
    ("dynamicedgeweight.gexf", "--weight weight@latest", 2, 1, 0),
]


@pytest.fixture(autouse=True)
def networks(data, monkeypatch):
    monkeypatch.chdir(data / "networks")
    return data / "networks"


@pytest.mark.parametrize(("name", "labels", "nodes", "edges", "classes"), COUNTS)
def test_counts(lpsbm, name, labels, nodes, edges, classes):
    found = lpsbm("inspect --json", name, labels).json
    assert (found["nodes"], found["edges"], found["classes"]) == (nodes, edges, classes)
    assert found["labeled"] == nodes * bool(classes)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("SupremeCourt.net", "relations 'Yes', 'No', 'Abstention'"),
        ("celegansneural.gml", "different weights"),
        ("dynamicedgeweight.gexf", "change over time"),
        ("edgelist1.dl", "UCINET DL"),
    ],
)
def test_refusals(lpsbm, name, cause):
    assert cause in lpsbm("inspect", name).err


def test_the_hard_instances_are_read_with_their_counts(data):
    paths = sorted(data.glob("instances/*.txt"))
    assert paths
    for path in paths:
        graph = read(path).graph
        assert [str(graph.nodes), str(len(graph.ends))] == path.read_text().split()[:2], path


def test_the_rule_is_accounted_for_on_the_political_blogs(lpsbm):
    found = lpsbm("inspect polblogs.gml --json").json
    assert found["arcs"] == found["edges"] + found["repeats"] + found["loops"] == 19090
    assert found["isolated"] == 266


@pytest.mark.parametrize("source", ["cora_gt.gml --label-attr gt", "polblogs.gml --label-attr value"])
def test_lp_runs_from_the_file(lpsbm, source):
    found = lpsbm("solve lp --graph", source, "--lambda 1/10 --keep-labels 30% --json").json
    assert found["status"] == "solved"
    assert found["accuracy"] > 0.7


@pytest.mark.parametrize(("name", "value"), [("karate.gml", "10"), ("dolphins.edges", "15")])
def test_bisections(lpsbm, name, value):
    assert lpsbm("solve bisection --json --graph", name).json["value"] == value


def test_karate_splits_around_its_leaders(lpsbm, save):
    leaders = save("0,Hi\n33,Officer\n")
    found = lpsbm("solve dlp --graph karate_gt.gml --lambda 1/2 --sizes 16,18 --json --labels", leaders).json
    assert (found["value"], found["complete"], found["sizes"]) == ("26", True, {"Hi": 16, "Officer": 18})
    assert {(z["0"], z["33"]) for z in found["solutions"]} == {("Hi", "Officer")}
