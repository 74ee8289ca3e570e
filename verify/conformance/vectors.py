"""Test vectors: problems with their whole answers, for a test suite that does not install lpsbm."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import metadata, resources
from typing import Any

from lpsbm.solvers.models.fields import integer
from lpsbm.solvers.models.propagation import Harmonic
from lpsbm.solvers.tasks import Problem

from ..generate.scope import features
from .declaration import Declaration
from .diagnose.mistakes import mistaken_judge, mistakes
from .judge import CHECKED, judge_class, judge_of
from .judge.base import Judge, Mistake

FORMAT = 1
COUNT = 60
"""How many vectors each task has, beside those that are added to catch a mistake."""
WITNESSES = 3
"""How many vectors should catch each mistake."""
MAX_LISTED = 64
MAX_ERROR = 1e-8
STEPS = (1, 3)
WITH_VECTORS = tuple(task for task in CHECKED if judge_class(task).listable)
"""A vote has too many right answers to list, and needs no oracle."""

_SCHEMA = "vectors.schema.json"


def schema() -> dict[str, Any]:
    """The JSON Schema of a vector file. What it says of tasks and their fields comes from the registry."""
    content: dict[str, Any] = json.loads((resources.files(__package__) / _SCHEMA).read_text("utf-8"))
    tasks, fields = [CHECKED[name] for name in WITH_VECTORS], content["$defs"]["problem"]["properties"]
    fields["task"] = {"oneOf": [{"const": task.name, "description": task.summary} for task in tasks]}
    fields |= {parameter.name: True for task in tasks for parameter in task.parameters}
    content["$defs"]["problem"]["allOf"] = [
        {
            "if": {"properties": {"task": {"const": task.name}}},
            "then": {
                "required": [parameter.name for parameter in task.parameters if parameter.required],
                "properties": {parameter.name: parameter.schema() for parameter in task.parameters},
            },
        }
        for task in tasks
    ]
    return content


def vectors(tasks: Sequence[str] = WITH_VECTORS, *, count: int = COUNT, seed: int = 0) -> dict[str, Any]:
    """The content of a vector file."""
    count, seed = integer(count, "count", 1, 10**5), integer(seed, "seed", 0, 10**18)
    listed = [vector for task in dict.fromkeys(tasks) for vector in _vectors(Declaration(task), count, seed)]
    used = {flag for vector in listed for flag in vector["flags"]}
    flags = {mistake.name: mistake.text.partition(";")[0] for task in tasks for mistake in mistakes(task)}
    return {
        "format": FORMAT,
        "generator": f"lpsbm {metadata.version('lpsbm')}",
        "seed": seed,
        "flags": {name: text for name, text in flags.items() if name in used},
        "vectors": listed,
    }


def catchable(task: str) -> list[Mistake]:
    """The mistakes that a vector can catch, however they break ties.

    Renaming may hit on the right names, ignoring the edges may tie with anything, and the rows of a harmonic
    function sum to 1 anyway.
    """
    elusive = ["renamed", "edges-ignored"]
    if issubclass(CHECKED[task].model, Harmonic):
        elusive.append("normalised")
    return [mistake for mistake in mistakes(task) if mistake.name not in elusive]


def _vectors(declared: Declaration, count: int, seed: int) -> Iterator[dict[str, Any]]:
    wanted = dict.fromkeys(catchable(declared.task), WITNESSES)
    kind, seen = judge_class(declared.task), set()
    for spare, stream in enumerate(
        [kind.problems(declared, count, seed), kind.problems(declared, 300, seed + 1)]
    ):
        for problem in stream:
            if spare and not any(n > 0 for n in wanted.values()):
                return
            right = judge_of(problem, declared)
            if spare and not any(_catches(right, mistake) for mistake, n in wanted.items() if n > 0):
                continue
            expected = right.expected()
            if len(expected.get("solutions", ())) > MAX_LISTED or problem.line() in seen:
                continue
            if expected.get("error", 0) > MAX_ERROR:
                continue
            seen.add(problem.line())
            caught = [mistake for mistake in wanted if _catches(right, mistake)]
            wanted |= {mistake: wanted[mistake] - 1 for mistake in caught}
            vector: dict[str, Any] = {
                "id": _id(problem),
                "problem": problem,
                "expected": expected,
                "features": features(problem),
                "flags": [mistake.name for mistake in caught],
            }
            if "steps" in kind.options:
                vector["after"] = [
                    {"steps": t, "expected": judge_of(problem, replace(declared, steps=t)).expected()}
                    for t in STEPS
                ]
            yield vector


def _catches(right: Judge, mistake: Mistake) -> bool:
    """Whether the mistake fails, however it breaks its ties."""
    other = mistaken_judge(mistake, right.problem, right.declared)
    return bool(other and not any(right.accepts(right.answer(line).bare()) for line in other.right_lines()))


def _id(problem: Problem) -> str:
    """It depends on the problem alone."""
    digest = hashlib.sha256(json.dumps(problem, sort_keys=True, separators=(",", ":")).encode())
    return f"{problem.task}-{digest.hexdigest()[:10]}"
