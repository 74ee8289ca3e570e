"""The label propagation of graph neural network libraries: each convention is named, and can be declared."""

from functools import partial

import pytest

from lpsbm.verify.conformance import check


@pytest.mark.parametrize(
    ("task", "option", "name"),
    [
        ("consistency", "clips", "clips"),
        ("consistency", "clipped", "clipped"),
        ("consistency", "resets", "resets"),
        ("consistency", "random_walk", "random-walk"),
        ("consistency", "adds_loops", "loops-added"),
        ("harmonic", "symmetric", "symmetric"),
    ],
)
def test_a_convention_is_named_until_it_is_declared(own, task, option, name):
    program = partial(own.gnn, **{option: True})
    options = {"cases": 60, "fixed": {"alpha": "4/5"}} if task == "consistency" else {"cases": 20}
    (finding,) = check(program, task, **options).findings
    assert finding.id == f"another-formula:{name}"
    assert f"declare `{option}`" in finding.judgement.detail
    assert check(program, task, **options, **{option: True}).passed


def test_several_conventions_are_named_with_the_steps(own):
    ways = {"adds_loops": True, "resets": True}
    (finding,) = check(partial(own.gnn, steps=3, **ways), "consistency", cases=20).findings
    assert "after 3 steps, with `adds_loops`, with `resets`" in finding.judgement.detail
    assert check(partial(own.gnn, steps=3, **ways), "consistency", cases=20, steps=3, **ways).passed


def test_correct_and_smooth_is_named_and_has_a_task(own):
    program = partial(own.correct_and_smooth, steps=50, clips=True)
    (finding,) = check(program, "consistency", cases=20).findings
    assert finding.id == "another-formula:correct-and-smooth"
    (finding,) = check(program, "correct_and_smooth", cases=20).findings
    assert "`steps` 50, `clips`" in finding.judgement.detail
    assert check(program, "correct_and_smooth", cases=20, steps=50, clips=True).passed
    assert check(partial(own.correct_and_smooth, scale=0.5), "correct_and_smooth", cases=20, scale=0.5).passed
