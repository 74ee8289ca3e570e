"""The aimed problems reach what they aim at."""

from random import Random

import pytest

from lpsbm.solvers.exact.pricing import Pricing
from lpsbm.verify.generate import guards


@pytest.mark.parametrize("bits", guards.WIDTHS)
def test_the_energies_lie_on_both_sides_of_each_width(bits):
    energies = [Pricing(guards.wide(Random(seed), bits).model.energy(), None).energy for seed in range(30)]
    totals = [sum(table.max(axis=1).astype(object) @ uses for table, uses in x.terms()) for x in energies]
    assert any(2 ** (bits - 1) <= total < 2**bits for total in totals)
    assert any(2**bits <= total < 2 ** (bits + 1) for total in totals)


def test_long_sums_are_mostly_rounded():
    slacks = [Pricing(guards.long_sums(Random(seed)).model.energy(), 2**44).slack for seed in range(10)]
    assert sum(slack >= 25 for slack in slacks) >= 6


def test_nearly_symmetric_classes_often_differ_only_off_the_diagonal():
    matrices = [guards.nearly_symmetric(Random(seed)).model.pi for seed in range(20)]
    diagonals = [{row[k] for k, row in enumerate(pi)} for pi in matrices]
    entries = [{entry for row in pi for entry in row} for pi in matrices]
    assert sum((len(x), len(y)) == (1, 3) for x, y in zip(diagonals, entries, strict=True)) >= 8
