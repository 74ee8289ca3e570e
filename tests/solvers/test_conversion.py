"""Between λ and the block model's parameters."""

import math
from fractions import Fraction

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpsbm.solvers import InputError, convert, dlp, plsbm_map

PAIRS = st.sampled_from(["ordered", "unordered"])
SHARES = st.integers(1, 99).map(lambda percent: Fraction(percent, 100))


@settings(max_examples=40)
@given(st.fractions(-3, 3, max_denominator=6), st.integers(2, 3), PAIRS, st.integers(0, 99))
def test_the_model_of_a_lambda_has_the_optima_of_dlp(lam, classes, pairs, seed):
    model = convert(classes=classes, pairs=pairs, lam=lam)
    graph, labels, sizes = nx.gnp_random_graph(6, 0.5, seed), [0, 1, 1, 0, None, 1], [6 // classes] * classes
    ours = dlp(graph, labels, lam=lam, sizes=sizes)
    assert plsbm_map(graph, labels, sizes=sizes, **model.plsbm()).solutions == ours.solutions
    assert convert(classes=classes, pairs=pairs, alpha=model.alpha, mu=model.mu, nu=model.nu) == model
    assert model.exact


@given(st.integers(51, 99), SHARES, SHARES, st.integers(2, 5), PAIRS)
def test_any_three_give_the_fourth(percent, mu, nu, classes, pairs):
    given = {"alpha": Fraction(percent, 100), "mu": mu, "nu": nu}
    lam = convert(classes=classes, pairs=pairs, **given).lam
    t, r = percent * (classes - 1) / (100 - percent), mu * (1 - nu) / (nu * (1 - mu))
    assert (1 if pairs == "ordered" else 2) * lam * math.log(t) == pytest.approx(math.log(r))
    for name in given if lam else ["mu", "nu"]:
        found = convert(classes=classes, pairs=pairs, lam=lam, **given | {name: None})
        assert getattr(found, name) == (
            given[name] if isinstance(lam, Fraction) else pytest.approx(given[name])
        )


def test_a_near_miss_of_a_rational_is_not_called_exact():
    found = convert(
        classes=2, pairs="ordered", alpha="4/5", mu=Fraction(4, 5) + Fraction(1, 10**30), nu="1/3"
    )
    assert (found.lam, type(found.lam), found.exact) == (pytest.approx(1.5), float, False)
    assert not convert(classes=2, pairs="ordered", lam="1/2", alpha="3/4", nu="1/3").exact


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"lam": 1, "pairs": None}, "pairs: missing"),
        ({"lam": 1, "classes": 1}, "classes"),
        ({"alpha": 0.9, "mu": 0.2}, "lambda: missing"),
        ({"lam": 1, "alpha": 0.9, "mu": 0.2, "nu": 0.1}, "leave out"),
        ({"lam": 1, "alpha": 0.5}, "better than chance"),
        ({"lam": 1, "mu": 1}, "strictly between"),
        ({"lam": -1, "mu": 0.2, "nu": 0.1}, "Condition 4"),
        ({"lam": 0, "mu": 0.2, "nu": 0.1}, "Condition 4"),
        ({"lam": "1e400"}, "digits"),
        ({"lam": "1e-400"}, "a float cannot tell"),
        ({"lam": "1e-30", "alpha": 0.8, "nu": 0.9}, "a float cannot tell"),
        ({"lam": 1.2345, "mu": Fraction(1, 2) + Fraction(1, 10**30), "nu": 0.5}, "a float cannot tell"),
        ({"lam": "1001/2", "alpha": 0.75}, "a float cannot tell"),
    ],
)
def test_what_has_no_conversion_is_named(given, message):
    with pytest.raises(InputError, match=message):
        convert(**{"classes": 2, "pairs": "ordered"} | given)


def test_the_command(lpsbm):
    arguments = "convert --classes 2 --pairs unordered --alpha 4/5 --nu 1/3"
    assert lpsbm(arguments, "--mu 4/5 --json").json["lambda"] == "3/4"
    assert "irrational" in lpsbm(arguments, "--mu 0.7").out


@pytest.mark.parametrize("lam", [0.1234567, 1 / 3, -math.pi])
def test_a_long_lambda_gets_a_model_in_floats(lam):
    found = convert(classes=3, pairs="unordered", lam=lam)
    t, r = 2 * found.alpha / (1 - found.alpha), found.mu * (1 - found.nu) / (found.nu * (1 - found.mu))
    assert (found.exact, 2 * lam * math.log(t)) == (False, pytest.approx(math.log(r)))
