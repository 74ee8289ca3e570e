"""What the formats that number their nodes from 1 share."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...errors import InputError
from ...limits import MAX_NODES
from ...models.fields import Ints, integer
from ..tables import Table


def node_count(text: str, line: int) -> int:
    return integer(text, f"line {line}: the number of nodes", 1, MAX_NODES)


def names(count: int) -> list[str]:
    return list(map(str, range(1, count + 1)))


def places(texts: Sequence[Any], count: int, line: Callable[[int], int]) -> Ints:
    """The positions of the nodes with these numbers."""
    try:
        numbers = np.fromiter(map(int, texts), np.int64, len(texts))
        if 1 <= numbers.min(initial=1) and numbers.max(initial=1) <= count:
            return numbers - 1
    except (TypeError, ValueError, OverflowError):
        pass
    return np.array([integer(text, f"line {line(i)}: node", 1, count) - 1 for i, text in enumerate(texts)])


def ends(table: Table, count: int) -> Ints:
    """The edges in the first two columns."""
    return np.column_stack([places(table.column(j), count, table.lines.item) for j in (0, 1)])


def expect(found: int, declared: str, what: str, line: int) -> None:
    if found != integer(declared, f"line {line}: the number of {what}", 0, 2**62):
        raise InputError(f"line {line} declares {declared} {what}, but the file has {found}")
