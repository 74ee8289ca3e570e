"""Delimited text as a table of cells, apart from its comments, title and header."""

import csv
import io
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..limits import MAX_CELLS, MAX_COLUMNS
from ..models.fields import Ints, quote
from .text import NUMBER, option

DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}
HEAD = 20
"""A title and a header stand within this many rows."""

_COMMENT = re.compile(r"\n[ \t]*([#%][^\n]*)")
_TRAILING_COMMENT = re.compile(r"[ \t]#[ \t][^\n\"]*(?=\n|\Z)")
_QUOTED = re.compile(r'"[^"]*"')
_SPACED = re.compile(r"[^\s,;]+\s+[^\s,;]+\s+-?\d+,\d+")


@dataclass(frozen=True)
class Table:
    cells: NDArray[np.int32]
    """Positions in `texts`. Rows that are all empty are left out."""
    texts: NDArray[Any]
    """Each distinct text once, without the spaces around it. The first is `None`, for an empty cell."""
    lines: Ints
    delimiter: str
    comments: Sequence[tuple[int, str]]

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, rows: slice | NDArray[np.bool_]) -> "Table":
        return replace(self, cells=self.cells[rows], lines=self.lines[rows])

    def column(self, j: int) -> list[Any]:
        return list(self.texts[self.cells[:, j]].tolist())

    @cached_property
    def sample(self) -> list[list[str]]:
        """The first rows, each up to its last cell that is filled."""
        rows = self.cells[: 10 * HEAD]
        return [[text or "" for text in self.texts[np.trim_zeros(row, "b")]] for row in rows]

    @cached_property
    def width(self) -> int:
        """The most usual number of cells in a row; of two such, the later."""
        return Counter(map(len, self.sample[::-1])).most_common(1)[0][0] if len(self) else 0

    def recurs(self, i: int, columns: slice) -> bool:
        """Whether a text of row `i` comes again in those columns, in a later row that is not a copy."""
        later = self.cells[i + 1 :]
        shared = np.isin(later[:, columns], [code for code in self.cells[i, columns] if code]).any(axis=1)
        return bool((later[shared] != self.cells[i]).any())


