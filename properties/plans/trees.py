"""The search plan of belief propagation on trees."""

from fractions import Fraction

import networkx

from lpsbm.properties.plans.xu import DRAWS, GRID, ONE_LABEL_GRID
from lpsbm.verify import Case, Grid, Plan, Sample, every, telling
from lpsbm.verify.strategies import forests, labelings


def as_networkx(graph):
    copy = networkx.empty_graph(graph.nodes)
    copy.add_edges_from((u, v, {"index": e}) for e, (u, v) in enumerate(graph.ends.tolist()))
    return copy


def equal_rates(c):
    """forests only, with a = b = n/2"""
    rate = Fraction(c.graph.nodes, 2)
    return [Case(a=rate, b=rate)] if networkx.is_forest(as_networkx(c.graph)) else []


def one_pin(c):
    """a pin on node 0"""
    return [(0, *[None] * (c.graph.nodes - 1))]


def undecided_spin(c, comparison):
    """a marginal other than 0, ½ and 1"""
    return any(p.denominator > 2 for p in comparison.sides["posterior"])


FIELDS = DRAWS | {"b": lambda c: c.a, "labels": lambda c: labelings(c.graph.nodes)}
FORESTS = Plan(
    sampled=Sample(count=(30, 100, 1500), graph=forests(min_nodes=3, max_nodes=7), **FIELDS),
    exhaustive=[
        Grid(nodes=(2, 3, 5), **GRID | {"_rates": equal_rates}, labels=every.labeling),
        Grid(nodes=4, **ONE_LABEL_GRID, labels=one_pin),  # It crosses both premises.
    ],
    telling=[undecided_spin, telling.has_labels],
)
