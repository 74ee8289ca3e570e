"""Right implementations pass, and each planted fault gets its verdict."""

import random
from fractions import Fraction

import numpy as np
import pytest

from lpsbm import solvers
from lpsbm.verify.conformance import FEATURES, Verdict, check
from lpsbm.verify.conformance.judge import CHECKED
from lpsbm.verify.generate.lines import problem_lines
from lpsbm.verify.generate.scope import Scope, features

TASKS = [name for name, task in CHECKED.items() if task.kind in ("optimum", "posterior", "scores", "vote")]


def ids(outcome):
    return {finding.id for finding in outcome.findings}


@pytest.mark.parametrize("task", TASKS)
def test_no_false_alarm(own, task):
    for seed in range(2):
        outcome = check(own.solve, task, seed=seed, cases=30)
        assert outcome.passed, str(outcome)
        assert outcome.verdicts.total() >= 30


@pytest.mark.parametrize("task", ["lp", "dlp", "bisection", "plsbm_map", "lsbm_posterior"])
def test_the_oracle_is_right_even_on_extremes(task):
    assert check(solvers.solve, task, cases=30, extreme=True).verdict is Verdict.RIGHT


def test_floats_fail_only_on_extremes(own):
    assert check(own.solve, "dlp", cases=100).verdict is Verdict.TIE
    assert ids(check(own.solve, "dlp", cases=100, extreme=True)) >= {"wrong:optimum"}


@pytest.mark.parametrize("task", ["lp", "harmonic", "consistency"])
def test_classes_alone_with_random_ties(own, task):
    def classes(p):
        rows = own.solve(p)
        return [
            random.Random(p.line()).choice(np.flatnonzero(r >= r.max() * (1 - 1e-12) - 1e-300)) for r in rows
        ]

    assert check(classes, task, cases=60).verdict is Verdict.TIE


@pytest.mark.parametrize("task", ["lp", "lp_printed", "harmonic", "consistency"])
def test_a_number_of_steps_is_early_unless_declared(own, task):
    def five(p):
        return own.iterate(p, 5)

    assert check(five, task, steps=5, cases=40).passed
    early, other = check(five, task, cases=30), check(five, task, steps=4, cases=30)
    assert {finding.verdict for finding in early.findings} == {Verdict.EARLY}
    assert ids(other) == {"another-formula:steps"}
    assert ("from 0 after 6 steps" if task == "harmonic" else "from Y after 5 steps") in str(early)
    assert "from Y after 5 steps" in str(other)


def test_a_loose_stopping_rule_in_another_kind_of_loop_is_early(own):
    def gauss_seidel(p):
        (a, b), f = own.iteration(p), own.onehot(p)
        while abs(a @ f + b - f).max() > 1e-4:
            for i in range(p.nodes):
                f[i] = a[i] @ f + b[i]
        return f

    assert ids(check(gauss_seidel, "lp", cases=30, max_nodes=6)) == {"stopped-too-early:unconverged"}
    assert check(gauss_seidel, "lp", cases=30, max_nodes=6, tolerance=0.05).verdict is Verdict.CLOSE


def changed(own, change):
    return lambda p: own.solve(p.but(change(p)))


def limit(a, b):
    return np.linalg.solve(np.eye(len(a)) - a, b)


def unclamped(own):
    def solve(p):
        f, w = own.solve(p), own.weights(p)
        return np.where(w.any(axis=1)[:, None], w @ f / np.maximum(w.sum(axis=1), 1e-9)[:, None], f)

    return solve


def alpha_on_unlabeled_rows(own):
    def solve(p):
        a, _ = own.iteration(p)
        return limit(a * (p.y < 0)[:, None], (1 - p.alpha) * own.onehot(p))

    return solve


def misindexed(own):
    def solve(p):
        rest = [edge[2:] for edge in p["edges"]]
        return own.solve(p.but({"edges": [e[:2] + x for e, x in zip(p["edges"], rest[::-1], strict=True)]}))

    return solve


def positions_for_names(own):
    return lambda p: own.solve(p.renumbered(list(p.networkx())))


def marginal_map(own):
    def solve(p):
        marginals = own.solve(p.but({"task": "plsbm_posterior"}))
        return marginals if isinstance(marginals, dict) else marginals.argmax(axis=1)

    return solve


def joint_map(own):
    def solve(p):
        z = own.solve(p.but({"task": "lsbm_map"}))
        return z if isinstance(z, dict) else np.eye(2)[z]

    return solve


def never_undefined(own):
    def solve(p):
        z, merit = own.table(p)
        return z[merit.argmax()]

    return solve


def halved(p):
    return {"lambda": str(Fraction(p["lambda"]) / 2)}


