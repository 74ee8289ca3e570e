"""The search for violated cuts. Its kernels check no index, so a member must be a real group."""

import numpy as np
import pytest

from lpsbm.solvers.engines.semidefinite import cuts


def test_only_groups_can_be_members():
    products = np.zeros((5 + 1, 16), np.int32)
    assert cuts._codes.py_func(products).tolist() == [0, 2, 4, 6, 8, *[cuts._TAKEN] * 11]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("short", "long"), [(10, 0), (0, 10), (0, 10**4)])
def test_new_cuts_are_violated_and_within_their_quotas(classes, short, long):
    vectors = np.random.default_rng(0).normal(size=(20, 4)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    found = cuts.Cuts.none()
    for seed in range(3):
        old = found._replace(multipliers=np.ones_like(found.multipliers))
        found = cuts.separate(old, vectors @ vectors.T, classes, short, long, seed)
        assert 0 < len(found.members) - len(old.members) <= short + 2 * long
    for members, length, floor in zip(found.members, found.lengths, found.floors, strict=True):
        groups, minus = np.divmod(members[:length], 2)
        assert len(set(groups)) == length
        assert np.square((1 - 2 * minus) @ vectors[groups]).sum() < floor
    if long > 10:
        assert set(found.lengths) == {3, 5, 7}
