"""What the shipped claims must cover, and how small their witnesses must be."""

import inspect
import math
import re
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from random import Random

import pytest

from lpsbm.solvers import Graph
from lpsbm.verify import Case
from lpsbm.verify.case import shape_of
from lpsbm.verify.claims import papers
from lpsbm.verify.claims.check import check
from lpsbm.verify.claims.exhaustive import _graph, graphs
from lpsbm.verify.claims.loading import shipped
from lpsbm.verify.claims.witness import confirm
from lpsbm.verify.run.settings import Run

CLAIMS = shipped()
DOCS = Path(__file__).parents[3] / "docs"
WITNESS_NODES = {
    "theorem-6-undirected-printed": 3,
    "theorem-6-free-dlp": 2,
    "theorem-6-zero-lambda": 2,
    "theorem-6-without-2": 4,
    "theorem-6-without-3": 2,
    "theorem-6-without-4": 2,
    "theorem-6-without-5": 3,
    "proposition-4-fixed-sizes": 3,
    "equation-2": 2,
    "equation-2-predictions": 3,
    "equation-2-unlabeled": 4,
    "neumann-series-unscaled": 2,
    "equation-9": 2,
    "e-step": 2,
    "m-step": 2,
    "vem-local-maximum": 3,
    "ising-posterior-uncorrected": 4,
    "bisection-log-weights": 4,
    "spectral-centring": 2,
}


@pytest.mark.parametrize("id", [id for id, claim in CLAIMS.items() if claim.expect == "refuted"])
def test_search_finds_a_smallest_witness_that_replays(id):
    record = check(CLAIMS[id], Run("quick"))
    witness = record["witness"]
    assert (record["outcome"], witness["nodes"], witness["smallest"]) == ("passed", WITNESS_NODES[id], True)
    assert confirm(CLAIMS[id], witness["case"])["sides"] == witness["sides"]


def planned(id, profile):
    """How many cases the grids of a claim hold, the trivial ones among them, without solving any."""
    run, total = Run(profile), 0
    for grid in CLAIMS[id].plan.grids:
        shapes = Counter((graph.nodes, len(graph.ends)) for graph in map(_graph, graphs(grid, run)))
        for (nodes, edges), count in shapes.items():
            if nodes % 2 == 0 or "ising" not in id:
                first = Case(
                    graph=Graph(nodes, list(combinations(range(nodes), 2))[:edges]), _random=Random(0)
                )
                total += count * sum(
                    math.prod(shape_of(case)) for case in grid.cases(first, list(grid.fields))
                )
    return total


@pytest.mark.parametrize(
    ("id", "profile", "least"),
    [
        ("theorem-6", "default", 1e6),
        ("theorem-6", "nightly", 2e8),
        *((id, "nightly", 1.1e6) for id in ("proposition-2", "proposition-4", "ising-posterior")),
    ],
)
def test_the_grids_are_large_enough(id, profile, least):
    assert planned(id, profile) > least


@pytest.mark.parametrize(("engine", "least"), [(None, 48_370), ("cpsat", 6_510), ("ilp", 3_150)])
def test_the_nightly_samples_of_theorem_6_are_large_enough(engine, least):
    samples = [sample for sample in CLAIMS["theorem-6"].plan.samples if engine in (None, sample.engine)]
    assert sum(Run("nightly").amount(sample.count) for sample in samples) >= least


@pytest.mark.parametrize(
    "dropped",
    [
        r"    suppose\(.*\n",
        r", labels_inform\(c\)",
        r", condition_4\(c\)(?=, condition_5\(c\))|, labels_inform\(c\)",
        *(rf" condition_{number}\(c\)," for number in (2, 3, 5)),
    ],
)
def test_theorem_6_without_a_premise_is_refuted_by_search_alone(dropped):
    theorem = CLAIMS["theorem-6"]
    source = inspect.getsource(theorem.statement)
    weakened, edits = re.subn(dropped, "", source[source.index("def ") :])
    names = dict(theorem.statement.__globals__)
    exec(weakened, names)
    record = check(replace(theorem, statement=names["test_theorem_6"], proof=None), Run("quick"))
    assert edits
    assert (record["verdict"], record["outcome"]) == ("refuted", "failed")


def test_the_run_says_which_premises_of_theorem_6_are_needed():
    record = check(replace(CLAIMS["theorem-6"], proof=None), Run("quick"))
    assert {premise["name"]: premise["status"] for premise in record["premises"]} == {
        "condition_1(c)": "not shown needed",
        "condition_2(c)": "needed",
        "condition_3(c)": "needed",
        "condition_4(c)": "not shown needed",
        "condition_5(c)": "needed",
        "labels_inform(c)": "needed",
    }


@pytest.mark.parametrize("id", ["equation-10", "m-step-hard", "bp-trees"])
def test_a_plan_itself_crosses_its_premises_so_that_dropping_one_is_red(id):
    premises = check(replace(CLAIMS[id], proof=None), Run("quick"))["premises"]
    assert {premise["status"] for premise in premises} <= {"needed", "undefined without it"}
    assert {premise["witness"]["found_by"] for premise in premises if "witness" in premise} == {"exhaustive"}


def test_the_manual_names_every_claim_and_every_correction():
    manual, corrections = ((DOCS / name).read_text("utf-8") for name in ("claims.md", "corrections.md"))
    stated = [id for id, claim in CLAIMS.items() if not claim.simulated and claim.paper != papers.ENGINES]
    assert [id for id in stated if f"`{id}`" not in manual + corrections] == []
    assert [id for id, claim in CLAIMS.items() if f"`{id}`" not in corrections and claim.fault] == []
