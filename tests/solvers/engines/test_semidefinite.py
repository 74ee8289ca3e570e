"""The semidefinite engine. Each bound and merge is checked against every assignment that it speaks of."""

import csv
import random
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from lpsbm.solvers import Bisection, Dlp, Graph, Lsbm, Plsbm, optimum
from lpsbm.solvers.clock import Clock
from lpsbm.solvers.engines.semidefinite import blas, optima, relaxation, tree
from lpsbm.solvers.engines.semidefinite import bound as proof
from lpsbm.solvers.engines.semidefinite.cuts import Cuts
from lpsbm.solvers.engines.semidefinite.quadratic import Quadratic, corners
from lpsbm.solvers.exact.pricing import Pricing
from lpsbm.solvers.methods import sample_plsbm

TINY = Fraction(1, 10**30)


def draw(seed):
    """A small problem of any kind, with near-ties, huge weights and zero probabilities among them."""
    rng = random.Random(seed)
    k = rng.choice([2, 2, 2, 3, 3, 4])
    n = rng.randint(*{2: (8, 13), 3: (6, 8), 4: (5, 6)}[k])
    z = [rng.randrange(k) for _ in range(n)]
    inside, across = rng.choice([(0.9, 0.1), (0.5, 0.5), (0.1, 0.9), (0.3, 0.1)])
    edges = [(u, v) for u, v in combinations(range(n), 2) if rng.random() < (inside, across)[z[u] != z[v]]]
    share = rng.choice([0, 0.3, 1])
    known = {"labels": [rng.choice([c, c, rng.randrange(k)]) if rng.random() < share else None for c in z]}
    if rng.random() < 0.6:
        known["sizes"] = [z.count(c) for c in range(k)]
    kind = rng.choice(["dlp", "dlp", "plsbm", "lsbm" if k == 2 else "plsbm"])
    if kind == "dlp":
        weights = rng.choice([[1], [1], [-2, -1, 1, 3], [1, 1 + TINY], [1, 2, 10**11], [0.137, 0.52981, 1.7]])
        graph = Graph(n, [(u, v, rng.choice(weights)) for u, v in edges])
        return Dlp(
            graph, classes=k, lam=rng.choice(["1/2", "-1/2", "1/7", Fraction(1, 4) + TINY, -3]), **known
        )
    if kind == "lsbm":
        kinds, nu = [rng.randrange(2) for _ in edges], rng.choice([["1/3", "2/3"], [1, 0]])
        return Lsbm(Graph(n, edges), kinds, a=rng.randint(1, 7), b=2, mu=["3/4", "1/4"], nu=nu, **known)
    spread = rng.choice([[0], [0, 0.05, -0.1]])
    pi = [[0] * k for _ in range(k)]
    for a, b in product(range(k), repeat=2):
        pi[a][b] = pi[b][a] = round((inside, across)[a != b] + rng.choice(spread), 2)
    gamma, alpha = [Fraction(1, k)] * k, rng.choice(["0.8", 1])
    return Plsbm(Graph(n, edges), classes=k, pi=pi, gamma=gamma, alpha=alpha, pairs="ordered", **known)


def everything(energy, form):
    """The classes of the free groups in each assignment that keeps the sizes, and its energy."""
    choices = np.array(list(product(range(form.classes), repeat=form.free)))
    rows = form.assignments(choices)
    if energy.sizes is not None:
        keep = (np.eye(form.classes)[rows].sum(axis=1) == energy.sizes).all(axis=1)
        choices, rows = choices[keep], rows[keep]
    return form._with_anchors(choices), energy.at(rows)


@pytest.fixture
def bounds_alone(monkeypatch):
    """No other engine and no enumeration, so that the bounds have to do the work."""
    monkeypatch.setattr(optima, "LISTED", 1)
    monkeypatch.setattr(optima.Optima, "_hand_over", lambda *_: False)


@pytest.mark.parametrize("seeds", range(0, 90, 30))
def test_every_bound_and_merge_holds_and_no_tie_is_lost(seeds, bounds_alone, monkeypatch):
    seen = {"bounds": 0, "merges": 0}
    energies, prove, merge, start = [], proof.Lagrangian.bound, proof.merges, Quadratic.of

    def bound(self, shifts):
        if found := prove(self, shifts):
            assert everything(energies[-1], self.form)[1].min(initial=2**62) >= found.value
            seen["bounds"] += 1
        return found

    def merges(form, found, cutoff):
        classes, values = everything(energies[-1], form)
        forced, wanted = merge(form, found, cutoff), classes[values <= cutoff]
        for i, j, sign in forced:
            assert ((wanted[:, i] == wanted[:, j]) == (sign > 0)).all()
        seen["merges"] += len(forced)
        return forced

    monkeypatch.setattr(Quadratic, "of", lambda energy: energies.append(energy) or start(energy))
    monkeypatch.setattr(proof.Lagrangian, "bound", bound)
    monkeypatch.setattr(tree, "merges", merges)
    for seed in range(seeds, seeds + 30):
        ours, theirs = (
            optimum(draw(seed), engine=name, max_solutions=40) for name in ("semidefinite", "sweep")
        )
        assert (ours.status, ours.value, ours.complete) == (theirs.status, theirs.value, theirs.complete), (
            seed
        )
        assert len(ours.solutions) == len(theirs.solutions), seed
        assert ours.solutions == theirs.solutions or not ours.complete, seed
    assert min(seen.values()) > 50


