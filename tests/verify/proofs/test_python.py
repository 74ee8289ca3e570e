"""Python that would take another way on symbols than on numbers. Each statement is false at λ = 7."""

import builtins
import operator
from contextlib import suppress
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from lpsbm.verify import Case, equal, ln, suppose
from lpsbm.verify.claims.statement import conclusions
from lpsbm.verify.proofs.domains import PlsbmCase
from lpsbm.verify.proofs.prover import attempt

QUIET = suppress(Exception)
TESTS = {"number": np.isscalar}
EXACT = Fraction | int


def proved(statement):
    return all(lemma["proved"] for lemma in attempt(PlsbmCase, statement)[0])


def elsewhere(source):
    """A function from another module."""
    exec(source, names := {"__name__": "helpers", "Fraction": Fraction})
    return names["helper"]


is_seven = elsewhere("def helper(x): return isinstance(x, int) and x == 7")
half = elsewhere("def helper(x): return x * Fraction(1, 2)")


def bare_except(c):
    try:
        return c.lam.numerator != 7
    except:  # noqa: E722
        return c.mu > 0


def with_block(c):
    with QUIET:
        return c.lam.numerator != 7
    return c.mu > 0


def matches_a_sequence(c):
    match c.labels:
        case [*_]:
            return c.lam != 7
    return c.mu > 0


def matches_true(c):
    match c.lam == 7:
        case True:
            return False
    return c.mu > 0


def returns_after_yielding(c):
    yield c.mu > 0
    return c.lam != 7


def closure(test):
    return lambda c: c.mu > 0 and not test(c.lam, int)


@pytest.mark.parametrize(
    "statement",
    [
        lambda c: c.mu > 0 and (c.lam == 7) is not True,
        lambda c: c.mu > 0 and all((x == 7) is not True for x in [c.lam]),
        lambda c: c.mu > 0 and f"{c.lam}" != "7",
        lambda c: c.mu > 0 and f"{[c.lam]}" != "[7]",
        lambda c: c.mu > 0 and not is_seven(c.lam),
        lambda c: c.mu > 0 and not np.isscalar(c.lam),
        lambda c: c.mu > 0 and not TESTS["number"](c.lam),
        lambda c: c.mu > 0 and not builtins.isinstance(c.lam, EXACT),
        lambda c: c.mu > 0 and operator.is_not(c.lam == 7, True),
        lambda c, test=isinstance: c.mu > 0 and not test(c.lam, EXACT),
        lambda c, *, test=np.isscalar: c.mu > 0 and not test(c.lam),
        lambda c: c.lam not in (6, 7),
        closure(partial(isinstance)),
        closure(lambda x, kind: is_seven(x)),
        bare_except,
        with_block,
        matches_a_sequence,
        matches_true,
        returns_after_yielding,
    ],
)
def test_a_false_statement_is_not_proved(statement):
    case = Case(lam=7, mu=Fraction(1, 2), labels=(0, 1))
    assert not proved(statement)
    assert not all(part.holds for part in conclusions(statement, case))


@pytest.mark.parametrize("statement", [lambda c: True, lambda c: suppose(c.lam > 0) or equal(a=1, b=1)])
def test_a_conclusion_that_ignores_the_case_is_not_proved(statement):
    assert not proved(statement)


def test_helpers_are_followed_wherever_they_live():
    def log(x, word=ln):
        return word(x)

    def twice(x, times=2):
        return x if times == 1 else x + twice(x, times - 1)

    assert proved(lambda c: twice(half(log(c.mu))) < 0 or c.sizes is None)
