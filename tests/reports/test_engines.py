import json
import subprocess
import time
from random import Random

import pytest

from lpsbm.solvers import InputError
from lpsbm.solvers.engines import ENGINES, sweep
from lpsbm.solvers.exact.posterior import ENGINES as POSTERIOR_ENGINES
from lpsbm.solvers.files.problems import TASKS, parse
from lpsbm.verify.nightly import engines
from lpsbm.verify.nightly.problems import problem
from lpsbm.verify.report import publish
from lpsbm.verify.run.pool import Pool


def check(name="engine-sweep", *, seed=0, earlier=(), **pool):
    return engines.cross_check([name], Pool(workers=1, **pool), profile="quick", seed=seed, earlier=earlier)[
        0
    ]


@pytest.mark.parametrize(
    ("task", "names", "second"), [("dlp", ENGINES, "cpsat"), ("lsbm_posterior", POSTERIOR_ENGINES, "sweep")]
)
def test_every_engine_is_held_to_brute_force_and_to_a_second_engine(task, names, second):
    pairs = {(each.engine, each.reference) for each in engines.pairings().values() if task in each.tasks}
    assert pairs >= {(name, other) for name in {*names} - {"brute"} for other in {"brute", second} - {name}}


@pytest.mark.parametrize("task", sorted(set(TASKS) - {"lp"}))
def test_the_problems_are_valid(task):
    random = Random(0)
    for nodes in [1, 2, 5, 12] * 20:
        assert parse(problem(random, task, nodes, 3)).model.graph.nodes == nodes


@pytest.mark.parametrize(
    "name", ["engine-sweep", "engine-mincut", "posterior-sweep", "posterior-elimination-large"]
)
def test_a_sound_engine_passes(name):
    record = check(name)
    assert (record["outcome"], record["verdict"]) == ("passed", "holds")
    assert record["cases"] >= 8


def test_a_lost_tie_is_found_shown_and_tried_first_next_time(monkeypatch, results, tmp_path):
    def forgetful(energy, request, search=sweep.search):
        found = search(energy, request)
        return found._replace(assignments=found.assignments[:1], count=None)

    monkeypatch.setattr(sweep, "search", forgetful)
    record = check()
    assert (record["outcome"], record["verdict"]) == ("failed", "refuted")
    assert record["witness"]["nodes"] <= 2
    assert "Counterexample" in publish(results | {"claims": [], "engines": [record]}, tmp_path).read_text(
        "utf-8"
    )
    again = check(seed=1, earlier=[record])
    assert (again["cases"], again["witness"]["found_by"]) == (1, "earlier")

    script = "lpsbm() { cat; }; " + record["witness"]["replay"]
    lines = subprocess.run(["sh", "-c", script], capture_output=True, check=True).stdout.splitlines()
    assert list(map(json.loads, lines)) == record["witness"]["problems"] * 2


@pytest.mark.parametrize("error", [IndexError("a bug"), InputError("it declines everything")])
def test_an_engine_that_never_answers_fails(monkeypatch, error):
    def search(*_):
        raise error

    monkeypatch.setattr(sweep, "search", search)
    assert check()["outcome"] == "failed"


def test_a_check_past_the_deadline_is_unfinished():
    record = check(deadline=time.time())
    assert (record["outcome"], record["verdict"], record["cases"]) == ("unfinished", "inconclusive", 0)
