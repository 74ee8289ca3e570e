"""Twins are nodes that every other node treats alike. Only how many of them take each class matters.

So this engine visits every way to share each group of twins among the classes. A clique is one group, and a
complete bipartite graph is two.
"""

import math
from collections.abc import Iterator
from itertools import chain, combinations, islice, product
from weakref import WeakKeyDictionary

import numpy as np

from ..clock import Clock
from ..models.energy import Energy, Table
from ..models.fields import Ints
from ..models.sizes import multinomial
from .brute import arrangements
from .interface import CAPACITY as CAPACITY
from .interface import Cost, Found, Request

TAKES_RANGES = True
MAX_CELLS = 2**32
"""Of all the states together. A state is a count for each group and class."""
MAX_SHARES = 2**22
"""Cells of the ways to share one group."""
BLOCK = 2**18
SECONDS_PER_CELL = 1e-8

_groupings: WeakKeyDictionary[Energy, "Groups | None"] = WeakKeyDictionary()


def refusal(energy: Energy) -> str | None:
    if energy not in _groupings:
        _groupings[energy] = Groups.of(energy)
    return None if _groupings[energy] else "needs a graph whose nodes fall into a few groups of twins"


def cost(energy: Energy, within: float, clock: Clock) -> Cost:
    groups = None if refusal(energy) else _groupings[energy]
    if groups is None or len(groups.sizes) == energy.nodes:
        return Cost()
    seconds = 1e-3 + SECONDS_PER_CELL * groups.states * len(groups.sizes) * energy.classes
    return Cost(seconds, seconds)


def search(energy: Energy, request: Request) -> Found:
    groups = None if refusal(energy) else _groupings[energy]
    assert groups is not None
    own, form = groups.quadratic_form(energy)
    kept, values = np.empty((0, len(own)), np.int64), np.empty(0)
    dropped = math.inf
    for states in request.clock.watch(groups.blocks(energy)):
        x = states.astype(float)  # Integers below 2⁵³, which doubles add exactly.
        kept, values = np.vstack([kept, states]), np.r_[values, ((x @ form + own) * x).sum(axis=1) / 2]
        near = np.flatnonzero(values <= values.min(initial=math.inf) + request.slack)
        near = near[values[near].argsort(kind="stable")]
        dropped = values[near[request.limit :]].min(initial=dropped)
        kept, values = kept[near[: request.limit]], values[near[: request.limit]]
    counts, minimum = kept.reshape(len(kept), -1, energy.classes).tolist(), values[0]
    rows = []
    for row in chain.from_iterable(_assignments(state, request.limit + 1) for state in counts):
        rows.append(row)
        if len(rows) > request.limit or not request.clock.left:
            break
    else:
        return Found(np.array(rows)[:, groups.places], int(minimum), bool(dropped > minimum + request.slack))
    ties = None
    if dropped > minimum and energy.nodes <= 10_000 and request.clock.left:
        ties = sum(math.prod(map(multinomial, state)) for state in counts[: sum(values == minimum)])
    return Found(np.array(rows[: request.limit])[:, groups.places], int(minimum), ties=ties)


