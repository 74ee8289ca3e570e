"""`lpsbm solve -` as another program meets it."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Ask = Callable[[dict[str, Any]], tuple[float, dict[str, Any]]]


@contextmanager
def stream(*options: str) -> Iterator[Ask]:
    """A function from a problem to the seconds between its line and the answer's, and that answer."""
    command = [sys.executable, "-m", "lpsbm.verify", "solve", "-", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:

        def ask(problem: dict[str, Any]) -> tuple[float, dict[str, Any]]:
            line = json.dumps(problem).encode() + b"\n"
            start = time.perf_counter()
            child.stdin.write(line)
            child.stdin.flush()
            answer = child.stdout.readline()
            return time.perf_counter() - start, json.loads(answer)

        yield ask
