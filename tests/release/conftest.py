"""What release 0.1.0 stored (stored/) and showed (manual/). Those files never change."""

import shutil
from importlib.metadata import entry_points
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in a copy of the release's files."""
    for source in ("stored", "manual"):
        shutil.copytree(Path(__file__).parent / source, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def lpsbm(capsys):
    """Runs the installed command, checks its exit code and returns its output."""
    main = entry_points(group="console_scripts")["lpsbm"].load()

    def run(*arguments, code=0):
        capsys.readouterr()
        assert main(list(arguments)) == code
        return capsys.readouterr().out

    return run
