"""The search plans of Propositions 2 and 4."""

from fractions import Fraction

from hypothesis import strategies as st

from lpsbm.properties.plans.equations import every_class_labeled
from lpsbm.verify import Grid, Plan, Sample, every, telling
from lpsbm.verify.strategies import labeled_graphs, laws, probabilities, rationals, symmetric_matrices

LAMBDAS = [Fraction(1), Fraction(1, 2), Fraction(1, 4)]

RANDOM_LABELS = Plan(
    sampled=Sample(
        count=(20, 80, 1500),
        classes=st.integers(2, 3),
        _graph=lambda c: labeled_graphs(c.classes, min_nodes=2, max_nodes=7 - c.classes, free_sizes=True),
        pi=lambda c: symmetric_matrices(c.classes, probabilities(extreme=True)),
        gamma=lambda c: laws(c.classes),
        pairs=st.sampled_from(["ordered", "unordered"]),
    ),
    exhaustive=Grid(
        nodes=(2, 3, 4),
        classes=[2],
        labels=every.labeling,
        sizes=[None],
        pi=[((Fraction(2, 3), Fraction(1, 4)), (Fraction(1, 4), Fraction(1, 2)))],
        gamma=[(Fraction(1, 3), Fraction(2, 3))],
        pairs=["ordered", "unordered"],
    ),
    telling=[telling.has_labels, telling.has_edges],
)
ROUNDING = Plan(
    sampled=Sample(
        count=(30, 300, 1500),
        classes=st.integers(2, 3),
        _graph=lambda c: labeled_graphs(c.classes, min_nodes=3, max_nodes=11 - 2 * c.classes),
        sizes=None,
        lam=st.sampled_from(LAMBDAS) | rationals(0, 4, extreme=True),
    ),
    exhaustive=Grid(nodes=(3, 4, 5), classes=[2], labels=every.labeling, lam=LAMBDAS[:2]),
    telling=[telling.strict],
)
FIXED_SIZES = Plan(
    sampled=Sample(
        classes=2, _graph=labeled_graphs(2, min_nodes=2, max_nodes=5, every_class=True), lam=rationals(0, 4)
    ),
    exhaustive=Grid(nodes=3, classes=[2], labels=every_class_labeled, sizes=every.size_vector, lam=LAMBDAS),
)
