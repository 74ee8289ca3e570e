"""Which nodes share a class, in one more pass up the filled tables of an elimination.

Given an entry of a table, the nodes inside its two parts are independent. So each entry carries the
probability of each class for each node inside it, and two nodes' chance of sharing a class is summed at the
step where they meet. These are all probabilities, which doubles hold whatever the weights are.
"""

from typing import Any

import numpy as np

from ..engines.elimination.plan import Plan
from ..engines.elimination.tables import Meter
from ..engines.elimination.ties import Ways
from ..limits import MEMORY
from ..models.energy import Table
from ..models.fields import Ints
from .arithmetic import Arithmetic


def fits(plan: Plan) -> bool:
    sizes, k = plan.sizes, plan.sizes.classes
    cells = [sizes.counts[step.inside] * k ** (len(step.scope) + 1) * step.inside for step in plan.steps]
    alive = most = 0.0
    for step, own in zip(plan.steps, cells, strict=True):
        most = max(most, alive + own)
        alive += own - sum(cells[part] for part in step.parts)
    return 16 * most <= MEMORY // 2


def together(
    plan: Plan, tables: list[Table], chances: dict[int, Table], arithmetic: Arithmetic, meter: Meter
) -> Table:
    """Each pair of nodes once, above or below the diagonal. `chances` has every entry's probability."""
    k, pairs = plan.sizes.classes, np.zeros((len(plan.order),) * 2)
    inside: dict[int, tuple[list[int], Table]] = {}
    for index, step in enumerate(plan.steps):
        if not step.inside:
            continue
        ways, chance = Ways(plan, tables, index), chances[index]
        (first, given_a), (second, given_b) = (
            inside.pop(part, ([], np.empty((tables[part].size, k, 0)))) for part in step.parts
        )
        own = [] if step.node is None else [plan.order[step.node]]
        given = np.zeros((len(chance), k, step.inside))
        possible = np.flatnonzero(chance)
        for entries in np.array_split(possible, len(possible) * step.inside // (16 * ways.chunk) + 1):
            a, b, shares = _shares(ways, entries, arithmetic)
            with np.errstate(under="ignore"):
                rows = np.arange(len(entries))[:, None].repeat(a.shape[1], axis=1)
                parts = [_mix(shares, rows, at, part) for at, part in ((a, given_a), (b, given_b))]
                joint = shares * chance[entries, None]
                if first and second:
                    used, rows = np.unique(a, return_inverse=True)
                    beside = _mix(joint, rows, b, given_b).reshape(-1, len(second))
                    pairs[np.ix_(first, second)] += given_a[used].reshape(-1, len(first)).T @ beside
                if own:
                    parts.append(shares.reshape(len(entries), k, -1).sum(axis=2, keepdims=True))
                    rows = np.broadcast_to(np.arange(k).repeat(ways.per_class), a.shape)
                    for nodes, at, part in (first, a, given_a), (second, b, given_b):
                        pairs[own[0], nodes] += _mix(joint, rows, at, part).trace()
                given[entries] = np.concatenate(parts, axis=2)
            meter.add(a.size * step.inside)
        inside[index] = first + second + own, given
    return pairs


def _shares(ways: Ways, entries: Ints, arithmetic: Arithmetic) -> tuple[Ints, Ints, Table]:
    """As entries × ways: what each way takes from each part, and its probability given the entry."""
    (first, second), ring = ways.parts, arithmetic.ring
    a, b, present = ways.sources(entries)
    return a, b, arithmetic.shares(ring.times(first.take(a), np.where(present, second.take(b), ring.zero)))


def _mix(weights: Table, rows: Ints, sources: Ints, given: Table) -> Any:
    """For each row, the weighted sum of `given` at its sources."""
    from scipy.sparse import coo_array

    count, (entries, k, nodes) = rows.max() + 1, given.shape
    if not nodes:
        return np.empty((count, k, 0))
    matrix = coo_array((weights.ravel(), (rows.ravel(), sources.ravel())), (count, entries))
    return (matrix @ given.reshape(entries, -1)).reshape(count, k, nodes)
