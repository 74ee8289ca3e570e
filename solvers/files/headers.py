"""Where the data of a table starts, below its title and its header.

A header is known by its words, such as source and target. Without one, a row is skipped only when it is
plainly unlike those below. Each skipped row is noted, and a doubt is an error.
"""

import re
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..models.fields import quote
from .tables import HEAD, SAMPLE, Table, is_numeric, split
from .text import option
from .words import CLASS_WORDS, NODE_WORDS, end_columns, word


class Headed(NamedTuple):
    names: list[str]
    """The header's cells, if there is one."""
    body: Table
    notes: list[str]


def of_edges(table: Table, header: bool | None) -> Headed:
    if header is False:
        return Headed([], table, [])
    start = _past_named_ends(table, header)
    found = _split(table, start or _first_edge(table, header), bool(start))
    if found.names or not len(found.body):
        return found
    first = found.body.sample[0]
    if not any(is_numeric([cell]) for cell in first) and not _familiar(found.body, 0):
        found.notes.append(
            f"line {found.body.lines[0]} was read as an edge: {quote(' '.join(first))}; "
            f"if it is a header, {option('header', True)} skips it"
        )
    # SNAP has its header in a comment.
    above = [comment for line, comment in table.comments if line < found.body.lines[0]]
    names = split(above[-1].lstrip("#% \t"), table.delimiter) if above else []
    return found._replace(names=names) if len(names) == found.body.width and end_columns(names) else found


def of_labels(table: Table, nodes: Collection[str]) -> Headed:
    """A row that could be a label counts as one, so that a node which the graph lacks is reported."""
    rows, stems = table.sample[:HEAD], set(map(word, islice(nodes, SAMPLE)))
    top = next((i for i, row in enumerate(rows) if row[0] in nodes), len(rows))
    for i in reversed(range(top)):
        if (
            len(rows[i]) >= max(2, table.width - 1)
            and set(map(word, rows[i])) & (NODE_WORDS | CLASS_WORDS)
            and word(rows[i][0]) not in stems - {""}
            and not any(cell in nodes or is_numeric([cell]) for cell in rows[i])
            and not _recurs(table, i, slice(1, 2))
        ):
            return _split(table, i + 1, True)
    for i, row in enumerate(rows[:top]):
        odd = not is_numeric(row[1:2]) and (stems == {""} or _numbers_below(table, i, slice(1, 2)))
        fits = 2 <= len(row) <= max(2, table.width) and (not odd or _recurs(table, i, slice(1, 2)))
        if fits or is_numeric(row[:1]):
            return _split(table, i, False)
    return _split(table, top, False)


def _split(table: Table, start: int, named: bool) -> Headed:
    """The row above `start` is the header if it is known by its words, or as wide as the data."""
    body, names = table[start:], table.sample[start - 1] if start else []
    if not named and len(names) != max(2, body.width):
        names = []
    notes = [
        f"line {line} was skipped as a {'header' if row is names else 'title'}: {quote(' '.join(row))}"
        for line, row in zip(table.lines[:start], table.sample, strict=False)
    ]
    if names:  # Files that were joined repeat their header.
        body = body[(body.cells != table.cells[start - 1]).any(axis=1)]
        if len(names) + 1 == body.width and body.column(0) == list(map(str, range(1, len(body) + 1))):
            names = ["", *names]  # R numbers the rows, and gives that column no name.
    _check_comments(body)
    return Headed(names, body, notes)


def _past_named_ends(table: Table, header: bool | None) -> int:
    """The row after a header that names the two ends, or 0."""
    for i, row in enumerate(table.sample[:HEAD]):
        if (ends := end_columns(row)) and max(ends) < table.width:
            if word(row[ends[0]]) == word(row[ends[1]]):  # The nodes themselves may be node1 and node2.
                return i + 1 if header or not _familiar(table, i) else 0
            if not header and _recurs(table, i, slice(2)):
                raise _unclear(table, i)
            return i + 1
        if len(row) > 1 and (is_numeric(row[:2]) or _familiar(table, i)):
            break
    return 0


