"""The script that keeps GitHub's nightly history on a branch, against a repository on this disk."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / ".ci/history"


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("git"), reason="it needs git and bash")
def test_records_are_kept_and_a_history_that_is_gone_fails_the_job(tmp_path):
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}

    def run(*words, folder=clone):
        return subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)

    run("git", "init", "--bare", origin, folder=tmp_path).check_returncode()
    run("git", "clone", origin, clone, folder=tmp_path).check_returncode()
    gone = run(SCRIPT, "restore", "first")
    assert (gone.returncode, "is gone" in gone.stdout) == (1, True)

    for night in ("first", "second"):
        assert run(SCRIPT, "restore", night, "start").returncode == 0
        for record in (clone / night).iterdir():
            record.unlink()  # Even a night that lost the earlier records drops none from the branch.
        (clone / night / f"{night}.json").write_text(night)
        assert run(SCRIPT, "save", night).returncode == 0
    assert run(SCRIPT, "restore", "third").returncode == 0
    kept = {path.name: path.read_text() for path in (clone / "third").iterdir()}
    assert kept == {"first.json": "first", "second.json": "second"}

    origin.rename(tmp_path / "unreachable")
    assert run(SCRIPT, "restore", "fourth", "start").returncode != 0
