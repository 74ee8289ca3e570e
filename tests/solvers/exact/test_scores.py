import random
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from lpsbm.solvers import Graph, Lp
from lpsbm.solvers.exact import enclosure
from lpsbm.solvers.exact import scores as module
from lpsbm.solvers.exact.linear import solve_linear
from lpsbm.solvers.exact.scores import scores

NUMBERS = st.sampled_from(["0", "1", "1/2", "3", "7/3", "1e-6", "1e6", "1e-30", "1e30", "1e-400", "1e400"])


@st.composite
def problems(draw):
    n, classes = draw(st.integers(1, 6)), draw(st.integers(1, 3))
    weights = draw(st.sampled_from([st.just(1), NUMBERS]))
    edges = [(u, v, draw(weights)) for u in range(n) for v in range(u) if draw(st.booleans())]
    labels = [draw(st.none() | st.integers(0, classes - 1)) for _ in range(n)]
    return Lp(Graph(n, edges), classes=classes, labels=labels, lam=draw(NUMBERS))


def in_floats(model, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "EXACT_NODES", 0)
        return scores(model, **options)


def assert_encloses(found, exact):
    pairs = zip(found.scores.ravel().tolist(), np.ravel(exact.scores), strict=True)
    assert max(abs(Fraction(x) - y) for x, y in pairs) <= found.error
    assert (found.best >= exact.best).all()


def ring(n, lam, weight=lambda: 1):
    edges = [(i, (i + step) % n, weight()) for i in range(n) for step in (1, 7)]
    return Lp(Graph(n, edges), classes=2, labels=[0, 0, 0, 1, 1] + [None] * (n - 5), lam=lam)


@given(problems())
def test_the_definition_is_flat_at_the_scores(model):
    # Q is a convex quadratic, so equal values on both sides along each axis mean a minimum.
    answer = scores(model)
    f = np.array(answer.scores, object)
    for step in np.eye(f.size, dtype=int).astype(object).reshape(-1, *f.shape):
        assert model.definition(f + step) == model.definition(f - step)
    assert answer.argmax == tuple(tuple(np.flatnonzero(row == max(row))) for row in f)


@given(problems())
def test_floats_enclose_the_fractions(model):
    found = in_floats(model)
    assert found.status == "solved"
    assert found.error <= 1e-9
    assert_encloses(found, scores(model))


@pytest.mark.parametrize("lam", ["1e-30", "1/100", 1, "1e6", "1e30"])
@pytest.mark.parametrize("weights", [[1], ["1e-9", 1, "1e19"]])
def test_floats_enclose_the_fractions_at_any_scale(lam, weights):
    rng = random.Random(0)
    model = ring(30, lam, lambda: rng.choice(weights))
    found = in_floats(model)
    assert found.status == "solved"
    assert_encloses(found, scores(model))


@pytest.mark.parametrize("lam", ["1e-30", 1, "1e30"])
def test_a_hub_does_not_spoil_the_bound(lam, monkeypatch):
    monkeypatch.setattr(enclosure, "eliminate", None)
    n, c = 30_001, 2 * Fraction(lam)
    graph = Graph(n, [(0, i) for i in range(1, n)])
    found = scores(Lp(graph, classes=2, labels=[None] + [0, 0, 1] * 10_000, lam=lam))
    assert found.status == "solved"
    assert abs(Fraction(found.scores[0, 0]) - 20_000 * c / (1 + c * n)) <= found.error


def test_a_long_path_at_a_huge_lambda():
    n = 5_000
    labels = [0, 0, 1] + [None] * (n - 3)
    found = scores(Lp(Graph(n, [(i, i + 1) for i in range(n - 1)]), classes=2, labels=labels, lam="1e30"))
    assert found.error <= 1e-9
    assert set(found.argmax) == {(0,)}


@pytest.mark.parametrize("n", [40, 600])
def test_a_time_limit_stops_with_a_true_bound(n):
    model = ring(n, 5)
    stopped, solved = scores(model, time_limit=1e-9), scores(model)
    assert stopped.fields()["status"] == "stopped"
    assert 1e-9 < abs(stopped.scores - np.array(solved.scores, float)).max() <= stopped.error


def test_the_answer_line():
    model = Lp(Graph(3, [(0, 1), (0, 2)]), classes=2, labels=[0, 0, 1], lam=1)
    assert scores(model).fields() == {
        "status": "solved",
        "scores": [["5/7", "2/7"], ["17/21", "4/21"], ["10/21", "11/21"]],
        "argmax": [[0], [0], [1]],
    }


@given(st.integers(1, 4), st.data())
def test_any_linear_system(n, data):
    entries = st.sampled_from([0, 0, 1, -1, Fraction(2, 3), 33554393, -(10**40)])
    a = [[data.draw(entries) for _ in range(n)] for _ in range(n)]
    b = [[data.draw(entries) for _ in range(2)] for _ in range(n)]
    if sympy.Matrix(a).det() == 0:
        with pytest.raises(ZeroDivisionError):
            solve_linear(a, b)
    else:
        assert (np.array(a, object) @ np.array(solve_linear(a, b), object)).tolist() == b


def test_brute_is_a_second_opinion(monkeypatch):
    graph = Graph(5, [(0, 1, "1/3"), (1, 2, 2), (0, 2, 10**30), (3, 4, 0)])
    model = Lp(graph, classes=3, labels=[0, None, 2, 1, None], lam="2/7")
    expected = scores(model).fields()
    monkeypatch.setattr("lpsbm.solvers.exact.scores.solve_linear", None)
    assert scores(model, engine="brute").fields() == expected
