"""A verdict comes from the run, and a check that tested nothing is red."""

import time
from fractions import Fraction

import pytest
from hypothesis import strategies as st

from lpsbm.solvers import Dlp, InputError
from lpsbm.verify import (
    Grid,
    Sample,
    Simulation,
    at_most,
    claim,
    equal,
    every,
    optima,
    simulated,
    suppose,
    telling,
)
from lpsbm.verify.claims import oracle
from lpsbm.verify.claims.check import check
from lpsbm.verify.claims.exhaustive import read_graph6
from lpsbm.verify.run.pool import Pool
from lpsbm.verify.run.settings import Run
from lpsbm.verify.strategies import graphs

GRID, SAMPLE = Grid(nodes=4), Sample(count=40, graph=graphs())


def checked(statement, run=None, **details):
    details = details if {"sampled", "exhaustive"} & set(details) else details | {"exhaustive": GRID}
    return check(claim("x", **details)(statement).lpsbm_claim, run or Run())


def few_edges(c):
    return at_most(edges=len(c.graph.ends), limit=2)


def true(c):
    return at_most(edges=len(c.graph.ends), pairs=c.graph.nodes**2)


def test_a_true_claim_holds_on_every_graph_up_to_isomorphism():
    record = checked(true, exhaustive=Grid(nodes=6), sampled=SAMPLE)
    assert (record["verdict"], record["outcome"]) == ("holds", "passed")
    assert record["evidence"] == ["exhaustive", "sampled"]
    assert record["coverage"][0]["cases"] == 1 + 2 + 4 + 11 + 34 + 156


@pytest.mark.parametrize("expect", ["holds", "refuted"])
@pytest.mark.parametrize(("statement", "verdict"), [(true, "holds"), (few_edges, "refuted")])
def test_the_verdict_does_not_depend_on_what_is_expected(statement, verdict, expect):
    record = checked(statement, expect=expect)
    assert (record["verdict"], record["outcome"]) == (verdict, "passed" if verdict == expect else "failed")


def test_only_the_exhaustive_check_can_call_a_witness_smallest():
    assert checked(few_edges)["witness"]["smallest"]
    witness = checked(few_edges, exhaustive=Grid(nodes=1), sampled=SAMPLE)["witness"]
    assert (len(witness["edges"]), witness["found_by"], witness["smallest"]) == (3, "sampled", False)


@pytest.mark.parametrize(
    ("statement", "details", "problem"),
    [
        (lambda c: suppose(False), {}, "no case of a grid met the premises"),
        (
            lambda c: suppose(not len(c.graph.ends)) or True,
            {"sampled": Sample(graph=graphs(min_nodes=5))},
            "too few",
        ),
        (lambda c: equal(a=1, b=1), {"telling": [telling.strict]}, "too few exhaustive cases were telling"),
        (lambda c: True, {"exhaustive": Grid(x=[])}, "no case was tried"),
        (lambda c: suppose(c.x) or True, {"exhaustive": Grid(x=[0, 1], sizes=[(2, 0)])}, "no case was tried"),
        (lambda c: None, {}, "return or yield"),
        (lambda c: equal(a=1, b=2) and True, {}, "would hide it"),
        (lambda c: 1 / 0, {"expect": "refuted"}, "ZeroDivisionError"),
        (lambda c: 1 / 0, {"expect": "refuted", "sampled": SAMPLE}, "ZeroDivisionError"),
        (true, {"proof": lambda _: proof(False)}, "the prover rejects"),
        (true, {"proof": lambda _: {"lemmas": [], "trusted": []}}, "an empty proof"),
        (few_edges, {"proof": lambda _: proof(True), "expect": "refuted"}, "the prover accepts"),
    ],
)
def test_a_check_that_establishes_nothing_is_red(statement, details, problem):
    record = checked(statement, **details)
    assert (record["verdict"], record["outcome"], record["evidence"]) == ("inconclusive", "failed", [])
    assert problem in "\n".join(record["problems"])


