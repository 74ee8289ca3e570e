"""The benchmark's problems: planted partitions with equal classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Family:
    name: str
    nodes: int
    classes: int
    inside: float
    across: float
    labeled: float
    alpha: float
    task: str = "dlp"
    fixed: bool = True
    lam: str = "1/4"
    """Negated when the graph is disassortative."""

    def __str__(self) -> str:
        variant = ", MAP" * (self.task != "dlp") + ", free sizes" * (not self.fixed)
        variant += f", λ={self.lam}" * (self.lam != "1/4")
        return f"{self.name} n={self.nodes} K={self.classes}{variant}"

    def draw(self, seed: int) -> dict[str, Any]:
        """One problem line."""
        rng = np.random.default_rng([seed, self.nodes, self.classes])
        n, k = self.nodes, self.classes
        z = rng.permutation(np.arange(n) % k)
        chance = np.where(z[:, None] == z, self.inside, self.across)
        observed = np.where(rng.random(n) < self.alpha, z, (z + rng.integers(1, k, n)) % k).tolist()
        problem = {
            "task": self.task,
            "nodes": n,
            "edges": np.argwhere(np.triu(rng.random((n, n)) < chance, 1)).tolist(),
            "classes": k,
            "labels": [y if rng.random() < self.labeled else None for y in observed],
        }
        if self.fixed:
            problem["sizes"] = np.bincount(z).tolist()
        if self.task == "dlp":
            return problem | {"lambda": "-" * (self.inside < self.across) + self.lam}
        uneven = [
            [round((self.inside if a == b else self.across) * (1 - 0.04 * (a + b)), 5) for b in range(k)]
            for a in range(k)
        ]
        return problem | {"pi": uneven, "gamma": [f"1/{k}"] * k, "alpha": self.alpha, "pairs": "unordered"}


DENSE = [
    Family("dense", 28, 2, 0.6, 0.4, 0.2, 0.8),
    Family("dense", 32, 2, 0.6, 0.4, 0.2, 0.8),
    Family("disassortative", 34, 2, 0.3, 0.5, 0.2, 0.8),
    Family("disassortative", 40, 2, 0.3, 0.5, 0.2, 0.8),
    Family("multi-class", 21, 3, 0.6, 0.35, 0.3, 0.8),
    Family("multi-class", 27, 3, 0.5, 0.25, 0.3, 0.8),
    Family("multi-class", 20, 4, 0.6, 0.3, 0.3, 0.8),
    Family("disassortative", 24, 3, 0.3, 0.6, 0.3, 0.8),
]
SPARSE = [
    Family("paper", 50, 2, 0.15, 0.1, 0.2, 0.9),
    Family("paper", 60, 2, 0.15, 0.1, 0.2, 0.9),
    Family("sparse", 45, 3, 0.2, 0.05, 0.3, 0.9),
    Family("sparse", 100, 2, 0.06, 0.02, 0.1, 0.9),
    Family("sparse", 200, 2, 0.03, 0.006, 0.1, 0.9),
]
VARIANTS = [
    Family("dense", 32, 2, 0.6, 0.4, 0.2, 0.8, "plsbm_map"),
    Family("dense", 36, 2, 0.6, 0.4, 0.2, 0.8, "plsbm_map", fixed=False),
    Family("disassortative", 44, 2, 0.3, 0.5, 0.2, 0.8, fixed=False),
    Family("multi-class", 27, 3, 0.5, 0.25, 0.3, 0.8, "plsbm_map"),
    Family("multi-class", 24, 3, 0.5, 0.25, 0.3, 0.8, "plsbm_map", fixed=False),
    Family("paper", 60, 2, 0.15, 0.1, 0.2, 0.9, "plsbm_map"),
    Family("sparse", 100, 2, 0.06, 0.02, 0.1, 0.9, "plsbm_map"),
    Family("sparse", 60, 2, 0.12, 0.03, 0.2, 0.9, "plsbm_map", fixed=False),
]
TINY = Family("tiny", 12, 2, 0.6, 0.3, 0.3, 0.8)
REACH = [
    Family("dense", 56, 2, 0.6, 0.4, 0.2, 0.8),
    Family("paper", 80, 2, 0.15, 0.1, 0.2, 0.9),
    Family("dense", 33, 3, 0.6, 0.4, 0.2, 0.8),
]
