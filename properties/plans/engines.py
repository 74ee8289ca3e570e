"""The search plans of the cross-checks between engines."""

from lpsbm.verify import Plan, Sample
from lpsbm.verify.strategies import problems

SMALL = [(1, 2), (2, 3), (3, 4), (4, 2), (4, 4), (5, 3), (6, 2), (6, 3), (8, 2), (9, 2)]
"""Nodes and classes."""
LARGE = [(11, 3), (14, 2), (18, 2), (24, 2)]
ATTRACTIVE = ("negative-weights", "negative-lambda", "sizes")
"""Without these, a minimum cut solves a problem with two classes."""


def _optima(shapes, count, engine):
    attractive = problems("optimum", [(nodes, 2) for nodes, _ in shapes], without=ATTRACTIVE)
    count = tuple(max(1, x // 4) for x in count) if engine == "ilp" else count
    return Plan(sampled=Sample(count=count, problem=problems("optimum", shapes) | attractive))


def small_optima(engine):
    return _optima(SMALL, (8, 30, 480), engine)


def large_optima(engine):
    return _optima(LARGE, (1, 3, 120), engine)


SMALL_POSTERIORS = Plan(sampled=Sample(count=(8, 30, 240), problem=problems("posterior", SMALL)))
LARGE_POSTERIORS = Plan(sampled=Sample(count=(2, 8, 96), problem=problems("posterior", LARGE)))
