"""What a file or an object lists, before the rule for what a graph is has been applied."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..models.fields import Ints, quote
from .text import some

Columns = Mapping[str, Sequence[Any]]
"""For each attribute, a value or `None` for every node, or for every edge."""
Record = Mapping[Any, Any]


@dataclass
class Listing:
    nodes: Sequence[Hashable]
    ends: NDArray[np.signedinteger[Any]]
    """Positions in `nodes`. Loops and repeats are still there."""
    edge_columns: Columns = field(default_factory=dict)
    node_columns: Columns = field(default_factory=dict)
    arcs: int = 0
    """How many of the edges are declared to have a direction."""
    values: str | None = None
    """The column that holds the edges' values, when it is not called weight."""
    ids: Sequence[str] = ()
    """The columns that may just number the edges."""
    named_by: str | None = None
    """The attribute that names the nodes, provided that it tells them apart."""
    relations: str | None = None
    """The column that says to which of several relations each edge belongs."""
    lines: Ints | None = None
    """Each edge's line, if the file is a table. A missing weight is then an error, and not 1."""
    notes: list[str] = field(default_factory=list)

    def only(self, kept: Sequence[bool]) -> "Listing":
        """The same nodes with some of the edges."""
        rows = np.array(kept, bool)
        columns = {name: list(compress(column, kept)) for name, column in self.edge_columns.items()}
        columns = {name: column for name, column in columns.items() if column.count(None) < len(column)}
        return replace(self, ends=self.ends[rows], edge_columns=columns, arcs=min(self.arcs, sum(kept)))

    def where(self, e: int) -> str:
        return f"edge {self.pair(e)}" if self.lines is None else f"line {self.lines[e]}"

    def pair(self, e: int) -> str:
        return f"({some(self.nodes[end] for end in self.ends[e])})"


class Attributes(Mapping[str, Sequence[Any]]):
    """The columns of a list of records. Each is gathered only if it is asked for."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.records, self.names = records, dict.fromkeys(chain.from_iterable(records))

    def __getitem__(self, name: str) -> list[Any]:
        self.names[name]
        return [record.get(name) for record in self.records]

    def __iter__(self) -> Any:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


def of_records(
    ids: Sequence[Hashable],
    nodes: Sequence[Record],
    ends: Sequence[Hashable],
    edges: Sequence[Record],
    **facts: Any,
) -> Listing:
    """For sources that declare their nodes. `ends` holds two ids for each edge, one after the other."""
    index = positions(ids)
    if None in index:
        raise InputError(f"node number {ids.index(None) + 1} has no id")
    try:
        rows = np.fromiter(map(index.__getitem__, ends), np.int64, len(ends)).reshape(-1, 2)
    except KeyError as error:
        (end,) = error.args
        cause = "lacks an end" if end is None else f"joins {quote(end)}, which is not among the nodes"
        raise InputError(f"edge number {ends.index(end) // 2 + 1} {cause}") from None
    return Listing(ids, rows, Attributes(edges), Attributes(nodes), **facts)


def positions(names: Sequence[Hashable], what: str = "node") -> dict[Hashable, int]:
    index = dict(zip(names, range(len(names)), strict=True))
    if len(index) < len(names):
        twice = next(name for i, name in enumerate(names) if index[name] != i)
        raise InputError(f"the {what} {quote(twice)} is declared twice")
    return index


def find(columns: Mapping[str, object], name: str, what: str) -> str:
    """The column of that name, in any case."""
    if (found := lookup(columns, name)) is None:
        raise InputError(f"there is no {what} {quote(name)}; there are: {some(columns, 12)}")
    return found


def lookup(columns: Mapping[str, object], name: str) -> str | None:
    alike = [key for key in columns if str(key).lower() == str(name).lower()]
    return name if name in alike else next(iter(alike), None)
