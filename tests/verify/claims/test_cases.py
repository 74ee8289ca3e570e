"""Stored cases, and the strategies that draw them."""

import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from lpsbm.solvers import Graph, InputError, Plsbm
from lpsbm.verify import Case, strategies
from lpsbm.verify.case import restore, store

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.fractions() | st.text() | st.floats(allow_nan=False),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text(), inner),
    max_leaves=6,
)


def again(value):
    return restore(json.loads(json.dumps(store(Case(x=value))))).x


@given(VALUES | st.frozensets(st.integers()))
def test_a_value_survives_storage(value):
    assert (again(value), type(again(value))) == (value, type(value))


@settings(max_examples=40)
@given(
    strategies.cut_models() | strategies.block_models() | strategies.graphs(weights=strategies.rationals())
)
def test_a_model_survives_storage(model):
    assert repr(again(model)) == repr(model)


def test_what_cannot_be_stored_is_named():
    with pytest.raises(InputError, match="x: a ndarray cannot be stored"):
        store(Case(x=np.zeros(2)))


@pytest.mark.parametrize(
    "stored", [[], {"x": {"what": 1}}, {"x": "one"}, {"x": {"graph": [0, []]}}, {"x": 0.5}]
)
def test_a_damaged_case_is_refused(stored):
    with pytest.raises(InputError):
        restore(stored)


def test_graphs_shrink_to_the_smallest():
    assert repr(find(strategies.graphs(), lambda graph: len(graph.ends))) == repr(Graph(2, [(0, 1)]))


@pytest.mark.parametrize(
    ("strategy", "feature"),
    [
        (strategies.block_models(), lambda m: isinstance(m, Plsbm) and 0 in m.pi[0]),
        (strategies.block_models(), lambda m: 0 in (m.sizes or ())),
        (strategies.cut_models(), lambda m: any(weight >= 10**19 for *_, weight in m.graph)),
        (strategies.cut_models(), lambda m: any(weight < 0 for *_, weight in m.graph)),
        (strategies.rationals(extreme=True), lambda x: 0 < abs(x) < Fraction(1, 10**29)),
    ],
)
def test_the_strategies_reach_the_hard_cases(strategy, feature):
    assert feature(find(strategy, feature, settings=settings(max_examples=1000, phases=[Phase.generate])))


@settings(max_examples=30)
@given(strategies.labeled_graphs(3, every_class=True))
def test_every_class_can_be_required(case):
    assert {0, 1, 2} <= set(case.labels)
    assert min(case.sizes) > 0
    assert sum(case.sizes) == len(case.labels) == case.graph.nodes
