"""Ranges of sizes, against every assignment with its value by definition."""

import itertools
import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpsbm.solvers import InputError, Log, dlp, export, methods, optimum, posterior, solve
from lpsbm.solvers.clock import OutOfTime
from lpsbm.solvers.engines import ENGINES, by_sizes, dolls
from lpsbm.solvers.models.sizes import MANY, Ranges
from lpsbm.solvers.posteriors import groups
from lpsbm.solvers.tasks import Problem
from lpsbm.verify import conformance

SHARES = st.sampled_from(["0", "1/5", "1/2", "2/3", "9/10", "1"])
NEAR_HALF = str(Fraction(1, 2) + Fraction(1, 10**30))


@st.composite
def ranges(draw, nodes, classes):
    """Around sizes that occur, so that some vector is allowed."""
    z = draw(st.lists(st.integers(0, classes - 1), min_size=nodes, max_size=nodes))
    width = st.integers(0, 2)
    return [[max(0, z.count(k) - draw(width)), z.count(k) + draw(width)] for k in range(classes)]


@st.composite
def lines(draw, tasks):
    task = draw(st.sampled_from(tasks))
    k = 2 if task.startswith("lsbm") else draw(st.integers(2, 3))
    n = draw(st.integers(2, 7 if k == 2 else 5))
    edges = [list(pair) for pair in itertools.combinations(range(n), 2) if draw(st.booleans())]
    labels = draw(st.lists(st.none() | st.integers(0, k - 1), min_size=n, max_size=n))
    line = {"task": task, "nodes": n, "edges": edges, "labels": labels, "sizes": draw(ranges(n, k))}
    if task == "dlp":
        weighted = [[*edge, draw(st.integers(-2, 3))] for edge in edges]
        lam = draw(st.sampled_from(["0", "1/2", "-1/3", "2", NEAR_HALF]))
        return line | {"classes": k, "edges": weighted, "lambda": lam}
    if task.startswith("lsbm"):
        return line | {"a": draw(st.integers(0, n)), "b": draw(st.integers(0, n)), "mu": [1], "nu": [1]}
    upper = {pair: draw(SHARES) for pair in itertools.combinations_with_replacement(range(k), 2)}
    return line | {
        "classes": k,
        "pi": [[upper[min(i, j), max(i, j)] for j in range(k)] for i in range(k)],
        "gamma": ["1/3", "2/3"] if k == 2 else ["1/2", "1/3", "1/6"],
        "alpha": draw(SHARES),
        "pairs": draw(st.sampled_from(["ordered", "unordered"])),
    }


def table(line):
    """By the definition of the model without sizes, and by the ranges as they were given."""
    free = Problem(line).but({"sizes": None}).model
    return {
        z: free.definition(z)
        for z in itertools.product(range(free.classes), repeat=line["nodes"])
        if all(low <= z.count(k) <= high for k, (low, high) in enumerate(line["sizes"]))
    }


@given(st.data(), st.integers(1, 7), st.integers(1, 4))
def test_the_vectors_of_ranges(data, nodes, classes):
    low, high = zip(*data.draw(ranges(nodes, classes)), strict=True)
    boxes = itertools.product(*map(range, low, np.add(high, 1)))
    vectors, found = [sizes for sizes in boxes if sum(sizes) == nodes], Ranges.tight(nodes, low, high)
    assert list(found.vectors()) == vectors
    assert found.count() == len(vectors)
    assert found.middle() in vectors


def test_counting_vectors_survives_huge_numbers():
    assert Ranges.tight(5000, [0] * 100, [5000] * 100).count() == MANY
    assert Ranges(4999, (0,) * 100, (50,) * 100).count() == 100


@pytest.mark.parametrize("engine", ["auto", "brute", *(name for name in ENGINES if name != "mincut")])
def test_the_optima_within_ranges(engine):
    @settings(max_examples=8 if engine == "ilp" else 40)
    @given(lines(["dlp", "plsbm_map", "lsbm_map"]), st.sampled_from([2, 1000]))
    def check(line, listed):
        model, values = Problem(line).model, table(line)
        best = (min if model.sense > 0 else max)(values.values())
        optima = [z for z, value in values.items() if value == best]
        found = optimum(model, engine=engine, max_solutions=listed)
        if model.logarithmic and not best:
            assert found.status == "undefined"
            return
        assert found.value == (Log.of(best) if model.logarithmic else best)
        assert set(found.solutions) <= set(optima)
        assert len(found.solutions) == min(listed, len(optima))
        assert found.count in ([len(optima)] if found.complete else [None, len(optima)])
        assert found.complete == (len(optima) <= listed)

    check()


@pytest.mark.parametrize(
    ("engine", "exact", "one_group"),
    [
        ("brute", True, 0),
        ("elimination", True, 0),
        ("elimination", False, 0),
        ("sweep", False, 0),
        ("sweep", False, 2**16),
    ],
)
def test_the_posterior_within_ranges(engine, exact, one_group, monkeypatch):
    monkeypatch.setattr(groups, "ONE_GROUP", one_group)

    @settings(max_examples=50)
    @given(lines(["plsbm_posterior", "lsbm_posterior"]))
    def check(line):
        model, joints = Problem(line).model, table(line)
        found, evidence = posterior(model, engine=engine, exact=exact, together=True), sum(joints.values())
        assert found.status == ("solved" if evidence else "undefined")
        if evidence:
            hot = {z: np.eye(model.classes, dtype=int)[list(z)] for z in joints}
            marginals = sum(hot[z] * (joint / evidence) for z, joint in joints.items())
            together = sum(hot[z] @ hot[z].T * (joint / evidence) for z, joint in joints.items())
            assert found.log_evidence == pytest.approx(math.log(evidence), abs=1e-9)
            assert abs(found.marginals - marginals).max() <= (0 if exact else 1e-9)
            assert abs(found.together - together).max() <= (0 if exact else 1e-9)

    check()