PLANTED = {
    "a clamped label changes": ("harmonic", unclamped, "wrong:labels-kept"),
    "a parameter on the wrong rows": ("consistency", alpha_on_unlabeled_rows, "wrong:scores"),
    "NaN without labels": (
        "harmonic",
        lambda own: lambda p: own.solve(p) / own.solve(p).sum(axis=1, keepdims=True),
        "not-finite:unreached",
    ),
    "weights ignored": (
        "dlp",
        lambda own: changed(own, lambda p: {"edges": [edge[:2] for edge in p["edges"]]}),
        "wrong:weights-ignored",
    ),
    "weights misindexed": ("bisection", misindexed, "wrong:optimum"),
    "names taken for positions": ("lp", positions_for_names, "wrong:scores"),
    "a vote stops": ("vote", lambda own: lambda p: own.vote(p, 1), "wrong:fixed-point"),
    "sizes ignored": (
        "dlp",
        lambda own: changed(own, lambda p: {"sizes": None}),
        "breaks-the-sizes:sizes-ignored",
    ),
    "halves swapped": ("bisection", lambda own: lambda p: 1 - own.solve(p), "another-formula:renamed"),
    "joint for marginal": ("lsbm_posterior", joint_map, "another-formula:joint-map"),
    "marginal for joint": ("plsbm_map", marginal_map, "another-formula:marginal-map"),
    "i = j counted": (
        "plsbm_posterior",
        lambda own: lambda p: own.solve(p, diagonal=True),
        "another-formula:unordered-diagonal",
    ),
    "ordered pairs": (
        "plsbm_map",
        lambda own: changed(own, lambda p: {"pairs": "ordered"}),
        "another-formula:ordered-pairs",
    ),
    "Eq. 2 for Eq. 1": ("lp", lambda own: changed(own, halved), "another-formula:half-lambda"),
    "each edge once": ("dlp", lambda own: changed(own, halved), "another-formula:half-lambda"),
    "a pin moves": ("lsbm_map", lambda own: changed(own, lambda p: {"labels": None}), "wrong:labels-ignored"),
    "never undefined": ("plsbm_map", never_undefined, "wrong:optimum"),
    "a small error": ("lp", lambda own: lambda p: own.solve(p) + 1e-5, "wrong:scores"),
    "an exception": ("lp", lambda own: lambda p: own.solve(p) * p["edges"][0][0] ** 0, "crashed:IndexError"),
    "a row short": ("dlp", lambda own: lambda p: own.solve(p)[1:], "garbage:answers"),
    "classes from 1": ("dlp", lambda own: lambda p: own.solve(p) + 1, "wrong:unknown-class"),
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault_is_caught_named_and_shrunk(own, name):
    task, plant, expected = PLANTED[name]
    outcome = check(plant(own), task, cases=70)
    assert expected in ids(outcome), str(outcome)
    assert not outcome.passed
    problem = next(finding.problem for finding in outcome.findings if finding.id == expected)
    assert problem.nodes <= 5
    assert not check(plant(own), task, problems=[problem]).passed
    assert check(own.solve, task, problems=[problem]).passed


def test_every_listed_solution_is_judged(own):
    def padded(p):
        return [own.solve(p).tolist(), own.table(p)[0][0].tolist()]

    assert "wrong:optimum" in ids(check(padded, "bisection", cases=30))


@pytest.mark.parametrize("task", ["dlp", "vote"])
def test_renamed_classes_pass_when_declared(own, task):
    def renamed(p):
        z = own.solve(p)
        return np.where(z < 0, z, (z + 1) % p.classes)

    assert ids(check(renamed, task, cases=20)) == {"another-formula:renamed"}
    assert check(renamed, task, renames=True, cases=40).passed


def test_sums_in_32_bits_overflow(own):
    def narrow(p):
        z, (u, v) = own.table(p)[0], np.triu_indices(p.nodes, 1)
        return z[((z[:, u] != z[:, v]) @ own.weights(p)[u, v].astype(np.int32)).argmin()]

    (finding,) = check(narrow, "bisection", without=["fractional-weights"], cases=60).findings
    assert "64 bits" in finding.advice
    assert check(narrow, "bisection", without=["fractional-weights", "large-weights"], cases=60).passed


def test_products_that_are_flushed_to_zero_underflow(own):
    def flushed(p):
        return own.solve(p) if own.table(p)[1].max() > 1e-45 else {"status": "undefined"}

    (finding,) = check(flushed, "lsbm_posterior", cases=60).findings
    assert "logarithms" in finding.advice


@pytest.mark.parametrize("feature", FEATURES)
def test_each_feature_is_generated_unless_declared_away(feature):
    in_block_models = feature in ("certainties", "edge-labels", "tiny-probabilities")
    task = "bisection" if feature == "odd-nodes" else "lsbm_map" if in_block_models else "dlp"
    count = 300 if feature == "zero-weights" else 50
    assert any(feature in features(p) for p in problem_lines(task, count, 0, Scope()))
    asked = []
    check(lambda p: asked.append(p), task, without=[feature], cases=12)
    assert len(asked) >= 12
    assert not any(feature in features(p) for p in asked)
