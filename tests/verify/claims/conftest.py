import os
import subprocess
import sys

import pytest


@pytest.fixture
def command(tmp_path):
    """Run a Python module as a user would, in an empty folder."""

    def run(*words, **variables):
        line, environment = [sys.executable, "-m", *map(str, words)], os.environ | variables
        return subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")

    return run
