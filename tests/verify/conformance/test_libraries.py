"""The adapters, and the findings of docs/libraries.md. Those hold for the versions that the page names."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest

from lpsbm.verify.command import main
from lpsbm.verify.conformance import Verdict, check
from lpsbm.verify.conformance.adapters import LIBRARIES, adapters, version

SHOWN = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "findings.py"))
FINDINGS, REMEDIES = SHOWN["FINDINGS"], SHOWN["REMEDIES"]
VERSIONS = {
    "sklearn": ("scikit-learn", "1.9."),
    "networkx": ("networkx", "3.6."),
    "sknetwork": ("scikit-network", "0.33."),
    "graphlearning": ("graphlearning", "1.7."),
    "pymetis": ("pymetis", "2025.2."),
}


def require(library):
    documented = dict(VERSIONS.values()).get(library, "")
    if not version(library) or not version(library).startswith(documented):
        pytest.skip(f"{library} {documented}x is not installed")


def run(name, cases, **options):
    require(library := name.split(".")[0])
    adapter = adapters(library)[name]
    outcome = check(adapter.solve, adapter.task, cases=cases, timeout=60, **adapter.declaration | options)
    return {finding.id: finding for finding in outcome.findings}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", FINDINGS)
def test_the_library_alone_confirms_each_finding(name):
    require(VERSIONS[name.split("_")[0]][0])
    observed, right = FINDINGS[name]()
    assert isinstance(observed, str) or not np.allclose(observed, right, atol=0.05)
    if name in REMEDIES:
        assert np.allclose(*FINDINGS[name](**REMEDIES[name]), atol=1e-6)


def test_self_loops_harm_kernighan_lin():
    finding = run("networkx.kernighan_lin", 10)["wrong:self-loop"]
    assert finding.judgement.nodes
    assert "self-loop" in finding.advice


def test_networkx_stops_before_the_end_of_a_long_path():
    finding = run("networkx.harmonic", 60)["stopped-too-early:unreached"]
    assert finding.problem.nodes <= 32
    assert finding.judgement.nodes
    assert "after 30 steps" in finding.judgement.detail


def test_label_spreading_stops_before_the_end_of_a_short_path():
    finding = run("scikit-learn.spreading", 24)["stopped-too-early:unreached"]
    assert finding.judgement.check == "classes"
    assert finding.problem.nodes <= 9


def test_an_isolated_node_spoils_label_propagation():
    finding = run("scikit-learn.propagation", 24, max_nodes=6)["not-finite:reached"]
    assert finding.problem.nodes == 3
    assert len(finding.problem["edges"]) == 1


def test_undeclared_conventions_are_named_even_when_it_also_stops_early():
    (finding,) = run("scikit-learn.spreading", 16, normalised=False).values()
    assert finding.verdict is Verdict.FORMULA
    assert "with `normalised`" in finding.judgement.detail


@pytest.mark.parametrize(
    "name",
    ["scikit-network.diffusion", "networkx.asynchronous", "networkx.fast", "networkx.semi_synchronous"],
)
def test_a_library_that_keeps_its_word_passes(name):
    assert not run(name, 24)


@pytest.mark.parametrize(
    ("name", "cases"),
    [
        ("igraph.communities", 24),
        ("igraph.vote", 24),
        ("igraph.sbm", 4),
        ("igraph.preference", 4),
        ("networkx.block_model", 4),
        ("networkx.partition", 4),
        ("torch-geometric.propagation", 24),
        ("torch-geometric.correct_and_smooth", 24),
        ("torch-geometric.block_model", 4),
    ],
)
def test_generators_and_graph_libraries_pass(name, cases):
    assert not run(name, cases)


@pytest.mark.parametrize("library", LIBRARIES)
def test_each_library_has_an_adapter(library):
    assert adapters(library)


def test_the_command_writes_a_table_and_a_report(tmp_path, capsys):
    require("pymetis")
    assert main(["libraries", "pymetis", "--cases", "60", "--out", str(tmp_path)]) == 0
    (entry,) = json.loads((tmp_path / "results.json").read_text())["libraries"]
    assert (entry["verdict"], entry["version"]) == ("breaks the sizes", version("pymetis"))
    assert all(finding["known"] for finding in entry["findings"])
    assert "pymetis.part_graph" in capsys.readouterr().out.split("version")[-1]
    assert "part_graph" in (tmp_path / "index.html").read_text()


def test_a_spent_budget_and_an_unknown_name(tmp_path):
    assert main(["libraries", "networkx.fast", "--budget", "1e-9", "--out", str(tmp_path)]) == 3
    assert main(["libraries", "networkz"]) == 2
