"""Where the data of a table may start, below its title and its header.

A header is known by its words, such as source and target. Any other row is skipped only when it is plainly
unlike those below, and each skipped row is noted.
"""

import re
from collections.abc import Collection
from itertools import islice
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..models.fields import quote
from .tables import HEAD, SAMPLE, Table, is_numeric, split
from .text import option
from .words import CLASS_WORDS, LETTERS, MISSING, NODE_WORDS, end_columns, word

_UNNAMED = re.compile(r"Unnamed: \d+(\.\d+)?|\.\.\.\d+")
"""What pandas and readr call a column of row numbers that they have read back."""


class Headed(NamedTuple):
    names: list[str]
    """The header's cells, if there is one."""
    body: Table
    notes: list[str]


def of_edges(table: Table, header: bool | None) -> list[Headed]:
    """One start; or two if a row could be an edge or a header, of which the first keeps that row."""
    rows = table.sample[:HEAD]
    for i, row in enumerate(rows):
        known = len(row) > 1 and (is_numeric(row[:2]) or _is_familiar(table, i))
        if (ends := end_columns(row)) and max(ends) < table.width:
            kept, named = _below(table, i), _below(table, i + 1, named=True)
            if header is not None:
                return [named if header else kept]
            has_number = any(is_numeric([cell]) for cell in row)
            if word(row[ends[0]]) == word(row[ends[1]]):  # The nodes themselves may be node1 and node2.
                is_data = has_number or (known and not _numbers_below(table, i, 2))
                return [kept if is_data or not len(named.body) else named]
            return [kept, named] if has_number or (known and _recurs(table, i, slice(2))) else [named]
        if known or (len(row) == table.width and is_numeric(row[:1])):
            break
    for i, row in enumerate(rows):
        is_edge = _is_edge(table, i)
        if is_edge is False and (header is None or len(row) != table.width):
            continue
        past = next((j for j in range(i + 1, len(rows)) if _is_edge(table, j) is not False), i + 1)
        if header and _is_set_apart(table, i) and _is_edge(table, i + 1) is None:
            raise InputError(
                f"line {table.lines[i + 1]} could be an edge, or a header below a title; "
                "delete the title, or else the blank line below the header"
            )
        if header is not None:
            return [_below(table, past if header else i)]
        if is_edge is None:
            return [_below(table, i), _below(table, past)]
        found = _below(table, i)
        if _numbers_columns(table, i) and table.delimiter != " ":
            advice = f"if it is a header, {option('header', True)} skips it"
            found.notes.append(f"line {table.lines[i]} was read as an edge: {quote(' '.join(row))}; {advice}")
        return [found]
    return [_below(table, len(rows))]


def of_labels(table: Table, nodes: Collection[str]) -> Headed:
    """A row that could be a label counts as one, so that a node which the graph lacks is reported."""
    rows, shapes = table.sample[:HEAD], set(map(_shape, islice(nodes, SAMPLE)))
    if (
        rows[1:] and _numbers_columns(table, 0) and table.delimiter != " "
    ):  # Either pandas' header, or a label.
        numbered = is_numeric([row[1] for row in table.sample if row[1:]])
        is_label = "0" in nodes and "0" not in table[1:].column(0) and numbered
        return _below(table, 0 if is_label else 1)
    top = next((i for i, row in enumerate(rows) if row[0] in nodes), len(rows))
    for i, row in reversed(list(enumerate(rows[:top]))):
        worded = len(row) >= max(2, table.width - 1) and set(map(word, row)) & (NODE_WORDS | CLASS_WORDS)
        data = _shape(row[0]) in shapes or any(cell in nodes or is_numeric([cell]) for cell in row)
        if worded and not data and not _recurs(table, i, slice(1, 2)):
            return _below(table, i + 1, named=True)
    for i, row in enumerate(rows[:top]):
        if not row[0] or _leaves_out_row_numbers(table, i):
            return _below(table, i + 1, named=True)
        unlike = not is_numeric(row[1:2]) and (shapes == {"0"} or _numbers_below(table, i, 1))
        fits = 2 <= len(row) <= max(2, table.width) and (not unlike or _recurs(table, i, slice(1, 2)))
        if fits or is_numeric(row[:1]):
            return _below(table, i)
    return _below(table, top)


def skipped(table: Table, start: int, header: bool = False) -> list[str]:
    """A note for each row above `start`, of which the last may be a header."""
    kinds = ["header" if header and i == start - 1 else "title" for i in range(start)]
    rows = zip(table.lines, kinds, table.sample, strict=False)
    return [f"line {line} was skipped as a {kind}: {quote(' '.join(row))}" for line, kind, row in rows]


def _below(table: Table, start: int, named: bool = False) -> Headed:
    """The row above `start` is the header if it is known by its words, or as wide as the data."""
    body, names = table[start:], table.sample[start - 1] if start else []
    # Above two columns of numbers, unknown words may as well be a title.
    numbered = start > 0 and _leaves_out_row_numbers(table, start - 1)
    numbered &= named or not _numbers_below(table, start - 1, 1)
    if not named and not numbered and len(names) != max(2, body.width):
        above = [comment for line, comment in table.comments if len(body) and line < body.lines[0]]
        names = split(above[-1].lstrip("#% \t"), table.delimiter) if above else []  # As SNAP has it.
        known = len(names) == body.width and end_columns(names)
        return Headed(names if known else [], body, skipped(table, start))
    if is_numeric(names):
        return Headed([], body, skipped(table, start, header=True))
    body = body[(body.cells != table.cells[start - 1]).any(axis=1)]  # Joined files repeat their header.
    names = ["" if _UNNAMED.fullmatch(name) else name for name in names]
    return Headed(["", *names] if numbered else names, body, skipped(table, start, header=True))


