"""Known failures, a user's own large graph, and bad options."""

import signal
import time

import networkx as nx
import numpy as np
import pytest

from lpsbm import solvers
from lpsbm.solvers import InputError
from lpsbm.verify.conformance import Problem, Verdict, assert_conforms, check, problem_on
from lpsbm.verify.conformance.judge.marginals import Marginals


def test_a_known_failure_is_green_until_something_changes(own):
    def printed(p):
        return own.solve(p.but({"task": "lp_printed"}))

    known = {"another-formula:half-lambda": "we follow Eq. 2"}
    assert "we follow Eq. 2" in str(assert_conforms(printed, "lp", cases=20, known=known))
    with pytest.raises(AssertionError, match="is gone"):
        assert_conforms(own.solve, "lp", cases=20, known=known)
    with pytest.raises(AssertionError, match="Crashed"):
        assert_conforms(lambda p: printed(p) if p.nodes != 3 else 1 / 0, "lp", cases=20, known=known)


def test_the_snippet_repeats_the_failure(own):
    def unweighted(p):
        return own.solve(p.but({"edges": [edge[:2] for edge in p["edges"]]}))

    (finding,) = check(unweighted, "lp", cases=30, tolerance=1e-4).findings
    assert (finding.problem.nodes, finding.needs) == (2, ["weights"])
    with pytest.raises(AssertionError, match="Wrong"):
        eval(finding.snippet, {"assert_conforms": assert_conforms, "unweighted": unweighted})


@pytest.fixture(scope="module")
def large():
    graph = nx.relabel_nodes(nx.gnm_random_graph(210, 400, seed=1), lambda i: f"n{i}")
    return graph, {f"n{i}": "abc"[i % 3] for i in range(0, 130, 7)}


@pytest.mark.parametrize(
    ("task", "parameters"), [("lp", {"lam": 0.5}), ("harmonic", {}), ("consistency", {"alpha": 0.9})]
)
def test_a_large_graph_is_compared_in_floats(own, large, task, parameters):
    outcome = check(own.solve, task, problems=[problem_on(task, *large, **parameters)])
    assert outcome.passed
    assert {"scores", "renumber", "rename", "isolated node", "self-loop"} <= set(outcome.checks)
    assert outcome.verdict is Verdict.CLOSE


@pytest.mark.parametrize(
    "declared", [{"steps": 50}, {"normalised": True}, {"centred": True}, {"clips": True}]
)
def test_zeros_fail_on_a_large_graph(large, declared):
    problems = [problem_on("consistency", *large, alpha=0.9)]
    outcome = check(lambda p: np.zeros((p.nodes, 3)), "consistency", problems=problems, **declared)
    assert outcome.verdict is Verdict.WRONG


def test_where_nothing_can_be_compared_nothing_passes(large, monkeypatch):
    monkeypatch.setattr(Marginals, "attempt", lambda _: False)
    problems = [problem_on("lsbm_posterior", large[0], a=3, b=1)]
    outcome = check(lambda p: np.full((p.nodes, 2), 0.5), "lsbm_posterior", problems=problems)
    assert (outcome.passed, outcome.verdict) == (False, Verdict.UNCHECKED)
    assert str(outcome).startswith("Not checked")


def test_ranges_of_sizes_bind():
    problems = [problem_on("dlp", nx.path_graph(5), {0: "a", 4: "b"}, lam=9, sizes=[[1, 2], [3, 4]])]
    assert check(solvers.solve, "dlp", problems=problems).passed
    assert check(lambda p: [0] * p.nodes, "dlp", problems=problems).verdict is Verdict.SIZES


def test_an_adapter_gets_ready_numbers():
    p = problem_on("plsbm_map", [(0, 1)], pi=[["1/2", 0], [0, 1]], gamma=["1/4", "3/4"], pairs="ordered")
    assert (p.pi.tolist(), p.gamma.tolist(), p.pairs, p.sizes) == (
        [[0.5, 0], [0, 1]],
        [0.25, 0.75],
        "ordered",
        None,
    )
    p = Problem(
        task="lsbm_map", nodes=2, edges=[[0, 1, 1]], a="1/2", b=1, mu=[0, 1], nu=["1/2", "1/2"], sizes=[2, 0]
    )
    assert (p.a, p.b, p.mu.tolist(), p.nu.tolist(), p.sizes, p.edge_labels) == (
        0.5,
        1,
        [0, 1],
        [0.5, 0.5],
        [2, 0],
        [1],
    )


