"""Every assignment of a small problem, and its cost in floats. They steer searches, and decide no optimum."""

import math
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpsbm.solvers.models import Log, Model
from lpsbm.solvers.models.energy import Table
from lpsbm.solvers.models.fields import Ints


@cache
def assignments(nodes: int, classes: int) -> Ints:
    """In lexicographic order."""
    return np.array(list(product(range(classes), repeat=nodes)))


def costs(model: Model, rows: Ints) -> NDArray[np.float64]:
    """How much worse than the best row each is. It is infinite for one that the model rules out."""
    energy, allowed = model.energy(), model.allows(rows)
    if model.logarithmic:
        # A factor of 0 may cancel between two tables, so those are counted apart.
        zeros = energy.map(lambda table: _each(table, lambda log: -log.zeros)).at(rows)
        allowed &= zeros == zeros[allowed].min()
        values = energy.map(lambda table: _each(table, _finite)).at(rows)
    else:
        values = energy.map(lambda table: _each(table, lambda cost: cost * model.unit)).at(rows)
    return np.where(allowed, values - values[allowed].min(), np.inf)


def _finite(log: Log) -> float:
    return sum(power * math.log(base) for base, power in log.powers.items() if base)


def _each(table: Table, convert: Callable[[Any], Any]) -> NDArray[np.float64]:
    return np.array([convert(entry) for entry in table.ravel().tolist()], float).reshape(table.shape)