@pytest.mark.parametrize("seed", range(40))
def test_wrong_multipliers_give_no_wrong_bound(seed):
    energy, rng = Pricing(draw(seed).energy(), 2**44).energy, np.random.default_rng(seed)
    form = Quadratic.of(energy)
    point = relaxation.Point.start(form)
    members = rng.integers(0, 2 * len(form.matrix), (20, 7)).astype(np.int16)
    members[np.arange(7) >= rng.integers(2, 8, (20, 1))] = -1
    cuts = Cuts.of(members, rng.normal(0, 0.1, 20).astype(np.float32), form.classes)
    guess = rng.normal(0, point.unit, form.free)
    lagrangian = proof.Lagrangian(form, cuts, point.unit, guess, point.vectors.astype(float))
    tries = (lagrangian.bound(np.full(form.free, point.unit * 1.2**power)) for power in range(-20, 200))
    assert next(filter(None, tries)).value <= everything(energy, form)[1].min()


@pytest.mark.parametrize("classes", [2, 3, 4, 5])
def test_the_floor_of_a_cut_is_its_least_value(classes):
    for signs in (signs for length in range(2, 6) for signs in product([1, -1], repeat=length)):
        members = np.full((1, 7), -1, np.int16)
        members[0, : len(signs)] = [2 * i + (sign < 0) for i, sign in enumerate(signs)]
        sums = np.array(signs) @ corners(classes)[list(product(range(classes), repeat=len(signs)))]
        floor = Cuts.of(members, np.ones(1, np.float32), classes).floors[0]
        assert floor == pytest.approx((sums**2).sum(axis=1).min(), abs=1e-12)


def test_a_tight_bound_allows_for_rounding():
    """Two nodes that cost nothing together: the exact bound is 0, and floats must not pass it."""
    for weight in range(2**43 - 40, 2**43):
        energy = Dlp(Graph(2, [(0, 1, weight)]), classes=3, lam="1/2").energy()
        form = Quadratic.of(energy)
        guess, vectors = np.full(2, form.matrix[0, 1]), np.vstack([corners(3)[[0, 0]], corners(3)])
        found = proof.Lagrangian(form, Cuts.none(), 1.0, guess, vectors).bound(np.full(2, 2.0**-10))
        assert found is None or found.value < -(2.0**-9)


@pytest.mark.parametrize(("nodes", "classes", "inside", "across"), [(36, 2, 0.5, 0.5), (27, 3, 0.6, 0.3)])
@pytest.mark.parametrize("fixed", [True, False])
def test_it_agrees_with_dolls_on_larger_graphs(nodes, classes, inside, across, fixed):
    model = planted(nodes, classes, inside, across, 0.2, "1/4" if fixed else "-1/4", fixed)[0]
    ours, theirs = (optimum(model, engine=name) for name in ("semidefinite", "dolls"))
    assert ours.complete
    assert (ours.value, ours.solutions) == (theirs.value, theirs.solutions)


def planted(nodes, classes, inside, across, labeled, lam, fixed=True):
    pi = [[inside if a == b else across for a in range(classes)] for b in range(classes)]
    sample = sample_plsbm(nodes, pi=pi, gamma=[f"1/{classes}"] * classes, alpha=1, labeled=labeled, seed=1)
    z = sample.truth.tolist()
    sizes = [z.count(c) for c in range(classes)] if fixed else None
    return Dlp(sample.graph, classes=classes, labels=sample.labels, lam=lam, sizes=sizes), tuple(z)


@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize(("inside", "across", "lam"), [(0.6, 0.1, "1/4"), (0.1, 0.6, "-1/4")])
def test_clear_clusters_are_the_one_optimum(classes, inside, across, lam):
    model, z = planted(200, classes, inside, across, 0.2, lam)
    answer = optimum(model, engine="semidefinite")
    assert (answer.status, answer.solutions, answer.complete) == ("solved", (z,), True)


def test_a_stopped_bound_is_close_and_true(monkeypatch):
    model = planted(32, 2, 0.5, 0.5, 0, "-1/2", fixed=False)[0]
    best = optimum(model, engine="dolls").value
    monkeypatch.setattr(tree, "ROOT_ROUNDS", 0)
    monkeypatch.setattr(tree, "MAX_ROUNDS", 0)
    monkeypatch.setattr(tree.Tree, "search", tree.Tree._step)
    answer = optimum(model, engine="semidefinite")
    assert answer.status == "stopped"
    assert best - 10 < answer.bound <= best <= answer.value


def test_searches_that_overlap_give_blas_its_threads_back():
    def threads():
        return {library["num_threads"] for library in blas._libraries.select(user_api="blas").info()}

    first, second = blas.single_threaded(), blas.single_threaded()
    with threadpool_limits(2):
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert threads() == {1}
        assert threads() == {2}


def test_a_halted_search_keeps_its_open_subproblem():
    energy = Pricing(draw(1).energy(), 2**44).energy
    search = tree.Tree(Quadratic.of(energy), None, Clock(1e-9))
    search.search()
    assert search.bound == -np.inf


@pytest.mark.parametrize("name", ["g05_60.0", "g05_60.3", "pm1s_100.1", "be100.2", "jazz"])
def test_published_optima(name, data):
    known = {row["name"]: row for row in csv.DictReader((data / "instances/optima.csv").open())}[name]
    rows = np.loadtxt(data / f"instances/{name}.txt", skiprows=1).astype(int) - [1, 1, 0]
    graph = Graph(int(known["nodes"]), rows.tolist())
    cut = known["task"] == "maxcut"
    model = Dlp(graph, classes=2, lam="-1/2") if cut else Bisection(graph)
    answer = optimum(model, engine="semidefinite", max_solutions=1)
    assert answer.status == "solved"
    assert (Fraction(graph.nodes, 2) - answer.value if cut else answer.value) == int(known["optimum"])
