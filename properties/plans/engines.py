"""The search plans of the cross-checks between engines."""

from functools import partial

from hypothesis import strategies as st

from lpsbm.solvers.engines import ENGINES
from lpsbm.verify import Plan, Sample
from lpsbm.verify.generate import guards
from lpsbm.verify.strategies import problems, seeded

SMALL = [(1, 2), (2, 3), (3, 4), (4, 2), (4, 4), (5, 3), (6, 2), (6, 3), (8, 2), (9, 2)]
"""Nodes and classes."""
LARGE = [(11, 3), (14, 2), (18, 2), (24, 2)]
ATTRACTIVE = ("negative-weights", "negative-lambda", "sizes")
"""Without these, a minimum cut solves a problem with two classes."""
GENERAL = ("cpsat", "ilp")
"""The general solvers, which are slower and so get fewer problems."""
TUNED = tuple(name for name in ENGINES if name not in GENERAL)


def listed(engine):
    """How many optima an engine is asked for. The ILP is solved once for each."""
    return 10 if engine == "ilp" else 100


def _optima(shapes, count):
    attractive = problems("optimum", [(nodes, 2) for nodes, _ in shapes], without=ATTRACTIVE)
    return Plan(sampled=Sample(count=count, problem=problems("optimum", shapes) | attractive))


def small_optima(engine):
    return _optima(SMALL, (4, 12, 240) if engine in GENERAL else (6, 24, 480))


def large_optima(engine):
    return _optima(LARGE, (2, 2, 30) if engine in GENERAL else (2, 4, 100))


SMALL_POSTERIORS = Plan(
    sampled=[
        Sample(count=(6, 20, 240), problem=problems("posterior", SMALL)),
        Sample(count=(4, 12, 120), problem=seeded(guards.vanishing)),
    ]
)
LARGE_POSTERIORS = Plan(sampled=Sample(count=(2, 8, 96), problem=problems("posterior", LARGE)))

_WIDE = [seeded(partial(guards.wide, bits=bits)) for bits in guards.WIDTHS]
_SHORTCUTS = [
    seeded(aim) for aim in (guards.frustrated, guards.long_sums, guards.nearly_symmetric, guards.near_twins)
]
GUARDS = Plan(
    sampled=[
        *(Sample(count=(8, 12, 150), problem=problem, solvers=TUNED) for problem in _WIDE),
        *(Sample(count=(24, 40, 600), problem=problem, solvers=TUNED) for problem in _SHORTCUTS),
        Sample(count=(4, 16, 300), problem=st.one_of(*_WIDE, *_SHORTCUTS), solvers=("auto", *GENERAL)),
    ]
)
