"""The quick ways to read many weights give what reading each one gives."""

import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpsbm.solvers import InputError
from lpsbm.solvers.models.fields import rational
from lpsbm.solvers.models.graph import common_denominator

awkward = [
    0.1,
    Decimal.from_float(0.1),
    True,
    1,
    "1e-401",
    "1e1001",
    "0e5000",
    "0e-5000",
    "1" * 1200,
    10**5000,
]
weights = (
    st.sampled_from([*awkward, " 2", "1_0", "٣", "", "3/0", "6/4", None, 2**63, Fraction(1, 3)])
    | st.integers()
    | st.floats()
    | st.decimals()
    | st.text("-+.019eE", max_size=5)
)


@settings(max_examples=400)
@given(st.lists(weights, min_size=1, max_size=3), st.integers(1, 2))
def test_many_weights_are_read_as_each_alone(listed, repeats):
    listed = listed * repeats
    try:
        expected = [rational(weight, "weight") for weight in listed]
    except InputError:
        with pytest.raises(InputError, match=r"edges\[\d\] weight"):
            common_denominator(listed)
    else:
        numerators, denominator = common_denominator(listed)
        assert denominator == math.lcm(*(x.denominator for x in expected))
        assert [Fraction(x, denominator) for x in numerators.tolist()] == expected