class Groups:
    def __init__(self, energy: Energy, group: Ints, sizes: Ints) -> None:
        """`group` numbers each node's group, and `sizes` ascend."""
        self.group, self.sizes, k = group, sizes, energy.classes
        self.places = group.argsort(kind="stable").argsort()
        """Each node's place, when nodes are listed by group."""
        # Fixed sizes leave the largest group no choice.
        self.choices = [
            math.comb(size + k - 1, k - 1) for size in sizes[: -1 if energy.sizes else None].tolist()
        ]
        self.states = math.prod(self.choices)

    @classmethod
    def of(cls, energy: Energy) -> "Groups | None":
        """The groups, if there are few enough ways to share them."""
        _, group, sizes = np.unique(_signatures(energy), return_inverse=True, return_counts=True)
        if len(sizes) > 32 or len(sizes) * energy.classes > 2**10:
            return None
        order = sizes.argsort(kind="stable")
        groups, k = cls(energy, order.argsort()[group], sizes[order]), energy.classes
        if groups.states * len(sizes) * k > MAX_CELLS or sum(groups.choices) * k > MAX_SHARES:
            return None
        return groups if groups._edge_kinds(energy) is not None else None

    def _edge_kinds(self, energy: Energy) -> Ints | None:
        """By pair of groups: the kind of all their edges, or −1. `None` if some members are not twins."""
        count, kinds = len(self.sizes), energy.edge_kinds[energy.coupled]
        a, b = self.group[energy.ends[energy.coupled]].T
        between = np.full((count, count), -1)
        between[np.minimum(a, b), np.maximum(a, b)] = kinds
        between = np.maximum(between, between.T)
        edges = np.bincount(a * count + b, minlength=count**2).reshape(count, count)
        full = np.outer(self.sizes, self.sizes) - np.diag(self.sizes)
        alike = (
            (between[a, b] == kinds).all()
            and (edges + edges.T == full * (between >= 0)).all()
            and (energy.node_kinds[self._members()][self.group] == energy.node_kinds).all()
        )
        return between if alike else None

    def _members(self) -> Ints:
        """One node of each group."""
        return np.unique(self.group, return_index=True)[1]

    def quadratic_form(self, energy: Energy) -> tuple[Table, Table]:
        """The b and Q for which 2E = b·x + x·Q·x at a state x."""
        count, k = len(self.sizes), energy.classes
        tables = np.concatenate([energy.edge_tables, np.zeros((1, k, k), np.int64)])
        couplings = tables[self._edge_kinds(energy)] + energy.pair_table
        itself = couplings[range(count), range(count)].diagonal(axis1=1, axis2=2)
        own = 2 * energy.node_tables[energy.node_kinds[self._members()]] - itself
        return own.ravel().astype(float), couplings.transpose(0, 2, 1, 3).reshape(count * k, -1).astype(float)

    def blocks(self, energy: Energy) -> Iterator[Ints]:
        """Every state that keeps the sizes, as rows of groups × classes."""
        count, k = len(self.sizes), energy.classes
        shares = [compositions(size, k) for size in self.sizes[: len(self.choices)].tolist()]
        step = BLOCK // (count * k)
        for start in range(0, self.states, step):
            numbers = np.arange(start, min(start + step, self.states))
            states = np.zeros((len(numbers), count, k), np.int64)
            for g, ways in enumerate(shares):
                numbers, digits = np.divmod(numbers, len(ways))
                states[:, g] = ways[digits]
            totals = states.sum(axis=1)
            if energy.sizes:
                states[:, -1] = energy.sizes - totals
            allowed = (states[:, -1] >= 0).all(axis=1) if energy.sizes else energy.allowed.allows(totals)
            yield states[allowed].reshape(-1, count * k)


def compositions(total: int, parts: int) -> Ints:
    """Every way to write `total` as an ordered sum of so many natural numbers."""
    bars = np.array(list(combinations(range(total + parts - 1), parts - 1)), np.int64)
    return np.diff(bars, prepend=-1, append=total + parts - 1) - 1


def _signatures(energy: Energy) -> Table:
    """A hash that twins share. Other nodes may too, with a chance of about 2⁻⁶⁴, so groups are checked."""
    n, coupled = energy.nodes, energy.coupled
    keys = _scrambled(np.arange(n + len(energy.edge_tables) + len(energy.node_tables), dtype=np.uint64))
    (u, v), strength = energy.ends[coupled].T, keys[n + energy.edge_kinds[coupled]]
    from_u, from_v = keys[u] * strength, keys[v] * strength
    signatures = keys[-1 - energy.node_kinds]
    np.add.at(signatures, u, from_v)
    np.add.at(signatures, v, from_u)
    # Twins that are joined have the same hash once each counts itself as a neighbour.
    closed = signatures[u] + from_u
    joined = closed == signatures[v] + from_v
    signatures[u[joined]] = signatures[v[joined]] = closed[joined]
    return signatures


def _scrambled(x: Table) -> Table:
    for _ in range(3):
        x = (x ^ x >> 31) * np.uint64(6364136223846793005) + 1
    return x | 1


def _assignments(state: list[list[int]], most: int) -> Iterator[list[int]]:
    """Assignments with these counts, with nodes listed by group: all of them, or at least `most`."""
    *others, largest = state
    for last in arrangements(largest):
        for parts in product(*(islice(arrangements(counts), most) for counts in others)):
            yield [*chain(*parts), *last]
