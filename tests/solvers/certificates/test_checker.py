"""The parts of the checker against brute force, and the laziest wrong things that it might accept."""

import base64
import json
import math
from contextlib import suppress
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest

from lpsbm.solvers import InputError, Log
from lpsbm.solvers.certificates import checker, confirm
from lpsbm.solvers.tasks import Problem

from .forgery import certificate, is_confirmed, problem, table

TRIANGLE = {"task": "dlp", "nodes": 3, "edges": [[0, 1], [1, 2], [0, 2]], "classes": 2, "lambda": "1/2"}
ANSWER = {"status": "solved", "value": "3/2", "count": 2, "complete": True, "solutions": [[0] * 3, [1] * 3]}


def triangle(line=(), answer=(), **proof):
    proof = {"scale": "4", "infinity": 0} | (proof or {"tree": [{}]})
    whole = {"problem": TRIANGLE | dict(line), "answer": ANSWER | dict(answer), "proof": proof}
    return json.dumps({"format": 1} | whole).encode()


def test_the_costs_are_the_definitions_and_the_minorant_is_below_them():
    for seed in range(40):
        line = problem(Random(seed))
        p, values = checker.Problem(line), table(json.dumps(line))
        constant, fields, joined, everywhere = p.minorant(Fraction(1001, 3), 5000)
        for row, value in list(values.items())[:: 1 + len(values) // 20]:
            z = np.array(row)
            cost = p.cost(p.counts(z))
            if value is None:
                assert cost == math.inf
                continue
            if p.logarithmic:
                assert abs(float(cost) + float(Log.of(value))) < 1e-40
            else:
                assert cost + p.offset == value
            together = sum(math.comb(row.count(c), 2) for c in range(p.k))
            paid = fields[range(p.n), z].sum() + joined[z[p.u] == z[p.v]].sum() + everywhere * together
            assert constant + paid <= cost * Fraction(1001, 3)


@pytest.mark.usefixtures("deep")
def test_at_any_cutoff_a_proof_is_refused_or_misses_no_assignment():
    held = 0
    for seed in range(60):
        true = certificate(Random(seed))
        p, proof = checker.Problem(true["problem"]), true["proof"]
        if true["answer"]["status"] == "undefined":
            continue
        scale, name = Fraction(proof["scale"]), "flow" if "flow" in proof else "tree"
        search = getattr(checker, f"{name}_candidates")
        possible = [z for z, value in table(json.dumps(true["problem"])).items() if value is not None]
        costs = {z: math.ceil(p.cost(p.counts(np.array(z))) * scale) for z in possible}
        for cutoff in sorted(set(costs.values()))[:4]:
            with suppress(ValueError):
                found = search(p, p.minorant(scale, proof["infinity"]), proof[name], cutoff)
                rows = [tuple(z.tolist()) for z in found if z is not None]
                assert len(set(rows)) == len(rows), seed
                assert set(rows) >= {z for z in possible if costs[z] <= cutoff}, seed
                held += 1
    assert held > 60


def test_no_dual_bounds_or_merges_more_than_is_true():
    rng, proved = np.random.default_rng(0), 0
    for k, free in [(2, 2), (2, 3), (3, 2)] * 10:
        anchors = [1] if k == 2 else list(range(k))
        count = free + len(anchors)
        form = rng.integers(-9, 10, (count, count)) << 30
        form += form.T
        cuts = np.pad(rng.integers(-count, count + 1, (2, 3)), [(0, 0), (0, 4)]).astype("<i2")
        packed = [base64.b64encode(x.tobytes()) for x in (cuts, np.array([1, 2], "<u4"))]
        step = {"cuts": packed[0], "weights": packed[1], "unit": 2**28, "prices": [0] * count}
        step["diagonal"] = [
            int(x) + 2**33 for x in abs(form).sum(axis=1)[:free] - abs(form.diagonal()[:free])
        ]
        rows = [np.array([*row, *anchors]) for row in product(range(k), repeat=free)]
        for z in rows:
            room = int(((k * np.equal.outer(z, z) - 1) * form).sum())
            factor, left = checker.relax(form, np.zeros(count, np.int64), step, room, free, k)
            assert left >= 0
            for i, j, s in product(range(free), range(count), [1, -1]):
                with suppress(ValueError):
                    checker.proved_merges([[i, j, s]], factor, left, k)
                    assert (z[i] == z[j]) == (s == 1)
                    proved += 1
    assert proved > 30


def test_a_bad_guess_of_the_inverse_proves_no_false_merge(monkeypatch):
    rng, proved = np.random.default_rng(0), 0
    monkeypatch.setattr(np.linalg, "inv", lambda matrix: np.eye(len(matrix)))
    for _ in range(200):
        factor, spins = rng.integers(-99, 100, (3, 2)), np.r_[rng.choice([-1, 1], 2), 1]
        for s in (1, -1):
            with suppress(ValueError):
                checker.proved_merges([[0, 2, s]], factor, int(((spins @ factor) ** 2).sum()), 2)
                assert spins[0] == s
                proved += 1
    assert proved > 5


def test_the_product_is_exact_at_its_limits():
    guesses = np.random.default_rng(0).uniform(-1, 1.2, (3, checker.MAX_NODES)) * 2**59
    guesses[0], guesses[1, :3] = 2**59 - 2**7, [np.nan, np.inf, -np.inf]
    a = checker.rounded(guesses)
    assert (checker.exact_product(a, a.T) == a.astype(object) @ a.T.astype(object)).all()


@pytest.mark.parametrize("proof", [{"tree": [{}]}, {"tree": [{"split": [0, 1]}, {}, {}]}, {"flow": [0] * 3}])
def test_a_proof_written_out_is_confirmed(proof):
    assert confirm(triangle(**proof))["answer"] == ANSWER


ONE = {"solutions": [[0] * 3], "count": 1}
MANY = {"nodes": 60, "edges": []}
ANY = {"value": "30", "solutions": [[0] * 60], "count": None, "complete": False}


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (triangle(tree=[]), "a branch is missing"),
        (triangle(answer=ONE, tree=[{"split": [0, 3]}, {}]), "a branch is missing"),
        (triangle(answer=ONE, tree=[{"split": [0, 0]}, {}, {}]), "to itself"),
        (triangle(answer=ONE, flow=[0] * 3), "more optima"),
        (triangle(answer={"count": 3, "complete": False}), "fewer optima"),
        (triangle(answer={"count": None}), "complete does not agree"),
        (triangle(answer={"solutions": [[0] * 3] * 2}), "repeated"),
        (triangle(answer={"solutions": [[0] * 3, [0, 0, 1]]}), "another value"),
        (triangle(answer={"solutions": ["000", "111"]}), "a list is missing"),
        (triangle(answer={"bound": "3/2"}), "wrong fields"),
        (triangle(answer={"value": "1e999999999"}), "limit on digits"),
        (triangle(flow=[5, 0, 0]), "does not fit"),
        (triangle(tree=[{}], scale="-4"), "not positive"),
        (triangle(tree=[{}], scale=str(2**62)), "limit on the scale"),
        (triangle({"sizes": [3, 0]}), "value or sizes"),
        (triangle({"sizes": [[0, 3], [0, 3]]}), "Fraction"),
        (triangle({"edges": [[0, 1], [1, 0], [0, 2]]}), "twice"),
        (triangle({"lambda": "0_1/0_2"}), "plain digits"),
        (triangle({"edges": [*TRIANGLE["edges"], [0, 0, "junk"]]}), "junk"),
        (triangle(answer={"status": "stopped", "bound": "1"}), "fewer optima"),
        (triangle({"lamda": 1}), "unknown field"),
        (triangle({"nodes": 10**12}), "out of range"),
        (triangle(MANY, ANY), "small enough"),
        (triangle(MANY, ANY | {"count": 2**60}, flow=[]), "out of range"),
        (triangle(MANY, ANY | {"count": 1, "complete": True}, flow=[]), "more optima"),
        (
            triangle(MANY | {"labels": [0] * 60}, ANY | {"value": "0", "count": 2}, flow=[], scale="1e-9"),
            "candidates",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_lazy_forgery_is_refused(data, complaint):
    with pytest.raises(InputError, match=complaint):
        confirm(data)


def test_a_likelihood_that_is_better_by_one_part_in_ten_to_the_ninety_is_seen():
    gamma = [str(Fraction(1, 2) + sign * Fraction(1, 10**90)) for sign in (1, -1)]
    line = {"task": "plsbm_map", "nodes": 1, "edges": [], "classes": 2, "gamma": gamma, "pairs": "unordered"}
    line["pi"] = [[0, 0], [0, 0]]
    answer, proof = Problem.read(line).answer().fields(), {"scale": 1000, "infinity": 9, "tree": [{}]}
    verdicts = [
        is_confirmed({"format": 1, "problem": line, "answer": answer | {"solutions": [z]}, "proof": proof})
        for z in ([0], [1])
    ]
    assert verdicts == [True, False]


def test_a_small_file_cannot_ask_for_much_memory():
    line = {"task": "plsbm_map", "nodes": 100_000, "edges": [], "classes": 2, "pairs": "unordered"}
    line |= {"pi": [[0.5, 0.1], [0.1, 0.5]], "gamma": [0.5, 0.5]}
    answer = Problem.read(line | {"nodes": 1}).answer().fields() | {"solutions": [[0] * 100_000]}
    answer |= {"log_joint": float(Log.of(2) * -(100_000 * 100_001 // 2))}
    proof = {"scale": "9" * 900 + "e1000", "infinity": 0, "flow": []}
    forged = {"format": 1, "problem": line, "answer": answer | {"complete": False}, "proof": proof}
    with pytest.raises(InputError, match="limit on memory"):
        confirm(json.dumps(forged).encode())


def test_a_long_check_is_ended():
    with pytest.raises(InputError, match="time ran out"):
        confirm(triangle(), time_limit=1e-9)


def test_stored_certificates_of_format_1_are_confirmed():
    stored = Path(__file__).with_name("format-1.jsonl").read_bytes().splitlines()
    assert {confirm(line)["answer"]["status"] for line in stored} == {"solved", "stopped", "undefined"}
