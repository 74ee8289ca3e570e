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
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Cells(NamedTuple):
    texts: list[str]
    """Each distinct text once. The first is the empty text."""
    codes: NDArray[np.int32]
    """A position in `texts` for each cell, row after row."""
    widths: Ints
    lines: Ints


def cut(text: str, delimiter: str) -> Cells:
    """A run of spaces is one delimiter, and the spaces around a cell are not part of it."""
    found = _by_numpy(text, delimiter) or _by_csv(text, delimiter)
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


def _by_numpy(text: str, delimiter: str) -> Cells | None:
    """Cut by sorting hashes, which is several times as fast as `csv`. `None` if the text needs `csv`."""
    data = f"\n{text}\n{'':\0<8}".encode()  # Line 0 puts the empty text first.
    octets = np.frombuffer(data, np.uint8)
    (starts,) = ((octets == ord(delimiter)) | (octets == ord("\n"))).nonzero()
    sizes, last = np.diff(starts, prepend=-1) - 1, octets[starts] == ord("\n")
    starts -= sizes
    if delimiter == " " and not (kept := last | (sizes > 0)).all():
        starts, sizes, last = starts[kept], sizes[kept], last[kept]
    if b'"' in data:
        quoted = (sizes > 1) & (octets[starts] == ord('"')) & (octets[starts + sizes - 1] == ord('"'))
        if 2 * np.count_nonzero(quoted) != data.count(b'"'):
            return None
        starts, sizes = starts + quoted, sizes - 2 * quoted
    if sizes.max() > 1000:
        return None

    keys = np.zeros(len(starts), np.uint64)
    for cells, piece in _pieces(data, starts, sizes):
        keys[cells] = (keys[cells] ^ keys[cells] >> 29) * _ODD + piece
    codes, firsts = _numbered(keys)
    spans = map(slice, starts[firsts].data, (starts[firsts] + sizes[firsts]).data)
    pool = b"\n".join(map(data.__getitem__, spans))
    if sizes.max() > 8:  # A shorter cell is its own hash. A longer one must equal the first with its hash.
        places = np.cumsum(sizes[firsts] + 1) - sizes[firsts] - 1
        pairs = zip(_pieces(data, starts, sizes), _pieces(pool + bytes(8), places[codes], sizes), strict=True)
        if (sizes != sizes[firsts][codes]).any() or any((a != b).any() for (_, a), (_, b) in pairs):
            return None
    texts = pool.decode().split("\n")
    widths = np.diff(last.nonzero()[0], prepend=-1)
    return Cells(texts, codes, widths, np.arange(len(widths)))


def _numbered(keys: NDArray[np.uint64]) -> tuple[NDArray[np.int32], Ints]:
    """Each key's number, in the order of first occurrence, and where each number first occurs."""
    order = keys.argsort()
    keys = keys[order]
    (runs,) = np.append(True, keys[1:] != keys[:-1]).nonzero()
    firsts = np.minimum.reduceat(order, runs)
    ranking, ranks, codes = firsts.argsort(), np.empty(len(runs), np.int32), np.empty(len(keys), np.int32)
    ranks[ranking] = np.arange(len(runs))
    codes[order] = ranks.repeat(np.diff(runs, append=len(keys)))
    return codes, firsts[ranking]


def _pieces(data: bytes, starts: Ints, sizes: Ints) -> Iterator[tuple[Ints | slice, NDArray[np.uint64]]]:
    """Each 8 bytes of the cells as an integer, with the cells that reach so far."""
    words = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    yield slice(None), words[starts] & _MASKS.take(sizes, mode="clip")
    cells, at = (sizes > 8).nonzero()[0], 8
    while len(cells):
        left = sizes[cells] - at
        yield cells, words[starts[cells] + at] & _MASKS.take(left, mode="clip")
        cells, at = cells[left > 8], at + 8
