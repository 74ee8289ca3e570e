import copy
import json
import lzma
from pathlib import Path

import pytest

from lpsbm.verify.report import publish
from lpsbm.verify.report.summaries import status
from lpsbm.verify.run import history


@pytest.fixture
def night(results, tmp_path):
    """Records a run whose first claim has these fields, and returns its results."""

    def run(top=(), **fields):
        now = copy.deepcopy(results) | dict(top)
        now["claims"][0] |= fields
        now["history"] = history.compare(history.read(tmp_path), now)
        history.add(tmp_path, now)
        return now

    return run


def changes(run):
    return [(change["kind"], change["subject"], change["regression"]) for change in run["history"]["changes"]]


def test_a_quiet_night(night, tmp_path):
    assert night()["history"] == {"since": None, "changes": [], "skipped": [], "trends": None}
    second = night(cases=1100, seconds=3.0)
    assert not changes(second)
    page = publish(second, tmp_path / "out").read_text("utf-8")
    assert "Nothing changed" in page
    assert "The last 2 runs of the nightly profile" in page
    assert [json.loads(path.read_bytes())["format"] for path in tmp_path.glob("*.json")] == [1, 1]


def test_coverage_versions_and_times_are_advisory(night):
    versions = night()["versions"] | {"numpy": "99"}
    run = night({"versions": versions}, cases=500, seconds=60.0, evidence=["proved"])
    assert changes(run) == [
        ("coverage", "true", False),
        ("coverage", "true", False),
        ("slower", "true", False),
        ("version", "numpy", False),
    ]
    assert status(run).outcome == "passed"


def test_another_profile_is_no_measure_of_coverage_or_time(night):
    night({"profile": "quick"}, cases=5)
    assert not changes(night(seconds=600.0))


def test_a_regression_shows_across_a_night_that_was_cut_short(night):
    night()
    assert changes(night(verdict="inconclusive", outcome="unfinished")) == [("verdict", "true", False)]
    assert changes(night(verdict="refuted", outcome="failed")) == [("verdict", "true", True)]
    assert not changes(night(verdict="refuted", outcome="failed"))
    assert changes(night()) == [("verdict", "true", False)]


def test_a_verdict_that_flips_is_red_even_if_it_is_now_expected(night, tmp_path):
    night()
    run = night(verdict="refuted", expected="refuted")
    assert status(run) == ("failed", "1 verdict regressed")
    publish(run, tmp_path / "out")
    assert "went from “holds” to “refuted”" in (tmp_path / "out" / "junit.xml").read_text("utf-8")


def test_a_claim_with_another_statement_is_restated_and_no_regression(night):
    night(statement="It is\nso.")
    assert not changes(night(statement="It is so."))
    restated = {"statement": "It is not so.", "verdict": "refuted", "expected": "refuted", "cases": 3}
    run = night(**restated)
    assert (changes(run), status(run).outcome) == ([("restated", "true", False)], "passed")
    assert not changes(night(**restated))
    assert changes(night(**restated | {"verdict": "holds", "outcome": "failed"})) == [
        ("verdict", "true", True)
    ]


def test_the_first_releases_records_tell_a_restatement_from_a_regression():
    stored = Path(__file__).parents[2] / "release/stored"
    past, run = (
        history.read(stored / "history"),
        json.loads(lzma.decompress((stored / "nightly.json.xz").read_bytes())),
    )

    def compared():
        return changes({"history": history.compare(past, run)})

    assert compared() == []
    claim = next(claim for claim in run["claims"] if claim["id"] == "dlp-lp-gap")
    claim["verdict"] = "supported"
    assert compared() == [("verdict", "dlp-lp-gap", True)]
    claim["statement"] += " Or not."
    assert compared() == [("restated", "dlp-lp-gap", False)]


def test_checks_that_come_and_go(night):
    night()
    assert changes(night(id="renamed")) == [("new", "renamed", False), ("missing", "true", False)]


def test_the_latest_witness_of_each_claim_is_kept(night, tmp_path):
    night(witness={"case": "older"})
    night(witness={"case": "newer"})
    night()
    assert history.witness_cases(history.read(tmp_path).records) == {"true": "newer"}


def test_cross_checks_that_a_record_lists_apart_are_claims_like_the_others(night, tmp_path):
    night()
    [path] = tmp_path.glob("*.json")
    stored = json.loads(path.read_bytes())
    stored["engines"] = [stored["claims"].pop(0)]
    path.write_text(json.dumps(stored))
    assert changes(night(verdict="refuted", outcome="failed")) == [("verdict", "true", True)]


def test_damaged_and_newer_records_are_named_and_left_alone(night, tmp_path):
    night()
    whole = next(tmp_path.glob("*.json")).read_bytes()
    strangers = {
        "cut.json": whole[:-40],
        "empty.json": b"",
        "binary.json": b"\xff\x00\x80",
        "list.json": b"[]",
        "mistyped.json": whole.replace(b'"cases": 1000', b'"cases": "many"'),
        "newer.json": b'{"format": 2}',
    }
    for name, content in strangers.items():
        (tmp_path / name).write_bytes(content)
    run = night()
    assert run["history"]["since"]
    assert not changes(run)
    skipped = dict(line.split(" ", 1) for line in run["history"]["skipped"])
    assert "newer format 2" in skipped.pop("newer.json")
    assert skipped == dict.fromkeys(strangers.keys() - {"newer.json"}, "is damaged")
    assert all((tmp_path / name).read_bytes() == content for name, content in strangers.items())
    page = publish(run, tmp_path / "out").read_text("utf-8")
    assert all(name in page for name in strangers)
