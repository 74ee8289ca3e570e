"""Adjacency lists: a node and its neighbours on each line. A weighted edge list can look the same."""

import numpy as np
from numpy.typing import NDArray

from ..listing import Listing
from ..tables import Table
from ..text import alike
from . import edgelist
from .readings import Fit, Layout, Reading


def readings(table: Table, layout: Layout, asked: bool) -> list[Reading]:
    if not asked and (layout.header is not None or not _resembles(table)):
        return []
    what = "an adjacency list, with a node and its neighbours on each line"
    body = table[1:] if layout.header else table
    return [Reading(what, {"format": "adjlist"}, Fit.WHOLE if asked else Fit.POSSIBLE, lambda: _read(body))]


def _resembles(table: Table) -> bool:
    """Whether each node has one line, and the lines differ in length or list each edge at both ends."""
    heads, rest = table.cells[:, 0], table.cells[:, 1:]
    if not rest.any() or (table.filled[-1] < 2 and rest[:, 0].all()):
        return False
    lines = np.bincount(heads, minlength=len(table.texts))
    if lines[0] or lines.max() > 1 or not lines[rest[rest > 0]].all():
        return False
    pairs = _pairs(table).tolist()
    arcs = set(map(tuple, pairs))
    return len(set(np.count_nonzero(rest, axis=1))) > 1 or arcs == {(v, u) for u, v in pairs if u != v}


def _pairs(table: Table) -> NDArray[np.int32]:
    rows, columns = table.cells[:, 1:].nonzero()
    return np.column_stack([table.cells[rows, 0], table.cells[rows, columns + 1]])


def _read(table: Table) -> Listing:
    table.refuse(table.cells[:, 0] == 0, "it has neighbours but no node")
    heads = table.cells[:, [0, 0]]
    nodes, ends = edgelist.numbered_ends(table, np.concatenate([heads, _pairs(table)]))
    return Listing(nodes, ends[len(heads) :], notes=alike(nodes, "nodes"))
