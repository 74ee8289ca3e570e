"""Whole runs of the command, on a few cheap claims."""

import json
import os
import shlex
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from lpsbm.verify.command import main
from lpsbm.verify.run import runner

REFUTED = "theorem-6-zero-lambda"


def read(folder):
    return json.loads((folder / "reports/latest/results.json").read_bytes())


def test_two_nights_then_a_regression(lpsbm, tmp_path):
    night = ["verify", "--profile", "nightly", "--history", "history", "--workers", 1, "--claim", REFUTED]
    (tmp_path / "conftest.py").write_text("raise SystemExit('the folder configured the run')")
    assert lpsbm(*night).returncode == 0
    first = read(tmp_path)
    assert first["budget"] == 3600
    assert first["claims"][0]["verdict"] == "refuted"

    [path] = (tmp_path / "history").glob("*.json")
    path.write_text(path.read_text().replace('"verdict": "refuted"', '"verdict": "holds"'))
    done = lpsbm(*night)
    assert done.returncode == 1
    assert f"REGRESSION: {REFUTED} went from “holds” to “refuted”" in done.stdout
    assert read(tmp_path)["seed"] != first["seed"]
    assert len(list((tmp_path / "history").iterdir())) == 2
    assert all(str(tmp_path) not in file.read_text("utf-8") for file in tmp_path.glob("reports/latest/*"))


def test_nothing_passes_that_the_budget_cut_short(lpsbm, tmp_path):
    assert lpsbm("verify", "--profile", "nightly", "--budget", "0.001s").returncode == 3
    results = read(tmp_path)
    for group in ("claims", "libraries"):
        assert {check["outcome"] for check in results[group]} == {"unfinished"}
    cases = ElementTree.parse(tmp_path / "reports/latest/junit.xml").iter("testcase")
    assert {case.find("skipped") is not None for case in cases} == {True}


def test_a_killed_run_is_resumed(lpsbm, tmp_path):
    words = ["verify", "--profile", "quick", "--workers", "1", "--claim", "ising-posterior"]
    script = (
        "import os, sys; from lpsbm.verify.command import main; from lpsbm.solvers.files import atomic\n"
        "write, room = atomic.write, iter(range(3))\n"
        "atomic.write = lambda *a: os.kill(os.getpid(), 9) if next(room, None) is None else write(*a)\n"
        "main(sys.argv[1:])"
    )
    killed = subprocess.run(
        [sys.executable, "-c", script, *words], cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}
    )
    assert killed.returncode == -signal.SIGKILL
    assert lpsbm(*words).returncode == 0
    assert read(tmp_path)["resumed"] == 3
    assert not (tmp_path / "reports/latest/.shards").exists()


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        (["--graphs", "file"], "file, line 1"),
        (["--graphs", "absent"], "No such file"),
        (["--scheduler", "nonsense://127.0.0.1"], "scheduler"),
        (["--claim", "theorem-66"], "no claim has the id theorem-66"),
        (["--history", "file"], "cannot write"),
    ],
)
def test_a_bad_option_is_refused_before_any_work(option, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runner.Runner, "expect", lambda *_: pytest.fail("the work began"))
    (tmp_path / "file").write_text("not a graph\n")
    assert main(["verify", "--profile", "nightly", *option]) == 2
    assert cause in capsys.readouterr().err


def test_a_users_claim_in_a_folder_named_properties_gets_commands_that_work(tmp_path):
    (tmp_path / "properties").mkdir()
    (tmp_path / "properties/test_mine.py").write_text(
        "from lpsbm.verify import Grid, at_most, claim\n"
        "@claim('mine', paper='My paper', expect='refuted', exhaustive=Grid(nodes=2))\n"
        "def test_mine(c): return at_most(edges=len(c.graph.ends), limit=0)\n"
    )

    def run(command):
        program, *words = shlex.split(command)
        module = {"lpsbm": "lpsbm.verify"}.get(program, program)
        return subprocess.run([sys.executable, "-m", module, *words], cwd=tmp_path).returncode

    assert run("pytest properties") == 0
    [record] = read(tmp_path)["claims"]
    assert run(record["witness"]["replay"]) == 0
    assert run(record["rerun"]) == 0
