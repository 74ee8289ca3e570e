"""Test vectors: problems with their whole answers, for a test suite that does not install lpsbm."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import metadata, resources
from typing import Any

from lpsbm.solvers.models.fields import integer

from .cases import cases
from .declaration import Declaration, features
from .problems import LINEAR, TASKS, VOTES, Problem
from .references import Reference, reference
from .replies import read
from .rivals import Rival, rivals

FORMAT = 1
COUNT = 60
"""Of each task, beside those that are added to catch a mistake."""
WITNESSES = 3
"""How many vectors should catch each mistake."""
MAX_LISTED = 64
STEPS = (1, 3)
WITH_VECTORS = tuple(task for task in TASKS if task not in VOTES)
"""A vote has too many right answers to list, and needs no oracle."""

_SCHEMA = "vectors.schema.json"


def schema() -> dict[str, Any]:
    return dict(json.loads((resources.files(__package__) / _SCHEMA).read_text("utf-8")))


def vectors(tasks: Sequence[str] = WITH_VECTORS, *, count: int = COUNT, seed: int = 0) -> dict[str, Any]:
    """The content of a vector file."""
    count, seed = integer(count, "count", 1, 10**5), integer(seed, "seed", 0, 10**18)
    listed = [vector for task in dict.fromkeys(tasks) for vector in _vectors(Declaration(task), count, seed)]
    used = {flag for vector in listed for flag in vector["flags"]}
    flags = {rival.name: rival.text.partition(";")[0] for task in tasks for rival in rivals(task)}
    return {
        "format": FORMAT,
        "generator": f"lpsbm {metadata.version('lpsbm')}",
        "seed": seed,
        "flags": {name: text for name, text in flags.items() if name in used},
        "vectors": listed,
    }


def catchable(task: str) -> list[Rival]:
    """Renaming may hit on the right names, and the rows of a harmonic function sum to 1 anyway."""
    elusive = ("renamed", "normalised") if task == "harmonic" else ("renamed",)
    return [rival for rival in rivals(task) if rival.name not in elusive]


def _vectors(declared: Declaration, count: int, seed: int) -> Iterator[dict[str, Any]]:
    wanted = dict.fromkeys(catchable(declared.task), WITNESSES)
    seen = set()
    for spare, stream in enumerate([cases(declared, count, seed), cases(declared, 300, seed + 1)]):
        for problem in stream:
            if spare and not any(n > 0 for n in wanted.values()):
                return
            right = reference(problem, declared)
            if spare and not any(_catches(right, rival) for rival, n in wanted.items() if n > 0):
                continue
            expected = right.expected()
            if len(expected.get("solutions", ())) > MAX_LISTED or problem.line() in seen:
                continue
            seen.add(problem.line())
            caught = [rival for rival in wanted if _catches(right, rival)]
            wanted |= {rival: wanted[rival] - 1 for rival in caught}
            vector: dict[str, Any] = {
                "id": _id(problem),
                "problem": problem,
                "expected": expected,
                "features": features(problem),
                "flags": [rival.name for rival in caught],
            }
            if declared.task in LINEAR:
                vector["after"] = [
                    {"steps": t, "expected": reference(problem, replace(declared, steps=t)).expected()}
                    for t in STEPS
                ]
            yield vector


def _catches(right: Reference, rival: Rival) -> bool:
    """Whether the mistake fails, however it breaks its ties."""
    other = rival.on(right.problem, right.declared)
    return bool(
        other and not any(right.accepts(read(right.problem, line).bare()) for line in other.answers())
    )


def _id(problem: Problem) -> str:
    """It depends on the problem alone."""
    digest = hashlib.sha256(json.dumps(problem, sort_keys=True, separators=(",", ":")).encode())
    return f"{problem.task}-{digest.hexdigest()[:10]}"
