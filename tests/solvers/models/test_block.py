"""Large tables of a block model take a shorter way than small ones."""

import random

import numpy as np
import pytest

from lpsbm.solvers import Graph, Log, Plsbm, optimum, posterior, solve
from lpsbm.solvers.clock import Clock
from lpsbm.solvers.tasks import Problem


@pytest.mark.parametrize("pairs", ["ordered", "unordered"])
def test_with_many_classes_the_three_forms_agree(pairs):
    k, draw = 20, random.Random(0)
    pi = [[f"0.{1 + i * j % 7}" for j in range(k)] for i in range(k)]
    gamma = [f"{i + 1}/210" for i in range(k)]
    graph, labels = Graph(4, [(0, 1), (1, 2)]), [3, None, 19, 0]
    model = Plsbm(graph, classes=k, pi=pi, gamma=gamma, alpha=0.7, pairs=pairs, labels=labels)
    rows = np.array([[3, 3, 19, 0], *(draw.choices(range(k), k=4) for _ in range(10))])
    scores, energy = model.score(rows), model.energy()
    assert scores == [Log.of(model.definition(z)) for z in rows.tolist()]

    def cost(z):
        terms = [energy.unary[i, z[i]] for i in range(4)]
        terms += [energy.edge_tables[0, z[u], z[v]] for u, v in energy.ends]
        return sum((energy.pair_table[z[i], z[j]] for i in range(4) for j in range(i)), sum(terms, Log()))

    assert [-cost(z) for z in rows] == scores


def many_classes(task, k=40):
    pi = [[f"{1 + i + j + i * j}/2000" for j in range(k)] for i in range(k)]
    line = {"task": task, "nodes": 2, "edges": [[0, 1]], "classes": k, "labels": [1, None], "alpha": "1/2"}
    return line | {"pi": pi, "gamma": [f"{i + 1}/820" for i in range(k)], "pairs": "ordered"}


def test_with_many_classes_the_solvers_agree_with_brute_force():
    model = Problem.read(many_classes("plsbm_map")).model
    assert optimum(model).solutions == optimum(model, engine="brute").solutions
    assert posterior(model).marginals == pytest.approx(posterior(model, engine="brute").marginals)


@pytest.mark.parametrize(("task", "solver"), [("plsbm_map", optimum), ("plsbm_posterior", posterior)])
def test_large_tables_are_not_built_past_the_time_limit(task, solver, monkeypatch):
    line = many_classes(task)
    model = Problem.read(line).model
    monkeypatch.setattr(Clock, "elapsed", 100)
    assert "not read in time" in solve(line, time_limit=1)["message"]
    assert solver(model, time_limit=1).status == "stopped"
    assert "factors" not in vars(model)
