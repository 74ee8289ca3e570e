"""The manual's worked example, through pytest and the command."""

import json
import re
from pathlib import Path

import pytest

from lpsbm.verify.command import main

PAGE = (Path(__file__).parents[3] / "docs/conjectures.md").read_text("utf-8")
EXAMPLE, OUTPUT = (re.search(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL)[1] for kind in ("python", "text"))
REPAIRED = EXAMPLE.replace("suppose(2 * c.lam < 1)", re.search(r"`(suppose\(2 .*?)`", PAGE)[1])


def claims(folder):
    return json.loads((folder / "reports/latest/results.json").read_bytes())["claims"]


def test_a_false_conjecture_is_reported_saved_and_replayed(tmp_path, command, monkeypatch, capsys):
    (tmp_path / "test_conjectures.py").write_text(EXAMPLE, "utf-8")
    run = command("pytest", "test_conjectures.py", "--lpsbm-workers=1")
    assert run.returncode == 1
    assert OUTPUT in run.stdout
    assert "labels-survive" in (tmp_path / "reports/latest/index.html").read_text("utf-8")

    monkeypatch.chdir(tmp_path)
    own = ["--claims", "test_conjectures.py"]
    assert main(["replay", "reports/latest/results.json", *own, "--save", "witness.json"]) == 0
    assert main(["replay", "witness.json", *own]) == 0
    assert capsys.readouterr().out.count("optima: {111}") == 2
    assert main(["replay", "witness.json"]) == 2
    (tmp_path / "test_conjectures.py").write_text(REPAIRED, "utf-8")
    assert main(["replay", "witness.json", *own]) == 1


def test_replay_takes_a_folder_and_lists_its_witnesses(tmp_path, capsys):
    witnesses = [{"witness": {"claim": id, "case": {}}} for id in ("equation-2", "equation-9")]
    (tmp_path / "results.json").write_text(json.dumps({"format": 1, "claims": witnesses}))
    for words in (["theorem-6"], ["--save", str(tmp_path / "witness.json")]):
        assert main(["replay", str(tmp_path), *words]) == 2
        assert "name one of: equation-2, equation-9" in capsys.readouterr().err


def test_workers_and_xdist_find_what_one_process_finds(tmp_path, command):
    pytest.importorskip("xdist")
    larger = REPAIRED.replace("Sample(", "Sample(count=310, ").replace("labels-survive", "repaired")
    (tmp_path / "test_a.py").write_text(larger, "utf-8")
    (tmp_path / "test_b.py").write_text(
        EXAMPLE.replace("    sampled=", '    expect="refuted", sampled='), "utf-8"
    )
    found = []
    for option in ("--lpsbm-workers=2", "-n2"):
        # Under CI, Hypothesis would ignore the seed if we let it.
        assert command("pytest", option, CI="true" if option == "-n2" else "").returncode == 0
        found.append([{**record, "seconds": 0} for record in claims(tmp_path)])
    assert found[0] == found[1]
    assert [record["verdict"] for record in found[0]] == ["holds", "refuted"]


@pytest.mark.parametrize(
    "source",
    [
        "{}",
        "{not JSON",
        "missing.json",
        '{"format": 2, "claim": "equation-9", "case": {}}',
        '{"format": 1, "claim": "equation-9", "case": {}}',
        '{"format": 1, "claim": ["equation-9"], "case": {}}',
        '{"format": 1, "claim": "rq1", "case": {}}',
    ],
)
def test_replay_refuses_what_is_no_witness(source, capsys):
    assert main(["replay", source]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
