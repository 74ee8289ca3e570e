"""OR-Tools' CP-SAT: one solve proves the minimum, and a second lists everything within the slack."""

import math
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from ..clock import Clock, OutOfTime
from ..errors import EngineError
from ..models.energy import Energy
from .interface import CAPACITY as CAPACITY
from .interface import Found, Request

TAKES_RANGES = True


def refusal(energy: Energy) -> None:
    """It takes every energy."""


def search(energy: Energy, request: Request) -> Found:
    model, x, objective = _formulate(energy, request.clock)
    model.minimize(objective)
    improving = _Collector(x, math.inf)
    solver, status = _solve(model, improving, request, listing=False)
    if not improving.rows:
        if status != cp_model.UNKNOWN:
            raise EngineError(f"cpsat: {solver.status_name(status)} on a problem that has solutions")
        raise OutOfTime
    best = np.array(improving.rows[-1:])
    if status != cp_model.OPTIMAL:
        return Found(best, math.floor(solver.best_objective_bound))

    # With an objective, CP-SAT lists only improving solutions.
    minimum = int(energy.at(best)[0])
    model.clear_objective()  # type: ignore[no-untyped-call]
    model.add(objective <= minimum + request.slack)
    ties = _Collector(x, request.limit + 1)
    _, status = _solve(model, ties, request, listing=True)
    if status == cp_model.INFEASIBLE:
        raise EngineError("cpsat: it could not find its own optimum again")
    rows = list(dict.fromkeys(improving.rows[-1:] + ties.rows))
    complete = status == cp_model.OPTIMAL and len(rows) <= request.limit
    return Found(np.array(rows[: request.limit]), minimum, complete)


def _formulate(energy: Energy, clock: Clock) -> tuple[cp_model.CpModel, list[list[Any]], Any]:
    """Every auxiliary variable is determined by `x`, so no assignment is listed twice."""
    model, n, classes = cp_model.CpModel(), energy.nodes, range(energy.classes)
    x: list[list[Any]] = []
    terms: list[Any] = []
    for costs in energy.unary.tolist():
        clock.check()
        first = model.new_bool_var("")
        x.append(
            [first, ~first] if len(classes) == 2 else [first, *(model.new_bool_var("") for _ in classes[1:])]
        )
        model.add_exactly_one(x[-1])
        terms += [cost * chosen for cost, chosen in zip(costs, x[-1], strict=True) if cost]

    for (u, v), kind in zip(energy.ends.tolist(), energy.edge_kinds.tolist(), strict=True):
        clock.check()
        table = energy.edge_tables[kind]
        # Only the entries that differ from this one need a variable.
        usual = int(table[0, -1])
        terms.append(usual)
        for a, b in np.argwhere(table != usual).tolist():
            both = model.new_bool_var("")
            model.add_implication(both, x[u][a])
            model.add_implication(both, x[v][b])
            model.add_bool_or([~x[u][a], ~x[v][b], both])
            terms.append((int(table[a, b]) - usual) * both)

    sizes = [model.new_int_var(energy.allowed.low[k], energy.allowed.high[k], "") for k in classes]
    for k in classes:
        model.add(cp_model.LinearExpr.sum([row[k] for row in x]) == sizes[k])
    for a, b in combinations_with_replacement(classes, 2):
        if energy.pair_table[a, b]:
            pairs = model.new_int_var(0, n * n // 2, "")
            if a == b:
                model.add_element(sizes[a], [math.comb(size, 2) for size in range(n + 1)], pairs)
            else:
                model.add_multiplication_equality(pairs, [sizes[a], sizes[b]])
            terms.append(int(energy.pair_table[a, b]) * pairs)
    return model, x, cp_model.LinearExpr.sum([0 * sizes[0], *terms])


class _Collector(cp_model.CpSolverSolutionCallback):
    def __init__(self, x: list[list[Any]], limit: float) -> None:
        super().__init__()
        self.x, self.limit = x, limit
        self.rows: list[tuple[int, ...]] = []
        self.bound = 0.0

    def on_solution_callback(self) -> None:
        self.rows.append(tuple(list(map(self.boolean_value, row)).index(True) for row in self.x))
        if len(self.rows) >= self.limit:
            self.stop_search()

    def on_bound(self, bound: float) -> None:
        self.bound = bound


def _solve(
    model: cp_model.CpModel, collector: _Collector, request: Request, *, listing: bool
) -> tuple[cp_model.CpSolver, Any]:
    solver = cp_model.CpSolver()
    solver.best_bound_callback = collector.on_bound
    options = solver.parameters
    options.num_workers = 1  # More workers lose solutions and still report OPTIMAL.
    options.linearization_level = 2
    options.enumerate_all_solutions = listing
    options.cp_model_presolve = False  # OR-Tools issues 5293 and 5274: false optima from presolve.
    options.absolute_gap_limit = 0
    options.catch_sigint_signal = False
    options.max_time_in_seconds = request.clock.left
    # The solver gets its own thread so that Ctrl-C reaches this one.
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(solver.solve, model, collector)
        try:
            while wait([running], timeout=0.25).not_done:
                if collector.rows and not listing:
                    request.report(np.array(collector.rows[-1]), math.floor(collector.bound))
        finally:
            while not running.done():
                solver.stop_search()
                wait([running], timeout=0.01)
    return solver, running.result()
