"""The way in from Python."""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from typing import Any

from lpsbm.solvers import InputError
from lpsbm.solvers.models.fields import integer, quote

from .cases import cases as drawn
from .command import Command
from .declaration import Declaration
from .function import Function, Solver
from .outcome import Outcome
from .problems import read_problem
from .run import Run
from .subject import Subject

CASES = 300
TIMEOUT = 10.0


def check(
    implementation: Solver | str | Subject,
    task: str,
    *,
    problems: Iterable[Mapping[str, Any]] | None = None,
    cases: int = CASES,
    seed: int = 0,
    timeout: float = TIMEOUT,
    budget: float | None = None,
    known: Mapping[str, str] | None = None,
    progress: Callable[[str], None] | None = None,
    **declaration: Any,
) -> Outcome:
    """Test a function or a shell command on a task. The other options are those of `Declaration`.

    `problems` replaces the generated cases. `timeout` is for each answer and `budget` for the whole check, in
    seconds. `known` gives the reason for each failure that is expected, by its id.

    >>> check(lambda problem: [0] * problem.nodes, "bisection", cases=20).verdict.value
    'breaks the sizes'
    """
    declared = Declaration(task, **declaration)
    for name, seconds in (("timeout", timeout), ("budget", math.inf if budget is None else budget)):
        if not (isinstance(seconds, int | float) and seconds > 0):
            raise InputError(f"{name}: expected a positive number of seconds, got {quote(seconds)}")
    known = dict(known or {})
    for name, reason in known.items():
        if not (isinstance(reason, str) and reason.strip()):
            raise InputError(f"known: {quote(name)} needs a reason")
    if problems is None:
        posed = list(drawn(declared, integer(cases, "cases", 1, 10**6), integer(seed, "seed", 0, 10**18)))
    elif not (posed := [read_problem(fields, task) for fields in problems]):
        raise InputError("problems: there is none")
    with closing(_subject(implementation)) as subject:
        outcome = Outcome(subject.name, declared, seed, subject.rerun(declared, seed), known)
        Run(subject, outcome, timeout, budget, progress or (lambda _: None), problems is None).over(posed)
    return outcome


def assert_conforms(implementation: Solver | str, task: str, **options: Any) -> Outcome:
    """`check`, for a test: it raises an `AssertionError` that shows each failure, shrunk."""
    __tracebackhide__ = True
    outcome = check(implementation, task, **options)
    if not outcome.passed:
        raise AssertionError(str(outcome))
    return outcome


def _subject(implementation: Solver | str | Subject) -> Subject:
    if isinstance(implementation, Subject):
        return implementation
    if isinstance(implementation, str):
        return Command(implementation)
    if not callable(implementation):
        raise InputError(f"implementation: expected a function or a command, got {quote(implementation)}")
    return Function(implementation)
