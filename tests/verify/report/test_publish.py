import errno
import json
import lzma
import os
import platform
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

from lpsbm.solvers import Graph, InputError
from lpsbm.solvers.pictures import charts, drawing
from lpsbm.verify.report import publish
from lpsbm.verify.report.summaries import status

FILES = ["index.html", "junit.xml", "results.json", "summary.md"]


def contents(folder):
    return {path.name: path.read_text("utf-8") for path in sorted(folder.glob("[!.]*"))}


def test_failed_and_unfinished_checks_are_never_shown_as_passed(results, tmp_path):
    assert status(results) == ("passed", "All 4 checks came out as expected")
    results["claims"][0] |= {"outcome": "unfinished", "problems": ["the budget ran out"]}
    assert status(results).outcome == "unfinished"
    results["claims"][1] |= {"outcome": "failed", "problems": ["no *witness* \x1b<b>"]}
    publish(results, tmp_path)
    files = contents(tmp_path)
    assert list(files) == FILES
    suite = ElementTree.fromstring(files["junit.xml"])[0]
    assert [[child.tag for child in case] for case in suite] == [["skipped"], ["failure"], [], []]
    assert (suite.get("tests"), suite.get("failures"), suite.get("skipped")) == ("4", "1", "1")
    assert files["summary.md"].startswith("# lpsbm: 1 of 4 checks failed")
    assert "- false: no \\*witness\\* \ufffd\\<b\\>" in files["summary.md"]
    assert "## Not finished\n\n- true: the budget ran out" in files["summary.md"]


def test_a_run_with_no_claims_is_not_green(results):
    assert status(results | {"claims": []}).outcome == "unfinished"


def test_no_path_or_host_name_is_published(results, tmp_path, monkeypatch):
    monkeypatch.setattr(platform, "node", lambda: "lab-seven")
    paths = [
        drawing.__file__,
        np.__file__,
        os.__file__,
        tmp_path / "x.py",
        Path.home() / "my papers" / "y.py",
    ]
    error = "\n".join(f'File "{path}", line 1' for path in paths)
    error += "\nlab-seven.example.org lost it at 1/2/3"
    results["claims"][0] |= {"outcome": "failed", "problems": [error], "location": f"{tmp_path}/x.py:3"}
    publish(results, tmp_path)
    for text in contents(tmp_path).values():
        for secret in [*(Path(path).parent for path in paths), "lab-seven", "example.org"]:
            assert str(secret) not in text
    kept = json.loads(contents(tmp_path)["results.json"])["claims"][0]["problems"][0]
    assert '"solvers/pictures/drawing.py"' in kept
    assert kept.endswith("<host> lost it at 1/2/3")


def test_a_full_disk_leaves_the_earlier_report(results, tmp_path, monkeypatch):
    publish(results, tmp_path)
    before, room = contents(tmp_path), iter(range(3))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space left"):
        publish(results | {"seed": 8}, tmp_path)
    assert contents(tmp_path) == before
    assert sorted(os.listdir(tmp_path)) == FILES


def test_a_kill_while_writing_leaves_the_earlier_report(results, tmp_path):
    publish(results, tmp_path)
    before = contents(tmp_path)
    script = (
        "import json, os, pathlib, sys; from lpsbm.verify.report import publish\n"
        "os.fsync = lambda _: os._exit(9)\n"
        "publish(json.load(sys.stdin), pathlib.Path('.'))"
    )
    given = json.dumps(results | {"seed": 8}).encode()
    assert subprocess.run([sys.executable, "-c", script], input=given, cwd=tmp_path).returncode == 9
    assert contents(tmp_path) == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot lock a folder")
def test_runs_that_end_together_leave_the_files_of_one(results, tmp_path):
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda seed: publish(results | {"seed": seed}, tmp_path), range(1000, 1006)))
    files = contents(tmp_path)
    seed = json.loads(files["results.json"])["seed"]
    assert f"seed {seed}" in files["index.html"]
    assert f"seed {seed}" in files["summary.md"]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("text", ["", '{"format": 1, "claims": []}', "# lpsbm: my notes"])
def test_a_users_file_is_never_replaced(results, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}: lpsbm did not write this file"):
        publish(results, tmp_path)
    assert contents(tmp_path) == {name: text}


@pytest.mark.parametrize(
    ("stored", "scope", "claims", "replaced"),
    [
        ("all claims", "all claims", 3, True),
        ("all claims", "whole files", 4, False),
        ("all claims", "some claims", 1, False),
        ("whole files", "whole files", 1, True),
        ("whole files", "some claims", 1, False),
        ("some claims", "some claims", 1, False),
        ("some claims", "some claims", 4, True),
        ("some claims", "some programs", 0, False),
        ("some claims", "all claims", 1, True),
    ],
)
def test_a_report_is_not_replaced_by_a_lesser_one(results, tmp_path, stored, scope, claims, replaced):
    publish(results | {"scope": stored}, tmp_path)
    page = publish(results | {"scope": scope, "seed": 8, "claims": results["claims"][:claims]}, tmp_path)
    assert page.parent == (tmp_path if replaced else tmp_path / "partial")
    assert json.loads((tmp_path / "results.json").read_bytes())["seed"] == (8 if replaced else 7)


