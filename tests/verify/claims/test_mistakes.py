"""False or empty statements, as a careless author writes them. None may be said to hold."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import strategies as st

from lpsbm.solvers import Dlp, Plsbm
from lpsbm.verify import (
    Grid,
    Sample,
    at_most,
    claim,
    close,
    equal,
    every,
    model_of,
    optima_of,
    planted,
    posterior_law,
    suppose,
    tabulate,
    uniform,
)
from lpsbm.verify.claims.check import check
from lpsbm.verify.run.settings import Run

NUMBERS = Grid(x=[1, 2])
BATCH = Grid(nodes=2, labels=every.at_once(every.labeling), sizes=every.at_once(every.size_vector))


def checked(statement, **plan):
    return check(claim("x", **plan)(statement).lpsbm_claim, Run("quick"))


def returns_after_yielding(c):
    yield c.x > 0
    return equal(x=c.x, zero=0)


def forgets_to_yield(c):
    equal(x=c.x, zero=0)
    yield c.x > 0


def forgets_to_return(c):
    close(x=c.x, zero=0)
    return True


@pytest.mark.parametrize(
    "statement",
    [
        returns_after_yielding,
        forgets_to_yield,
        lambda c: at_most(left=np.array([0, 5]), right=np.array([c.x, c.x])),
        lambda c: at_most(left=[[0], [5]], right=[[c.x], [c.x]]),
        lambda c: at_most(left={0: 0, 1: 5}, right={0: c.x, 1: c.x}),
    ],
)
def test_every_part_of_a_statement_is_checked(statement):
    assert checked(statement, exhaustive=NUMBERS)["verdict"] != "holds"


def test_sequences_and_tables_are_compared_entry_by_entry():
    assert at_most(left=[1, (2, 3)], right=np.array([1, (2, 4)], object)).holds
    assert at_most(left={0: 1}, right={0: 2}).holds
    assert not at_most(left=[], right=[1]).holds


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        (forgets_to_return, "return or yield"),
        (lambda c: {True: c.x == 0}, "return or yield"),
        (lambda c: (c.x, c.x), "return or yield"),
        (lambda c: (c.x == 0 for _ in ()), "no case"),
        (lambda c: suppose(c.x > 1, c.x < 2) or False, "no case"),
        (lambda c: suppose(lambda: c.x > 1) or True, "truth value"),
        (lambda c: suppose(x > 1 for x in [c.x]) or True, "truth value"),
    ],
)
def test_a_statement_or_premise_that_says_nothing_is_red(statement, problem):
    assert problem in checked(statement, exhaustive=NUMBERS)["problems"][0]


@pytest.mark.parametrize(
    "plan",
    [
        {"exhaustive": [NUMBERS, Grid(nodes=3, x=[])]},
        {"exhaustive": NUMBERS, "sampled": Sample(x=st.integers().filter(lambda x: False))},
    ],
)
def test_an_empty_search_cannot_hide_behind_another(plan):
    assert checked(lambda c: c.x > 0, **plan)["outcome"] == "failed"


def dlp(c):
    return optima_of(Dlp, c.graph, classes=2, labels=c.labels, sizes=c.sizes, lam=1)


def posterior_is_joint(c):
    pi = planted(2, Fraction(2, 3), Fraction(1, 3))
    given = {"pi": pi, "gamma": uniform(2), "alpha": Fraction(3, 4), "pairs": "ordered"}
    model = model_of(Plsbm, c.graph, classes=2, labels=c.labels, **given)
    return equal(posterior=posterior_law(model), joint=tabulate(model, model.definition))


@pytest.mark.parametrize(
    "statement",
    [
        lambda c: None not in c.labels,
        lambda c: all(y is not None for y in c.labels),
        lambda c: c.labels[0] != 1,
        lambda c: len(c.labels) > c.graph.nodes,
        lambda c: c.sizes != (1, 1),
        lambda c: c.labels.count(None) == 0,
        lambda c: equal(labels=c.labels, none=(None, None)).holds is False,
        lambda c: dlp(c) != dlp(c),
        lambda c: not dlp(c) == frozenset({(0, 1)}),  # noqa: SIM201
        posterior_is_joint,
    ],
)
def test_a_batch_cannot_pass_what_one_of_its_cases_fails(statement):
    one_by_one = Grid(nodes=2, labels=every.labeling, sizes=every.size_vector)
    assert checked(statement, exhaustive=one_by_one)["verdict"] == "refuted"
    assert checked(statement, exhaustive=BATCH)["verdict"] != "holds"


def test_a_premise_without_which_the_statement_raises_is_not_redundant():
    def proof(statement):
        lemmas = [{"name": "All", "statement": "", "proved": True}]
        return {"lemmas": lemmas, "trusted": [], "redundant": ["c.x > 0"]}

    record = checked(lambda c: suppose(c.x > 0) or 1 / c.x > 0, exhaustive=Grid(x=[0, 1]), proof=proof)
    assert record["premises"][0]["status"] == "undefined without it"
