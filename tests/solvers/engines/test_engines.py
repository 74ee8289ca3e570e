"""Every engine against the literal definitions."""

import json
import random
from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from lpsbm.solvers import Bisection, Dlp, Graph, InputError, Log, LogBisection, Lsbm, Plsbm, optimum, solve
from lpsbm.solvers.clock import Clock
from lpsbm.solvers.engines import ENGINES, brute, load
from lpsbm.solvers.engines.interface import CAPACITY
from lpsbm.solvers.exact.pricing import Pricing

TINY = Fraction(1, 10**30)
GENERAL = [name for name in ENGINES if name != "mincut"]

numbers = st.one_of(
    st.integers(-3, 3),
    st.fractions(-2, 2, max_denominator=6),
    st.sampled_from([10**19, 10**19 + 1, -(10**40), TINY, Fraction(1, 2) - TINY, Fraction(1, 3) + TINY]),
    st.floats(-4, 4).map(lambda x: Fraction(str(x))),
)
probabilities = st.one_of(
    st.fractions(0, 1, max_denominator=6),
    st.sampled_from([TINY, 1 - TINY, Fraction(2, 3) + TINY]),
    st.fractions(0, 1, max_denominator=1000),
)


@st.composite
def laws(draw, length):
    shares = draw(st.lists(st.integers(0, 4), min_size=length, max_size=length).filter(any))
    return [Fraction(share, sum(shares)) for share in shares]


@st.composite
def models(draw):
    kind = draw(st.sampled_from([Dlp, Plsbm, Lsbm, Bisection, LogBisection, Dlp, Plsbm]))
    k = draw(st.integers(1, 4)) if kind in (Dlp, Plsbm) else 2
    n = draw(st.integers(1, {1: 4, 2: 7, 3: 5, 4: 4}[k]))
    edges = [pair for pair in combinations(range(n), 2) if draw(st.booleans())]
    if kind in (Dlp, Bisection) and draw(st.booleans()):
        edges = [(u, v, draw(numbers)) for u, v in edges]
    graph = Graph(n, edges)
    if kind is Bisection:
        return Bisection(graph)
    if kind is LogBisection:
        return LogBisection(graph, [abs(draw(numbers)) or 1 for _ in edges])
    known = {"labels": [draw(st.none() | st.integers(0, k - 1)) for _ in range(n)]}
    if draw(st.booleans()):
        known["sizes"] = np.bincount([draw(st.integers(0, k - 1)) for _ in range(n)], minlength=k).tolist()
    if kind is Dlp:
        return Dlp(graph, classes=k, lam=draw(numbers), **known)
    if kind is Lsbm:
        a, b = (n * draw(probabilities) for _ in "ab")
        kinds = [draw(st.integers(0, 1)) for _ in edges]
        return Lsbm(graph, kinds, a=a, b=b, mu=draw(laws(2)), nu=draw(laws(2)), **known)
    upper = {(i, j): draw(probabilities) for i in range(k) for j in range(i, k)}
    pi = [[upper[min(i, j), max(i, j)] for j in range(k)] for i in range(k)]
    pairs = draw(st.sampled_from(["ordered", "unordered"]))
    return Plsbm(
        graph, classes=k, pi=pi, gamma=draw(laws(k)), alpha=draw(probabilities), pairs=pairs, **known
    )


def planted(seed, n, k, inside, across):
    rng = random.Random(seed)
    z = [rng.randrange(k) for _ in range(n)]
    edges = [
        (u, v) for u, v in combinations(range(n), 2) if rng.random() < (inside if z[u] == z[v] else across)
    ]
    labels = [rng.choice([c, c, c, rng.randrange(k)]) if rng.random() < 0.3 else None for c in z]
    return Graph(n, edges), labels, [z.count(c) for c in range(k)]


def outcome(answer):
    return answer.status, answer.value, answer.solutions, answer.complete, answer.count


@given(models())
def test_the_scorer_is_the_definition(model):
    rows, values = zip(*brute.table(model), strict=True)
    scores = model.score(np.array(rows))
    assert [score.exp() if model.logarithmic else score for score in scores] == list(values)


@pytest.mark.parametrize("engine", [*GENERAL, "auto"])
@settings(max_examples=200)
@given(model=models())
def test_whole_optimal_sets_agree_with_brute(engine, model):
    assert outcome(optimum(model, engine=engine)) == outcome(optimum(model, engine="brute"))


@pytest.mark.parametrize("engine", [*GENERAL, "brute"])
@settings(max_examples=50)
@given(model=models(), limit=st.integers(1, 3))
def test_a_short_list_is_a_subset_and_says_so(engine, model, limit):
    whole = optimum(model, engine="brute")
    if whole.status != "solved":
        reject()
    short = optimum(model, engine=engine, max_solutions=limit)
    assert (short.status, short.value) == ("solved", whole.value)
    assert set(short.solutions) <= set(whole.solutions)
    assert len(short.solutions) == min(limit, whole.count)
    assert short.complete == (whole.count <= limit)
    assert short.count in (None, whole.count)