def _first_edge(table: Table, header: bool | None) -> int:
    for i, row in enumerate(table.sample[:HEAD]):
        verdict = _is_edge(table, i)
        if header and (verdict is not False or len(row) == table.width):
            return i + 1
        if verdict is None:
            raise _unclear(table, i)
        if verdict:
            return i
    return min(len(table), HEAD)


def _is_edge(table: Table, i: int) -> bool | None:
    """Whether row `i` is an edge, when the rows above it are not. `None` is a doubt."""
    row, below = table.sample[i], len(table) - i - 1
    numbers = sum(is_numeric([cell]) for cell in row[:2])
    if len(row) == 1:  # It may count the nodes, or be one of them.
        return None if numbers or _recurs(table, i, slice(2)) else False
    if numbers == 2:  # It may count the nodes and the edges.
        counts = row[1:] == [str(below)] and below >= 10 and table.cells[i, 1] not in table.cells[i + 1 :, :2]
        return None if counts else True
    if not row[0]:
        return False
    if not below or _familiar(table, i):
        return True
    if _numbers_below(table, i, slice(2)):
        if len(row) != table.width or not any(is_numeric([cell]) for cell in row):
            return False
        return True if numbers and below < HEAD else None
    if len(row) < table.width:
        return None
    if not is_numeric(row[2:3]) and (len(row) > table.width or _numbers_below(table, i, slice(2, 3))):
        return False
    if any(is_numeric([cell]) for cell in row):
        return True
    if len(row[0]) == len(row[1]) == 1:  # Such as u v, which is an edge among other letters.
        letters = any(len(name) == 1 and name.isalpha() for other in table.sample[i + 1 :] for name in other)
        return True if letters else None
    # Two words that no other row has may be a header, unless most edges stand alone like that.
    ends = table.cells[i + 1 :, :2]
    usual = 2 * (np.bincount(ends.ravel())[ends] == 1).all(axis=1).sum() > len(ends)
    return True if usual and word(row[0]) not in NODE_WORDS else None


def _familiar(table: Table, i: int) -> bool:
    """Whether row `i` starts with a word that later rows have too, or have with other digits."""
    row = table.sample[i]
    stems = {word(name) for other in table.sample[i + 1 :] if other != row for name in other[:2]} - {""}
    return any(word(name) in stems for name in row[:2]) or (
        not any(is_numeric([name]) for name in row[:2]) and _recurs(table, i, slice(2))
    )


def _recurs(table: Table, i: int, columns: slice) -> bool:
    """Whether a text of row `i` comes again in those columns, in a later row that is not a copy."""
    later = table.cells[i + 1 :]
    shared = np.isin(later[:, columns], [code for code in table.cells[i, columns] if code]).any(axis=1)
    return bool((later[shared] != table.cells[i]).any())


def _numbers_below(table: Table, i: int, columns: slice) -> bool:
    """Judged where no title or header is: in the lower half of the rows below."""
    below = table.sample[i + 1 :]
    cells = [cell for row in below[len(below) // 2 :] for cell in row[columns]]
    return bool(cells) and is_numeric(cells)


def _check_comments(body: Table) -> None:
    """A row such as `#python,#rust` or `#N/A,7` must not vanish as a comment."""
    numbered = len(body) and is_numeric([row[0] for row in body.sample])
    for line, comment in body.comments:
        cells = split(comment[:1000], body.delimiter)
        if (
            re.match(r"#[A-Z/]+(0!|[!?]|/A)" if numbered else r"[#%]\w", comment)
            and len(cells) == (body.width or 2)
            and word(cells[0]) not in NODE_WORDS
        ):
            raise InputError(
                f"line {line}: {quote(comment)} could be a comment, or a node whose name starts with "
                f"{comment[0]}; put the name in double quotes, or a space after the {comment[0]}"
            )


def _unclear(table: Table, i: int) -> InputError:
    return InputError(
        f"line {table.lines[i]}: {quote(' '.join(table.sample[i]))} could be a header or a title, "
        f"or data; {option('header', True)} skips it, and {option('header', False)} keeps it"
    )