def proof(proved):
    return {"lemmas": [{"name": "Counting", "statement": "", "proved": proved}], "trusted": []}


def test_a_wrong_engine_refutes_nothing(monkeypatch):
    real = oracle.optimum

    def wrong(model, *, engine, **options):
        other = Dlp(model.graph, classes=2, lam=-model.lam)
        return real(model if engine == "brute" else other, engine=engine, **options)

    monkeypatch.setattr(oracle, "optimum", wrong)
    record = checked(
        lambda c: (0,) * c.graph.nodes in optima(Dlp(c.graph, classes=2, lam=1)), expect="refuted"
    )
    assert record["outcome"] == "failed"
    assert "witness" not in record
    assert "an engine disagrees" in record["problems"][0]


def test_the_seed_decides_the_cases():
    def drawn(seed):
        seen = []
        checked(lambda c: not seen.append(c.x), Run(seed=seed), sampled=Sample(count=20, x=st.integers()))
        return seen

    assert drawn(1) == drawn(1) != drawn(2)


def test_a_spent_budget_is_unfinished_but_still_tries_the_earlier_witness():
    late = Pool(workers=1, deadline=time.time() - 1)
    record = checked(few_edges, Run(pool=late), exhaustive=GRID, sampled=SAMPLE)
    assert (record["verdict"], record["outcome"], record["cases"]) == ("inconclusive", "unfinished", 0)
    record = checked(few_edges, Run(pool=late, earlier={"x": checked(few_edges)["witness"]["case"]}))
    assert (record["outcome"], record["witness"]["found_by"]) == ("failed", "earlier")


@pytest.mark.parametrize(("profile", "outcome"), [("quick", "unfinished"), ("default", "failed")])
def test_only_the_quick_profile_may_leave_a_simulation_undecided(profile, outcome):
    undecided = Simulation(verdict="inconclusive", cases=1, test="", intervals=[])
    stated = simulated("x", expect="supported")(lambda run: undecided)
    assert check(stated.lpsbm_claim, Run(profile))["outcome"] == outcome


def test_a_graph6_file_extends_a_grid_within_its_reach(tmp_path):
    (file := tmp_path / "more.g6").write_bytes(b"\xef\xbb\xbf>>graph6<<G~~~~{\r\n\r\nA_\r\nG~~~~{")
    run = Run(graphs=read_graph6(file))
    witness = checked(few_edges, run, exhaustive=Grid(nodes=2))["witness"]
    assert (witness["nodes"], len(witness["edges"]), witness["smallest"]) == (8, 28, False)
    record = checked(few_edges, run, exhaustive=Grid(nodes=2, reach=7))
    assert (record["verdict"], record["cases"]) == ("holds", 3)
    assert "the 0 of a file's 1 larger graphs" in record["coverage"][0]["text"]


@pytest.mark.parametrize("text", ["", "0 1\n", ":Fa@x^\n", "G~~~\n", "C!\n"])
def test_what_is_not_graph6_is_refused(tmp_path, text):
    (file := tmp_path / "more.g6").write_text(text)
    with pytest.raises(InputError, match=r"more\.g6"):
        read_graph6(file)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: claim("x"),
        lambda: claim("x", sampled=graphs()),
        lambda: claim("a b", exhaustive=GRID)(true),
        lambda: claim("x", exhaustive=GRID, expect="true")(true),
        lambda: Sample(cout=5),
        lambda: Sample(Engine="ilp"),
        lambda: Grid(node=(3, 4, 5)),
        lambda: Grid(nodes=8),
        lambda: Grid(nodes=3, lam=Fraction(1)),
        lambda: Grid(nodes=3, labels=graphs()),
        lambda: Sample(count=(1, 2), labels=every.labeling),
    ],
)
def test_a_badly_made_claim_fails_at_once(mistake):
    with pytest.raises(InputError):
        mistake()
