"""The way in from Python."""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from lpsbm.solvers import InputError
from lpsbm.solvers.api.posing import pose
from lpsbm.solvers.models.fields import integer, quote
from lpsbm.solvers.tasks import Problem, find_task

from ..generate.numbers import plain
from .asking import Examiner
from .declaration import Declaration
from .judge import CHECKED, judge_class
from .outcome import Outcome
from .run import Run
from .subjects.base import Subject
from .subjects.command import Command
from .subjects.function import Function, Solver

TIMEOUT = 10.0


def check(
    implementation: Solver | str | Subject,
    task: str,
    *,
    problems: Iterable[Mapping[str, Any]] | None = None,
    cases: int | None = None,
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
    kind, declared = judge_class(task), Declaration(task, **declaration)
    for name in declared.options():
        tasks = [other.name for other in CHECKED.values() if judge_class(other.name).allows(other, name)]
        if tasks and task not in tasks:
            raise InputError(f"{name}: it applies to {', '.join(tasks)}, not to {task}")
    for name, seconds in (("timeout", timeout), ("budget", math.inf if budget is None else budget)):
        if not (isinstance(seconds, int | float) and seconds > 0):
            raise InputError(f"{name}: expected a positive number of seconds, got {quote(seconds)}")
    known = dict(known or {})
    for name, reason in known.items():
        if not (isinstance(reason, str) and reason.strip()):
            raise InputError(f"known: {quote(name)} needs a reason")
    if problems is None:
        count = kind.cases if cases is None else integer(cases, "cases", 1, 10**6)
        # Large weights would swamp a heuristic's other gaps, so it meets those among its easy problems.
        left_out = ["large-weights"] if kind.is_graded(declared) else []
        scope = replace(declared, without=[*declared.without, *left_out])
        posed = list(kind.problems(scope, count, integer(seed, "seed", 0, 10**18)))
    elif not (posed := [kind.complete(read_problem(fields, task)) for fields in problems]):
        raise InputError("problems: there is none")
    with closing(_subject(implementation)) as subject:
        own = problems is not None
        outcome = Outcome(subject.name, declared, seed, subject.rerun(declared, seed), known, own)
        examiner = Examiner(subject, declared, timeout, own)
        Run(examiner, outcome, budget, progress or (lambda _: None)).over(posed)
    return outcome


def assert_conforms(implementation: Solver | str, task: str, **options: Any) -> Outcome:
    """`check`, for a test: it raises an `AssertionError` that shows each failure, shrunk."""
    __tracebackhide__ = True
    outcome = check(implementation, task, **options)
    if not outcome.passed:
        raise AssertionError(str(outcome))
    return outcome


def problem_on(task: str, graph: Any, labels: Any = None, **parameters: Any) -> Problem:
    """The problem line of a task on any graph that the oracle reads, with nodes and classes numbered.

    >>> problem_on("harmonic", [("a", "b")], {"b": "red"})
    {'task': 'harmonic', 'nodes': 2, 'edges': [[0, 1]], 'classes': 1, 'labels': [None, 0]}
    """
    _, model, rest = pose(find_task(task, CHECKED).name, graph, labels, parameters)
    rest.pop("seed", None)
    return read_problem(model.fields() | rest, task)


def read_problem(fields: object, task: str) -> Problem:
    """A user's own problem, checked, and with its numbers in the types of JSON."""
    if not isinstance(fields, Mapping):
        raise InputError(f"problems: expected the fields of a problem line, got {quote(fields)}")
    if fields.get("task", task) != task:
        raise InputError(f"task: this check is of {task}, but the problem has {quote(fields['task'])}")
    given = Problem.read({"task": task, **fields})
    return given.but({name: plain(value, name) for name, value in given.items()})


def _subject(implementation: Solver | str | Subject) -> Subject:
    if isinstance(implementation, Subject):
        return implementation
    if isinstance(implementation, str):
        return Command(implementation)
    if not callable(implementation):
        raise InputError(f"implementation: expected a function or a command, got {quote(implementation)}")
    return Function(implementation)
