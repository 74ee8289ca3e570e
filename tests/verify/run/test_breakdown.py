"""A broken machine is not a broken theorem, and a lesser run loses nothing."""

import errno
import json
import subprocess
import sys

import pytest
from hypothesis import strategies

from lpsbm.verify import Grid, Sample, claim, suppose
from lpsbm.verify.claims.check import check
from lpsbm.verify.claims.claim import simulated
from lpsbm.verify.command import main
from lpsbm.verify.report import publish
from lpsbm.verify.report.summaries import finding
from lpsbm.verify.run.settings import Run

OF_THE_MACHINE = [
    MemoryError(),
    OSError(errno.ENOSPC, "No space left on device"),
    ImportError("libhighs.so: cannot open shared object file", name="highspy"),
]
OF_THE_CODE = [ZeroDivisionError("x"), FileNotFoundError(errno.ENOENT, "x"), ImportError("x", name="lpsbm.x")]


def claim_that_raises(error, where):
    def fail(*_):
        raise error

    def on_a_missed_premise(c):
        suppose(positive=c.x > 0)
        return c.x > 0 or fail()

    made = {
        "grid": claim("c", exhaustive=Grid(x=[1]))(lambda c: fail()),
        "sample": claim("c", sampled=Sample(x=strategies.integers()))(lambda c: fail()),
        "generator": claim("c", sampled=Sample(x=strategies.integers().map(fail)))(lambda c: True),
        "premise": claim("c", exhaustive=Grid(x=[1, 0]))(on_a_missed_premise),
        "simulation": simulated("c", expect="supported")(fail),
    }
    return made[where].lpsbm_claim


@pytest.mark.parametrize("error", OF_THE_MACHINE)
@pytest.mark.parametrize("where", ["grid", "sample", "generator", "premise", "simulation"])
def test_a_machine_that_fails_leaves_a_claim_unfinished(error, where):
    record = check(claim_that_raises(error, where), Run())
    assert (record["outcome"], record["verdict"], record["lost"]) == ("unfinished", "inconclusive", True)
    assert "machine" in finding(record)


@pytest.mark.parametrize("error", OF_THE_CODE)
@pytest.mark.parametrize("where", ["grid", "sample", "generator", "simulation"])
def test_a_bug_fails_a_claim_and_is_named_first(error, where):
    record = check(claim_that_raises(error, where), Run())
    assert record["outcome"] == "failed"
    assert type(error).__name__ in finding(record)


def test_lesser_runs_of_pytest_leave_the_fuller_report(tmp_path):
    head = "from lpsbm.verify import Grid, claim\n"
    test = "@claim('{0}', exhaustive=Grid(nodes=4))\ndef test_{0}(c): return c.graph.nodes < 4 or {1}\n"
    (tmp_path / "test_a.py").write_text(head + test.format("a", True) + test.format("b", "bytes(2**60)"))
    (tmp_path / "test_c.py").write_text(head + test.format("c", True))

    def run(*words):
        return subprocess.run([sys.executable, "-m", "pytest", *words], cwd=tmp_path).returncode

    assert run("--lpsbm-workers=2") == 3  # The memory runs out on a worker.
    full = (tmp_path / "reports/latest/results.json").read_bytes()
    assert json.loads(full)["claims"][1]["problems"] == ["the machine ran out of memory"]
    assert run("--lpsbm-workers=1", "--deselect", "test_a.py::test_b") == 0
    assert (tmp_path / "reports/latest/results.json").read_bytes() == full


def test_a_run_of_fewer_files_leaves_the_report_of_more(results, tmp_path):
    results["scope"], results["claims"][0]["location"] = "whole files", "test_other.py:1"
    publish(results, tmp_path)
    assert publish(results | {"claims": results["claims"][1:]}, tmp_path).parent.name == "partial"


def test_a_shallower_run_replaces_a_report_only_once_the_code_has_changed(results, tmp_path):
    publish(results, tmp_path)
    assert publish(results | {"profile": "quick"}, tmp_path).parent.name == "partial"
    results["claims"][0]["code"] += " + 1"
    assert publish(results | {"profile": "default"}, tmp_path).parent == tmp_path
    assert publish(results | {"profile": "quick", "code": "other"}, tmp_path).parent == tmp_path


def test_a_quick_experiment_leaves_a_full_one(tmp_path, monkeypatch):
    full = "figure,size,run_seed,format\r\ngaps,full,0,1\r\n"
    (tmp_path / "gaps.csv").write_bytes(full.encode())
    monkeypatch.setattr("lpsbm.verify.experiments.outputs.files", lambda *_: {"gaps.csv": "quick"})
    assert main(["experiment", "gaps", "--size", "quick", "--workers", "1", "--out", str(tmp_path)]) == 0
    assert (tmp_path / "gaps.csv").read_bytes() == full.encode()
    assert (tmp_path / "partial/gaps.csv").read_text() == "quick"


def test_a_saved_witness_does_not_replace_its_source(results, tmp_path, capsys):
    results["claims"] = results["claims"][1:2]
    results["claims"][0]["witness"] |= {"claim": "equation-9", "case": {}}
    publish(results, tmp_path)
    assert main(["replay", str(tmp_path), "--save", str(tmp_path / "results.json")]) == 2
    assert "would be lost" in capsys.readouterr().err
