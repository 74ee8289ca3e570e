"""A batch finds what single cases find, and its cases are counted honestly."""

import sys
from dataclasses import replace
from fractions import Fraction
from types import ModuleType

import numpy as np
import pytest
from hypothesis import strategies as st

from lpsbm.solvers import Dlp
from lpsbm.solvers.exact.batch import Optima
from lpsbm.verify import Grid, Plan, Sample, Seeded, claim, equal, every, optima_of
from lpsbm.verify.claims import statement
from lpsbm.verify.claims.check import check
from lpsbm.verify.claims.loading import shipped
from lpsbm.verify.run.settings import Run

CLAIMS = shipped()
SINGLY = {"labels": every.labeling, "sizes": every.size_vector}
AT_ONCE = {name: every.at_once(field) for name, field in SINGLY.items()}


def checked(function, run=None, **details):
    return check(claim("x", **details)(function).lpsbm_claim, run or Run())


def twice(c):
    problem = {"classes": 2, "labels": c.labels, "sizes": c.sizes, "lam": 1}
    return equal(once=optima_of(Dlp, c.graph, **problem), again=optima_of(Dlp, c.graph, **problem))


@pytest.mark.parametrize("fields", [SINGLY, AT_ONCE])
def test_trivial_cases_are_counted_apart_and_an_engine_counts_cases(fields):
    [coverage] = checked(twice, exhaustive=Grid(nodes=2, **fields))["coverage"]
    assert (coverage["cases"], coverage["trivial"]) == (2 * 9, 3 * 2 + 2 * 9 * 2)
    assert list(coverage["engines"].values()) == [2 * 9]


def test_a_comparison_of_optima_that_is_always_true_is_red(monkeypatch):
    monkeypatch.setattr(Optima, "same", lambda self, other: np.ones(self.count.shape, bool))
    record = checked(twice, exhaustive=Grid(nodes=2, **AT_ONCE))
    assert (record["outcome"], record["evidence"]) == ("failed", [])
    assert "did not refute the false claim" in record["problems"][0]


@pytest.mark.parametrize("kind", ["Varying", "Law", "dict"])
def test_so_is_one_of_values(monkeypatch, kind):
    def blind(relation, left, right, related=statement.related):
        holds = related(relation, left, right)
        return True if type(left).__name__ == kind and isinstance(holds, np.ndarray) else holds

    monkeypatch.setattr(statement, "related", blind)
    assert checked(twice, exhaustive=Grid(nodes=2, **AT_ONCE))["outcome"] == "failed"


def test_the_printed_ising_form_is_refuted_by_a_batch():
    grid = CLAIMS["ising-posterior"].plan.grids[0]
    false = replace(CLAIMS["ising-posterior-uncorrected"], plan=Plan(exhaustive=grid), proof=None)
    record = check(false, Run("quick"))
    assert (record["verdict"], record["witness"]["nodes"]) == ("refuted", 4)


def test_a_seeded_grid_changes_with_the_seed_and_the_graph():
    def drawn(seed):
        seen = []
        grid = Grid(nodes=2, x=Seeded(lambda c, random: [Fraction(random.random())]))
        checked(lambda c: not seen.append(c.x), Run(seed=seed), exhaustive=grid)
        return seen

    assert drawn(1) == drawn(1)
    assert len({*drawn(1), *drawn(2)}) == 6


def test_the_constants_of_imported_modules_do_not_change_the_cases(monkeypatch, tmp_path):
    def drawn():
        seen = []
        checked(lambda c: not seen.append(c.x), sampled=Sample(count=300, x=st.integers(1000, 10**6)))
        return seen

    before, module = drawn(), ModuleType("constants")
    module.__file__ = str(tmp_path / "constants.py")
    (tmp_path / "constants.py").write_text(f"X = {list(range(2000, 900_000, 1001))}")
    monkeypatch.setitem(sys.modules, "constants", module)
    assert drawn() == before
