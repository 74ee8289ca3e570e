"""Fill a plan's tables. A table's first node is its lowest digit, and each cell holds all the lanes."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ...clock import Clock
from ...jit import kernel
from ...models.energy import Table
from ...models.fields import Ints
from ..branching.intrinsics import LANES, least, load, store
from .plan import Group, Plan, Scope
from .relaxation import Relaxation


class Tables(NamedTuple):
    """Assigning node j adds the tables `starts[2j:2j+2]` to the bound, and takes back `starts[2j+1:2j+3]`:
    the messages that stood in for them."""

    cells: Table
    starts: Ints
    offsets: Ints
    spans: Ints
    """By table: its part of `members` and `strides`, which hold its nodes other than j."""
    members: Table
    strides: Ints


def fill(plan: Plan, relaxation: Relaxation, clock: Clock) -> tuple[Tables, Table]:
    """The tables, and the lanes' bounds when nothing is assigned."""
    k, scopes, edges = plan.classes, plan.scopes, relaxation.edges
    offsets = [0, *accumulate(size * LANES for size in plan.cells)]
    cells, scratch = np.empty(offsets[-1], edges.dtype), np.empty(plan.scratch * LANES, edges.dtype)
    given = relaxation.nodes.size
    cells[:given] = relaxation.nodes[plan.order].ravel()
    turned = plan.turned[:, None, None, None]
    cells[given : given + edges.size] = np.where(turned, edges.swapaxes(1, 2), edges).ravel()
    views = [cells[start:end] for start, end in pairwise(offsets)]
    for groups in plan.groups:
        sums, used = [], 0
        for group in groups:
            clock.check()
            table = scratch[used : (used := used + k * len(views[group.message]))]
            table.fill(0)
            for part in group.tables:
                _combine(table, views[part], k, _mask(group.scope, scopes[part]), False)
            sums.append(table)
        if len(groups) > 1:
            _match(groups, sums, k)
        for group, table in zip(groups, sums, strict=True):
            _combine(table, views[group.message], k, 2 ** len(group.scope) - 2, True)
    return Tables(cells, *_index(plan, offsets, clock)), np.add.reduce(
        [views[t] for t in plan.roots], dtype=cells.dtype
    )


def _match(groups: list[Group], sums: list[Table], k: int) -> None:
    """Make a bucket's groups agree in their minima over the nodes that they share (Ihler et al.)."""
    shared = tuple(set(groups[0].scope).intersection(*(group.scope for group in groups)))
    masks = [_mask(group.scope, shared) for group in groups]
    minima = np.empty((len(groups), k ** len(shared) * LANES), sums[0].dtype)
    for table, low, mask in zip(sums, minima, masks, strict=True):
        _combine(table, low, k, mask, True)
    shifts = minima.sum(axis=0, dtype=minima.dtype) // len(groups) - minima
    for table, shift, mask in zip(sums, shifts, masks, strict=True):
        _combine(table, shift, k, mask, False)


def _mask(scope: Scope, part: Scope) -> int:
    return sum([1 << scope.index(node) for node in part])


def _index(plan: Plan, offsets: list[int], clock: Clock) -> tuple[Ints, Ints, Ints, Table, Ints]:
    starts, listed, spans, strides = [0], [], [0], []
    members: list[int] = []
    powers = [plan.classes**digit * LANES for digit in range(plan.width)]
    for groups in plan.groups:
        clock.check()
        parts = [part for group in groups for part in group.tables]
        for skipped, tables in ((1, parts), (0, [group.message for group in groups])):
            for table in tables:
                scope = plan.scopes[table]
                listed.append(offsets[table])
                members += scope[skipped:]
                strides += powers[skipped : len(scope)]
                spans.append(len(members))
            starts.append(len(listed))
    return (
        np.array(starts),
        np.array(listed),
        np.array(spans),
        np.array(members, np.uint64),
        np.array(strides, np.int64),
    )


@kernel
def _combine(big: Table, small: Table, k: int, mask: int, project: bool) -> None:
    """Add `small` to `big`, or make it the minima of `big`. `mask` marks the digits of `big` that it has."""
    count = len(big) // LANES
    index = np.empty(count, np.int32)
    index[0], size, stride = 0, 1, LANES
    while size < count:
        step = stride * (mask & 1)
        for i in range(size, size * k):
            index[i] = index[i - size] + step
        stride *= k if mask & 1 else 1
        size *= k
        mask >>= 1
    if project:
        small.fill(np.iinfo(small.dtype).max)
    for i in range(count):
        a, b = load(big, i * LANES), load(small, index[i])
        if project:
            store(small, index[i], least(a, b))
        else:
            store(big, i * LANES, a + b)
