"""Belief propagation on trees (Xu, Lelarge and Massoulié)."""

from fractions import Fraction

import networkx

from lpsbm.properties.plans.trees import FORESTS, as_networkx
from lpsbm.properties.xu import model, w
from lpsbm.solvers.methods import belief_propagation
from lpsbm.verify import claim, close, equal, exact_posterior, suppose
from lpsbm.verify.claims.papers import XU


@claim(
    "bp-trees",
    title="Belief propagation is exact on trees",
    paper=XU,
    source="Belief propagation",
    plan=FORESTS,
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


def tanh_h(c, tree, i, without=None):
    """tanh of the field at i from all neighbours but one. Since tanh J = w, every value is rational."""
    if c.labels[i] is not None:
        return Fraction(1 - 2 * c.labels[i])
    total = Fraction(0)
    for k in set(tree[i]) - {without}:
        pull = w(c)[c.edge_labels[tree[i][k]["index"]]] * tanh_h(c, tree, k, without=i)
        total = (total + pull) / (1 + total * pull)  # tanh(arctanh total + arctanh pull)
    return total
