import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest

from lpsbm.solvers import read
from lpsbm.verify.command import main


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


@pytest.fixture(scope="module")
def load(save):
    return lambda content, name="graph.txt", **options: read(save(content, name), **options)


@pytest.fixture(scope="session")
def edges():
    """A network's weight for each sorted pair of names."""
    return lambda found: {tuple(sorted([found.nodes[u], found.nodes[v]])): w for u, v, w in found.graph}


@pytest.fixture(scope="session")
def lpsbm():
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
