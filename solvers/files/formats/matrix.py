"""Matrices as text, with or without names: adjacency matrices, and two-mode tables."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...models.fields import quote
from ..headers import skipped
from ..listing import Listing, positions
from ..tables import HEAD, Table, is_numeric
from ..text import ZERO, option, some
from ..words import MISSING, NODE_WORDS, end_columns, word
from . import numbered
from .readings import Fit, Layout, Reading

_TRUTHS = {"true": "1", "false": "0"}


class _Grid(NamedTuple):
    """A table parted into the names of its columns, those of its rows, and its entries."""

    top: list[str]
    side: list[str]
    entries: NDArray[np.int32]
    body: Table
    notes: list[str]


def square_readings(table: Table, layout: Layout, asked: bool) -> list[Reading]:
    fits = [
        (grid, fit or Fit.PARTIAL)
        for grid in _squares(table)
        if layout.header in (None, bool(grid.top)) and ((fit := _fit(grid)) or asked)
    ]
    if _is_loose_triangle(table, named=any(grid.top and fit is Fit.CONFIRMED for grid, fit in fits)):
        advice = (
            "it looks like one triangle of an adjacency matrix; fill it up with zeros to a square that has "
            f"the diagonal, or for a node and its neighbours on each line pass {option('format', 'adjlist')}"
        )
        return [Reading("a matrix", {"format": "matrix"}, Fit.CONFIRMED, partial(_refuse, advice))]
    if asked and not fits:
        raise InputError(
            f"an adjacency matrix is square, but this table has {len(table):,} rows of {table.width:,} cells"
        )
    if not asked and all(fit is not Fit.CONFIRMED for _, fit in fits) and (flaw := _flaw(table)):
        if fits:
            flaw += f", or pass {option('format', 'matrix')} to go by the rows' names"
        return [Reading("an adjacency matrix", {"format": "matrix"}, Fit.CONFIRMED, partial(_refuse, flaw))]
    return [
        Reading(
            "an adjacency matrix" + (" with a header" if grid.top else ""),
            {"format": "matrix"} | ({"header": bool(grid.top)} if len(fits) > 1 else {}),
            fit if fit is Fit.CONFIRMED or not asked else Fit.PARTIAL,
            partial(_read_square, grid),
        )
        for grid, fit in fits
    ]


def _is_loose_triangle(table: Table, named: bool) -> bool:
    """Whether each row of numbers has one more than the last, or each has one fewer.

    A header that names the columns places the entries, unless the rows have slid to the left.
    """
    rows = table.sample[1:] if len(table) > 3 else table.sample  # The first may be a header.
    if named and (len(rows[0]) < len(rows[-1]) or not all(map(all, rows))):
        return False
    steps = set(np.diff([sum(map(bool, row)) for row in rows]).tolist())
    return len(rows) > 2 and steps in ({1}, {-1}) and all(_are_entries(row[1:]) for row in rows)


def _flaw(table: Table) -> str | None:
    """What is wrong with a table of numbers whose header names its rows, if it is one. It is no edge list."""
    for i, top in enumerate(table.sample[:HEAD]):
        below = table.sample[i + 1 :]
        names = {name.casefold() for name in top if not _are_entries([name])}
        if len(names) < max(3, len(top) - 1) or _heads_edges(top):
            continue
        cells = [cell for row in below[:HEAD] for cell in row]
        words = [cell for cell in cells if not _are_entries([cell])]
        if 2 * len(words) < len(cells) and len(names & set(map(str.casefold, words))) > 2:
            strays = set(filter(None, top[1:])) ^ set(table[i + 1 :].column(0)) - {top[0]}
            return (
                f"line {table.lines[i]} looks like the header of an adjacency matrix, but it and the first "
                f"column differ in {some(sorted(map(str, strays)), 3)}; give both the same names, once each"
            )
    return None


def _refuse(message: str) -> Listing:
    raise InputError(message)


def _squares(table: Table) -> Iterator[_Grid]:
    if len(table) > table.cells.shape[1] + HEAD:
        return
    first = _first_numbers(table)
    below_words = first > 0 and len(table.sample[first - 1]) >= table.width - 1 > 1
    for start in range(first, min(first + (1 if below_words else 2), len(table))):  # A header may be numbers.
        body, above = table[start:], table.sample[start - 1] if start else []
        n, width = len(body), body.filled[-1] + 1
        if len(above) == n + 1 > width and (not above[0] or (width > 1 and above[1:] == body.column(0))):
            width = n + 1  # The last columns are blank.
        if n < 2 or width not in (n, n + 1):
            continue
        side = body.column(0) if width > n else []
        top = above[-n:] if len(above) in (n, width) else []
        if top in (
            [f"{letter}{name}" for name in side] for letter in "VX"
        ):  # R's names for numbered columns.
            top = side
        if len(set(top)) < len(top) or len(set(side)) < len(side) or not all(top + side):
            continue
        if start == first or _is_numbered_header(above, top, side):
            notes = skipped(table, start - 1 if top else start)
            yield _Grid(top, side, body.cells[:, width - n : width], body, notes)


def _is_numbered_header(row: list[str], top: list[str], side: list[str]) -> bool:
    """The first row of a symmetric matrix equals its first column too, but it seldom counts the nodes."""
    if not "".join(top).isdecimal() or (side and set(side) != set(top)):
        return False
    counts = any(top == [str(first + i) for i in range(len(top))] for first in (0, 1))
    return counts or len(row) == len(top) or not is_numeric(row[:1])


def _fit(grid: _Grid) -> Fit | None:
    """A few edges make a square of numbers too, so a small square must look like an adjacency matrix."""
    n, texts, entries = len(grid.entries), grid.body.texts, grid.entries
    used = texts[np.unique(entries)]
    if grid.top and set(grid.top) == set(grid.side) and (n > 3 or not is_numeric(grid.top)):
        return Fit.CONFIRMED if _are_entries(set(used) & set(grid.top)) else None
    blanks_are_zeros = grid.top and grid.body.delimiter != " "
    if not _are_entries(used) or not (entries.all() or blanks_are_zeros):
        return None
    if grid.top and grid.side and set(grid.top) != set(grid.side):
        return Fit.POSSIBLE if n > 3 and not _heads_edges(grid.top) else None
    diagonal = set(texts[entries.diagonal()])
    symmetric = (entries == entries.T).all() and (n > 3 or len(diagonal) == 1)
    if all(map(_is_zero, diagonal)) or (n > 2 and (symmetric or _are_bits(used))):
        return Fit.CONFIRMED
    if grid.top and not grid.side and (_heads_edges(grid.top) or (n < 4 and is_numeric(grid.top))):
        return None
    named = grid.top and grid.side
    odd_names = any(re.search("[.,]", text or "") for text in texts[entries[:, :2]].flat)  # Such as 0.5.
    if n == 2 and not grid.top and not grid.side:  # Two edges seldom make a loop at their shared node.
        loop = entries[0, 1] == entries[1, 0] and entries[0, 1] in entries.diagonal()
        return Fit.POSSIBLE if odd_names or loop or _are_bits(used) else None
    if n == 3:  # Three edges seldom have a loop, a weight of 0, nine different numbers, or symmetry.
        odd = (entries[:, 0] == entries[:, 1]).any() or any(map(_is_zero, texts[entries[:, 2]]))
        return (
            Fit.POSSIBLE
            if named or odd or odd_names or len(used) == 9 or (entries == entries.T).all()
            else None
        )
    return Fit.POSSIBLE if n > 3 else None


def _read_square(grid: _Grid) -> Listing:
    entries, n = grid.entries, len(grid.entries)
    if grid.top and set(grid.top) == set(grid.side):
        entries = entries[:, list(map(positions(grid.top).__getitem__, grid.side))]
    entries = entries.copy()
    marked = [i for i, text in enumerate(grid.body.texts[entries.diagonal()]) if text in MISSING]
    entries[marked, marked] = 0
    symmetric = (entries == entries.T).all()
    names = grid.side or grid.top or numbered.Names(n)
    found = _listing(grid, np.triu(entries) if symmetric else entries, names)
    found.arcs = 0 if symmetric else len(found.ends)
    if not grid.side and not grid.top:
        found.notes.append(f"the matrix has no names, so its nodes are 1 to {n:,}")
    return found


def two_mode_readings(table: Table, layout: Layout, asked: bool) -> list[Reading]:
    first = _first_numbers(table)
    numbered_header = not table.sample[first][0] or (layout.header and not first)
    start = first + 1 if numbered_header and layout.header is not False else first
    body, above = table[start:], table.sample[start - 1] if start and layout.header is not False else []
    if not asked and (len(body) < 2 or _heads_edges(above) or not _resembles_two_mode(body)):
        return []
    what = "a two-mode table, whose rows and columns are different nodes"
    fit = Fit.WHOLE if asked else Fit.POSSIBLE
    return [Reading(what, {"format": "twomode"}, fit, lambda: _read_two_mode(table, start, above))]


def _resembles_two_mode(body: Table) -> bool:
    """Numbers beside names that do not repeat, or too many columns or zeros for an edge list."""
    firsts, rest = [row[0] for row in body.sample], [cell for row in body.sample for cell in row[1:]]
    width = max(map(len, body.sample))
    inner = [cell for row in body.sample for cell in row[1 : max(3, width - 1)]]  # A remark may close a row.
    if width < 3 or 10 * sum(not _are_entries([cell]) for cell in inner) > len(inner):
        return False
    if not any(_are_entries([name]) for name in firsts):
        return width > 4 or len(np.unique(body.cells[:, 0])) == len(body)
    if width == 3:
        return len(body) > 2 and _are_bits(firsts + rest)
    return (
        3 * sum(map(_is_zero, rest)) > len(rest) or _are_bits(rest) or (width > 4 and len(body) < 4 * width)
    )


def _read_two_mode(table: Table, start: int, above: list[str]) -> Listing:
    body = table[start:]
    if not len(body):
        raise InputError("it lists no edges")
    width = body.filled[-1] + 1
    top = above if len(above) >= width - 1 else []
    corner = bool(top) and (len(top) < width or not top[0] or word(top[0]) in NODE_WORDS)
    side = body.column(0) if corner or not _are_entries(body.column(0)) else []
    entries = body.cells[:, 1 if side else 0 : max(width, len(top))]
    top, m = top[-entries.shape[1] :], len(body)
    if body.delimiter == " ":
        body.refuse(~entries.all(axis=1), "it has fewer cells than other lines")
    if not all(side + top):
        raise InputError("a row or a column has no name")
    if totals := {"Total", "total", "TOTAL", "Sum", "All"}.intersection(side[-1:] + top[-1:]):
        raise InputError(f"{quote(min(totals))} may hold sums; remove it, or rename it if it is a node")
    shared = set(side) & set(top)
    if not is_numeric(list(shared)):
        raise InputError(f"{quote(min(shared))} names a row and a column, but the two modes share no node")
    rows = side if side and not shared else [f"row {name}" for name in side or range(1, m + 1)]
    numbers = top or range(1, entries.shape[1] + 1)
    columns = top if top and not shared else [f"column {name}" for name in numbers]
    grid = _Grid(top, side, entries, body, skipped(table, start - 1 if top else start))
    found = _listing(grid, entries, list(map(str, positions(rows + columns))))
    found.ends[:, 1] += m
    found.node_columns = {"mode": ["1"] * m + ["2"] * len(columns)}
    return found


def _listing(grid: _Grid, entries: NDArray[np.int32], names: Sequence[str]) -> Listing:
    """An edge for each entry that is not 0."""
    body, is_edge = grid.body, np.zeros(len(grid.body.texts), bool)
    for code in np.unique(entries):
        text = body.texts[code]
        is_edge[code] = not _is_zero(text)
        if text in MISSING or not _are_entries([text]):
            rows = (entries == code).any(axis=1)
            body.refuse(rows, f"expected a number, or 0 for no edge; got {quote(text)}")
    u, v = is_edge[entries].nonzero()
    weights = [_TRUTHS.get(text.lower(), text) for text in body.numbers(entries[u, v])]
    return Listing(names, np.column_stack([u, v]), {"weight": weights}, lines=body.lines[u], notes=grid.notes)


def _heads_edges(header: list[str]) -> bool:
    return end_columns(header) is not None or "weight" in map(word, header)


def _first_numbers(table: Table) -> int:
    """The first row of entries. Below a header it may have a stray word, or be blank but for its name."""
    rows = table.sample[:HEAD]
    for i, (name, *rest) in enumerate(rows):
        words = sum(not _are_entries([cell]) for cell in rest)
        below_header = i > 0 and len(rows[i - 1]) >= len(rest) == table.width - 1
        if 2 * words < len(rest) and (not words or below_header):
            return i
        if not rest and i and name in rows[i - 1][1:]:
            return i
    return 0


def _are_entries(texts: Iterable[str | None]) -> bool:
    return all(not t or is_numeric([t]) or t in MISSING or t.lower() in _TRUTHS for t in texts)


def _is_zero(text: str | None) -> bool:
    return not text or bool(ZERO.fullmatch(text)) or text.lower() == "false"


def _are_bits(texts: Iterable[str]) -> bool:
    return all(_is_zero(text) or re.fullmatch(r"(?i)1([.,]0*)?(e\+0+)?|true", text) for text in texts)
