"""Exact tests of how often things happen, with a proven bound on false alarms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...verdicts import Judgement, Verdict

LEVEL = 5e-7
"""The chance that one test rejects a right answer. An answer faces two tests."""
NOTE = "A right program fails at most 1 in 1,000 checks of up to 1,000 problems, by exact binomial tests."
_SHOWN = 6


class Count(NamedTuple):
    """Something that happened in `hits` of some independent `trials`, and should have this `chance`."""

    what: str
    hits: int
    trials: int
    chance: float
    nodes: tuple[int, ...] = ()


def binomial_test(check: str, lead: str, counts: Sequence[Count]) -> Judgement:
    """Reject if a count lies far in its tail. They share the level, so they need not be independent."""
    from scipy.special import betainc

    hits, trials, chance = np.array([count[1:4] for count in counts], float).reshape(-1, 3).T
    chance = chance.clip(0, 1)
    at_least = np.where(hits > 0, betainc(np.maximum(hits, 1), trials - hits + 1, chance), 1)
    at_most = np.where(hits < trials, betainc(np.maximum(trials - hits, 1), hits + 1, 1 - chance), 1)
    tails = np.minimum(at_least, at_most)
    off = [counts[i] for i in np.argsort(tails, kind="stable") if 2 * tails[i] * len(counts) < LEVEL]
    if not off:
        return Judgement(check, Verdict.RIGHT)
    rows = [
        f"{count.what}: {count.hits:,} of {count.trials:,} is {count.hits / count.trials:.3g}, "
        f"not {count.chance:.3g}"
        for count in off[:_SHOWN]
    ]
    if len(off) > _SHOWN:
        rows.append(f"and {len(off) - _SHOWN:,} more")
    nodes = tuple(sorted({node for count in off for node in count.nodes}))
    return Judgement(check, Verdict.WRONG, "\n".join([lead, *rows]), nodes)
