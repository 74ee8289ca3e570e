"""The Biq Mac format: the numbers of nodes and edges, then each edge, with or without a weight."""

from dataclasses import replace

import numpy as np

from ...errors import InputError
from ..headers import skipped
from ..listing import Listing
from ..tables import HEAD, Table, is_numeric
from . import numbered
from .readings import Fit, Layout, Reading


def readings(table: Table, layout: Layout, asked: bool) -> list[Reading]:
    start = next((i for i, row in enumerate(table.sample[:HEAD]) if is_numeric(row[:1])), 0)
    if any(len(row) > 1 and is_numeric(row[1:]) for row in table.sample[:start]):
        start = 0
    notes, table = skipped(table, start), table[start:]
    if not asked and (layout.header is not None or not _resembles(table)):
        return []
    what = f"an edge list whose line {table.lines[0]} counts the nodes and edges"
    return [Reading(what, {"format": "biqmac"}, Fit.CONFIRMED, lambda: replace(_read(table), notes=notes))]


def _counts(row: list[str]) -> list[str]:
    """The row as two counts, or nothing. Matrix Market without its banner gives the nodes twice."""
    counts = row[1:] if len(row) == 3 and row[0] == row[1] else row
    return counts if len(counts) == 2 and all(c.isdecimal() and len(c) < 19 for c in counts) else []


def _resembles(table: Table) -> bool:
    """Whether the first row bounds the nodes, and counts the edges or is too short to be one."""
    counts, body = _counts(table.sample[0]), table[1:]
    if not counts or body.width not in (2, 3):
        return False
    nodes, edges = map(int, counts)
    if edges != len(body) and len(table.sample[0]) >= body.width:
        return False
    return all(end.isdecimal() and len(end) < 19 and int(end) <= nodes for r in body.sample for end in r[:2])


def _read(table: Table) -> Listing:
    counts, line, body = _counts(table.sample[0]), int(table.lines[0]), table[1:]
    if not counts:
        raise InputError(f"line {line}: expected the numbers of nodes and edges")
    n = numbered.node_count(counts[0], line)
    numbered.expect(len(body), counts[1], "edges", line)
    has_zero = np.isin(body.cells[:, :2], np.flatnonzero(body.texts == "0")).any()
    return numbered.edges(body, n, first=0 if has_zero else 1)
