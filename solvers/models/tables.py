"""Tables of exact costs. A thousand classes make a million entries, but usually few distinct objects."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..clock import check_time
from .energy import Table
from .fields import Ints

SMALL = 256
"""So many entries take no time to speak of."""


def shared(table: Table) -> tuple[Table, Ints]:
    """The distinct objects, and each entry's place among them."""
    first, places = _distinct(np.fromiter(map(id, table.flat), np.uint64, table.size))
    return table.flat[first], places.reshape(table.shape)


def each(function: Callable[..., object], *tables: Table) -> Table:
    """A function of the tables' entries, broadcast. On large tables it sees each set of objects only once."""
    apply = np.frompyfunc(function, len(tables), 1)
    if np.broadcast(*tables).size <= SMALL:
        return np.asarray(apply(*tables))
    codes: Any = 0
    for table in tables:
        check_time()
        codes = codes * table.size + shared(table)[1]
    first, places = _distinct(codes.ravel())
    arguments = [np.broadcast_to(table, codes.shape).flat[first] for table in tables]
    values = np.empty(len(first), object)
    for start in range(0, len(first), SMALL):
        check_time()
        values[start : start + SMALL] = apply(*(column[start : start + SMALL] for column in arguments))
    return values[places].reshape(codes.shape)


def _distinct(keys: Table) -> tuple[Ints, Ints]:
    """A position of each distinct key, and each key's place among those. `np.unique` finds these slowly."""
    distinct = np.unique(keys)
    places, positions = np.searchsorted(distinct, keys), np.empty(len(distinct), np.int64)
    positions[places] = np.arange(len(keys))
    return positions, places
