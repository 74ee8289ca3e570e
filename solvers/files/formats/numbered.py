"""What the formats that number their nodes from 1 share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ...errors import InputError
from ...limits import MAX_NODES
from ...models.fields import Ints, integer
from ..tables import Table


def node_count(text: str, line: int) -> int:
    return integer(text, f"line {line}: the number of nodes", 1, MAX_NODES)


class Names(Sequence[str]):
    """1, 2 and so on, as text. A short file may declare millions, so each is made when asked for."""

    def __init__(self, count: int) -> None:
        self.numbers = range(1, count + 1)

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


def places(texts: Iterable[str], count: int, line: Callable[[int], int]) -> Ints:
    """The positions of the nodes with these numbers."""
    numbers = np.fromiter(map(_number, texts), np.int64)
    if (wrong := (numbers < 1) | (numbers > count)).any():
        raise InputError(
            f"line {line(int(wrong.argmax()))}: a node's number is a whole one from 1 to {count:,}"
        )
    return numbers - 1


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 19 else 0


def ends(table: Table, count: int) -> Ints:
    """The edges in the first two columns."""
    codes = table.cells[:, :2]
    (used,) = np.bincount(codes.ravel()).nonzero()
    numbers = np.zeros(len(table.texts), np.int64)
    numbers[used] = places(table.texts[used], count, lambda i: table.lines[(codes == used[i]).argmax() // 2])
    return numbers[codes]


def expect(found: int, declared: str, what: str, line: int) -> None:
    if found != integer(declared, f"line {line}: the number of {what}", 0, 2**62):
        raise InputError(f"line {line} declares {declared} {what}, but the file has {found}")
