"""Other solvers on the same integer energy. Each returns one proved optimum, or `None` at its time limit."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations, product

import highspy
import numpy as np
import pulp
import pyscipopt
import pytoulbar2
from ortools.sat.python import cp_model

from lpsbm.solvers.models.energy import Energy, Table, pair_counts

Row = tuple[dict[int, int], int]
"""Σ coefficient · variable ≤ limit."""


def _edges(energy: Energy) -> list[tuple[int, int, Table]]:
    return list(zip(*energy.ends.T.tolist(), energy.edge_tables[energy.edge_kinds], strict=True))


def _size_costs(energy: Energy) -> tuple[Table, list[int]]:
    """Every size vector, and what the pairs of nodes cost at it."""
    n, k = energy.nodes, energy.classes
    sizes = np.array([(*s, n - sum(s)) for s in product(range(n + 1), repeat=k - 1) if sum(s) <= n])
    return sizes, (pair_counts(sizes) * energy.pair_table).sum(axis=(1, 2)).tolist()


@dataclass
class Program:
    """Over 0/1 variables: a cut variable per edge for two classes, a product per class for more.
    Each has only the inequalities that its sign makes active. A block model of free sizes has a variable per
    size vector, so that pairs without an edge need none."""

    energy: Energy
    costs: list[int] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    equations: list[Row] = field(default_factory=list)

    def __post_init__(self) -> None:
        energy, n, k = self.energy, self.energy.nodes, self.energy.classes
        self.integers = n if k == 2 else n * k
        if k == 2:
            self.costs = (energy.unary[:, 1] - energy.unary[:, 0]).tolist()
            self.equations = [(dict.fromkeys(range(n), 1), energy.sizes[1])] if energy.sizes else []
        else:
            self.costs = energy.unary.ravel().tolist()
            self.equations = [(dict.fromkeys(range(i * k, i * k + k), 1), 1) for i in range(n)]
            self.equations += [
                (dict.fromkeys(range(c, n * k, k), 1), s) for c, s in enumerate(energy.sizes or ())
            ]
        self.costs = [2 * cost for cost in self.costs]
        if energy.pair_table.any():
            self._choose_sizes()
        for u, v, table in _edges(energy):
            (self._cut if k == 2 else self._products)(u, v, table)

    def _choose_sizes(self) -> None:
        k, members = self.energy.classes, self.integers
        sizes, costs = _size_costs(self.energy)
        self.costs += [2 * cost for cost in costs]
        self.integers = len(self.costs)
        choices = range(members, self.integers)
        self.equations.append((dict.fromkeys(choices, 1), 1))
        for c in range(1, k):
            inside = dict.fromkeys(range(members) if k == 2 else range(c, members, k), 1)
            self.equations.append((inside | dict(zip(choices, (-sizes[:, c]).tolist(), strict=True)), 0))

    def _cut(self, u: int, v: int, table: Table) -> None:
        (first, across), (_, second) = table.tolist()
        self.costs[u] += second - first
        self.costs[v] += second - first
        cut = len(self.costs)
        self.costs.append(2 * across - first - second)
        if self.costs[cut] > 0:
            self.rows += [({u: 1, v: -1, cut: -1}, 0), ({u: -1, v: 1, cut: -1}, 0)]
        else:
            self.rows += [({cut: 1, u: -1, v: -1}, 0), ({cut: 1, u: 1, v: 1}, 2)]

    def _products(self, u: int, v: int, table: Table) -> None:
        k = len(table)
        for a, b in np.argwhere(table != table[0, -1]).tolist():
            both, x, y = len(self.costs), u * k + a, v * k + b
            self.costs.append(2 * int(table[a, b] - table[0, -1]))
            if self.costs[both] > 0:
                self.rows.append(({x: 1, y: 1, both: -1}, 1))
            else:
                self.rows += [({both: 1, x: -1}, 0), ({both: 1, y: -1}, 0)]

    def post(self, variables: list, total: Callable, add: Callable) -> object:
        """Add the constraints through a solver's own calls, and return the objective."""
        for row, limit in self.rows:
            add(total([c * variables[j] for j, c in row.items()]) <= limit)
        for row, limit in self.equations:
            add(total([c * variables[j] for j, c in row.items()]) == limit)
        return total([c * x for c, x in zip(self.costs, variables, strict=True)])

    def assignment(self, values: list[float]) -> list[int]:
        n, k = self.energy.nodes, self.energy.classes
        chosen = np.rint(values).astype(int)
        return (chosen[:n] if k == 2 else chosen[: n * k].reshape(n, k).argmax(axis=1)).tolist()


