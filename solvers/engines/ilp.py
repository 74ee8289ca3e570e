"""An integer program in PuLP, solved by CBC. Each solve after the first excludes the assignments so far."""

import math
import re
import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from operator import add
from pathlib import Path
from typing import Any

import numpy as np
import pulp

from ..clock import Clock, OutOfTime
from ..errors import EngineError
from ..models.energy import Energy
from ..models.fields import Ints
from .interface import Found, Request

Row = tuple[int, ...]

CAPACITY = 2**24
"""The solver works to a relative tolerance of about 1e-7."""


def refusal(energy: Energy) -> None:
    """It takes every energy."""


def search(energy: Energy, request: Request) -> Found:
    problem, x = formulate(energy, request.clock)
    best, bound = _solve(problem, x, request.clock)
    if best is None:
        raise (
            OutOfTime
            if bound < math.inf
            else EngineError("ilp: CBC found a problem with solutions infeasible")
        )
    if bound < math.inf:
        return Found(np.array([best]), int(bound))

    minimum = int(energy.at(np.array([best]))[0])
    ceiling = minimum + request.slack
    rows: dict[Row, None] = {}
    complete = False
    row: Row | None = best
    try:
        while row is not None:
            for tie in _nearby(row, energy, ceiling, rows, request.clock):
                if len(rows) == request.limit:
                    return Found(np.array(list(rows)), minimum)
                rows[tie] = None
                problem += pulp.lpSum(x[i][k] for i, k in enumerate(tie)) <= energy.nodes - 1
            row, bound = _solve(problem, x, request.clock)
            if row in rows:
                raise EngineError("ilp: CBC returned an assignment that was excluded")
            if row is not None and energy.at(np.array([row]))[0] > ceiling:
                row = None
        complete = bound == math.inf
    except OutOfTime:
        pass
    return Found(np.array(list(rows) or [best]), minimum, complete)


def formulate(energy: Energy, clock: Clock) -> tuple[Any, list[list[Any]]]:
    """The program, whose objective is exactly E, and its variables `x[node][class]`."""
    n, classes = energy.nodes, range(energy.classes)
    problem = pulp.LpProblem("lpsbm", pulp.LpMinimize)
    x: list[list[Any]] = []
    terms: list[tuple[Any, Any]] = []
    for i, costs in enumerate(energy.unary.tolist()):
        clock.check()
        x.append([problem.add_variable(f"x_{i}_{k}", cat=pulp.LpBinary) for k in classes])
        problem += pulp.lpSum(x[i]) == 1
        terms += zip(x[i], costs, strict=True)

    for e, (u, v) in enumerate(energy.ends.tolist()):
        clock.check()
        table = energy.edge_tables[energy.edge_kinds[e]].tolist()
        both = [[problem.add_variable(f"y_{e}_{a}_{b}", lowBound=0) for b in classes] for a in classes]
        for k in classes:
            problem += pulp.lpSum(both[k]) == x[u][k]
            problem += pulp.lpSum(row[k] for row in both) == x[v][k]
            terms += zip(both[k], table[k], strict=True)

    for k, size in enumerate(energy.sizes or ()):
        problem += pulp.lpSum(row[k] for row in x) == size

    # The pairs between two classes are those within their union, less those within each.
    g = energy.pair_table.tolist()
    prices = {(a, b): g[a][b] for a, b in combinations(classes, 2)}
    for group, price in [*prices.items(), *(((k,), 2 * g[k][k] - reduce(add, g[k])) for k in classes)]:
        if price:
            name = "_".join(map(str, group))
            has = [problem.add_variable(f"size_{name}_is_{s}", cat=pulp.LpBinary) for s in range(n + 1)]
            problem += pulp.lpSum(has) == 1
            problem += pulp.lpDot(has, range(n + 1)) == pulp.lpSum(row[k] for row in x for k in group)
            terms += [(variable, price * math.comb(size, 2)) for size, variable in enumerate(has)]
    problem.setObjective(pulp.LpAffineExpression(terms))
    return problem, x


def _nearby(start: Row, energy: Energy, ceiling: int, known: dict[Row, None], clock: Clock) -> Iterator[Row]:
    """`start`, and the new ties that moves or swaps reach from it. CBC is then asked only for the rest."""
    queue, seen = [start], {start}
    yield start
    for row in queue:
        for i in range(energy.nodes):
            clock.check()
            changed = _changes(np.array(row), i, energy)
            for tie in map(tuple, changed[energy.at(changed) <= ceiling].tolist()):
                if tie not in seen and tie not in known:
                    seen.add(tie)
                    queue.append(tie)
                    yield tie


def _changes(z: Ints, i: int, energy: Energy) -> Ints:
    if energy.sizes is None:
        changed = np.tile(z, (energy.classes, 1))
        changed[:, i] = range(energy.classes)
        return changed
    others = np.arange(i, min(energy.nodes, i + 200))
    changed = np.tile(z, (len(others), 1))
    changed[:, i], changed[range(len(others)), others] = z[others], z[i]
    return changed


def _solve(problem: Any, x: list[list[Any]], clock: Clock) -> tuple[Row | None, float]:
    """CBC's best assignment, and a lower bound if it stopped early or else ∞.

    CBC is run from here because PuLP cannot end it, loses its bound, and splits paths at spaces.
    """
    clock.check()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        cbc = pulp.PULP_CBC_CMD()
    seconds = min(clock.left, 1e6)
    options = f"-timeMode elapsed -sec {seconds} -ratio 0 -allow 0 -integerT 1e-9 -preprocess off -solve"
    with tempfile.TemporaryDirectory() as folder:
        variables, names, constraints, _ = problem.writeMPS(str(Path(folder, "in.mps")), rename=True)
        command = [cbc.path, "in.mps", *options.split(), "-printingOptions", "all", "-solution", "out"]
        try:
            run = subprocess.run(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=seconds + 0.7,
            )
        except subprocess.TimeoutExpired:
            raise OutOfTime from None
        out = Path(folder, "out")
        if run.returncode or not out.exists():
            raise EngineError(f"ilp: CBC ended with status {run.returncode} and no answer")
        status, values, *_, outcome = cbc.readsol_MPS(str(out), problem, variables, names, constraints)
    row = None
    if outcome in (pulp.LpSolutionOptimal, pulp.LpSolutionIntegerFeasible):
        row = tuple(int(np.argmax([values[variable.name] for variable in choices])) for choices in x)
    # After a time limit CBC may also say "infeasible", so only a run that ended in time proves anything.
    if (outcome == pulp.LpSolutionOptimal or status == pulp.LpStatusInfeasible) and clock.left:
        return row, math.inf
    stated = re.search(r"Lower bound:\s+(\S+)", run.stdout)
    return row, max(0, math.floor(float(stated[1]) * (1 - 1e-6))) if stated else 0
