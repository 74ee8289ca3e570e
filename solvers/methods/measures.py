"""How close an assignment is to the truth."""

from collections.abc import Sequence

import numpy as np

from ..errors import InputError
from ..exact.star_mesh import Floats
from ..limits import MAX_CLASSES
from ..models.fields import Ints, indices, items

Classes = Sequence[int | None] | Ints


def accuracy(truth: Classes, assignment: Classes, *, match: bool = False) -> float:
    """The share of nodes in their true class; `None` is wrong. `match` first renames classes for the best.

    >>> accuracy([0, 0, 1, 1], [1, 1, 0, None], match=True)
    0.75
    """
    table = _confusion(truth, assignment, MAX_CLASSES)
    right = table[np.arange(len(table)), matching(table)].sum() if match else table.trace()
    return float(right / len(truth))


def overlap(truth: Classes, assignment: Classes) -> float:
    """|Σ σ σ̂| / n for two classes: 0 by chance and 1 when perfect. `None` adds nothing."""
    table = _confusion(truth, assignment, 2)
    return float(abs(2 * table.trace() - table.sum()) / len(truth))


def matching(table: Ints | Floats) -> Ints:
    """A distinct column for each row of `table`, chosen so that their entries have the greatest total."""
    from scipy.optimize import linear_sum_assignment

    return np.asarray(linear_sum_assignment(table, maximize=True)[1])


def _confusion(truth: Classes, assignment: Classes, limit: int) -> Ints:
    true = indices(items(_plain(truth), "truth"), "truth", limit)
    if not len(true):
        raise InputError("truth: there are no nodes to score")
    given = items(_plain(assignment), "assignment", len(true), "node")
    found = indices(given, "assignment", limit, 0)
    k = max(true.max(), found.max()) + 1
    return np.bincount((true * k + found)[[x is not None for x in given]], minlength=k * k).reshape(k, k)


def _plain(classes: Classes) -> object:
    return classes.tolist() if isinstance(classes, np.ndarray) else classes
