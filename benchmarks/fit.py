"""Refit the `WEIGHTS` from which dolls and buckets estimate their time, and print them."""

import argparse
import math
import random

import numpy as np
from families import Family
from processor import count_processor_time
from scipy.optimize import least_squares

from lpsbm.solvers.clock import Clock
from lpsbm.solvers.engines import branching, load, schedule
from lpsbm.solvers.engines.interface import CAPACITY, Request
from lpsbm.solvers.exact.pricing import Pricing
from lpsbm.solvers.models.energy import Energy
from lpsbm.solvers.tasks import Problem

FITTED = ("dolls", "buckets")


def planted(rng: random.Random) -> Energy:
    """A planted partition of about the size at which the searches begin to take time."""
    k = rng.choice([2, 2, 2, 3, 3, 4])
    degree = math.exp(rng.uniform(math.log(3), math.log(24)))
    bits = rng.uniform(36, 76) * max(1, 8 / degree) ** 1.3
    n = round(bits / math.log2(k))
    contrast = rng.choice([1.5, 1.5, 2, 3, 5, 0.6, 0.4])
    across = min(degree * k / n / (contrast + k - 1), 0.9 / max(contrast, 1))
    labels = rng.choice([0.1, 0.2, 0.3, 0.6, 0.9]), rng.choice([0.8, 0.9])
    task, lam = rng.choice(["dlp", "dlp", "plsbm_map"]), rng.choice(["1/4", "1/4", "1/10", "1"])
    family = Family("fit", n, k, across * contrast, across, *labels, task, rng.random() < 0.75, lam)
    return priced(family, rng)


def maximum_cut(rng: random.Random) -> Energy:
    n, density = rng.randint(34, 50), rng.uniform(0.15, 0.6)
    return priced(Family("fit", n, 2, density, density * 1.01, 0, 1, fixed=False), rng)


def priced(family: Family, rng: random.Random) -> Energy:
    return Pricing(Problem.read(family.draw(rng.randrange(10**6))).model.energy(), CAPACITY).energy


def timed(engine: str, energy: Energy, limit: float) -> float:
    """Seconds on one core, or ∞ past the limit."""
    clock = Clock(limit)
    schedule.run(engine, energy, Request(0, 1000, clock))
    return clock.elapsed if clock.left else math.inf


def fit(described: list[list[float]], times: np.ndarray, limit: float) -> np.ndarray:
    def errors(weights: np.ndarray) -> np.ndarray:
        logs = np.log([branching.seconds(weights, row) for row in described])
        # A run that was cut short is an error only if it was expected to finish.
        misses = np.where(times < math.inf, logs - np.log(times), np.minimum(logs - math.log(2 * limit), 0))
        return np.r_[misses, 0.2 * weights[1:]]

    return least_squares(errors, np.r_[-8, 0, 1, np.zeros(len(described[0]) - 3)], loss="soft_l1").x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--draws", type=int, default=160)
    parser.add_argument("--limit", type=float, default=0.5, help="seconds for each run")
    args = parser.parse_args()
    count_processor_time()
    rng = random.Random(args.seed)
    energies = [planted(rng) for _ in range(args.draws)]
    energies += [maximum_cut(rng) for _ in range(args.draws // 10)]
    energies = [energy for energy in energies if not any(load(name).refusal(energy) for name in FITTED)]
    described = list(map(branching.features, energies))
    times, expected = [], []
    for name in FITTED:
        for energy in energies[:6]:
            timed(name, energy, 0.05)  # Loads the kernels.
        times.append(np.array([timed(name, energy, args.limit) for energy in energies]))
        weights = fit(described, times[-1], args.limit).round(2)
        expected.append([branching.seconds(weights, row) for row in described])
        print(f"{name}: WEIGHTS = {tuple(weights.tolist())}", flush=True)
    best, chosen = np.min(times, axis=0), np.choose(np.argmin(expected, axis=0), times)
    close = chosen[best < math.inf] <= 1.5 * best[best < math.inf]
    print(f"The favourite is within 1.5 times the best on {close.sum()} of the {len(close)} that finished.")


if __name__ == "__main__":
    main()
