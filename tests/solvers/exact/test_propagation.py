"""The harmonic function and consistency: their definitions hold, and so do the bounds on their floats."""

import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from lpsbm import solvers
from lpsbm.solvers.clock import Clock
from lpsbm.solvers.exact import iteration
from lpsbm.solvers.exact.iteration import Conventions, Iteration
from lpsbm.solvers.tasks import Problem

PATH = {"nodes": 4, "edges": [[0, 1, 2], [1, 2]], "classes": 2, "labels": [0, None, 1, None]}


def test_small_answers_are_those_worked_by_hand():
    answer = solvers.solve({"task": "harmonic", **PATH})
    assert answer["scores"] == [["1", "0"], ["2/3", "1/3"], ["0", "1"], ["0", "0"]]
    assert answer["argmax"] == [[0], [0], [1], [0, 1]]
    printed = solvers.solve({"task": "lp_printed", "lambda": 3, **PATH})
    assert printed == solvers.solve({"task": "lp", "lambda": "3/2", **PATH})
    # Two labeled nodes and one edge: F = (1, α) / (1 + α).
    pair = solvers.consistency([("a", "b")], {"a": "x", "b": "y"}, alpha="1/4")
    assert pair.scores["a"] == pytest.approx({"x": 0.8, "y": 0.2}, abs=pair.error)


def drawn(task, seed):
    chance = random.Random(seed)
    weights = chance.choice([[1], [0, 1, "1/3", 7], [1, 10**6, "1/1000"]])
    edges = [[u, v, chance.choice(weights)] for u, v in nx.gnm_random_graph(14, 20, seed).edges]
    labels = [chance.choice([None, None, None, 0, 1]) for _ in range(14)]
    fields = {"consistency": {"alpha": chance.choice(["1/10", "999/1000"])}, "lp": {"lambda": "7/3"}}
    return Problem(task=task, nodes=14, edges=edges, classes=2, labels=labels, **fields.get(task, {})).model


@pytest.mark.parametrize("factored", [True, False])
@pytest.mark.parametrize("task", ["lp", "harmonic", "consistency"])
def test_floats_stay_within_their_proven_error(task, factored, monkeypatch):
    if not factored:
        monkeypatch.setattr(iteration, "_FACTORED", -100)
    errors = []
    for seed in range(8):
        ways = Conventions({0: Fraction(2)}, resets=seed % 3 == 0)
        exact, floats = (Iteration(drawn(task, seed), ways, exact=exact) for exact in (True, False))
        for run in (lambda it: it.limit(Clock(None)), lambda it: it.after(4, it.y)):
            (truth, _), (scores, error) = run(exact), run(floats)
            assert (abs(truth - np.frompyfunc(Fraction, 1, 1)(scores)) <= error).all()
            errors.append(error.max())
    assert np.median(errors) < 1e-12


def test_a_large_graph_is_solved_in_floats():
    graph = nx.gnm_random_graph(2_500, 8_000, seed=0)
    result = solvers.harmonic(graph, {0: "a", 1: "b", 2: "b"})
    assert (result.status, result.error < 1e-9) == ("solved", True)
    scores, node = result.answer.scores, next(i for i in range(3, 100) if graph.degree[i] > 2)
    assert np.allclose(scores[node], scores[list(graph[node])].mean(axis=0), atol=1e-12)


def test_what_floats_cannot_settle_is_stopped():
    edges = [[i, i + 1, "1e-200" if i in (0, 148) else 1] for i in range(149)]
    answer = solvers.solve(
        {"task": "harmonic", "nodes": 150, "edges": edges, "classes": 2, "labels": [0, *[None] * 148, 1]}
    )
    assert answer["status"] == "stopped"
    assert abs(answer["scores"][75][0] - 0.5) <= answer["error"] < np.inf
