"""What the two branch-and-bound engines share. This module estimates their time, and loads no compiler."""

import math
from collections.abc import Sequence

import numpy as np

from ...models.energy import Energy

MAX_SIZE_VECTORS = 2**20


def features(energy: Energy) -> list[float]:
    """What the logarithm of a search's time is taken to be linear in. Most are rates for each bit."""
    n, k, tables = energy.nodes, energy.classes, energy.edge_tables
    bits = n * math.log2(k)
    degree = 2 * np.count_nonzero(energy.coupled) / n
    pull = tables.sum(axis=(1, 2)) - k * tables.trace(axis1=1, axis2=2)
    repels = float(pull[energy.edge_kinds].sum(dtype=float) < 0)
    own = float(energy.node_tables.max(axis=1)[energy.node_kinds].mean())
    labels = own / (own + energy.typical_cost * math.sqrt(degree) / 8 or 1)
    density = degree / (degree + 6)
    unconstrained = float(not (energy.sizes or energy.ranges or energy.pair_table.any()))
    rates = [1, density, density**2, repels, math.log2(k) - 1, labels, labels * density]
    rates += [unconstrained, unconstrained * repels]
    return [1, math.log(n), *(bits / 10 * rate for rate in rates)]


def seconds(weights: Sequence[float], described: Sequence[float]) -> float:
    """The likely time of a search with these `features`. benchmarks/fit.py fits the weights."""
    return 1e-3 + math.exp(min(float(np.dot(weights, described)), 50))


def is_potts(energy: Energy) -> bool:
    """Whether edges and pairs only ask if their two classes are equal."""
    tables = np.concatenate([energy.edge_tables, energy.pair_table[None]])
    same = np.eye(energy.classes, dtype=bool)
    return bool((tables == np.where(same, tables[:, :1, :1], tables[:, :1, -1:])).all())
