"""What these judges share: problems drawn from those of the posterior tasks, and the pairs of a graph."""

import json
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

import numpy as np

from lpsbm.solvers import InputError
from lpsbm.solvers.models.fields import integer
from lpsbm.solvers.tasks import Problem

from ....generate.lines import draw_line
from ...declaration import Declaration
from ..answers import Floats

_ATTEMPTS = 300


def posterior_lines(
    declared: Declaration,
    count: int,
    seed: int,
    size: Callable[[Random, float], tuple[int, int]],
    convert: Callable[[Problem], Problem | None],
    without: tuple[str, ...] = (),
) -> Iterator[Problem]:
    """Distinct problems of the declared task, each made by `convert` from one of the posterior task.

    `size` draws the nodes and the classes as the check goes from 0 to 1. `convert` gives `None` for a problem
    that would test little.
    """
    posterior = f"{declared.task.partition('_')[0]}_posterior"
    scope = replace(declared, without=(*declared.without, *without), extreme=False)
    seen: set[str] = set()
    for i in range(count):
        random = Random(f"{declared.task} {seed} {i}")
        for _ in range(_ATTEMPTS):
            nodes, classes = size(random, i / count)
            classes = 2 if "many-classes" in scope.without else classes
            classes = integer(scope.fixed.get("classes", classes), "classes", 2, 10)
            line = draw_line(random, posterior, min(nodes, scope.max_nodes or nodes), classes, scope)
            if (
                scope.supports(line)
                and (problem := convert(Problem.read(line)))
                and problem.line() not in seen
            ):
                seen.add(problem.line())
                yield problem
                break
        else:
            if not seen:
                raise InputError(
                    "the declaration leaves no problem to try; declare less in without and fixed"
                )


def seeded(problem: Problem, purpose: str) -> "np.random.Generator":
    """A generator that depends on the problem alone, so that a failure can be put again."""
    return np.random.default_rng(zlib.crc32(json.dumps([purpose, problem], sort_keys=True).encode()))


def pair_tables(problem: Problem, *, loops: bool = False) -> tuple[Floats, Floats]:
    """Which pairs of different nodes have an edge, and which have none. `loops` adds the self-loops."""
    edges = problem.matrix()
    apart = 1 - edges
    np.fill_diagonal(apart, 0)
    if not loops:
        np.fill_diagonal(edges, 0)
    return edges, apart
