"""The search plans of variational EM."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from lpsbm.verify import Case, Grid, Plan, Sample, every, planted, telling
from lpsbm.verify.strategies import graphs, labelings, laws, probabilities, symmetric_matrices

HALF = Fraction(1, 2)
UNIFORM, CERTAIN = (HALF, HALF), [(Fraction(1), Fraction(0)), (Fraction(0), Fraction(1))]
ASSORTATIVE, DISASSORTATIVE = planted(2, Fraction(9, 10), HALF), planted(2, Fraction(1, 3), Fraction(9, 10))
PAIRS = ["unordered", "ordered"]


def every_q(*choices):
    def values(c):
        return list(product(choices, repeat=c.graph.nodes))

    values.__doc__ = "each q_i in " + ", ".join(f"({p}, {q})" for p, q in choices)
    return values


def every_node(c):
    """every node"""
    return range(c.graph.nodes)


def draws(beliefs, pairs):
    return {
        "gamma": st.integers(2, 3).flatmap(laws),
        "graph": lambda c: graphs(min_nodes=2, max_nodes=6 - len(c.gamma)),
        "labels": lambda c: labelings(c.graph.nodes, len(c.gamma)),
        "pi": lambda c: symmetric_matrices(len(c.gamma), probabilities()),
        "alpha": probabilities(),
        "pairs": st.sampled_from(pairs),
        "q": lambda c: st.tuples(*[beliefs(len(c.gamma))] * c.graph.nodes),
    }


def any_beliefs(classes):
    return laws(classes, zeros=True)


def certain_beliefs(classes):
    return st.permutations([Fraction(k == 0) for k in range(classes)]).map(tuple)


def soften_first(c):
    return laws(len(c.gamma)).map(lambda q_0: Case(q=(q_0, *c.q[1:])))


def first_is_undecided(c):
    """q_0 uniform, and every other q_i certain"""
    return [(UNIFORM, *rest) for rest in product(CERTAIN, repeat=c.graph.nodes - 1)]


def no_labels(c):
    """no labels, as in the paper's Problem 2"""
    return [(None,) * c.graph.nodes]


def grid(nodes, pairs, labels=every.labeling, pi=ASSORTATIVE, **fields):
    return Grid(
        nodes=nodes, pairs=pairs, gamma=[UNIFORM], labels=labels, pi=[pi], alpha=[Fraction(3, 4)], **fields
    )


def as_in_the_paper(beliefs):
    """The plain SBM over ordered pairs. There is an edge, since the printed steps go wrong at edges."""
    return draws(beliefs, ["ordered"]) | {
        "graph": graphs(min_nodes=2, max_nodes=3).filter(lambda graph: len(graph.ends)),
        "labels": lambda c: no_labels(c)[0],
    }


PLAIN_Q, UNEVEN_Q = every_q(UNIFORM, *CERTAIN), every_q((Fraction(1, 3), Fraction(2, 3)), CERTAIN[0])
TELLING = [telling.has_edges, telling.has_labels]
PRINTED_E_STEP = Plan(
    sampled=Sample(**as_in_the_paper(certain_beliefs), node=0, _q=soften_first),
    exhaustive=grid(2, ["ordered"], no_labels, q=first_is_undecided, node=[0]),
)
E_STEP = Plan(
    sampled=Sample(
        count=(15, 70, 1500), **draws(any_beliefs, PAIRS), node=lambda c: st.integers(0, len(c.q) - 1)
    ),
    exhaustive=grid((2, 2, 3), PAIRS, q=UNEVEN_Q, node=every_node),
    telling=TELLING,
)
PRINTED_M_STEP = Plan(
    sampled=Sample(**as_in_the_paper(any_beliefs)),
    exhaustive=grid(2, ["ordered"], no_labels, DISASSORTATIVE, q=PLAIN_Q),
)
HARD_M_STEP = Plan(
    sampled=Sample(count=(10, 50, 1500), **draws(certain_beliefs, ["ordered"])),
    exhaustive=[
        grid((2, 3, 4), ["ordered"], no_labels, DISASSORTATIVE, q=every_q(*CERTAIN)),
        grid(2, PAIRS, no_labels, DISASSORTATIVE, q=PLAIN_Q),  # It crosses both premises.
    ],
    telling=[telling.has_edges],
)
M_STEP = Plan(
    sampled=Sample(count=(10, 50, 1500), **draws(any_beliefs, PAIRS)),
    exhaustive=grid((2, 2, 3), PAIRS, q=UNEVEN_Q),
    telling=TELLING,
)
FIXED_POINT = Plan(
    sampled=Sample(graph=graphs(min_nodes=2, max_nodes=4), d_mu=st.integers(-1, 1), d_nu=st.integers(-1, 1)),
    exhaustive=Grid(nodes=3, d_mu=[0, 1, -1], d_nu=[0, 1, -1]),
)
