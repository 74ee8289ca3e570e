"""The cross-checks between engines are claims like any other."""

import pytest

from lpsbm.solvers import InputError
from lpsbm.solvers.engines import ENGINES, sweep
from lpsbm.verify.claims.check import check
from lpsbm.verify.claims.loading import shipped
from lpsbm.verify.claims.witness import confirm
from lpsbm.verify.run.settings import Run

CLAIMS = shipped()


def test_every_registered_engine_is_held_to_brute_force_and_to_cpsat():
    ids = {f"engine-{name}{size}" for name in ENGINES for size in ("", "-large")}
    assert ids - set(CLAIMS) == {"engine-cpsat-large"}


@pytest.mark.parametrize("id", ["engine-sweep", "engine-mincut", "posterior-sweep"])
def test_a_sound_engine_passes(id):
    record = check(CLAIMS[id], Run("quick"))
    assert (record["outcome"], record["verdict"]) == ("passed", "holds")
    assert record["cases"] >= 4


def test_a_lost_tie_is_found_shrunk_and_tried_first_next_time(monkeypatch):
    def forgetful(energy, request, search=sweep.search):
        found = search(energy, request)
        return found._replace(assignments=found.assignments[:1], count=None)

    claim = CLAIMS["engine-sweep"]
    with monkeypatch.context() as patch:
        patch.setattr(sweep, "search", forgetful)
        record = check(claim, Run("quick"))
        witness = record["witness"]
        assert (record["outcome"], witness["nodes"], witness["edges"]) == ("failed", 1, [])
        # The first release stored the bare problem line.
        assert confirm(claim, witness["problems"][0])["sides"] == witness["sides"]
    assert confirm(claim, witness["case"]) is None


@pytest.mark.parametrize("error", [IndexError("a bug"), InputError("it declines everything")])
def test_an_engine_that_never_answers_fails(monkeypatch, error):
    def search(*_):
        raise error

    monkeypatch.setattr(sweep, "search", search)
    assert check(CLAIMS["engine-sweep"], Run("quick"))["outcome"] == "failed"
