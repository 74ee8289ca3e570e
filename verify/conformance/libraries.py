"""Check the installed libraries, each adapter in a process of its own: compiled code can crash or hang."""

import json
import math
import os
import shlex
import sys
import time
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Any

from lpsbm.solvers import InputError
from lpsbm.solvers.tasks import Problem

from .adapters import LIBRARIES, Adapter, adapters, version
from .checking import check, read_problem
from .declaration import Declaration
from .subjects.command import Command
from .subjects.function import Function
from .verdicts import NoAnswer

TIMEOUT = 30.0
"""A first answer waits for the library to load."""


def select(names: Sequence[str] = ()) -> dict[str, Adapter]:
    """The adapters with these ids or of these libraries. By default, all that are installed."""
    every = {name: found for library in LIBRARIES for name, found in adapters(library).items()}
    for name in names:
        if name not in every and name not in LIBRARIES:
            raise InputError(f"library: expected one of {', '.join([*LIBRARIES, *every])}; got {name!r}")
        if not version(library := _library(name)):
            raise InputError(f"{library} is not installed; install lpsbm's extra '{library}'")
    return {
        name: found
        for name, found in every.items()
        if ({name, _library(name)} & set(names) if names else version(_library(name)))
    }


def check_libraries(
    names: Sequence[str] = (),
    *,
    cases: int | None = None,
    seed: int = 0,
    budget: float | None = None,
    progress: Callable[[str], None] | None = None,
) -> list[dict[str, Any]]:
    """An entry of results.json for each adapter. It passes if it has no failure but the known ones."""
    chosen, deadline, entries = select(names), time.monotonic() + (budget or math.inf), []
    for i, (name, found) in enumerate(chosen.items()):
        if progress:
            progress(f"library {i + 1} of {len(chosen)}: {name}")
        left = max(deadline - time.monotonic(), 1e-9)
        options = {"cases": cases, "seed": seed, "timeout": TIMEOUT, "budget": left, **found.declaration}
        outcome = check(_Served(name), found.task, known=found.known, **options)
        # Another seed or version may not show a known failure, and that is no fault of anyone's.
        ids = [finding.id for finding in outcome.findings]
        outcome.known = {k: why for k, why in found.known.items() if any(fnmatchcase(i, k) for i in ids)}
        library = _library(name)
        about = {"id": name, "title": f"{library}: `{found.call}`", "version": version(library)}
        entries.append(outcome.fields() | about)
    return entries


def serve(name: str) -> None:
    """Answer problem lines with one adapter, as `lpsbm solve -` does with the oracle."""
    if not (found := select([name]).get(name)):
        raise InputError(f"serve: expected one of {', '.join(select([name]))}")
    # Whatever the library prints must not pass for an answer.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    for line in filter(str.strip, sys.stdin):
        try:
            answer = Function(found.solve).ask(read_problem(json.loads(line), found.task), math.inf)
        except NoAnswer as fault:
            answer = {"status": "error", "message": fault.judgement.detail}
        except ValueError as error:
            answer = {"status": "error", "message": str(error)}
        print(json.dumps(answer), file=answers, flush=True)


def _library(name: str) -> str:
    return name.partition(".")[0]


class _Served(Command):
    def __init__(self, name: str) -> None:
        super().__init__(
            shlex.join([sys.executable, "-P", "-m", "lpsbm.verify", "libraries", "--serve", name])
        )
        self.name = name

    def snippet(self, problem: Problem, declared: Declaration) -> str:
        return f"echo {shlex.quote(problem.line())} | lpsbm libraries --serve {self.name}"

    def rerun(self, declared: Declaration, seed: int) -> str:
        return f"lpsbm libraries {self.name} --seed {seed}"
