"""The path in λ, against the lines of all assignments."""

import itertools
from dataclasses import replace
from fractions import Fraction

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpsbm.solvers import EngineError, dlp_path, optimum, solve
from lpsbm.solvers.exact import path


@st.composite
def lines(draw):
    k = draw(st.integers(2, 3))
    n = draw(st.integers(2, 7 if k == 2 else 5))
    weights = st.sampled_from([1, 1, 2, 5, -1, "1/3", "0", f"{10**30 + 1}/{10**30}"])
    ends = draw(st.lists(st.integers(-8, 12), min_size=2, max_size=2, unique=True))
    line = {
        "task": "dlp_path",
        "nodes": n,
        "edges": [
            [u, v, draw(weights)] for u, v in itertools.combinations(range(n), 2) if draw(st.booleans())
        ],
        "classes": k,
        "labels": draw(st.lists(st.sampled_from([*range(k), None]), min_size=n, max_size=n)),
        "lambda": [f"{end}/4" for end in sorted(ends)],
    }
    z, width = draw(st.lists(st.integers(0, k - 1), min_size=n, max_size=n)), draw(st.sampled_from([9, 0, 1]))
    return line | {"sizes": [[max(0, z.count(c) - width), z.count(c) + width] for c in range(k)]}


def by_brute_force(line):
    """The optimum can change only where two lines cross, so look between each two crossings."""
    by_line = {}
    for z in itertools.product(range(line["classes"]), repeat=line["nodes"]):
        if all(low <= z.count(k) <= high for k, (low, high) in enumerate(line["sizes"])):
            mismatches = sum(y not in (None, k) for y, k in zip(line["labels"], z, strict=True))
            cut = sum(Fraction(weight) for u, v, weight in line["edges"] if z[u] != z[v])
            by_line.setdefault((mismatches, Fraction(cut)), []).append(list(z))
    low, high = map(Fraction, line["lambda"])
    crossings = {(m - n) / (2 * (d - c)) for (m, c), (n, d) in itertools.combinations(by_line, 2) if c != d}
    pieces = []
    for a, b in itertools.pairwise(sorted({low, high, *(x for x in crossings if low < x < high)})):
        mismatches, cut = best = min(by_line, key=lambda line: line[0] + (a + b) * line[1])
        if pieces and pieces[-1]["solutions"] is by_line[best]:
            pieces[-1]["lambda"][1] = str(b)
            continue
        listed = {"count": len(by_line[best]), "complete": True, "solutions": by_line[best]}
        pieces.append({"lambda": [str(a), str(b)], "mismatches": mismatches, "cut": str(cut)} | listed)
    return {"status": "solved", "breakpoints": [piece["lambda"][0] for piece in pieces[1:]], "pieces": pieces}


@settings(max_examples=150)
@given(lines())
def test_the_path_agrees_with_brute_force(line):
    assert solve(line) == by_brute_force(line)


def pairs(count, **options):
    """Edges of the weights 1, 2, ... between opposite labels, each with a breakpoint of its own."""
    edges = [(2 * i, 2 * i + 1, i + 1) for i in range(count)]
    return dlp_path(edges, ["a", "b"] * count, lam=(0, 1), **options)


@pytest.fixture
def solves(monkeypatch):
    """Each call of the oracle, and what to make of its answer."""

    class Solves(list):
        alter = staticmethod(lambda found: found)

    def counted(model, **options):
        calls.append(model.lam)
        return calls.alter(optimum(model, **options))

    calls = Solves()
    monkeypatch.setattr(path, "optimum", counted)
    return calls


def test_a_breakpoint_takes_three_solves(solves):
    assert pairs(6).breakpoints == [Fraction(1, 2 * weight) for weight in range(6, 0, -1)]
    assert len(solves) <= 3 * 6 + 2


@pytest.mark.parametrize("allowed", [0, 7, 10, 13])
def test_a_stopped_path_is_a_beginning_of_the_true_one(solves, allowed):
    whole = pairs(6).fields()
    solves.clear()
    solves.alter = lambda found: found if len(solves) <= allowed else replace(found, status="stopped")
    part = pairs(6)
    count = len(part.pieces)
    assert (part.status, count > 0) == ("stopped", allowed > 0)
    assert part.fields()["pieces"] == whole["pieces"][:count]
    assert part.fields()["breakpoints"] == whole["breakpoints"][:count]
    assert "as far as it was proved" in part.draw()


def test_optima_that_contradict_each_other_are_not_believed(solves):
    solves.alter = lambda found: replace(found, solutions=((1, 0),)) if len(solves) == 2 else found
    with pytest.raises(EngineError, match="contradict"):
        pairs(1)


def test_each_stretch_has_its_accuracy():
    found = dlp_path(nx.barbell_graph(6, 0), ["a"] * 6 + ["b"] * 6, lam=(0, 5), keep_labels=0.5, seed=1)
    assert [piece.accuracy for piece in found.pieces] == [
        piece["accuracy"] for piece in found.fields()["pieces"]
    ]
    assert found.pieces[0].accuracy == 1 > found.pieces[-1].accuracy
    assert "Accuracy" in found.draw()


@pytest.mark.parametrize("lam", [1, "0..1", [1, 1], [2, 1], [0, 1, 2], [0, None]])
def test_lambda_is_a_range(lam):
    answer = solve({"task": "dlp_path", "nodes": 1, "edges": [], "classes": 1, "lambda": lam})
    assert answer["message"].startswith("lambda")