def _leaves_out_row_numbers(table: Table, i: int) -> bool:
    """Whether row `i` is one cell short of the rows below, which are numbered, as R writes a header."""
    row, body = table.sample[i], table[i + 1 :]
    return 1 < len(row) == body.width - 1 and body.numbers_rows(0)


def _is_edge(table: Table, i: int) -> bool | None:
    """Whether row `i` is an edge, when the rows above it are not. `None` is a doubt."""
    row = table.sample[i]
    numbers = [is_numeric([cell]) or cell in MISSING for cell in row]
    if len(row) == 1:  # It may count the nodes, or be one of them.
        return None if numbers[0] or _recurs(table, i, slice(2)) else False
    if not row[0]:  # pandas leaves its corner blank. Any other numbers are an edge that lacks an end.
        return all(numbers[1:]) and row[1:3] != ["0", "1"]
    if i + 1 == len(table):
        return True
    if _numbers_columns(table, i):
        return _is_edge_0_1(table)
    if not any(numbers) and _leaves_out_row_numbers(table, i):
        return False
    above_numbers = [not number and _numbers_below(table, i, j) for j, number in enumerate(numbers[:3])]
    if _is_familiar(table, i):
        letters = row[:2] in LETTERS or _are_stray_letters(table, i)
        return None if (letters and not any(numbers)) or any(above_numbers[2:]) else True
    if any(above_numbers) or (len(row) > table.width and not any(numbers[:3])):
        return None if len(row) == table.width and any(numbers) else False
    fits = any(numbers) and len(row) >= table.width and not _is_set_apart(table, i)
    return True if fits or all(numbers[:2]) else None


def _are_stray_letters(table: Table, i: int) -> bool:
    """Whether row `i` has two letters that no other row has, and the rows do not just pair off a, b, c, d."""
    names = [name for row in table.sample[i:] for name in row[:2]]
    pair_off = "".join(sorted(names)) in ascii_letters
    return set(names[:2]) <= set(ascii_letters) and not pair_off and not _recurs(table, i, slice(2))


def _numbers_columns(table: Table, i: int) -> bool:
    """Whether row `i` opens the file with 0,1 or 0,1,2, as pandas heads columns that have no names."""
    row = table.sample[i]
    return len(row) > 1 and table.lines[i] == 1 and row == list(map(str, range(len(row))))


def _is_edge_0_1(table: Table) -> bool | None:
    """Such a row is an edge only if the next goes on from it, with node 0, 1 or 2.

    Besides, spaces must part it, or it must start a path, or 0 and 1 must be nodes of other rows.
    """
    if _leaves_out_row_numbers(table, 0):
        return None
    if not any(is_numeric([name]) for row in table.sample[1:] for name in row[:2]):
        return None if table.delimiter == " " else False
    if not {"0", "1", "2"} & set(table.sample[1][:2]):
        return None
    both_recur = np.isin(table.cells[0, :2], table.cells[1:, :2]).all()
    is_edge = len(table.sample[0]) == 2 and (both_recur or table.is_walk(0))
    return True if is_edge or table.delimiter == " " else None


def _is_set_apart(table: Table, i: int) -> bool:
    """Whether a blank line follows row `i`, but not the next."""
    gaps = (np.diff(table.lines[i : i + 3]) > 1).tolist()
    return gaps == [True, False] and table.lines[i] + 1 not in dict(table.comments)


def _is_familiar(table: Table, i: int) -> bool:
    """Whether row `i` starts with words that later rows have too, or that most have with other digits."""
    row = table.sample[i]
    words = [name for name in row[:2] if not is_numeric([name])]
    shapes = set(map(_shape, words))
    alike = [_shape(name) in shapes for other in table.sample[i + 1 :] if other != row for name in other[:2]]
    return 3 * sum(alike) > len(alike) or (len(words) == 2 and _recurs(table, i, slice(2)))


def _shape(name: str) -> str:
    """What names such as n1 and n27, or a and b, have in common."""
    if len(name) == 1 and name.isalpha():
        return "A" if name.isupper() else "a"
    return re.sub(r"\d+", "0", name)


def _recurs(table: Table, i: int, columns: slice) -> bool:
    """Whether a text of row `i` comes again in those columns, in a later row that is not a copy."""
    later = table.cells[i + 1 :]
    shared = np.isin(later[:, columns], [code for code in table.cells[i, columns] if code]).any(axis=1)
    return bool((later[shared] != table.cells[i]).any())


def _numbers_below(table: Table, i: int, column: int) -> bool:
    """Judged where no title or header is: in the lower half of the rows below."""
    below = table.sample[i + 1 :]
    cells = [row[column] for row in below[len(below) // 2 :] if row[column:]]
    return bool(cells) and is_numeric(cells)
