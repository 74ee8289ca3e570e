"""What the release stored still opens, with the same values."""

import csv
import json
import lzma
import shlex
import sys
from pathlib import Path

import pytest

from lpsbm.solvers import solve

QUICK = ("verify", "--profile", "quick", "--workers", "1")


def load(path):
    return json.loads(Path(path).read_text("utf-8"))


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def assert_holds(new, old):
    """`new` has all that `old` has. It may have more fields, and another engine may have run."""
    if isinstance(old, dict):
        for name in old.keys() - {"engine", "message"}:
            assert_holds(new[name], old[name])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == (pytest.approx(old, abs=1e-9) if isinstance(old, float) else old)


def test_problem_lines_get_the_same_answers(lpsbm):
    answers = lines(Path("answers.jsonl").read_text("utf-8"))
    assert len(answers) == 10
    assert_holds(lines(lpsbm("solve", "problems.jsonl")), answers)


def test_a_witness_replays(lpsbm):
    shown = lpsbm("replay", "witness.json")
    assert "equation-9: refuted" in shown
    assert "{00: 1, 01: 1/16, 10: 1/16, 11: 1}" in shown
    assert lpsbm(*shlex.split(load("witness.json")["replay"])[1:]) == shown


def test_a_witness_is_saved_from_results(lpsbm):
    lpsbm("replay", "results.json", "equation-9", "--save", "saved.json")
    assert "alpha = 3/4" in lpsbm("replay", "saved.json")


def test_every_witness_of_a_nightly_run_replays(lpsbm):
    Path("nightly.json").write_bytes(lzma.decompress(Path("nightly.json.xz").read_bytes()))
    refuted = [claim["id"] for claim in load("nightly.json")["claims"] if claim.get("witness")]
    assert len(refuted) == 17
    shown = lpsbm("replay", "nightly.json")
    assert [name for name in refuted if f"{name}: refuted" not in shown] == []


def test_a_new_run_is_compared_with_the_history(lpsbm):
    records = {path: path.read_bytes() for path in Path("history").iterdir()}
    lpsbm(*QUICK, "--claim", "equation-9", "--history", "history", "--out", "new")
    history = load("new/results.json")["history"]
    assert history["skipped"] == []
    assert history["since"] == load("results.json")["started"]
    assert not {change["kind"] for change in history["changes"]} & {"new", "verdict"}
    assert records == {path: path.read_bytes() for path in records}


def test_a_failure_of_a_check_repeats(lpsbm):
    [finding] = load("check.json")["implementations"][0]["findings"]
    assert_holds(solve(finding["problem"]), json.loads(finding["expected"]))
    Path("failure.jsonl").write_text(json.dumps(finding["problem"]))
    check = ("check", "dlp", "--problems", "failure.jsonl", "--command", f"'{sys.executable}' half.py")
    assert f"[{finding['id']}]" in lpsbm(*check, code=1)
    lpsbm(*check, "--known", f"{finding['id']}=it is a constant")


def test_vectors_have_the_same_answers_and_fit_the_schema(lpsbm):
    stored = load("vectors.json")
    pytest.importorskip("jsonschema").validate(stored, json.loads(lpsbm("vectors", "--schema")))
    optimised = [vector for vector in stored["vectors"] if "count" in vector["expected"]]
    assert len(optimised) >= 4
    for vector in optimised:
        assert_holds(solve(vector["problem"]), vector["expected"])


def test_an_experiment_keeps_its_columns_and_its_first_figures(lpsbm):
    def rows(path):
        return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))

    lpsbm("experiment", "gaps", "--size", "quick", "--workers", "1", "--out", "new")
    for name in ("gaps.csv", "gaps-graphs.csv"):
        assert rows(name)[0].items() <= rows(f"new/{name}")[0].items()
