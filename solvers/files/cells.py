"""Delimited text cut into cells, with each distinct text held once."""

import csv
import io
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..models.fields import Ints

_MASKS = np.array([256**size - 1 for size in range(9)], "<u8")
_LONG = np.uint64(0xFF << 56)  # No UTF-8 text holds this byte.


class Cells(NamedTuple):
    texts: list[str]
    """The first is the empty one."""
    codes: NDArray[np.int32]
    """A position in `texts` for each cell, row after row."""
    widths: Ints
    lines: Ints


def cut(text: str, delimiter: str) -> Cells:
    """A run of spaces is one delimiter, and the spaces around a cell are not part of it."""
    found = (_by_csv if '"' in text else _by_numpy)(text, delimiter)
    stripped = list(map(str.strip, found.texts))
    if stripped == found.texts:
        return found
    index: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(index.__getitem__, stripped), np.int32)[found.codes]
    return found._replace(texts=list(index), codes=codes)


def _by_csv(text: str, delimiter: str) -> Cells:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    widths, lines = array("q"), array("q", [1])

    def rows() -> Iterator[list[str]]:
        for row in reader:
            widths.append(len(row))
            lines.append(reader.line_num + 1)
            yield row

    index: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    try:
        codes = np.fromiter(map(index.__getitem__, chain.from_iterable(rows())), np.int32)
    except csv.Error:
        raise InputError(
            f"line {lines[-1]}: a cell has over {csv.field_size_limit():,} characters; is a quote left open?"
        ) from None
    return Cells(list(index), codes, np.asarray(widths), np.asarray(lines)[:-1])


def _by_numpy(text: str, delimiter: str) -> Cells:
    """For text without quotes. A cell of up to 8 bytes is an integer, and sorting those beats hashing."""
    data = f"\n{text}\n{'':\0<8}".encode()  # Line 0 puts the empty text first.
    codes = np.frombuffer(data, np.uint8)
    (stops,) = ((codes == ord(delimiter)) | (codes == ord("\n"))).nonzero()
    sizes, last = np.diff(stops, prepend=-1) - 1, codes[stops] == ord("\n")
    if delimiter == " " and not (kept := last | (sizes > 0)).all():
        stops, sizes, last = stops[kept], sizes[kept], last[kept]
    keys = np.ndarray(len(data) - 7, "<u8", data, strides=1)[stops - sizes]
    keys &= _MASKS.take(sizes, mode="clip")
    long, index = sizes > 8, defaultdict[bytes, int](count().__next__)
    pieces = map(data.__getitem__, map(slice, (stops[long] - sizes[long]).data, stops[long].data))
    keys[long] = np.fromiter(map(index.__getitem__, pieces), np.uint64) | _LONG
    del stops, sizes
    distinct, places = np.unique(keys, return_inverse=True)
    texts = b"\n".join([*distinct[distinct < _LONG].view("S8").tolist(), *index]).decode().split("\n")
    widths = np.diff(last.nonzero()[0], prepend=-1)
    return Cells(texts, places.astype(np.int32), widths, np.arange(len(widths)))
