"""Cases past the reach of brute force: certificates count, confirm witnesses and expose engines."""

import json
import shlex
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from lpsbm.properties.plans.theorem_6 import figure_2
from lpsbm.properties.yamaguchi import condition_4, condition_5, labels_inform
from lpsbm.solvers import Dlp, Graph
from lpsbm.verify import Sample, Seeded, claim, equal, optima
from lpsbm.verify.claims import oracle
from lpsbm.verify.claims.check import check
from lpsbm.verify.command import main
from lpsbm.verify.run.settings import Run

NODES = 140
GRAPH = Graph(NODES, [(u, v) for v in range(NODES) for u in range(v) if (u - v) % 2 == 0])


def cliques(c):
    """Two cliques, with one label in each."""
    return optima(Dlp(c.graph, classes=2, labels=[0, 1] + [None] * (NODES - 2), lam=Fraction(1, 3)))


@claim("one-class", expect="refuted", sampled=Sample(count=1, graph=GRAPH))
def false(c):
    return equal(DLP=cliques(c), one_class={(0,) * NODES})


false.__test__ = False


def checked(engine):
    stated = claim("x", sampled=Sample(count=1, engine=engine, graph=GRAPH))
    return check(stated(lambda c: cliques(c) == {(0, 1) * (NODES // 2)}).lpsbm_claim, Run())


@pytest.mark.parametrize(("engine", "count"), [("auto", None), ("certified", 1)])
def test_only_certified_cases_are_counted_as_such(engine, count):
    record = checked(engine)
    assert (record["outcome"], record["coverage"][0]["engines"].get("certified")) == ("passed", count)


@pytest.mark.parametrize("engine", ["auto", "certified"])
@pytest.mark.parametrize("fault", [{"status": "stopped", "complete": False}, {"solutions": ((0,) * NODES,)}])
def test_a_stopped_or_wrong_answer_neither_passes_nor_refutes(monkeypatch, engine, fault):
    real = oracle.optimum
    monkeypatch.setattr(
        oracle, "optimum", lambda *given, **options: replace(real(*given, **options), **fault)
    )
    record = checked(engine)
    assert (record["verdict"], record["outcome"]) == ("inconclusive", "failed")
    assert "\non graph = " in record["problems"][0]


def test_a_case_without_its_certificate_does_not_pass(monkeypatch):
    monkeypatch.setattr(oracle, "certify", lambda line, answer: (answer, None))
    assert checked("certified")["outcome"] == "failed"


def test_a_large_witness_replays_from_the_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = check(false.lpsbm_claim, Run())
    (tmp_path / "results.json").write_text(json.dumps({"format": 1, "claims": [record]}))
    words = shlex.split(record["witness"]["replay"])[1:]
    assert (record["outcome"], words[1]) == ("passed", "results.json")
    assert main(words) == 0


def test_even_the_first_case_of_a_sample_follows_the_seed():
    seen, sample = [], Sample(count=1, x=Seeded(lambda c, random: random.getrandbits(64)))
    for seed in (1, 1, 2):
        check(claim("x", sampled=sample)(lambda c: not seen.append(c.x)).lpsbm_claim, Run(seed=seed))
    assert seen[0] == seen[1] != seen[2]


@pytest.mark.parametrize("seed", [0, 1, 5])
def test_graphs_of_figure_2_meet_the_conditions_exactly(seed):
    c = figure_2(1).fields["_"].function(None, Random(seed))
    assert (c.graph.nodes, sum(c.sizes)) == (1000, 1000)
    assert (condition_4(c), condition_5(c).holds, labels_inform(c)) == (True, True, True)
    assert 0.98 < c.alpha < 0.995
