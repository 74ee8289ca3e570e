"""The prover accepts the papers' formulas, and rejects each when one coefficient is off."""

from fractions import Fraction

import pytest
import sympy

from lpsbm.properties import test_equations as equations
from lpsbm.properties import test_ising as ising
from lpsbm.properties import test_threshold as threshold
from lpsbm.properties.yamaguchi import condition_5
from lpsbm.solvers import EngineError
from lpsbm.verify import ln, proofs
from lpsbm.verify.proofs.algebra import LAMBDA, MU, NU, vanishes
from lpsbm.verify.proofs.counting import tested as hold_to_code


def rejected(proof):
    return {lemma["name"] for lemma in proof["lemmas"] if not lemma["proved"]}


def test_a_logarithm_is_split_only_where_its_factors_are_positive():
    assert vanishes(sympy.log(MU * (1 - NU)) - sympy.log(MU) - sympy.log(1 - NU))
    assert not vanishes(sympy.log(LAMBDA**2) - 2 * sympy.log(LAMBDA))
    assert not vanishes(sympy.log((MU - NU) ** 2) - 2 * sympy.log(MU - NU))
    assert not vanishes(MU * Fraction(1, 10**30))


def test_the_printed_equation_9_fails_on_the_pairs_and_only_with_free_sizes():
    assert rejected(proofs.likelihood_is(equations.equation_9, fixed_sizes=False)) == {
        "Each edge",
        "Each non-edge",
        "Counting",
    }
    assert not rejected(proofs.likelihood_is(equations.equation_9, fixed_sizes=True))
    assert rejected(proofs.likelihood_is(equations.equation_10, fixed_sizes=False))


@pytest.mark.parametrize(
    "proof",
    [
        lambda: proofs.theorem_6(condition_5, pairs="unordered"),
        lambda: proofs.objective_is(lambda c, s: equations.equation_11(c, s) + s.N_L),
        lambda: proofs.objective_is(lambda c, s: equations.equation_11(c, s) + s.zy * (s.zy - 1)),
        lambda: proofs.proposition_2(lambda c, s: -s.N * ln(c.classes)),
        lambda: proofs.posterior_is(ising.corrected, fixed_sizes=False),
        lambda: proofs.tau_is(lambda c: 2 * threshold.tau_by_tanh(c)),
        lambda: proofs.expected_weight(threshold.printed_mean),
    ],
)
def test_a_wrong_formula_is_rejected(proof):
    assert rejected(proof())


def test_a_term_that_is_not_the_code_s_is_an_error():
    trials = [({MU: Fraction(1, 3)}, [ln(Fraction(2, 3))])]
    assert "1 cases" in hold_to_code("it", [sympy.log(1 - MU)], trials)
    with pytest.raises(EngineError):
        hold_to_code("it", [sympy.log(MU)], trials)
