"""Estimates with intervals, from counts or from draws."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..exact.star_mesh import Floats

LEVEL = 0.95


class Interval(NamedTuple):
    """An estimate, and the ends of its 95% interval."""

    estimate: float
    low: float
    high: float

    @classmethod
    def of_draws(cls, draws: Floats) -> "Interval":
        """The median of the draws, and the range of the middle 95%."""
        return cls(*np.quantile(draws, [0.5, (1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist())

    @classmethod
    def of_share(cls, share: float, trials: float) -> "Interval":
        """Wilson's interval for a probability that was met in this share of the trials."""
        weight = critical_value(1) ** 2 / trials
        middle = (share + weight / 2) / (1 + weight)
        reach = (weight * share * (1 - share) + weight**2 / 4) ** 0.5 / (1 + weight)
        return cls(share, max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach)))


def critical_value(intervals: int) -> float:
    """How many standard deviations make so many normal intervals all hold at once, by Bonferroni."""
    return NormalDist().inv_cdf(1 - (1 - LEVEL) / (2 * intervals))


def unevenness(draws: Floats) -> Interval:
    """The largest of some positive quantities over the smallest. `draws` has a column for each.

    Noise alone spreads many equal quantities apart, so the ends come from intervals that all hold at once.
    """
    logs = np.log(draws)
    middle, reach = np.median(logs, axis=0), critical_value(draws.shape[1]) * logs.std(axis=0)
    if len(middle) == 1:
        return Interval(1.0, 1.0, 1.0)
    low = max(0, (middle - reach).max() - (middle + reach).min())
    high = (middle + reach).max() - (middle - reach).min()
    return Interval(*np.exp([np.ptp(middle), low, high]).tolist())
