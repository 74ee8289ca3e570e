"""Which problems fit the tables of the compiled engines. Asking does not load the compiler."""

import math

from ..limits import MEMORY
from ..models.energy import Energy

MAX_SIZE_VECTORS = 2**20


def dolls_fit(energy: Energy) -> bool:
    dolls = math.prod(size + 1 for size in energy.sizes or ())
    return (energy.nodes * energy.classes) ** 2 <= 2**21 and dolls <= MAX_SIZE_VECTORS


def buckets_fit(energy: Energy) -> bool:
    n, k = energy.nodes, energy.classes
    if energy.pair_table.any() and math.comb(n + k - 1, k - 1) > MAX_SIZE_VECTORS:
        return False
    return (n * k + len(energy.ends) * k * k) * 128 <= MEMORY // 3
