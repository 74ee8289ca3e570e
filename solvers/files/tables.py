"""Delimited text as a table of cells, apart from its comments."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..limits import MAX_CELLS, MAX_COLUMNS
from ..models.fields import Ints, quote
from .cells import cut
from .text import NUMBER
from .words import NODE_WORDS, end_columns, word

DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}
HEAD = 20
"""A title and a header stand within this many rows."""
SAMPLE = 200
"""The rows from which a table's form is judged."""

_COMMENT = re.compile(r"\n[ \t]*+((?:[#%]|```)[^\n]*|[|: ]*+---[-|: ]*+$|sep=.$)", re.M)
"""Markdown's fences and rules, and Excel's line that names the delimiter, count as comments."""
_TRAILING = re.compile(r' # [^\n"#]*+$', re.M)
_TRAILING_IN_CELL = re.compile(r'(?:\t|(?<=\d) +)# [^\n"#]*+$', re.M)  # "Room # 5" is a name.
_UNTABBED = re.compile(r'^[^\t\n" ]++ [^\t\n"]*+$', re.M)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[,.]\d{3}")
_QUOTED = re.compile(r'"[^"]*"')
_DECIMAL_COMMA = re.compile(r"[^\s,;]+ +[^\s,;]+ +-?\d+,\d+")

Rows = NDArray[np.bool_] | np.bool_
"""A flag for each row, as NumPy types the result of `any`."""


@dataclass(frozen=True)
class Table:
    cells: NDArray[np.int32]
    """Positions in `texts`. Rows that are all empty are left out, as are such columns on the left."""
    texts: NDArray[Any]
    """Each distinct text once. The first is `None`, for an empty cell."""
    lines: Ints
    delimiter: str
    comments: Sequence[tuple[int, str]]

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, rows: slice | Rows) -> "Table":
        return replace(self, cells=self.cells[rows], lines=self.lines[rows])

    def column(self, j: int) -> list[Any]:
        column: list[Any] = self.texts[self.cells[:, j]].tolist()
        return column

    @cached_property
    def filled(self) -> list[int]:
        """The columns that hold anything."""
        return [j for j, column in enumerate(self.cells.T) if column.any()]

    @cached_property
    def sample(self) -> list[list[str]]:
        """The first rows, each up to its last cell that is filled."""
        rows = [[text or "" for text in row] for row in self.texts[self.cells[:SAMPLE]].tolist()]
        for row in rows:
            while not row[-1]:
                row.pop()
        return rows

    @cached_property
    def width(self) -> int:
        """The most usual number of cells in a row; of two such, the later."""
        return Counter(map(len, self.sample[::-1])).most_common(1)[0][0] if len(self) else 0

    def numbers_rows(self, j: int) -> bool:
        """Whether column `j` has a whole number of its own for each row."""
        cells = self[:SAMPLE].column(j)
        return all(cell and cell.isdecimal() for cell in cells) and len(set(cells)) == len(cells)

    def is_walk(self, j: int) -> bool:
        """Whether each row starts, in column `j`, where the one above it ends in the next column."""
        return bool((self.cells[1:, j] == self.cells[:-1, j + 1]).all())

    def numbers(self, codes: NDArray[np.int32]) -> list[Any]:
        """These cells, with points for their decimal commas unless a mark could separate thousands."""
        column: list[Any] = self.texts[codes].tolist()
        texts = list(filter(None, self.texts[np.bincount(codes).nonzero()[0]]))
        if "," not in "".join(texts) or not is_numeric(texts):
            return column
        commas, points = ([text for text in texts if mark in text] for mark in ",.")
        if any(map(_THOUSANDS.fullmatch, points)) or (
            all(map(_THOUSANDS.fullmatch, commas)) and (points or self.delimiter != ";")
        ):
            return column
        return [text and text.replace(",", ".") for text in column]

    def check_comments(self) -> None:
        """A row such as `#python,#rust` or `#N/A,7` must not vanish as a comment."""
        numbered = len(self) and is_numeric([row[0] for row in self.sample])
        for line, comment in self.comments:
            cells = split(comment[:1000], self.delimiter)
            if (
                re.match(r"#[A-Z/]+(0!|[!?]|/A)" if numbered else r"[#%]\w", comment)
                and len(cells) == (self.width or 2)
                and word(cells[0]) not in NODE_WORDS
            ):
                raise InputError(
                    f"line {line}: {quote(comment)} could be a comment, or a node whose name starts with "
                    f"{comment[0]}; put the name in double quotes, or a space after the {comment[0]}"
                )

    def refuse(self, rows: Rows, cause: str) -> None:
        """An error for the first of these rows, if there is one."""
        if rows.any():
            raise InputError(f"line {self.lines[rows.argmax()]}: {cause}")