def test_the_oracle_tries_a_graph_past_brute_force():
    problems = [problem_on("dlp", nx.path_graph(40), {0: "a", 39: "b"}, lam="1/4")]
    (finding,) = check(lambda p: [0] * p.nodes, "dlp", problems=problems).findings
    assert (finding.id, finding.problem.nodes) == ("wrong:optimum", 1)


@pytest.mark.parametrize(
    ("broken", "spoils"),
    [
        (
            "renumber",
            lambda p, first: p["edges"] != first["edges"] and len(p["edges"]) == len(first["edges"]),
        ),
        ("rename", lambda p, first: p["labels"][0] != first["labels"][0] and p["edges"] == first["edges"]),
        ("isolated node", lambda p, first: p.nodes > first.nodes),
        ("self-loop", lambda p, first: len(p["edges"]) > len(first["edges"])),
    ],
)
def test_each_relation_can_fail(large, broken, spoils):
    first = problem_on("dlp", *large, lam=0)
    outcome = check(
        lambda p: p.y * 0 if spoils(p, first) else p.y.clip(0), "dlp", problems=[first], budget=0.5
    )
    assert [finding.judgement.check for finding in outcome.findings] == [broken]
    assert outcome.findings[0].variant is not None


def test_a_failure_on_a_large_graph_is_shrunk(own, large):
    def loops_count(p):
        a, b = own.iteration(p, p.matrix())
        return np.linalg.solve(np.eye(p.nodes) - a, b)

    problems = [problem_on("consistency", *large, alpha="1/2")]
    (finding,) = check(loops_count, "consistency", problems=problems).findings
    assert finding.problem.nodes <= 2
    assert "`keeps_loops`" in finding.advice
    assert check(loops_count, "consistency", problems=problems, keeps_loops=True).passed


def test_a_function_that_hangs_is_interrupted():
    def stuck(p):
        while p.nodes > 1:
            time.sleep(1)
        return [0]

    before = signal.getsignal(signal.SIGALRM)
    (finding,) = check(stuck, "bisection", timeout=0.2).findings
    assert finding.verdict is Verdict.TIMED_OUT
    assert "loop that does not end" in finding.advice
    assert "flush" not in finding.advice
    assert signal.getsignal(signal.SIGALRM) == before


def test_a_function_cannot_spoil_its_problem(own):
    def careless(p):
        z = own.solve(p)
        p["edges"].clear()
        return dict(enumerate(z))

    assert check(careless, "bisection", cases=20).passed


def test_a_spent_budget_is_no_pass():
    entry = check(solvers.solve, "dlp", cases=5, budget=1e-9).fields()
    assert (entry["outcome"], entry["verdict"]) == ("unfinished", "inconclusive")


@pytest.mark.parametrize(
    ("task", "options", "cause"),
    [
        ("map", {}, "task"),
        ("dlp", {"without": ["weight"]}, "without"),
        ("dlp", {"steps": 3}, "steps"),
        ("lp", {"resets": True}, "resets"),
        ("dlp", {"max_gap": 1}, "heuristic"),
        ("lp", {"start": "zero"}, "start"),
        ("lp", {"tolerance": float("nan")}, "tolerance"),
        ("lp", {"fixed": {"lambda": -1}}, "lambda"),
        ("lp", {"fixed": {"pairs": "ordered"}}, "fixed"),
        ("lp", {"cases": 0}, "cases"),
        ("lp", {"timeout": 0}, "timeout"),
        ("lp", {"known": {"wrong:*": " "}}, "reason"),
        ("lp", {"without": ["labels", "no-labels"]}, "no problem"),
        ("lp", {"problems": []}, "none"),
        ("harmonic", {"problems": [{"nodes": 1, "edges": [], "classes": 2, "lambda": 1}]}, "lambda"),
    ],
)
def test_bad_options_are_refused(task, options, cause):
    with pytest.raises(InputError, match=cause):
        check(solvers.solve, task, **options)
