"""Lazy programs that only a weak comparison would pass: on large graphs, small samples and loose terms."""

import random

import networkx as nx
import numpy as np
import pytest

from lpsbm import solvers
from lpsbm.verify.conformance import Declaration, Verdict, check, findings, problem_on
from lpsbm.verify.conformance.judge import judge_of
from lpsbm.verify.conformance.judge.inference import mean_field
from lpsbm.verify.conformance.judge.marginals import Marginals
from lpsbm.verify.conformance.judge.optima import Optima

MODEL = {
    "classes": 2,
    "pi": [["3/4", "1/4"], ["1/4", "1/2"]],
    "gamma": ["1/3", "2/3"],
    "alpha": "4/5",
    "pairs": "unordered",
}
PATH = {"nodes": 3, "edges": [[0, 1], [1, 2]], "labels": [0, None, None], **MODEL}
EMPTY = {"nodes": 3, "edges": [], **MODEL}
TRIANGLES = problem_on("bisection", nx.barbell_graph(3, 0))
CLIQUE = problem_on("consistency", nx.complete_graph(30), {0: "a", 1: "b"}, alpha=0.99)


def right(p):
    return judge_of(p, Declaration(p.task)).expected()


def ids(outcome):
    return {finding.id for finding in outcome.findings}


@pytest.fixture(autouse=True)
def _no_shrinking(monkeypatch):
    monkeypatch.setattr(findings, "SHRINKING", 0)


@pytest.mark.parametrize(
    ("heuristic", "failure"), [(False, "wrong:optimum"), (True, "no-better-than-chance:large-graphs")]
)
def test_right_on_small_graphs_alone_is_no_pass(own, monkeypatch, heuristic, failure):
    def lazy(p):
        return own.solve(p) if p.nodes <= 12 else [i % 2 for i in range(p.nodes)]

    paths = [problem_on("bisection", nx.path_graph(n)) for n in (4, 25, 26, 27, 28, 29)]
    monkeypatch.setattr(Optima, "problems", lambda *_: paths)
    monkeypatch.setattr(Optima, "time_limit", None)
    monkeypatch.setattr(Optima, "exact", property(lambda judge: solvers.optimum(judge.problem.model)))
    assert ids(check(lazy, "bisection", heuristic=heuristic, without=["weights"])) == {failure}


def test_large_graphs_that_were_never_compared_are_no_pass(own, monkeypatch):
    def lazy(p):
        return own.solve(p) if p.nodes <= 12 else np.full((p.nodes, 2), 0.5)

    problems = [problem_on("plsbm_posterior", nx.path_graph(n), {0: 0}, **MODEL) for n in (4, 40)]
    monkeypatch.setattr(Marginals, "problems", lambda *_: problems)
    monkeypatch.setattr(Marginals, "attempt", lambda _: False)
    assert "past brute force" in check(lazy, "plsbm_posterior").omissions[0]


@pytest.mark.parametrize(
    ("task", "problem", "declared", "program"),
    [
        ("bisection", TRIANGLES, {"heuristic": True}, lambda _: [0, 1, 0, 1, 0, 1]),
        ("consistency", CLIQUE, {"tolerance": 0.05}, lambda p: np.zeros((p.nodes, 2))),
        ("plsbm_draws", PATH | {"starts": [[0, 0, 0]] * 2}, {}, lambda _: [[1, 0, 1]] * 2),
        ("plsbm_graphs", EMPTY | {"count": 2}, {}, lambda _: [{"classes": [0, 0, 0], "edges": []}] * 2),
    ],
)
def test_a_users_problem_that_junk_passes_is_not_checked(task, problem, declared, program):
    outcome = check(program, task, problems=[problem], **declared)
    assert str(outcome).startswith("Not checked")
    assert "junk would pass on these problems too" in str(outcome)


def test_an_answer_that_needs_no_slack_passes_on_any_problem(own):
    assert check(own.solve, "bisection", problems=[TRIANGLES], heuristic=True).passed
    assert check(own.solve, "consistency", problems=[CLIQUE], tolerance=0.05).passed


