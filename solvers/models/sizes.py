"""Which class sizes a problem allows: any, one vector of them, or a range for each class."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..limits import MAX_NODES
from .fields import Ints, integer, items, quote

Vector = tuple[int, ...]

MANY = 10**11


@dataclass(frozen=True)
class Ranges:
    """Class k has from `low[k]` to `high[k]` of the `nodes`. Each of those sizes can occur.

    >>> list(Ranges.tight(5, [1, 0], [3, 9]).vectors())
    [(1, 4), (2, 3), (3, 2)]
    """

    nodes: int
    low: Vector
    high: Vector

    @classmethod
    def tight(cls, nodes: int, low: Ints | list[int], high: Ints | list[int]) -> "Ranges":
        """These ranges, less the sizes that the other classes rule out. Some sizes must sum to `nodes`."""
        least, most = np.array(low), np.array(high)
        return cls(
            nodes,
            tuple(np.maximum(least, nodes - (most.sum() - most)).tolist()),
            tuple(np.minimum(most, nodes - (least.sum() - least)).tolist()),
        )

    @classmethod
    def of(cls, nodes: int, classes: int, sizes: Vector | None, ranges: "Ranges | None") -> "Ranges":
        """What a model or an energy with these `sizes` and `ranges` allows."""
        return ranges or cls(nodes, sizes or (0,) * classes, sizes or (nodes,) * classes)

    def allows(self, sizes: Ints) -> NDArray[np.bool_]:
        """For each row of class sizes."""
        return np.asarray(((sizes >= self.low) & (sizes <= self.high)).all(axis=-1))

    def without(self, taken: Ints) -> "Ranges":
        """The ranges of the other nodes, once so many have been put in each class."""
        return Ranges.tight(self.nodes - int(taken.sum()), np.maximum(self.low - taken, 0), self.high - taken)

    def middle(self) -> Vector:
        """Allowed sizes that lie equally far along each range."""
        spare = self.nodes - sum(self.low)
        widths = list(
            accumulate((high - low for low, high in zip(self.low, self.high, strict=True)), initial=0)
        )
        shares = np.diff([spare * width // (widths[-1] or 1) for width in widths])
        return tuple((shares + self.low).tolist())

    def count(self) -> int:
        """How many vectors are allowed, or `MANY` if that is fewer."""
        widths = np.subtract(self.high, self.low).tolist()
        spare, room = self.nodes - sum(self.low), sum(widths)
        ways = np.zeros(spare + 1, np.int64)  # By how many spare nodes the classes so far have taken.
        ways[0] = 1
        for width in widths:
            ways = ways.cumsum()
            ways[width + 1 :] -= ways[: spare - width].copy()
            room -= width
            ways[: max(0, spare - room)] = 0  # The later classes could not take the rest.
            if ways.max() >= MANY:
                return MANY
        return int(ways[-1])

    def vectors(self) -> Iterator[Vector]:
        """Every allowed vector, in lexicographic order."""
        sizes, start = list(self.low), 0
        while True:
            # The first vector with these sizes before `start` has its spare nodes in the last classes.
            sizes[start:] = self.low[start:]
            spare = self.nodes - sum(sizes)
            for k in reversed(range(start, len(sizes))):
                added = min(spare, self.high[k] - sizes[k])
                sizes[k], spare = sizes[k] + added, spare - added
            yield tuple(sizes)
            # The next one moves a spare node forward, into the last class that can take one.
            for k in reversed(range(len(sizes))):
                if spare and sizes[k] < self.high[k]:
                    break
                spare += sizes[k] - self.low[k]
            else:
                return
            sizes[k], start = sizes[k] + 1, k + 1

    def entries(self) -> list[int | list[int]]:
        """As the `sizes` of a problem line."""
        return [low if low == high else [low, high] for low, high in zip(self.low, self.high, strict=True)]


def read_sizes(given: object, nodes: int, classes: int) -> tuple[Vector | None, Ranges | None]:
    """The one vector that `given` allows, or else its ranges, or neither if it allows every vector."""
    if given is None:
        return None, None
    entries = items(given, "sizes", classes, "class")
    low, high = zip(*(_range(entry, f"sizes[{k}]", nodes) for k, entry in enumerate(entries)), strict=True)
    if not sum(low) <= nodes <= sum(high):
        total = f"{sum(low):,}" if low == high else f"between {sum(low):,} and {sum(high):,}"
        raise InputError(f"sizes: they sum to {total}, but there are {nodes:,} nodes")
    ranges = Ranges.tight(nodes, list(low), list(high))
    if ranges.low == ranges.high:
        return ranges.low, None
    return None, (ranges if any(ranges.low) or min(ranges.high) < nodes else None)


def _range(entry: object, field: str, nodes: int) -> tuple[int, int]:
    if not isinstance(entry, Collection) or isinstance(entry, str) or getattr(entry, "ndim", 1) == 0:
        size = integer(entry, field, 0, nodes)
        return size, size
    if not isinstance(entry, list | tuple | np.ndarray) or len(entry) != 2:
        raise InputError(f"{field}: expected a size or [low, high], got {quote(entry)}")
    low, high = integer(entry[0], field, 0, nodes), integer(entry[1], field, 0, MAX_NODES)
    if low > high:
        raise InputError(f"{field}: a range goes from low to high, got {low:,} to {high:,}")
    return low, min(high, nodes)


def multinomial(sizes: Collection[int]) -> int:
    """How many assignments have these class sizes."""
    return math.factorial(sum(sizes)) // math.prod(map(math.factorial, sizes))
