"""What the formats that number their nodes share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ...errors import InputError
from ...limits import MAX_NODES
from ...models.fields import Ints, integer
from ..listing import Listing
from ..tables import Table


def node_count(text: str, line: int) -> int:
    return integer(text, f"line {line}: the number of nodes", 1, MAX_NODES)


class Names(Sequence[str]):
    """1, 2 and so on, as text. A short file may declare millions, so each is made when asked for."""

    def __init__(self, count: int, first: int = 1) -> None:
        self.numbers = range(first, first + count)

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[str]:
        return map(str, self.numbers)

    def __getitem__(self, at: Any) -> Any:
        return list(map(str, self.numbers[at])) if isinstance(at, slice) else str(self.numbers[at])

    def __eq__(self, other: object) -> bool:
        return list(self) == other

    def __repr__(self) -> str:
        return repr(list(self))


def places(texts: Iterable[str], count: int, line: Callable[[int], int], first: int = 1) -> Ints:
    """The positions of the nodes with these numbers."""
    numbers = np.fromiter(map(_number, texts), np.int64) - first
    if (wrong := (numbers < 0) | (numbers >= count)).any():
        at = line(int(wrong.argmax()))
        raise InputError(f"line {at}: a node's number is a whole one from {first} to {first + count - 1:,}")
    return numbers


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 19 else -1


def edges(table: Table, count: int, first: int = 1) -> Listing:
    """Each row has the numbers of two nodes, and perhaps a weight."""
    table.refuse(table.cells[:, 3:].any(axis=1), "expected two nodes and at most a weight")
    codes = table.cells[:, :2]
    (used,) = np.bincount(codes.ravel()).nonzero()
    numbers = np.zeros(len(table.texts), np.int64)
    numbers[used] = places(
        table.texts[used], count, lambda i: table.lines[(codes == used[i]).any(axis=1).argmax()], first
    )
    columns = {"weight": table.numbers(table.cells[:, 2])} if 2 in table.filled else {}
    return Listing(Names(count, first), numbers[codes], columns, lines=table.lines)


def expect(found: int, declared: str, what: str, line: int) -> None:
    if found != integer(declared, f"line {line}: the number of {what}", 0, 2**62):
        raise InputError(f"line {line} declares {declared} {what}, but the file has {found}")
