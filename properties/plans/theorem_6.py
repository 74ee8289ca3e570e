"""The search plans of Theorem 6."""

from fractions import Fraction

from hypothesis import strategies as st

from lpsbm.properties.plans.yamaguchi import tuned_draws, tuned_grid
from lpsbm.verify import Grid, Plan, Sample, every, planted, telling, uniform
from lpsbm.verify.strategies import labeled_graphs, laws, planted_partitions

TELLING = [telling.ties, telling.overruled, telling.cuts_vary]
BATCH = {"labels": every.at_once(every.labeling), "sizes": every.at_once(every.size_vector)}


def equal_priors(c):
    """the γ of Condition 1"""
    return [uniform(c.classes)]


def one_density(c):
    """the Π of Condition 2"""
    return [planted(c.classes, c.mu, c.nu)]


def large(nodes):
    """Graphs with `nodes[K]` nodes. Each has more than a million assignments with its sizes."""
    return {
        "classes": st.sampled_from(list(nodes)),
        "_graph": lambda c: planted_partitions(nodes[c.classes], c.classes),
    }


def samples(gamma=lambda c: uniform(c.classes), **parameters):
    parameters |= {"gamma": gamma, "pi": lambda c: planted(c.classes, c.mu, c.nu)}
    small = {"classes": st.integers(2, 4), "_graph": lambda c: labeled_graphs(c.classes, min_nodes=3)}
    return [
        Sample(count=(30, 120, 3000), engine="auto", **small, **parameters),
        Sample(count=(10, 40, 600), engine="brute", **small, **parameters),
        Sample(count=(8, 50, 600), engine="cpsat", **small, **parameters),
        Sample(count=(4, 30, 300), engine="ilp", **small, **parameters),
        Sample(count=(0, 5, 60), engine="cpsat", **large({2: 24, 3: 16}), **parameters),
        Sample(count=(0, 3, 20), engine="ilp", **large({2: 24}), **parameters),
        Sample(count=(0, 15, 300), engine="auto", **large({2: 50, 3: 24, 4: 16}), **parameters),
    ]


def grids(**parameters):
    parameters |= {"gamma": equal_priors, "pi": one_density}
    return [
        Grid(nodes=(4, 5, 7), reach=9, classes=[2], **parameters, **BATCH),
        Grid(nodes=(3, 4, 5), reach=6, classes=[3], **parameters, **BATCH),
        Grid(nodes=(2, 3, 4), reach=5, classes=[4], **parameters, **BATCH),
    ]


def unequal_priors(c):
    """γ proportional to 1, 4, 9, …"""
    total = sum(k * k for k in range(1, c.classes + 1))
    return [tuple(Fraction(k * k, total) for k in range(1, c.classes + 1))]


ORDERED = Plan(sampled=samples(**tuned_draws()), exhaustive=grids(**tuned_grid()), telling=TELLING)
UNORDERED = Plan(
    sampled=samples(**tuned_draws(times=2)), exhaustive=grids(**tuned_grid(times=2)), telling=TELLING
)
SMALL = Plan(
    sampled=samples(**tuned_draws())[0],
    exhaustive=Grid(
        nodes=(3, 4, 5), classes=[2], **tuned_grid(), gamma=equal_priors, pi=one_density, **BATCH
    ),
    telling=TELLING,
)
ANY_PRIOR = Plan(
    sampled=samples(gamma=lambda c: laws(c.classes), **tuned_draws())[:2],
    exhaustive=[
        Grid(nodes=(3, 5, 7), classes=[2], gamma=unequal_priors, **tuned_grid(), pi=one_density, **BATCH),
        Grid(nodes=(3, 3, 5), classes=[3], gamma=unequal_priors, **tuned_grid(), pi=one_density, **BATCH),
    ],
    telling=TELLING,
)