@pytest.mark.parametrize("engine", ["auto", "sweep", "buckets", "dolls", "elimination"])
def test_a_larger_graph_agrees_with_a_loop_over_the_vectors(engine):
    graph, labels = nx.gnp_random_graph(14, 0.3, seed=1), {0: "a", 1: "b", 2: "c"}
    sizes = [(3, 6), (2, 5), (4, 7)]
    vectors = [v for v in itertools.product(*(range(a, b + 1) for a, b in sizes)) if sum(v) == 14]
    loop = [dlp(graph, labels, lam="1/4", sizes=vector).answer for vector in vectors]
    least = min(found.value for found in loop)
    found = dlp(graph, labels, lam="1/4", sizes=sizes, engine=engine).answer
    assert found.value == least
    assert list(found.solutions) == sorted(z for each in loop if each.value == least for z in each.solutions)


@pytest.mark.parametrize("engine", ["auto", "dolls"])
def test_a_stopped_search_keeps_the_ranges_and_a_true_bound(engine):
    graph = nx.gnp_random_graph(150, 0.3, seed=0)
    found = dlp(graph, classes=2, lam=1, sizes=[(60, 70), (0, 150)], engine=engine, time_limit=0.01)
    assert found.status == "stopped"
    assert 60 <= list(found.assignment.values()).count(0) <= 70
    assert found.bound < found.value


def test_an_assignment_outside_the_ranges_is_not_optimal():
    found = dlp(nx.path_graph(4), classes=2, lam=1, sizes={0: (1, 2), 1: (0, 9)})
    assert (found.count, found.is_optimal([0, 1, 1, 1]), found.is_optimal([0, 0, 0, 1])) == (4, True, False)
    assert found.fields()["sizes"] == {0: [1, 2], 1: [2, 3]}


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ([[3, 1], [0, 4]], r"sizes[0]: a range goes from low to high"),
        ([[0, 1], [0, 2]], "sum to between 0 and 3, but there are 4"),
        ([[3, 4], 2], "sum to between 5 and 6"),
        ([[1, 2, 3], 2], "a size or [low, high]"),
        ([range(1, 3), 2], "a size or [low, high]"),
        ([[1, None], 2], "sizes[0]: expected"),
        ([["1/2", 2], 2], "whole number"),
    ],
)
def test_bad_ranges_are_named(sizes, message):
    line = {"task": "dlp", "nodes": 4, "edges": [], "classes": 2, "lambda": 1, "sizes": sizes}
    assert message in solve(line)["message"]


def test_what_cannot_keep_ranges_refuses_them():
    sizes = [(1, 2), (2, 3)]
    with pytest.raises(InputError, match="sizes"):
        methods.sample_lsbm(4, a=1, b=1, mu=[1], nu=[1], sizes=sizes)
    with pytest.raises(InputError, match="sizes"):
        methods.spectral(
            Problem(task="lsbm_map", nodes=4, edges=[], a=1, b=1, mu=[1], nu=[1], sizes=sizes).model
        )


@pytest.mark.filterwarnings("ignore:PULP_CBC_CMD")
def test_an_exported_program_keeps_the_ranges(tmp_path):
    import pulp

    found = dlp(nx.path_graph(4), classes=2, lam=1, sizes=[(1, 2), (2, 3)])
    export(found.model, tmp_path / "ranges.mps")
    _, program = pulp.LpProblem.fromMPS(str(tmp_path / "ranges.mps"))
    program.solve(pulp.PULP_CBC_CMD(msg=False))
    assert pulp.value(program.objective) == found.value == 4


def test_the_checker_shrinks_a_problem_with_ranges():
    line = {
        "nodes": 5,
        "edges": [[0, 1], [1, 2]],
        "classes": 3,
        "lambda": 1,
        "sizes": [[1, 2], [2, 3], [1, 1]],
    }
    assert conformance.check(solve, "dlp", problems=[line]).fields()["outcome"] == "passed"
    assert (
        conformance.check(lambda problem: [0] * problem.nodes, "dlp", problems=[line]).fields()["outcome"]
        == "failed"
    )


@pytest.mark.parametrize(("sizes", "status"), [([(1, 3), (1, 5)], "solved"), ([(3, 4), (2, 3)], "stopped")])
def test_free_sizes_settle_or_bound_all_the_vectors(sizes, status, monkeypatch):
    def search(energy, request, search=dolls.search):
        if energy.sizes:
            raise OutOfTime
        return search(energy, request)

    monkeypatch.setattr(by_sizes, "FREE_SECONDS", math.inf)
    monkeypatch.setattr(dolls, "search", search)
    graph, labels = nx.lollipop_graph(5, 1), {0: 1, 5: 0}
    found = dlp(graph, labels, lam="1/4", sizes=sizes, engine="dolls", time_limit=None)
    assert (found.status, found.bound or found.value) == (status, Fraction(5, 2))
