"""The search plans of Propositions 2 and 4."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from lpsbm.properties.plans.equations import every_class_labeled
from lpsbm.verify import Case, Grid, Plan, Sample, Seeded, every, telling
from lpsbm.verify.generate.exact import chance, fraction, law
from lpsbm.verify.strategies import (
    labeled_graphs,
    laws,
    planted_partitions,
    probabilities,
    rationals,
    symmetric_matrices,
)

LAMBDAS = [Fraction(1), Fraction(1, 2), Fraction(1, 4)]

LABELINGS = every.at_once(every.labeling)


def block_models(c, random):
    """both kinds of pairs, with free sizes and with fixed ones, each at two values of Π and γ that are drawn
    anew for every graph and seed"""
    classes = range(c.classes)
    for pairs, fixed, _ in product(["ordered", "unordered"], [False, True], range(2)):
        z = random.choices(classes, k=c.graph.nodes)
        upper = {(j, k): chance(random) for j in classes for k in classes}
        pi = tuple(tuple(upper[min(j, k), max(j, k)] for k in classes) for j in classes)
        yield Case(
            pi=pi,
            gamma=law(random, c.classes),
            pairs=pairs,
            sizes=tuple(map(z.count, classes)) if fixed else None,
        )


def lambdas(c, random):
    """λ in {1, 1/2, 1/4, 0}, and four values that are drawn anew for every graph and seed, one negative"""
    drawn = {fraction(random, 0, high) + chance(random) / 100 for high in (1, 1, 4)}
    return [*LAMBDAS, Fraction(0), *sorted(drawn), -chance(random)]


def untied(c, random):
    """graphs on 60 nodes, with a λ that makes few ties"""
    return Fraction(random.randint(1, 100), 101)


RANDOM_LABELS = Plan(
    sampled=Sample(
        count=(20, 80, 1500),
        classes=st.integers(2, 3),
        _graph=lambda c: labeled_graphs(c.classes, min_nodes=2, max_nodes=7 - c.classes, free_sizes=True),
        pi=lambda c: symmetric_matrices(c.classes, probabilities(extreme=True)),
        gamma=lambda c: laws(c.classes),
        pairs=st.sampled_from(["ordered", "unordered"]),
    ),
    exhaustive=[
        Grid(nodes=(2, 4, 6), classes=[2], labels=LABELINGS, _=Seeded(block_models)),
        Grid(nodes=(2, 2, 5), classes=[3], labels=LABELINGS, _=Seeded(block_models)),
    ],
    telling=[telling.has_labels, telling.has_edges],
)
ROUNDING = Plan(
    sampled=[
        Sample(
            count=(30, 150, 3000),
            classes=st.integers(2, 3),
            _graph=lambda c: labeled_graphs(c.classes, min_nodes=3, max_nodes=11 - 2 * c.classes),
            sizes=None,
            lam=st.sampled_from(LAMBDAS) | rationals(0, 4, extreme=True),
        ),
        Sample(count=(0, 2, 20), classes=2, _=planted_partitions(60, 2), sizes=None, lam=Seeded(untied)),
    ],
    exhaustive=[
        Grid(nodes=(3, 4, 6), classes=[2], labels=LABELINGS, lam=Seeded(lambdas)),
        Grid(nodes=(2, 3, 5), classes=[3], labels=LABELINGS, lam=Seeded(lambdas)),
    ],
    telling=[telling.strict],
)
FIXED_SIZES = Plan(
    sampled=Sample(
        classes=2, _graph=labeled_graphs(2, min_nodes=2, max_nodes=5, every_class=True), lam=rationals(0, 4)
    ),
    exhaustive=Grid(nodes=3, classes=[2], labels=every_class_labeled, sizes=every.size_vector, lam=LAMBDAS),
)
