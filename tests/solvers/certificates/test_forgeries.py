"""No false statement is confirmed. LPSBM_FORGERIES=400 makes that 10,000 changes."""

import os
from collections import Counter
from random import Random

import pytest

from .forgery import certificate, forge, is_confirmed, is_true

PROBLEMS = int(os.environ.get("LPSBM_FORGERIES", 40))


@pytest.mark.usefixtures("deep")
def test_a_changed_certificate_is_confirmed_only_if_it_is_still_true():
    seen = Counter()
    for seed in range(PROBLEMS):
        rng = Random(seed)
        true = certificate(rng)
        assert is_true(true), seed
        seen.update([true["answer"]["status"], *true["proof"]])
        seen.update(name for step in true["proof"].get("tree", []) for name in step if step[name])
        for _ in range(25):
            forged = forge(true, rng)
            if is_confirmed(forged):
                assert is_true(forged), (seed, forged)
            else:
                seen["refused"] += 1
    assert set(seen) >= {"solved", "stopped", "undefined", "flow", "split", "cuts", "merges"}
    assert seen["refused"] > 12 * PROBLEMS