def toulbar2(energy: Energy, seconds: float) -> list[int] | None:
    network, classes, start = pytoulbar2.CFN(), range(energy.classes), time.monotonic()
    for i, costs in enumerate(energy.unary.tolist()):
        network.AddVariable(f"x{i}", classes)
        network.AddFunction([i], costs)
    couplings = energy.couplings()
    for u, v in combinations(range(energy.nodes), 2) if energy.pair_table.any() else energy.ends.tolist():
        network.AddFunction([u, v], couplings[u, v].ravel().tolist())
    for k, size in enumerate(energy.sizes or ()):
        if k or len(classes) > 2:
            network.AddGeneralizedLinearConstraint([(i, k, 1) for i in range(energy.nodes)], "==", size)
    result = network.Solve(timeLimit=math.ceil(seconds))
    # At its limit it returns its best so far, and says nothing.
    return list(result[0]) if result and time.monotonic() - start < math.ceil(seconds) else None


def cpsat(energy: Energy, seconds: float) -> list[int] | None:
    program, model, solver = Program(energy), cp_model.CpModel(), cp_model.CpSolver()
    variables = [model.new_bool_var("") for _ in program.costs]
    model.minimize(program.post(variables, cp_model.LinearExpr.sum, model.add))
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.max_time_in_seconds = seconds
    if solver.solve(model) != cp_model.OPTIMAL:
        return None
    return program.assignment([solver.value(x) for x in variables])


def scip(energy: Energy, seconds: float) -> list[int] | None:
    program, model = Program(energy), pyscipopt.Model()
    model.hideOutput()
    variables = [model.addVar(vtype="B") for _ in program.costs]
    model.setObjective(program.post(variables, pyscipopt.quicksum, model.addCons))
    model.setParam("limits/time", seconds)
    model.optimize()
    return (
        program.assignment([model.getVal(x) for x in variables]) if model.getStatus() == "optimal" else None
    )


def highs(energy: Energy, seconds: float) -> list[int] | None:
    program, model = Program(energy), highspy.Highs()
    model.silent()
    model.setOptionValue("time_limit", float(seconds))
    model.setOptionValue("mip_rel_gap", 0.0)
    variables = [model.addBinary() for _ in program.costs]
    model.minimize(program.post(variables, model.qsum, model.addConstr))
    if model.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return program.assignment(list(model.getSolution().col_value))


def cbc(energy: Energy, seconds: float) -> list[int] | None:
    program, model = Program(energy), pulp.LpProblem()
    kinds = [pulp.LpInteger if j < program.integers else pulp.LpContinuous for j in range(len(program.costs))]
    variables = [model.add_variable(f"x{j}", 0, 1, kind) for j, kind in enumerate(kinds)]
    model.setObjective(program.post(variables, pulp.lpSum, model.addConstraint))
    model.solve(pulp.PULP_CBC_CMD(msg=False, timeLimit=seconds, gapRel=0))
    if model.sol_status != pulp.LpSolutionOptimal:
        return None
    return program.assignment([x.value() or 0 for x in variables])


PEERS = {"toulbar2": toulbar2, "CP-SAT": cpsat, "SCIP": scip, "HiGHS": highs, "CBC": cbc}
