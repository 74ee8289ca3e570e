"""Proofs of real searches, and of searches by an engine with a fault."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import count
from random import Random

import networkx as nx
import pytest

from lpsbm.solvers import Dlp, EngineError, Graph, optimum, solve
from lpsbm.solvers.certificates import certify, confirm, flow, tree
from lpsbm.solvers.clock import OutOfTime
from lpsbm.solvers.engines.semidefinite import optima
from lpsbm.solvers.engines.semidefinite import tree as engine
from lpsbm.solvers.engines.semidefinite.bound import Lagrangian
from lpsbm.solvers.engines.semidefinite.quadratic import Quadratic
from lpsbm.solvers.models import cuts
from lpsbm.solvers.tasks import Problem

from .forgery import certificate, is_true, problem, table

FAULTS = {
    "a bound is too high": (
        Lagrangian,
        "bound",
        lambda right: lambda *given: (b := right(*given)) and b._replace(value=b.value + abs(b.value) / 4),
    ),
    "a bound forgets the cutoff's room": (
        engine,
        "merges",
        lambda right: lambda form, bound, cutoff: right(form, bound, bound.value),
    ),
    "a split loses a side": (engine, "_split", lambda right: lambda r: [*right(r)[1:], right(r)[-1]]),
    "a class is full too soon": (
        Quadratic,
        "overfull",
        lambda _: property(lambda f: (f.settled == 0).sum() > 1),
    ),
    "a merge loses its sign": (
        engine,
        "_split",
        lambda right: lambda r: [[(i, j, 1)] for [(i, j, _)] in right(r)],
    ),
    "a label costs double": (cuts, "_potts", lambda right: lambda m, w, e, y: right(m, w, e, 2 * y)),
    "a flow is doubled": (flow, "link_flows", lambda right: lambda *given: 2 * right(*given)),
}


def runner_up(answer, line):
    """A wrong answer that agrees with itself, if the problem has a second value."""
    values = table(json.dumps(line))
    levels = sorted(set(values.values()) - {None}, reverse=answer.model.logarithmic)
    rows = tuple(z for z in values if levels[1:2] == [values[z]])
    value = answer.value + answer.gap(rows[0]) * answer.model.sense if rows else None
    return [replace(answer, value=value, solutions=rows, count=len(rows), complete=True)] if rows else []


@pytest.mark.usefixtures("deep")
@pytest.mark.parametrize("fault", FAULTS)
def test_no_wrong_answer_of_a_faulty_engine_is_certified(fault, monkeypatch):
    owner, name, wrong = FAULTS[fault]
    monkeypatch.setattr(owner, name, wrong(getattr(owner, name)))
    monkeypatch.setattr(optima.Optima, "settle", settle_leaf)
    refused = 0
    for seed in range(12):
        line = Problem.read(problem(Random(seed)))
        try:
            answer = line.answer(engine="semidefinite")
        except EngineError:
            continue
        for stated in [answer, *(runner_up(answer, line) if answer.solutions else [])]:
            if not is_true({"problem": line, "answer": stated.fields()}):
                with pytest.raises(EngineError, match="not confirmed"):
                    certify(line, stated)
                refused += 1
    assert refused > 5


def settle_leaf(goal, form, _):
    """The engine enumerates only the smallest subproblems, so that its faults matter."""
    if form.free <= 1:
        goal._enumerate(form)
    return form.free <= 1


@pytest.mark.parametrize("steps", [2, 3, 6])
def test_a_search_that_is_stopped_proves_its_bound(steps, monkeypatch):
    model = Dlp(Graph(36, list(nx.gnp_random_graph(36, 0.5, seed=1).edges)), classes=3, lam="-1/2")
    z, calls, settle = tuple(i % 3 for i in range(36)), count(1), tree._Proving.settle

    def tiring(*given):
        if next(calls) >= steps:
            raise OutOfTime
        return settle(*given)

    monkeypatch.setattr(tree._Proving, "settle", tiring)
    found = optimum(model, start=z, engine="brute", time_limit=1e-3)
    proved, data = certify(Problem.of(model), found)
    assert (proved.status, Fraction(confirm(data)["answer"]["bound"])) == ("stopped", proved.bound)
    assert 18 - len(model.graph.ends) < proved.bound < proved.value


@pytest.mark.usefixtures("deep")
@pytest.mark.parametrize("seed", [261, 336], ids=["one class, stopped", "a tiny pivot"])
def test_a_degenerate_problem_is_proved(seed):
    assert is_true(certificate(Random(seed)))


def test_a_flow_is_exact_for_weights_of_any_length(tmp_path):
    rng = Random(0)
    edges = [[u, v, f"{rng.randrange(10**40)}e-40"] for u, v in nx.gnm_random_graph(200, 400, seed=0).edges]
    labels = [rng.choice([0, 1, None]) for _ in range(200)]
    line = {"task": "dlp", "nodes": 200, "edges": edges, "classes": 2, "labels": labels, "lambda": "1/3"}
    answer = solve(line, certificate=tmp_path / "proof.json")
    assert "flow" in json.loads((tmp_path / "proof.json").read_text())["proof"]
    assert answer == solve(line)


def test_the_known_answers_are_certified(data, tmp_path):
    cases = map(json.loads, (data / "small.jsonl").read_text().splitlines())
    cases = [case for case in cases if Problem(case["problem"]).spec.kind == "optimum"]
    assert cases
    for case in cases:
        solve(case["problem"], certificate=tmp_path / "proof.json")
        answer = confirm((tmp_path / "proof.json").read_bytes())["answer"]
        exact = {name: value for name, value in case["expect"].items() if name != "log_joint"}
        assert answer | exact == answer, case["name"]