@pytest.mark.parametrize("engine", [*GENERAL, "auto", "brute"])
def test_known_small_answers(engine, data):
    for line in (data / "small.jsonl").read_text().splitlines():
        case = json.loads(line)
        optimises = case["problem"]["task"] not in ("lp", "plsbm_posterior", "lsbm_posterior")
        answer = solve(case["problem"], engine=engine if optimises else "auto")
        for name, expected in case["expect"].items():
            if name in ("log_joint", "log_evidence", "marginals"):
                np.testing.assert_allclose(answer[name], expected, rtol=1e-9)
            else:
                assert answer[name] == expected, case["name"]


@pytest.mark.parametrize("engine", [name for name in GENERAL if name not in ("sweep", "twins")])
def test_a_tiny_lambda_only_breaks_the_ties_of_the_labels(engine):
    graph = Graph(34, list(nx.karate_club_graph().edges))
    labels = [0, *[None] * 32, 1]
    tiny, small = (
        optimum(Dlp(graph, classes=2, labels=labels, lam=lam, sizes=[16, 18]), engine=engine)
        for lam in (TINY, "1/1000")
    )
    assert tiny.value == 16 + 2 * TINY * 10
    assert (tiny.solutions, tiny.complete) == (small.solutions, True)


@pytest.mark.parametrize("engine", ["cpsat", "ilp", "elimination", "buckets", "auto"])
@pytest.mark.parametrize("kind", ["weights", "logarithms"])
def test_rounded_costs_are_proved_among_too_many_ties_to_list(engine, kind):
    rng = random.Random(1)
    core = [pair for pair in combinations(range(6), 2) if rng.random() < 0.7]
    ratios = [Fraction(str(rng.uniform(0.3, 3))) for _ in core]

    def build(nodes):
        if kind == "logarithms":
            return LogBisection(Graph(nodes, core), ratios)
        return Bisection(Graph(nodes, [(u, v, x - 1) for (u, v), x in zip(core, ratios, strict=True)]))

    answer = optimum(build(60), engine=engine, max_solutions=5)
    assert (answer.status, answer.complete, len(answer.solutions)) == ("solved", False, 5)
    assert answer.value == optimum(build(12), engine="brute").value


def test_any_assignment_can_be_judged_when_ties_are_too_many():
    answer = optimum(Dlp(Graph(60, [(0, 1)]), classes=2, lam="3/4", sizes=[30, 30]), max_solutions=2)
    assert not answer.complete
    assert answer.is_optimal([1] * 30 + [0] * 30)
    assert answer.gap([0, 1] * 30) == Fraction(3, 2)
    assert not answer.is_optimal([0] * 60)
    with pytest.raises(InputError, match="sizes"):
        answer.gap([0] * 60)


@pytest.mark.parametrize("engine", ["brute", "cpsat", "ilp", "dolls", "buckets", "auto"])
@pytest.mark.parametrize("task", ["dlp", "map"])
def test_a_run_out_of_time_is_stopped_with_a_bound(engine, task):
    graph, labels, sizes = planted(0, 90, 3, 0.5, 0.45)
    known = {"classes": 3, "labels": labels, "sizes": sizes}
    pi = [["1/2", "2/5", "3/7"], ["2/5", "3/5", "1/3"], ["3/7", "1/3", "5/9"]]
    model = (
        Dlp(graph, lam=TINY - 1, **known)
        if task == "dlp"
        else Plsbm(graph, pi=pi, gamma=["1/3"] * 3, alpha="4/5", pairs="ordered", **known)
    )
    answer = optimum(model, engine=engine, time_limit=0.2)
    assert (answer.status, answer.complete, answer.count) == ("stopped", False, None)
    assert model.score(np.array(answer.solutions))[0] == answer.value
    assert (float(answer.value) - answer.bound) * model.sense > 0
    with pytest.raises(InputError, match="no proved optimum"):
        answer.is_optimal(answer.solutions[0])


