"""A simulated claim is a set of inequalities about means. Confidence intervals decide each of them."""

import math
from dataclasses import dataclass

import numpy as np

from lpsbm.solvers.exact.star_mesh import Floats

from ..claims import Simulation
from ..run.results import Verdict
from ..run.settings import PROFILES, Run
from .panels import SIZES, Figure, Measurements, measure

RISK = 0.01
TEST = (
    f"Each mean below has a {1 - RISK:.0%} Student interval over independent graphs. The claim is "
    "supported if every interval lies on the claimed side of its bound, contradicted if one lies on the "
    "other side, and otherwise inconclusive."
)


def simulate(run: Run, *figures: Figure) -> Measurements:
    """At the size that goes with the run's profile, on its workers."""
    return measure(*figures, size=SIZES[PROFILES.index(run.profile)], seed=run.seed, over=run.pool.map_all)


def interval(values: Floats) -> tuple[float, float]:
    """A confidence interval for the mean of independent values that lie in a range of width 1 or so.

    >>> np.round(interval(np.array([0.4, 0.5, 0.6, 0.5, 0.5])), 3).tolist()
    [0.354, 0.646]
    """
    from scipy.special import stdtrit

    count, mean = len(values), float(values.mean())
    if np.ptp(values):
        reach = float(stdtrit(count - 1, 1 - RISK / 2) * values.std(ddof=1)) / math.sqrt(count)
    else:
        # Equal values do not show that there is no spread: this share of all graphs may still differ.
        reach = 1 - (RISK / 2) ** (1 / count)
    return mean - reach, mean + reach


@dataclass(frozen=True, eq=False)
class Inequality:
    name: str
    values: Floats
    side: int
    """1 if the mean is claimed to be above the bound, and −1 if below."""
    bound: float

    @property
    def verdict(self) -> Verdict:
        margins = [self.side * (end - self.bound) for end in interval(self.values)]
        return "supported" if min(margins) > 0 else "contradicted" if max(margins) < 0 else "inconclusive"

    def __str__(self) -> str:
        low, high = interval(self.values)
        claimed = f"{'above' if self.side > 0 else 'below'} {self.bound:g}"
        found = f"{self.values.mean():.3f}, from {low:.3f} to {high:.3f}".replace("-", "−")
        return f"{self.name}: {found} (n = {len(self.values)}). Claimed {claimed}: {self.verdict}."


def above(bound: float, name: str, values: Floats) -> Inequality:
    return Inequality(name, values, 1, bound)


def below(bound: float, name: str, values: Floats) -> Inequality:
    return Inequality(name, values, -1, bound)


def conclude(found: Measurements, *inequalities: Inequality) -> Simulation:
    """The verdict of a claim that all these hold."""
    worst_first: list[Verdict] = ["contradicted", "inconclusive", "supported"]
    unconverged = [
        [point.panel, point.series, point.x, point.not_converged, point.graphs]
        for point in found.points()
        if point.not_converged
    ]
    table = {
        "title": "Runs that did not converge. Each is scored by its last state",
        "columns": ["Panel", "Method", "x", "Runs", "Out of"],
        "rows": unconverged,
    }
    return Simulation(
        verdict=min((inequality.verdict for inequality in inequalities), key=worst_first.index),
        cases=found.graphs,
        test=TEST,
        intervals=list(map(str, inequalities)),
        figures=found.charts(),
        tables=[table] if unconverged else [],
    )
