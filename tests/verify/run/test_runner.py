"""Whole runs of the command, on a few cheap claims."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import BrokenExecutor
from xml.etree import ElementTree

import pytest

from lpsbm.verify.command import main
from lpsbm.verify.report import publish
from lpsbm.verify.run import runner
from lpsbm.verify.run.pool import Pool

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
        "atomic.write = lambda *a: os._exit(9) if next(room, None) is None else write(*a)\n"
        "main(sys.argv[1:])"
    )
    killed = subprocess.run(
        [sys.executable, "-c", script, *words], cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}
    )
    assert killed.returncode == 9
    assert lpsbm(*words).returncode == 0
    assert read(tmp_path)["resumed"] == 3
    assert not (tmp_path / "reports/latest/.shards").exists()


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        (["--graphs", "file"], "file, line 1"),
        (["--graphs", "absent"], "No such file"),
        (["--scheduler", "nonsense://127.0.0.1"], "scheduler"),
        (["--out", "site"], "index.html: lpsbm did not write this file"),
        (["--claim", "theorem-66"], "no claim has the id theorem-66"),
        (["--history", "file"], "cannot write"),
    ],
)
def test_a_bad_option_is_refused_before_any_work(option, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runner.Runner, "expect", lambda *_: pytest.fail("the work began"))
    (tmp_path / "file").write_text("not a graph\n")
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("<title>lpsbm: my notes</title>")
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


def test_only_our_own_old_shards_are_deleted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shard = "0" * 32 + ".json"
    ours, theirs = f"{'a' * 12}/{shard}", ["thesis/notes.txt", f"{'b' * 12}/notes.txt", f"{'c' * 12}/{shard}"]
    store = tmp_path / "site/.shards"
    for name in [ours, *theirs]:
        (store / name).parent.mkdir(parents=True)
        (store / name).write_text('{"format": 1, "result": 0}' if name == ours else "mine")
        os.utime((store / name).parent, (0, 0))
    assert main(["verify", "--profile", "quick", "--claim", REFUTED, "--out", "site"]) == 0
    assert {path.relative_to(store).as_posix() for path in store.glob("*/*")} == set(theirs)
    assert not (store / ours).parent.exists()


def test_a_rerun_and_a_check_leave_the_full_report(results, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = publish(results, tmp_path / "reports/latest")
    before = page.read_bytes()
    assert main(["verify", "--profile", "quick", "--claim", REFUTED]) == 0
    assert os.path.join("partial", "index.html") in capsys.readouterr().out
    assert REFUTED in (page.parent / "partial/index.html").read_text("utf-8")
    assert main(["libraries", "networkx.fast", "--cases", "2", "--out", "reports/latest"]) == 0
    assert "networkx.fast" in (page.parent / "partial/index.html").read_text("utf-8")
    assert page.read_bytes() == before


@pytest.mark.parametrize(
    ("words", "name"),
    [(["experiment", "gaps"], "gaps.csv"), (["vectors", "dlp", "--count", "1"], "vectors.json")],
)
def test_other_commands_do_not_replace_a_users_file_either(words, name, tmp_path, capsys):
    (tmp_path / name).write_text("my,own\n")
    assert main([*words, "--out", str(tmp_path)]) == 2
    assert f"{name}: lpsbm did not write this file" in capsys.readouterr().err


def test_a_broken_machine_is_no_regression(tmp_path, monkeypatch, capsys):
    def broken(*_):
        raise BrokenExecutor

    monkeypatch.chdir(tmp_path)
    words = ["verify", "--profile", "quick", "--claim", "ising-posterior", "--history", "history"]
    assert main([*words, "--workers", "1"]) == 0
    monkeypatch.setattr(Pool, "start", broken)
    assert main([*words, "--workers", "2"]) == 3
    shown = capsys.readouterr().out
    assert "REGRESSION" not in shown
    assert "not finished: " in shown
    assert "a worker died" in shown
    assert main(["experiment", "gaps", "--size", "quick", "--workers", "2"]) == 3
    assert "a worker died" in capsys.readouterr().err


def test_pytest_is_not_green_when_a_users_claim_kills_its_workers(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/__init__.py").write_text("import os\ndie = os._exit\n")
    (tmp_path / "mine/test_fatal.py").write_text(
        "from lpsbm.verify import Grid, claim\n"
        "from . import die\n"
        "@claim('fatal', exhaustive=Grid(nodes=4))\n"
        "def test_fatal(c): return c.graph.nodes < 4 or die(7)\n"
    )
    done = subprocess.run([sys.executable, "-m", "pytest", "--lpsbm-workers=2"], cwd=tmp_path)
    [record] = read(tmp_path)["claims"]
    assert (done.returncode, record["outcome"], record["verdict"]) == (3, "unfinished", "inconclusive")
    assert "a worker died" in record["problems"][0]


@pytest.mark.parametrize("workers_die", [False, True])
def test_whole_claims_on_workers_give_the_records_of_one_process(workers_die, tmp_path, monkeypatch):
    def records(workers):
        claims = [REFUTED, "equation-9"]
        options = runner.Options(profile="quick", seed=1, out=tmp_path, claims=claims, workers=workers)
        return [record | {"seconds": 0} for record in runner.verify(options, print)[0]["claims"]]

    monkeypatch.chdir(tmp_path)
    alone = records(1)
    monkeypatch.setattr(runner, "MANY_CLAIMS", 2)
    if workers_die:
        monkeypatch.setattr(runner, "_check_whole", lambda *_: os._exit(1))
    else:
        monkeypatch.setattr(runner, "check", lambda *_: pytest.fail("the claim was checked here"))
    assert records(2) == alone


def test_a_night_that_was_cut_short_is_resumed_with_its_seed(tmp_path, monkeypatch):
    def seed(*options, code):
        assert (
            main(["verify", "--profile", "nightly", "--workers", "1", "--claim", REFUTED, *options]) == code
        )
        return read(tmp_path)["seed"]

    monkeypatch.chdir(tmp_path)
    first = seed("--budget", "0.000001s", code=3)
    assert seed(code=0) == first
    assert seed(code=0) != first
    assert not (tmp_path / "reports/latest/.shards").exists()