@pytest.mark.parametrize("n", [8, 20])
def test_on_a_users_problem_a_heuristic_must_do_better_than_junk(n, monkeypatch):
    def search(p):
        """One node away from the optimum."""
        z = np.array(solvers.solve(p)["solutions"][0])
        return np.r_[1 - z[0], z[1:]]

    monkeypatch.setattr(Optima, "time_limit", None)
    monkeypatch.setattr(Optima, "exact", property(lambda judge: solvers.optimum(judge.problem.model)))
    labels = {i: 2 * i // n for i in range(n)}
    options = {"problems": [problem_on("dlp", nx.path_graph(n), labels, lam="1/4")], "heuristic": True}
    assert check(search, "dlp", **options).passed
    assert not check(lambda p: [0] * p.nodes, "dlp", **options).passed


def test_refusing_every_problem_is_no_pass_though_it_is_known():
    outcome = check(lambda _: {"status": "error"}, "dlp", cases=3, known={"crashed:*": "not supported"})
    assert outcome.status == "unfinished"


@pytest.mark.parametrize(
    ("task", "answer", "name"),
    [
        ("plsbm_map", {"solutions": [[0, 0, 0]]}, "log_joint"),
        ("plsbm_posterior", {"marginals": [[0.5, 0.5]] * 3}, "log_evidence"),
    ],
)
def test_figures_are_judged_where_every_assignment_is_impossible(task, answer, name):
    options = {"problems": [PATH | {"pi": [[0, 0], [0, 0]]}], "heuristic": True}
    assert ids(check(lambda _: answer | {name: -5}, task, **options)) == {"wrong:figures"}
    assert not check(lambda _: answer | {name: "-inf"}, task, **options).findings


def test_a_chain_that_only_flips_every_spin_does_not_move():
    problem = problem_on("lsbm_draws", nx.path_graph(3), a=2, b=1)
    outcome = check(lambda p: 1 - p.starts, "lsbm_draws", problems=[problem])
    assert "the same nodes always share a class" in str(outcome)


def test_a_chain_must_move_within_ranges_of_sizes():
    def keeps_sizes(p):
        pool, chance = right(p)["solutions"], random.Random(0)
        alike = {size: [z for z in pool if sum(z) == size] for size in (1, 2)}
        return [chance.choice(alike[sum(z)]) for z in p["starts"]]

    problems = [PATH | {"sizes": [[1, 2], [1, 2]]}]
    assert "the class sizes never change" in str(check(keeps_sizes, "plsbm_draws", problems=problems))
    assert check(right, "plsbm_draws", problems=problems).passed


@pytest.mark.parametrize(("weight", "verdict"), [(1, Verdict.RIGHT), (0, Verdict.GARBAGE)])
def test_a_generated_edge_may_state_its_weight_of_one(weight, verdict):
    def weighted(p):
        return [g | {"edges": [[u, v, weight] for u, v in g["edges"]]} for g in right(p)["graphs"]]

    assert check(weighted, "plsbm_graphs", problems=[EMPTY]).verdict is verdict


def test_with_fixed_sizes_the_labels_must_fall_on_every_class():
    def first_class_only(p):
        graphs = right(p.but({"count": 3 * p["count"]}))["graphs"]
        return [graph for graph in graphs if graph["classes"][0] == 0][: p["count"]]

    problems = [EMPTY | {"sizes": [2, 1], "labeled": 1, "count": 200}]
    assert "labeled nodes in class 0" in str(check(first_class_only, "plsbm_graphs", problems=problems))
    assert check(right, "plsbm_graphs", problems=problems).passed


def test_marginals_that_have_not_settled_are_not_shown_as_solved(monkeypatch):
    monkeypatch.setattr(mean_field, "_UPDATES", 3)
    (finding,) = check(lambda _: [[1, 0]] * 3, "plsbm_mean_field", problems=[PATH]).findings
    assert finding.expected["status"] == "stopped"
    assert "iterate for longer" in finding.advice