def mid_sized(seed, n, k, inside, across):
    """Seeds go through both tasks, fixed and free sizes, signed weights, and labels that outweigh edges."""
    rng = random.Random(seed)
    graph, labels, sizes = planted(seed, n, k, inside, across)
    known = {"classes": k, "labels": labels, "sizes": [sizes, sizes, sorted(sizes), None][seed % 4]}
    if seed % 3 == 0:
        upper = {(i, j): Fraction(rng.randint(1, 9), 10) for i in range(k) for j in range(i, k)}
        pi = [[upper[min(i, j), max(i, j)] for j in range(k)] for i in range(k)]
        return Plsbm(graph, pi=pi, gamma=[Fraction(1, k)] * k, alpha="4/5", pairs="unordered", **known)
    if seed % 5 == 0:
        graph = Graph(n, [(u, v, rng.choice([-2, 1, 3, 10**9])) for u, v, _ in graph])
    return Dlp(graph, lam=rng.choice(["1/4", "-1/4", "1", "1/100", TINY]), **known)


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("shape", [(23, 2, 0.6, 0.4), (15, 3, 0.6, 0.3), (11, 4, 0.6, 0.4), (9, 6, 0.7, 0.5)])
def test_the_bounds_lose_nothing_that_a_sweep_finds(shape, seed):
    model = mid_sized(seed, *shape)
    expected = outcome(optimum(model, engine="sweep", max_solutions=10**5))
    for engine in ("dolls", "buckets", "auto"):
        assert outcome(optimum(model, engine=engine, max_solutions=10**5)) == expected, engine


@pytest.mark.parametrize("seed", [1, 2, 4, 5, 6, 7, 10, 11])
@pytest.mark.parametrize("shape", [(36, 2, 0.25, 0.08), (21, 3, 0.4, 0.1)])
def test_tuned_engines_agree_with_cpsat_past_brute_force(shape, seed):
    model = mid_sized(seed, *shape)
    expected = optimum(model, engine="cpsat", max_solutions=200)
    for engine in ("dolls", "buckets", "elimination", "auto"):
        answer = optimum(model, engine=engine, max_solutions=200)
        assert (answer.status, answer.value, answer.complete) == ("solved", expected.value, expected.complete)
        assert answer.solutions == expected.solutions or not expected.complete, engine


@pytest.mark.parametrize("seed", [1, 2, 4, 6, 8, 13])
def test_long_searches_on_threads_agree_with_each_other(seed):
    model = mid_sized(seed, 44, 2, 0.3, 0.2)
    assert outcome(optimum(model, engine="dolls")) == outcome(optimum(model, engine="buckets"))


@pytest.mark.parametrize("seconds", [0.001, 0.004, 0.015])
@pytest.mark.parametrize("engine", ["dolls", "buckets", "auto"])
def test_a_bound_never_passes_the_optimum(engine, seconds):
    for seed in (1, 2, 6, 10):
        model = mid_sized(seed, 40, 2, 0.4, 0.3)
        best, early = optimum(model), optimum(model, engine=engine, time_limit=seconds)
        if early.status == "solved":
            assert early.value == best.value
            assert early.solutions == best.solutions or not early.complete
        else:
            assert (float(best.value) - early.bound) * model.sense >= 0


@pytest.mark.parametrize(
    ("shape", "lam", "engine"),
    [
        ((20, 4, 0.6, 0.3), 1, "dolls"),
        ((60, 2, 0.4, 0.3), 1, "dolls"),
        ((80, 2, 0.1, 0.12), -1, "buckets"),
        ((200, 2, 0.03, 0.006), 1, "buckets"),
    ],
)
def test_the_engine_that_wins_expects_the_lower_cost(shape, lam, engine):
    graph, labels, sizes = planted(0, *shape)
    model = Dlp(graph, classes=shape[1], labels=labels, lam=lam, sizes=sizes)
    energy = Pricing(model.energy(), CAPACITY).energy
    assert min(["dolls", "buckets"], key=lambda name: load(name).cost(energy, 1, Clock(None))) == engine


def test_published_optima(data):
    for line in (data / "published.jsonl").read_text().splitlines():
        case = json.loads(line)
        slow = case["name"].startswith(("maxcut/g05", "bisection/football"))
        answer, expected = solve(case["problem"], time_limit=0.5 if slow else 60), case["expect"]["value"]
        if slow and answer["status"] == "stopped":
            assert Fraction(answer["bound"]) <= Fraction(expected) <= Fraction(answer["value"])
        else:
            assert (answer["status"], answer["value"]) == ("solved", expected), case["name"]


def test_labels_that_the_sizes_overrule_do_not_stall_the_search():
    graph, _, _ = planted(0, 40, 2, 0.3, 0.2)
    model = Dlp(graph, classes=2, labels=[0] * 36 + [1] * 4, lam=TINY, sizes=[20, 20])
    dolls, buckets = (optimum(model, engine=engine) for engine in ("dolls", "buckets"))
    assert outcome(dolls) == outcome(buckets)
    assert round(dolls.value) == 16


def test_logarithms_are_ordered_exactly():
    assert Log.of(6) * 2 == Log.of(4) + Log.of(9)
    assert Log.of(1 - TINY**9) < Log() < Log.of(1 + TINY**9)
    assert Log.of(0) < Log.of(TINY) * 10**9
    assert float(Log.of(1 + TINY)) == pytest.approx(1e-30, rel=1e-9, abs=0)