def parse(text: str, delimiter: str | None = None) -> Table:
    comments: list[tuple[int, str]] = []
    if "#" in text or "%" in text:
        text, comments = _without_comments(text)
    delimiter = _delimiter(text) if delimiter is None else DELIMITERS.get(delimiter, delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(f"delimiter: expected one character, or one of {', '.join(DELIMITERS)}")
    if delimiter == " ":
        text = text.replace("\t", " ").replace("\xa0", " ")
    if "#" in text and delimiter in " \t":
        text = _TRAILING_COMMENT.sub("", text)

    index: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    widths, lines = array("q"), array("q")
    codes = np.fromiter(
        map(index.__getitem__, chain.from_iterable(_rows(text, delimiter, widths, lines))), np.int32
    )
    texts = list(map(str.strip, index))
    if texts != list(index):
        index = defaultdict(count().__next__)
        codes = np.fromiter(map(index.__getitem__, texts), np.int32)[codes]
    width = max(int(np.max(widths, initial=0)), 2)
    if width > MAX_COLUMNS or width * len(widths) > MAX_CELLS:
        raise InputError(
            f"line {lines[widths.index(width)]}: it has {width:,} cells, "
            f"but a table may have at most {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
        )
    cells = np.zeros((len(widths), width), np.int32)
    cells[np.arange(width) < np.asarray(widths)[:, None]] = codes
    table = Table(cells, np.array([None, *list(index)[1:]], object), np.asarray(lines), delimiter, comments)
    return table[cells.any(axis=1)]


def split(line: str, delimiter: str) -> list[str]:
    """Roughly the cells of one line, to judge what kind of line it is."""
    bare = _QUOTED.sub("q", line)
    return bare.split() if delimiter == " " else [cell.strip() for cell in bare.split(delimiter)]


def _rows(text: str, delimiter: str, widths: "array[int]", lines: "array[int]") -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if len(row) == 1 and delimiter == "\t":
                row = row[0].split()  # A line typed with spaces, among lines with tabs.
            widths.append(len(row))
            lines.append(line)
            line = reader.line_num + 1
            yield row
    except csv.Error:
        limit = csv.field_size_limit()
        raise InputError(
            f"line {line}: a cell has over {limit:,} characters; is a quote left open?"
        ) from None


def _without_comments(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The text with each comment's line left empty, and the comments by line."""
    parts = _COMMENT.split("\n" + text)
    lines = np.cumsum([part.count("\n") + 1 for part in parts[:-1:2]], dtype=int).tolist()
    return "\n".join(parts[::2])[1:], list(zip(lines, parts[1::2], strict=True))


def _delimiter(text: str) -> str:
    """The first that splits most of the opening lines, unless what it leaves is numbers and spaces."""
    lines = [line for line in text.lstrip()[:20_000].split("\n") if line.strip(" \t,;")][:200]
    if 2 * sum(bool(_SPACED.fullmatch(line.strip())) for line in lines) >= len(lines):
        return " "
    for delimiter in "\t;,|":
        rows = [row for line in lines if len(row := split(line, delimiter)) > 1]
        if 2 * len(rows) > len(lines) or (
            rows and len(lines) <= HEAD and delimiter in _QUOTED.sub("", lines[-1])
        ):
            spaced = delimiter == "\t" and " " in rows[-1][0] and is_numeric(rows[-1][0].split())
            return " " if spaced else delimiter
    return " "


def is_numeric(cells: Sequence[str]) -> bool:
    return all(map(NUMBER.fullmatch, cells))


def word(cell: str) -> str:
    """A column's name, without case, digits or punctuation."""
    return re.sub(r"[\W\d_]+", "", cell.lower())


def below_head(
    table: Table, header: bool | None, is_data: Callable[[int], bool], notes: list[str]
) -> tuple[list[str], Table]:
    """The header's cells, if there is one, and the rows below it."""
    start, names = 0, []
    if header is not False:
        start = next((i for i in range(min(len(table), HEAD)) if is_data(i)), min(len(table), HEAD))
        if header and start < len(table) and (not start or len(table.sample[start - 1]) < table.width):
            start += 1
        if start and len(table.sample[start - 1]) > 1:
            names = table.sample[start - 1]
    for line, row in zip(table.lines[:start], table.sample, strict=False):
        notes.append(
            f"line {line} was skipped as a {'header' if row is names else 'title'}: {quote(' '.join(row))}"
        )
    body = table[start:]
    if names:  # Files that were joined repeat their header.
        body = body[(body.cells != table.cells[start - 1]).any(axis=1)]
    _check_comments(body)
    return names, body


def _check_comments(table: Table) -> None:
    if len(table) and is_numeric([row[0] for row in table.sample]):
        return
    for line, comment in table.comments:
        cells = split(comment, table.delimiter)
        if (
            re.match(r".\w", comment)
            and len(cells) == (table.width or 2)
            and word(cells[0]) not in NODE_WORDS
        ):
            raise InputError(
                f"line {line}: {quote(comment)} could be a comment, or a node whose name starts with "
                f"{comment[0]}; put the name in double quotes, or a space after the {comment[0]}"
            )


def unclear(table: Table, i: int, kinds: str) -> InputError:
    return InputError(
        f"line {table.lines[i]}: {quote(' '.join(table.sample[i]))} could be {kinds}; "
        f"{option('header', True)} skips it, and {option('header', False)} keeps it"
    )


_ENDS = (
    "source target, from to, src dst, src dest, src tgt, src trg, source destination, origin destination, "
    "start end, tail head, sender receiver, sender recipient, ego alter, citing cited, parent child"
)
END_WORDS = [tuple(pair.split()) for pair in _ENDS.split(",")]
"""What headers call the two ends of an edge."""
_NODES = "node id nodeid vertex vertexid name user userid person member actor gene protein author paper index"
NODE_WORDS = {*_NODES.split(), *chain.from_iterable(END_WORDS), "fromnodeid"}
