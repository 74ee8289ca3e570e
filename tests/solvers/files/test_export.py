"""Exported programs, solved by an outside solver."""

import json
import random
import re
import subprocess
from fractions import Fraction
from itertools import combinations

import highspy
import pulp
import pytest

from lpsbm.solvers import bisection, dlp, export, plsbm_map, solve


def problem(task, seed):
    rng = random.Random(f"{task} {seed}")
    n, k = rng.randint(3, 6), rng.randint(2, 3) if task in ("dlp", "plsbm_map") else 2
    edges = [[*pair] for pair in combinations(range(n), 2) if rng.random() < 0.5]
    line = {"task": task, "nodes": n, "edges": edges}
    if task != "bisection":
        line["labels"] = [rng.choice([None, None, *range(k)]) for _ in range(n)]
        if seed % 2:
            line["sizes"] = [n - k + 1] + [1] * (k - 1)
    for edge in edges:
        edge += {"plsbm_map": [], "lsbm_map": [rng.randrange(2)]}.get(task, [f"{rng.randint(-3, 9)}/7"])
    inside, across = rng.choice([0.3, 0.8, 1]), rng.choice([0, 0.1, 0.6])
    return (
        line
        | {
            "bisection": {},
            "dlp": {"classes": k, "lambda": rng.choice([-0.5, 0, "1/3"])},
            "lsbm_map": {"a": inside * 3, "b": across, "mu": [0.8, 0.2], "nu": [0.3, 0.7]},
            "plsbm_map": {
                "classes": k,
                "pi": [[inside if a == b else across for a in range(k)] for b in range(k)],
                "gamma": [f"1/{k}"] * k,
                "alpha": 0.9,
                "pairs": rng.choice(["ordered", "unordered"]),
            },
        }[task]
    )


def by_highs(path):
    """The minimum, and the variables that are 1."""
    highs = highspy.Highs()
    highs.silent()
    highs.setOptionValue("mip_rel_gap", 0.0)
    assert highs.readModel(str(path)) == highspy.HighsStatus.kOk
    highs.run()
    if highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
        return None, []
    assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    values = zip(highs.getLp().col_names_, highs.getSolution().col_value, strict=True)
    return highs.getObjectiveValue(), [name for name, value in values if value > 0.5]


def by_cbc(path):
    solution, cbc = path.with_suffix(".sol"), pulp.PULP_CBC_CMD.pulp_cbc_path
    subprocess.run([cbc, path, "solve", "solu", solution], capture_output=True, check=True)
    verdict, rest = solution.read_text().split("\n", 1)
    return float(verdict.split()[-1]) if "Optimal" in verdict else None, re.findall(r"(\w+) +1 ", rest)


def classes(ones):
    pairs = sorted(tuple(map(int, name.split("_")[1:])) for name in ones if name.startswith("x_"))
    return [k for _, k in pairs]


def minimum(path):
    return by_highs(path)[0]


@pytest.mark.parametrize("suffix", ["lp", "mps"])
@pytest.mark.parametrize("task", ["dlp", "bisection", "plsbm_map", "lsbm_map"])
def test_an_outside_solver_confirms_the_optimum(lpsbm, save, folder, task, suffix):
    for seed in range(16):
        line, out = problem(task, seed), folder / f"out.{suffix}"
        assert lpsbm("export", save(json.dumps(line), "p.jsonl"), "--out", out).code == 0
        answer = solve(line, engine="brute")
        if answer["status"] == "undefined":
            assert minimum(out) is None, line
        else:
            value = float(Fraction(answer["value"])) if "value" in answer else -answer["log_joint"]
            assert minimum(out) == pytest.approx(value, abs=1e-6), line


def test_a_network_exports_with_its_names_in_comments(lpsbm, save, folder):
    graph = save('graph [ node [ id 1 label "a\nEnd" ] node [ id 2 label "é" ] edge [ source 1 target 2 ] ]')
    for name in ("out.mps", "out.jsonl"):
        lpsbm("export bisection --graph", graph, "--out", folder / name)
    assert '* node 0: "a\\nEnd"' in (folder / "out.mps").read_text()
    assert minimum(folder / "out.mps") == 1
    assert lpsbm("solve", folder / "out.jsonl").json["value"] == "1"


def test_only_integer_programs_export(lpsbm, save, folder):
    run = lpsbm("export lp --lambda 1 --classes 2 --graph", save("a b\n"), "--out", folder / "lp.lp")
    assert (run.code, (folder / "lp.lp").exists()) == (2, False)


@pytest.mark.parametrize("solver", [by_highs, by_cbc])
@pytest.mark.parametrize("suffix", ["lp", "mps"])
@pytest.mark.parametrize("size", ["1e-12", "1e-7", "1e15", "1e40"])
@pytest.mark.parametrize("task", ["dlp", "bisection"])
def test_tiny_and_huge_costs_keep_their_optimum(folder, task, size, suffix, solver):
    rng = random.Random(size)
    pairs = [pair for pair in combinations(range(8), 2) if rng.random() < 0.6]
    edges = [(*pair, rng.randint(1, 99) * Fraction(size)) for pair in pairs]
    best = bisection(edges) if task == "bisection" else dlp(edges, classes=2, lam=-1)
    exponent = export(best.answer.model, out := folder / f"scaled.{suffix}")
    assert exponent
    assert f"times 1e{exponent};" in out.read_text()
    value, ones = solver(out)
    assert value == pytest.approx(float(best.value) * 10.0**exponent)
    assert best.is_optimal(classes(ones))


@pytest.mark.parametrize("solver", [by_highs, by_cbc])
def test_probabilities_that_barely_differ_keep_their_optimum(folder, solver):
    edges = [pair for pair in combinations(range(8), 2) if sum(pair) % 3]
    pi = [["0.50000001", "0.5"], ["0.5", "0.50000001"]]
    best = plsbm_map(edges, pi=pi, gamma=[0.5, 0.5], pairs="unordered", sizes=[4, 4])
    export(best.answer.model, out := folder / "close.mps")
    assert best.is_optimal(classes(solver(out)[1]))
