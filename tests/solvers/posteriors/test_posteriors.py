"""The summing engines against the literal definition, on small models of every kind."""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpsbm.solvers import Graph, Lsbm, Plsbm, posterior
from lpsbm.solvers.engines.elimination import plan, tables, ties
from lpsbm.solvers.posteriors import bits, elimination, groups, sweep

ORDINARY = [Fraction(i, 20) for i in (10, 1, 3, 7, 12, 19)]
TINY = [Fraction(1, 10**30), Fraction(3, 10**100), Fraction(1, 10**300), Fraction(7, 10**301)]
EXTREME = [*TINY, *(1 - p for p in TINY[:3]), Fraction(1, 2) + TINY[0], Fraction(1, 3)]
SURE = [Fraction(0), Fraction(1)]


@st.composite
def models(draw):
    pool = draw(st.sampled_from([ORDINARY, EXTREME, ORDINARY + SURE, ORDINARY[:2] + TINY + SURE]))
    probabilities = st.sampled_from(pool)

    def law(length):
        weights = [draw(probabilities) for _ in range(length)]
        return [w / sum(weights) for w in weights] if any(weights) else [1] + [0] * (length - 1)

    labeled_edges = draw(st.booleans())
    k = 2 if labeled_edges else draw(st.sampled_from([2, 3, 4, 1]))
    n = draw(st.sampled_from(range({1: 3, 2: 5 if TINY[0] in pool else 7, 3: 4, 4: 3}[k], 0, -1)))
    graph = Graph(n, [pair for pair in combinations(range(n), 2) if draw(st.booleans())])
    classes = st.integers(0, k - 1)
    shared = {"labels": [draw(st.none() | st.none() | classes) if k > 1 else None for _ in range(n)]}
    if draw(st.booleans()):
        shared["sizes"] = np.bincount([draw(classes) for _ in range(n)], minlength=k).tolist()
    if labeled_edges:
        kinds = draw(st.integers(1, 3))
        marks = [draw(st.integers(0, kinds - 1)) for _ in graph.ends]
        a, b = n * draw(probabilities), n * draw(probabilities)
        return Lsbm(graph, marks, a=a, b=b, mu=law(kinds), nu=law(kinds), **shared)
    upper = {(i, j): draw(probabilities) for i in range(k) for j in range(i, k)}
    pi = [[upper[min(i, j), max(i, j)] for j in range(k)] for i in range(k)]
    pairs = draw(st.sampled_from(["ordered", "unordered"]))
    alpha = draw(probabilities) if k > 1 else 1
    return Plsbm(graph, classes=k, pi=pi, gamma=law(k), alpha=alpha, pairs=pairs, **shared)


def as_if_large(patch):
    """Take the paths that only large problems would reach."""
    patch.setattr(groups, "ONE_GROUP", 0)
    patch.setattr(groups, "SIDE", 3)
    patch.setattr(sweep, "DIRECT", 1)
    patch.setattr(bits, "FEW", 0)
    patch.setattr(tables, "BLOCK", 8)
    patch.setattr(plan, "LEAF", 8)
    patch.setattr(elimination, "ENTRIES", 200)
    patch.setattr(elimination, "FEW_PRODUCTS", 0)
    patch.setattr(ties, "CHUNK", 8)


@settings(max_examples=250)
@given(model=models(), large=st.booleans())
def test_floats_agree_with_the_definition(model, large):
    truth = posterior(model, engine="brute", together=True)
    with pytest.MonkeyPatch.context() as patch:
        if large:
            as_if_large(patch)
        for engine, together in ("sweep", True), ("sweep", False), ("elimination", True):
            found = posterior(model, engine=engine, together=together)
            assert (found.status, found.engine) == (truth.status, engine)
            if truth.status == "solved":
                assert math.isclose(found.log_evidence, truth.log_evidence, rel_tol=1e-11, abs_tol=1e-10)
                np.testing.assert_allclose(found.marginals, truth.marginals, rtol=1e-10, atol=1e-310)
                if together:
                    np.testing.assert_allclose(found.together, truth.together, rtol=1e-10, atol=1e-310)


@settings(max_examples=120)
@given(model=models(), large=st.booleans())
def test_fractions_equal_the_definition(model, large):
    truth = posterior(model, engine="brute", exact=True, together=True)
    with pytest.MonkeyPatch.context() as patch:
        if large:
            as_if_large(patch)
        found = posterior(model, engine="elimination", exact=True, together=True)
    assert (found.status, found.evidence) == (truth.status, truth.evidence)
    if truth.status == "solved":
        assert found.marginals.tolist() == truth.marginals.tolist()
        assert found.together.tolist() == truth.together.tolist()
        assert {type(x) for x in (*found.marginals.flat, *found.together.flat)} == {Fraction}
