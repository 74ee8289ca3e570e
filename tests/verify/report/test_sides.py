"""The two sides of a counterexample look different, however long they are."""

from itertools import product

from lpsbm.solvers import Graph
from lpsbm.verify import Grid, claim, equal
from lpsbm.verify.claims.check import check
from lpsbm.verify.run.settings import Run

EVERY = list(product((0, 1), repeat=5))


def refuted(left, right):
    stated = claim("c", exhaustive=Grid(graph=[Graph(5)]))(lambda c: equal(left=left, right=right))
    return check(stated.lpsbm_claim, Run())


def test_long_sets_start_with_what_is_on_one_side_only():
    left, right = refuted(frozenset(EVERY), frozenset(EVERY[:-1]))["witness"]["sides"]
    assert left["text"].startswith("{11111, 00000, ")
    assert (left["only"], right["only"]) == ([[1] * 5], [])
    assert left["assignments"][0] == [1] * 5


def test_long_tables_start_with_the_entries_that_differ():
    law = dict.fromkeys(EVERY, 1)
    left, right = refuted(law, law | {EVERY[-1]: 2})["witness"]["sides"]
    assert (left["text"][:9], right["text"][:9]) == ("{11111: 1", "{11111: 2")
