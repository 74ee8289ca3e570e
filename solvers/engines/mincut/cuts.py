"""Every minimum cut, from the residual network of a maximum flow (Picard and Queyranne).

A cut costs the flow plus the residual capacity that leaves its source side. So the side of a cut within the
slack is closed under the arcs that have more capacity than the slack. Once the network is merged, each node
stands for a group and those arcs have no cycle.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...clock import Clock
from ...models.energy import Table
from .flow import Network


def cuts_within(residual: Network, slack: int, limit: int, clock: Clock) -> tuple[Table, bool, int | None]:
    """Source sides with a minimum cut among them, whether they include all within the slack, and how many
    minimum cuts there are if that is known."""
    chosen, column, count = _closed_sets(residual.arcs(slack)[:-2, :-2], limit, clock)
    sides = np.hstack([chosen[:, column], np.tile([True, False], (len(chosen), 1))])
    if not slack:
        return sides, count == len(sides), count
    best = residual.reached()
    return np.vstack([best, sides[(sides != best).any(axis=1)]])[:limit], count == len(sides), None


def _closed_sets(needs: Any, limit: int, clock: Clock) -> tuple[Table, Table, int | None]:
    """Sets of groups that hold all that their members need, as rows; each group's column; and how many sets
    there are if that is known. Groups that no listed set holds share the last column."""
    groups = needs.shape[0]
    chosen, column = np.zeros((limit, min(groups, limit) + 1), bool), np.full(groups, -1)
    lone = np.diff((needs + needs.T).indptr) == 0
    used, count = 1, None
    for place, group in enumerate(_needed_first(needs, lone)):
        if lone[group] and count is None:
            count = used << (groups - place)
        needed = column[needs.indices[needs.indptr[group] : needs.indptr[group + 1]]]
        grown = np.flatnonzero(chosen[:used, needed].all(axis=1))
        added = min(len(grown), limit - used)
        chosen[used : used + added] = chosen[grown[:added]]
        chosen[used : used + added, place] = True
        column[group], used = place, used + added
        if added < len(grown) or not clock.left:
            return chosen[:used], column, count
    return chosen[:used], column, used


def _needed_first(needs: Any, lone: Table) -> Iterator[int]:
    """Each group after all that it needs. The lone ones come last, since each just doubles the count."""
    missing, needed_by = np.diff(needs.indptr), needs.tocsc()
    ready = np.flatnonzero((missing == 0) & ~lone).tolist()
    for group in ready:
        yield group
        waiting = needed_by.indices[needed_by.indptr[group] : needed_by.indptr[group + 1]]
        missing[waiting] -= 1
        ready += waiting[missing[waiting] == 0].tolist()
    yield from np.flatnonzero(lone).tolist()
