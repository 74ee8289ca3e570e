"""How far a network meets the conditions of Theorem 6, and which of the paper's weaknesses follow."""

from dataclasses import dataclass

import numpy as np

from ..exact.star_mesh import Floats
from .draws import Draws
from .intervals import Interval, unevenness

UNEVEN = 1.5
"""The ratio from which shares or densities are uneven. Figure 2 sets a ratio of 1 against one of 2."""
NOISY = 0.8
"""The α below which labels are noisy. Figure 2 sets 0.9 against 0.6."""


@dataclass(frozen=True)
class Weakness:
    """One of the four ways in which Yamaguchi and Hayashi expect label propagation to fail."""

    name: str
    question: str
    """The paper's research question."""
    condition: int
    """The condition of Theorem 6 that it breaks."""
    measure: str
    value: Interval
    ideal: str
    applies: bool | None
    """`None` if the interval leaves it open."""


def weaknesses(draws: Draws) -> list[Weakness]:
    """All four, in the paper's order."""
    mu, nu = pooled_densities(draws)
    mixing, alpha = Interval.of_draws(mu / nu), Interval.of_draws(draws.alpha)
    densities, shares = unevenness(draws.pi.diagonal(axis1=1, axis2=2)), unevenness(draws.gamma)
    return [
        Weakness(
            "disassortative",
            "RQ1",
            4,
            "density within / between classes",
            mixing,
            "above 1",
            _verdict(yes=mixing.high < 1, no=mixing.low > 1),
        ),
        Weakness("uneven-density", "RQ2", 2, "densest / sparsest class", densities, "1", _uneven(densities)),
        Weakness("uneven-classes", "RQ3", 1, "largest / smallest class", shares, "1", _uneven(shares)),
        Weakness(
            "noisy-labels",
            "RQ4",
            5,
            "α, the share of right labels",
            alpha,
            "near 1",
            _verdict(yes=alpha.high < NOISY, no=alpha.low > NOISY),
        ),
    ]


def pooled_densities(draws: Draws) -> tuple[Floats, Floats]:
    """μ and ν in each draw: the probability of an edge within a class, and between two classes."""
    pairs = draws.gamma[:, :, None] * draws.gamma[:, None, :]
    within = np.eye(draws.gamma.shape[1], dtype=bool)
    mu, nu = (np.average(draws.pi[:, part], axis=1, weights=pairs[:, part]) for part in (within, ~within))
    return mu, nu


def unevenness_between(draws: Draws) -> Interval:
    """The other half of Condition 2: the densest pair of different classes over the sparsest."""
    rows, columns = np.triu_indices(draws.gamma.shape[1], 1)
    return unevenness(draws.pi[:, rows, columns])


def _uneven(ratio: Interval) -> bool | None:
    return _verdict(yes=ratio.estimate >= UNEVEN and ratio.low > 1, no=ratio.high < UNEVEN)


def _verdict(*, yes: bool, no: bool) -> bool | None:
    return True if yes else False if no else None
