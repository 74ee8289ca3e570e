"""An integer program in PuLP, solved by HiGHS. Each solve after the first excludes the assignments so far."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import reduce
from itertools import combinations
from operator import add
from typing import Any

import numpy as np

from ..clock import Clock, OutOfTime
from ..errors import EngineError
from ..limits import MEMORY
from ..models.energy import Energy, tally
from ..models.fields import Ints
from .interface import Cost, Found, Request

Row = tuple[int, ...]

CAPACITY = 2**24
"""HiGHS works to a relative tolerance of about 1e-7."""
TAKES_RANGES = True
BYTES_PER_VARIABLE = 4_000
OPTIONS = {
    "gapRel": 0,
    "gapAbs": 0,
    "mip_feasibility_tolerance": 1e-9,
    "threads": 1,
    "presolve": "off",
    # These take most of the time of a small solve, and prove nothing.
    "mip_heuristic_effort": 0.0,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_pscost_minreliable": 0,
    "mip_pool_soft_limit": 1,
    "mip_allow_cut_separation_at_nodes": False,
    "mip_allow_restart": False,
    "mip_detect_symmetry": False,
    "mip_find_analytic_centre": False,
}


def refusal(energy: Energy) -> str | None:
    return "would not fit in memory" if _variables(energy) * BYTES_PER_VARIABLE > MEMORY else None


def cost(energy: Energy, within: float, clock: Clock) -> Cost:
    """Its relaxation keeps the sizes of many classes well, but is weak where cycles abound."""
    variables, degree = _variables(energy), 2 * np.count_nonzero(energy.coupled) / energy.nodes
    if energy.classes < 3 or variables > 50_000 or degree > 8 or energy.ceiling > CAPACITY:
        return Cost()
    least = (0.02 + 2e-5 * variables) * max(1, degree - 1)
    return Cost(least * 10 ** max(0.3, degree - 1.5), least)


def _variables(energy: Energy) -> int:
    n, k = energy.nodes, energy.classes
    return n * k + (len(energy.ends) + (n if energy.pair_table.any() else 0)) * k * k


def search(energy: Energy, request: Request) -> Found:
    solver = _Solver(energy, request.clock)
    best, bound = solver.solve()
    if best is None:
        if bound == math.inf:
            raise EngineError("ilp: HiGHS found a problem with solutions infeasible")
        return Found(energy.any_assignment()[None], int(bound))
    if bound < math.inf:
        return Found(np.array([best]), int(bound))

    minimum = int(energy.at(np.array([best]))[0])
    ceiling = minimum + request.slack
    rows: dict[Row, None] = {}
    complete = False
    row: Row | None = best
    with suppress(OutOfTime):
        while row is not None:
            for tie in _nearby(row, energy, ceiling, rows, request.clock):
                if len(rows) == request.limit:
                    return Found(np.array(list(rows)), minimum)
                rows[tie] = None
                solver.exclude(tie)
            row, bound = solver.solve(ceiling)
            if row in rows:
                raise EngineError("ilp: HiGHS returned an assignment that was excluded")
            if row is not None and energy.at(np.array([row]))[0] > ceiling:
                row = None
        complete = bound == math.inf
    return Found(np.array(list(rows) or [best]), minimum, complete)


def formulate(energy: Energy, clock: Clock) -> tuple[Any, list[list[Any]]]:
    """The program, whose objective is exactly E, and its variables `x[node][class]`."""
    import pulp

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
    for k in classes if energy.ranges else ():
        problem += pulp.lpSum(row[k] for row in x) >= energy.allowed.low[k]
        problem += pulp.lpSum(row[k] for row in x) <= energy.allowed.high[k]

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
    """`start`, and the new ties that moves or swaps reach from it. HiGHS is asked only for the rest."""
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
        return changed[energy.allowed.allows(tally(changed, energy.classes))]
    others = np.arange(i, min(energy.nodes, i + 200))
    changed = np.tile(z, (len(others), 1))
    changed[:, i], changed[range(len(others)), others] = z[others], z[i]
    return changed


class _Solver:
    """PuLP hands the program over once. Its own `solve` would do so each time, and lose the bound."""

    def __init__(self, energy: Energy, clock: Clock) -> None:
        import pulp

        self.clock, began = clock, clock.elapsed
        problem, x = formulate(energy, clock)
        if clock.left < clock.elapsed - began:  # Handing over takes as long again, and reads no clock.
            raise OutOfTime
        interface = pulp.HiGHS(msg=False, **OPTIONS)
        interface.createAndConfigureSolver(problem)
        interface.buildSolverModel(problem)
        self.highs = problem.solverModel
        self.columns = np.array([[variable.index for variable in choices] for choices in x])

    def exclude(self, row: Row) -> None:
        n = len(row)
        self.highs.addRow(-math.inf, n - 1, n, self.columns[range(n), row], np.ones(n))

    def solve(self, ceiling: float = math.inf) -> tuple[Row | None, float]:
        """The best assignment found, and a lower bound if it stopped early or else ∞.

        Above the ceiling it need not find the best, nor any.
        """
        from highspy import HighsModelStatus as Status

        highs = self.highs
        self.clock.check()
        highs.setOptionValue("time_limit", self.clock.left)
        highs.setOptionValue("objective_bound", ceiling + 0.5)
        self._run()
        status, info = highs.getModelStatus(), highs.getInfo()
        row = None
        if info.objective_function_value < math.inf and highs.getSolution().value_valid:
            row = tuple(np.array(highs.getSolution().col_value)[self.columns].argmax(axis=1).tolist())
        if status in (Status.kOptimal, Status.kInfeasible):
            return row, math.inf
        if status == Status.kTimeLimit and self.clock.left > 0.1:  # Ours stands still for a compiler.
            return self.solve(ceiling)
        if status not in (Status.kTimeLimit, Status.kInterrupt):
            raise EngineError(f"ilp: HiGHS ended with the status {highs.modelStatusToString(status)}")
        return row, math.floor(max(0, min(info.mip_dual_bound, CAPACITY)) * (1 - 1e-6))

    def _run(self) -> None:
        """In a thread of its own, so that Ctrl-C reaches this one."""
        waiting, clock = True, self.clock
        self.highs.cbMipInterrupt.subscribe(lambda event: event.interrupt(not (waiting and clock.left)))
        with ThreadPoolExecutor(1) as pool:
            try:
                running = pool.submit(self.highs.run)
                while wait([running], 0.25).not_done:
                    pass
            finally:
                waiting = False
        running.result()
        self.highs.cbMipInterrupt.clear()
