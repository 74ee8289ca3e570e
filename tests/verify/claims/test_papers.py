"""What the shipped claims must cover, and how small their witnesses must be."""

from pathlib import Path

import pytest

from lpsbm.solvers import Graph
from lpsbm.verify import Case
from lpsbm.verify.case import each
from lpsbm.verify.claims import papers
from lpsbm.verify.claims.check import check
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
GRAPHS = [1, 2, 4, 11, 34, 156, 1044]
"""On 1 to 7 nodes, up to isomorphism."""


@pytest.mark.parametrize("id", [id for id, claim in CLAIMS.items() if claim.expect == "refuted"])
def test_search_finds_a_smallest_witness_that_replays(id):
    record = check(CLAIMS[id], Run("quick"))
    witness = record["witness"]
    assert (record["outcome"], witness["nodes"], witness["smallest"]) == ("passed", WITNESS_NODES[id], True)
    assert confirm(CLAIMS[id], witness["case"])["sides"] == witness["sides"]


@pytest.mark.parametrize(("profile", "nodes", "least"), [("default", [5, 4], 9e5), ("nightly", [7, 5], 1e8)])
def test_the_grids_of_theorem_6_are_large_enough(profile, nodes, least):
    grids, run = CLAIMS["theorem-6"].plan.grids, Run(profile)
    assert [run.amount(grid.nodes) for grid in grids[:2]] == nodes
    cases = sum(
        GRAPHS[n - 1] * len(each(case.labels)) * len(each(case.sizes))
        for grid in grids
        for n in range(1, run.amount(grid.nodes) + 1)
        for case in grid.cases(Case(graph=Graph(n)), list(grid.fields))
    )
    assert cases > least


def test_the_manual_names_every_claim_and_every_correction():
    manual, corrections = ((DOCS / name).read_text("utf-8") for name in ("claims.md", "corrections.md"))
    stated = [id for id, claim in CLAIMS.items() if not claim.simulated and claim.paper != papers.ENGINES]
    assert [id for id in stated if f"`{id}`" not in manual] == []
    assert [id for id, claim in CLAIMS.items() if f"`{id}`" not in corrections and claim.fault] == []
