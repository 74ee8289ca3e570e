import io
import json
import os
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from lpsbm.verify.command import main

settings.register_profile(
    "tests", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("tests")


@pytest.fixture(scope="session")
def data():
    """The folder of outside data, which is not part of the project."""
    if not os.environ.get("LPSBM_DATA"):
        pytest.skip("LPSBM_DATA is not set")
    return Path(os.environ["LPSBM_DATA"])


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return list(map(json.loads, self.out.splitlines()))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@pytest.fixture(scope="module")
def save(folder):
    def save(content, name="graph.txt"):
        path = folder / name
        path.unlink(missing_ok=True)  # Overwriting waits for the disk.
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def in_process():
    """The command, in this process. A string is split at its spaces, and a path stays whole."""

    def run(*parts):
        argv = [word for part in parts for word in (part.split() if isinstance(part, str) else [str(part)])]
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            try:
                code = main(argv)
            except SystemExit as stop:
                code = stop.code
        return Run(code, out.getvalue(), err.getvalue())

    return run


@pytest.fixture(scope="session")
def lpsbm(in_process):
    return in_process