def parse(text: str, delimiter: str | None = None) -> Table:
    text, comments = _without_comments(text)
    for mark in ";,":  # A mark that only ever closes a line parts nothing.
        if delimiter is None and mark in text and not re.search(rf"{mark}[{mark} \t]*+[^\n]", text):
            text = text.replace(mark, "")
    delimiter = _delimiter(text) if delimiter is None else DELIMITERS.get(delimiter, delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n\0' or not delimiter.isascii():
        raise InputError(f"delimiter: expected one ASCII character, or one of {', '.join(DELIMITERS)}")
    if delimiter == " ":
        text = text.replace("\t", " ").replace("\xa0", " ")
    if "#" in text:
        text = (_TRAILING if delimiter == " " else _TRAILING_IN_CELL).sub("", text)
    if delimiter == "\t" and " " in text:  # A line typed with spaces, among lines with tabs.
        text = _UNTABBED.sub(lambda line: "\t".join(line[0].split()), text)
    if len(text) > MAX_CELLS and text.count(delimiter) + text.count("\n") > MAX_CELLS:
        raise InputError(f"a table may have at most {MAX_CELLS:,} cells")

    texts, codes, widths, lines = cut(text, delimiter)
    width = int(widths.max(initial=2))
    if width > MAX_COLUMNS or width * len(widths) > MAX_CELLS:
        raise InputError(
            f"line {lines[widths.argmax()]}: it has {width:,} cells, "
            f"but a table may have at most {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
        )
    cells = np.zeros((len(widths), width), np.int32)
    cells[np.arange(width, dtype=np.int32) < widths[:, None]] = codes
    while cells.shape[1] > 2 and not cells[:, 0].any():
        cells = cells[:, 1:]
    distinct = np.fromiter(texts, object, len(texts))
    distinct[0] = None
    filled = cells[:, 0] > 0
    filled[~filled] = cells[~filled].any(axis=1)
    # A slice copies nothing, and will do if the empty rows are all at the top and the bottom.
    start = int(filled.argmax())
    block = slice(start, start + np.count_nonzero(filled))
    return Table(cells, distinct, lines, delimiter, comments)[block if filled[block].all() else filled]


def split(line: str, delimiter: str) -> list[str]:
    """Roughly the cells of one line, to judge what kind of line it is."""
    bare = _QUOTED.sub("q", line)
    return bare.split() if delimiter == " " else [cell.strip() for cell in bare.split(delimiter)]


def is_numeric(cells: Sequence[str]) -> bool:
    return all(map(NUMBER.fullmatch, cells))


def _without_comments(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The text with each comment's line left empty, and the comments by line."""
    last = max(map(text.rfind, ["#", "%", "`", "---", "sep="]))
    if last < 0:
        return text, []
    end = text.find("\n", last) + 1 or len(text)
    parts = _COMMENT.split("\n" + text[:end])
    lines = np.cumsum([part.count("\n") + 1 for part in parts[:-1:2]], dtype=int).tolist()
    return text.replace(text[:end], "\n".join(parts[::2])[1:], 1), list(zip(lines, parts[1::2], strict=True))


def _delimiter(text: str) -> str:
    """The first that splits most of the opening lines, or the last line of a file that is mostly title."""
    start = first.start() if (first := re.search(r"\S", text)) else 0  # `lstrip` would copy the text.
    lines = [line for line in text[start : start + 20_000].split("\n") if line.strip(" \t,;")][:SAMPLE]
    if not lines or _is_spaced(lines):
        return " "
    for delimiter in "\t;,|":
        rows = [row for line in lines if len(row := split(line, delimiter)) > 1]
        if 2 * len(rows) > len(lines) or (len(lines) <= HEAD and len(split(lines[-1], delimiter)) > 1):
            words = rows[-1][0].split()
            return " " if delimiter == "\t" and len(words) > 1 and is_numeric(words) else delimiter
    return " "


def _is_spaced(lines: list[str]) -> bool:
    """Whether spaces part the cells although these hold other marks, as a header or a decimal comma shows."""
    rows = [split(line, " ") for line in lines]
    return len(set(map(len, rows[len(rows) // 2 :]))) == 1 and (
        (
            not re.search(r"[\t;,|]", lines[0])
            and len(rows[0]) == len(rows[-1])
            and end_columns(rows[0]) is not None
        )
        or any(_DECIMAL_COMMA.fullmatch(line.strip()) for line in lines)
    )
