"""Which tables meet in which mini-bucket. Nodes go by their place in the order."""

from typing import NamedTuple

import numpy as np

from ...clock import Clock
from ...limits import MEMORY
from ...models.energy import Energy
from ...models.fields import Ints
from ..branching.intrinsics import LANES

Scope = tuple[int, ...]


class Group(NamedTuple):
    """Tables that are added up. Their minimum over the scope's first node is the table `message`."""

    scope: Scope
    tables: list[int]
    message: int


class Plan:
    scopes: list[Scope]
    """Of every table, ascending: the nodes' first, then the edges', then the messages'."""
    groups: list[list[Group]]
    """By the node that they eliminate."""

    def __init__(self, energy: Energy, order: Ints, width: int, clock: Clock) -> None:
        n, k = energy.nodes, energy.classes
        self.order, self.width, self.classes = order, width, k
        ends = np.argsort(order)[energy.ends]
        self.turned = ends[:, 0] > ends[:, 1]
        self.scopes = [(j,) for j in range(n)]
        scopes = self.scopes
        scopes += zip(*np.sort(ends, axis=1).T.tolist(), strict=True)
        buckets: list[list[int]] = [[] for _ in range(n + 1)]
        clock.check()
        for table, scope in enumerate(scopes):
            buckets[scope[0]].append(table)
        self.groups = []
        for bucket in buckets[:n]:
            clock.check()
            self.groups.append([])
            for nodes, tables in self._split(bucket):
                scope = tuple(sorted(nodes))
                self.groups[-1].append(Group(scope, tables, len(scopes)))
                buckets[scope[1] if len(scope) > 1 else n].append(len(scopes))
                scopes.append(scope[1:])
        self.roots = buckets[n]
        self.exact = all(len(groups) == 1 for groups in self.groups)
        self.cells = [k ** len(scope) for scope in scopes]
        self.scratch = k * max(sum(self.cells[group.message] for group in groups) for groups in self.groups)
        self.work = k * sum(
            self.cells[group.message] * (len(group.tables) + 3) for groups in self.groups for group in groups
        )

    def fits(self, itemsize: int) -> bool:
        return (sum(self.cells) + self.scratch) * LANES * itemsize <= MEMORY // 2

    def _split(self, bucket: list[int]) -> list[tuple[set[int], list[int]]]:
        """Largest first, each table joins the group that it widens least."""
        groups: list[tuple[set[int], list[int]]] = []
        for table in sorted(bucket, key=lambda table: -len(self.scopes[table])):
            scope, fewest, home = set(self.scopes[table]), self.width, None
            for group in groups[-32:]:
                new = len(scope - group[0])
                if new < fewest and len(group[0]) + new <= self.width:
                    fewest, home = new, group
            if home is None:
                groups.append((scope, [table]))
            else:
                home[0].update(scope)
                home[1].append(table)
        return groups
