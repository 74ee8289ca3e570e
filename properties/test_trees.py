"""Belief propagation on trees (Xu, Lelarge and Massoulié)."""

from fractions import Fraction

import networkx

from lpsbm.properties.plans.xu import DRAWS, GRID
from lpsbm.properties.xu import model, w
from lpsbm.solvers.methods import belief_propagation
from lpsbm.verify import Case, Grid, Sample, claim, close, equal, every, exact_posterior, suppose, telling
from lpsbm.verify.claims.papers import XU
from lpsbm.verify.strategies import forests, labelings


def tanh_h(c, tree, i, without=None):
    """tanh of the field at i from all neighbours but one. Since tanh J = w, every value is rational."""
    if c.labels[i] is not None:
        return Fraction(1 - 2 * c.labels[i])
    total = Fraction(0)
    for k in set(tree[i]) - {without}:
        pull = w(c)[c.edge_labels[tree[i][k]["index"]]] * tanh_h(c, tree, k, without=i)
        total = (total + pull) / (1 + total * pull)  # tanh(arctanh total + arctanh pull)
    return total


def as_networkx(graph):
    copy = networkx.empty_graph(graph.nodes)
    copy.add_edges_from((u, v, {"index": e}) for e, (u, v) in enumerate(graph.ends.tolist()))
    return copy


def equal_rates(c):
    """forests only, with a = b = n/2"""
    rate = Fraction(c.graph.nodes, 2)
    return [Case(a=rate, b=rate)] if networkx.is_forest(as_networkx(c.graph)) else []


def undecided_spin(c, comparison):
    """a marginal other than 0, ½ and 1"""
    return any(p.denominator > 2 for p in comparison.sides["posterior"])


@claim(
    "bp-trees",
    title="Belief propagation is exact on trees",
    paper=XU,
    source="Belief propagation",
    sampled=Sample(
        count=(30, 100, 1500),
        graph=forests(min_nodes=3, max_nodes=7),
        **DRAWS | {"b": lambda c: c.a},
        labels=lambda c: labelings(c.graph.nodes),
    ),
    exhaustive=Grid(nodes=(2, 3, 5), **GRID | {"_rates": equal_rates}, labels=every.labeling),
    telling=[undecided_spin, telling.has_labels],
)
def test_bp_on_trees(c):
    r"""Let $h$ be half the logarithm of the ratio of the messages; the slide omits the logarithm. Let
    $\beta = 1$, and $a = b$, so that the mean field is 0. On a forest the fixed point of

    $$h_{i \to j} = \sum_{k \in \partial i \setminus j} \mathrm{arctanh}(\tanh J_{ik} \tanh h_{k \to i})$$

    then gives each spin's posterior exactly, and `belief_propagation` finds it. Some spins are pinned, since
    otherwise every marginal is one half.
    """
    tree = as_networkx(c.graph)
    suppose(c.a == c.b, networkx.is_forest(tree))
    lsbm = model(c, labels=c.labels)
    exact = exact_posterior(lsbm).marginals[:, 0].tolist()
    yield equal(BP=[(1 + tanh_h(c, tree, i)) / 2 for i in tree], posterior=exact)
    yield close(belief_propagation=belief_propagation(lsbm, tolerance=1e-12).marginals[:, 0], posterior=exact)