def test_the_first_releases_report_is_known_as_ours_and_as_full(results, tmp_path):
    stored = Path(__file__).parents[2] / "release/stored/nightly.json.xz"
    (tmp_path / "results.json").write_bytes(lzma.decompress(stored.read_bytes()))
    assert publish(results | {"scope": "some claims"}, tmp_path).parent.name == "partial"
    assert publish(results, tmp_path).parent == tmp_path


def test_the_page_shows_premises_trivial_cases_solvers_and_what_a_proof_rests_on(results, tmp_path):
    search = {"text": "", "rejected": 0, "max_nodes": 3, "telling": {}, "finished": True}
    witness = results["claims"][1]["witness"] | {"without": "a < b"}
    claim = results["claims"][0] | {
        "id": "theorem-6",
        "premises": [
            {"name": "a < b", "status": "needed", "cases": 1, "witness": witness},
            {"name": "implied", "status": "redundant", "cases": 0},
            {"name": "open", "status": "not shown needed", "cases": 12},
        ],
        "coverage": [
            search | {"kind": "exhaustive", "cases": 9000, "trivial": 1234, "engines": {"batch": 9000}},
            search
            | {
                "kind": "sampled",
                "cases": 50,
                "engines": {"cpsat": 25, "cpsat, past brute force": 5, "ilp": 20, "certified": 1},
            },
        ],
    }
    claim["proof"] |= {"rests_on": "It rests on Z3.", "follows": ["implied"]}
    page = publish(results | {"claims": [claim]}, tmp_path).read_text("utf-8")
    for shown in [
        "it misses only <code>a &lt; b</code>",
        "It follows from the others.",
        "held on 12 cases",
        "1,234 trivial cases",
        "9,000 exhaustive cases<br>50 sampled cases<br>30 cases by CP-SAT<br>20 cases by the ILP",
        "<br>1 case with confirmed certificates",
        "Solved: 30 cases by CP-SAT · 20 cases by the ILP",
        "<dt>proved</dt>\n<dd><div>It rests on Z3.",
    ]:
        assert shown in page
    claim["proof"]["lemmas"] = []
    page = publish(results | {"claims": [claim]}, tmp_path).read_text("utf-8")
    assert "<dt>proved" not in page
    assert "It rests on Z3." not in page


@pytest.mark.parametrize(
    "graph", [nx.karate_club_graph(), nx.empty_graph(12), nx.star_graph(30), nx.path_graph(9)]
)
def test_drawn_nodes_keep_apart_and_inside(graph):
    image = ElementTree.fromstring(drawing.draw(Graph(len(graph), list(graph.edges))))
    at = np.array([[float(dot.get("cx")), float(dot.get("cy"))] for dot in image.findall(".//{*}circle")])
    assert len(at) == len(graph)
    assert (at > 14).all()
    assert (at < [float(image.get("width")) - 14, float(image.get("height")) - 14]).all()
    assert np.linalg.norm(at[:, None] - at, axis=2)[np.triu_indices(len(at), 1)].min() > 28


def test_a_graph_too_large_to_read_is_refused():
    with pytest.raises(InputError, match="at most 500 nodes"):
        drawing.draw(Graph(501))


def test_charts_place_points_to_scale_and_survive_gaps():
    series = [
        {"name": "a", "x": [0, 1, 2, 4], "y": [0, float("nan"), 1, 4]},
        {"name": "b", "x": [], "y": []},
    ]
    panel = {"title": "", "x": "", "y": "", "series": series, "rules": [{"x": 1, "name": "τ = 1"}]}
    flat = panel | {"series": [{"name": "a", "x": [3], "y": [0]}]}
    image = ElementTree.fromstring(charts.figure({"title": "<", "panels": [panel, flat]}))
    points = np.array([p.split(",") for p in image.find(".//{*}polyline").get("points").split()], float)
    assert (points[1] - points[0]) / (points[2] - points[0]) == pytest.approx([1 / 2, 1 / 4], abs=0.01)
    assert points[2, 1] < points[0, 1]


def test_the_committed_report_is_a_small_nightly_one_and_names_no_path():
    folder = Path(__file__).parents[2] / "reports"
    if not (folder / "results.json").exists():
        pytest.skip("`make report` has not run")
    assert json.loads((folder / "results.json").read_bytes())["profile"] == "nightly"
    assert (folder / "index.html").stat().st_size < 3_000_000
    for name in FILES:
        assert not re.findall(r"""[\s"'=(;](/[a-z]+/[\w.]+)""", (folder / name).read_text("utf-8"))
