"""Searches cross every premise, and the record says of each whether it is needed."""

import json
import shlex
from fractions import Fraction

import pytest

from lpsbm.verify import Grid, Sample, at_most, claim, suppose
from lpsbm.verify.claims.check import check
from lpsbm.verify.command import main
from lpsbm.verify.run.settings import Run
from lpsbm.verify.strategies import graphs, rationals


def premises(statement, **details):
    record = check(claim("x", **details)(statement).lpsbm_claim, Run())
    assert (record["verdict"], record["problems"]) == ("holds", [])
    return {premise["name"]: premise for premise in record["premises"]}


def square(c):
    suppose(c.x >= 0, c.x != Fraction(1, 2), small=c.x <= 1)
    return at_most(square=c.x**2, x=c.x)


@claim("square", exhaustive=Grid(x=[-1, 0, 1]))
def stated(c):
    return square(c)


stated.__test__ = False


@pytest.mark.parametrize(("low", "high", "finder"), [("-1/3", "3/2", "sampled"), (0, 1, "neighbour")])
def test_a_premise_is_shown_needed_even_if_the_generator_always_meets_it(low, high, finder):
    found = premises(square, sampled=Sample(x=rationals(low, high)))
    assert {name: premise["status"] for name, premise in found.items()} == {
        "c.x >= 0": "needed",
        "c.x != Fraction(1, 2)": "not shown needed",
        "small": "needed",
    }
    assert found["c.x != Fraction(1, 2)"]["cases"] > 0
    witness = found["small"]["witness"]
    assert (witness["found_by"], witness["without"]) == (finder, "small")
    assert Fraction(witness["case"]["x"]) > 1


def test_a_case_that_misses_two_premises_shows_neither_needed():
    def twice(c):
        suppose(c.x >= 0)
        suppose(2 * c.x >= 0)
        return c.x >= 0

    found = premises(twice, exhaustive=Grid(x=[-1, 0, 1]))
    assert [(premise["status"], premise["cases"]) for premise in found.values()] == [
        ("not shown needed", 0)
    ] * 2


def test_a_statement_may_raise_where_a_premise_is_missed():
    found = premises(lambda c: suppose(c.x != 0) or c.x / c.x == 1, exhaustive=Grid(x=[0, 1]))
    assert found["c.x != 0"]["status"] == "undefined without it"


def test_a_grid_that_holds_may_have_values_that_no_witness_could_store():
    assert premises(lambda c: suppose(c.f(1)) or c.f(-1) == 1, exhaustive=Grid(f=[abs]))


def test_a_premise_that_saves_time_is_not_crossed_by_a_large_graph():
    seen = []

    def small(c):
        suppose(c.graph.nodes <= 8)
        return not seen.append(c.graph.nodes)

    premises(small, sampled=Sample(count=30, graph=graphs(max_nodes=20)))
    assert max(seen) <= 9


def test_the_prover_may_call_a_premise_redundant_only_if_no_case_needs_it():
    def proof(*redundant):
        lemmas = [{"name": "All", "statement": "", "proved": True}]
        return lambda statement: {"lemmas": lemmas, "trusted": [], "redundant": list(redundant)}

    grid = Grid(x=[0, 1, 2])
    found = premises(square, exhaustive=grid, proof=proof("c.x != Fraction(1, 2)"))
    assert found["c.x != Fraction(1, 2)"]["status"] == "redundant"
    record = check(claim("x", exhaustive=grid, proof=proof("small"))(square).lpsbm_claim, Run())
    assert record["outcome"] == "failed"


def test_the_witness_of_a_premise_replays(capsys):
    witness = check(stated.lpsbm_claim, Run())["premises"][0]["witness"]
    words = shlex.split(witness["replay"])[1:]
    assert main(words) == 0
    assert "refuted without the premise c.x >= 0" in capsys.readouterr().out
    words[1] = json.dumps(json.loads(words[1]) | {"without": None})
    assert main(words) == 1
