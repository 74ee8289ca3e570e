"""Delimited text cut into cells, with each distinct text held once."""

import csv
import io
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..models.fields import Ints

_MASKS = np.array([256**size - 1 for size in range(9)], "<u8")
_ODD = _MIX = np.uint64(0x9E3779B97F4A7C15)
_BLOCK = 2**18
_PADDING = bytes(8)
"""Cells are loaded 8 bytes at a time, so the last one needs room after it."""


class Cells(NamedTuple):
    texts: list[str]
    """Each distinct text once. The first is the empty text."""
    codes: NDArray[np.int32]
    """A position in `texts` for each cell, row after row."""
    widths: NDArray[Any]
    lines: NDArray[Any]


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
    """Cut by hashing cells, which is several times as fast as `csv`. `None` if the text needs `csv`."""
    most = text.count(delimiter) + text.count("\n") + 2
    numbering, codes, widths = _Numbering(most), np.empty(most, np.int32), []
    # The pool holds each distinct text and a line feed, and `places` says where each starts.
    pool, places = bytearray(b"\n" + _PADDING), np.zeros(most + 1, np.int64)
    places[1], count, longest = 1, 0, 0
    for data in _blocks(text):
        if (spans := _spans(data, delimiter)) is None:
            return None
        starts, sizes, closes_line = spans
        keys = np.zeros(len(starts), np.uint64)
        for cells, piece in _pieces(data, starts, sizes):
            keys[cells] = (keys[cells] ^ keys[cells] >> 29) * _ODD + piece
        found, new = numbering.add(keys)
        places[found[new] + 1] = len(pool) - len(_PADDING) + np.cumsum(sizes[new] + 1)
        slices = map(slice, starts[new].data, (starts[new] + sizes[new]).data)
        pool[-len(_PADDING) :] = b"\n".join([*map(data.__getitem__, slices), _PADDING])
        # A cell of up to 8 bytes is its own hash. Once there are longer ones, two cells may share a hash.
        longest = max(longest, int(sizes.max()))
        if longest > 8 and not _are_pooled(data, starts, sizes, pool, places[found], places[found + 1]):
            return None
        codes[count : count + len(found)] = found
        count += len(found)
        widths.append(np.diff(closes_line.nonzero()[0], prepend=-1).astype(np.int32))
    lines = np.arange(1, sum(map(len, widths)) + 1, dtype=np.int32)
    return Cells(pool.decode().split("\n")[:-1], codes[:count], np.concatenate(widths), lines)


def _blocks(text: str) -> Iterator[bytes]:
    """Whole lines, a few at a time, so that the work stays in the processor's cache."""
    begin = 0
    while begin <= len(text):
        end = text.find("\n", begin + _BLOCK)
        end = len(text) if end < 0 else end
        yield text[begin:end].encode() + b"\n" + _PADDING
        begin = end + 1


def _spans(data: bytes, delimiter: str) -> tuple[Ints, Ints, NDArray[np.bool_]] | None:
    """Each cell's start and size, and whether it closes a line. `None` if quotes protect anything."""
    octets = np.frombuffer(data, np.uint8)
    (stops,) = ((octets == ord(delimiter)) | (octets == ord("\n"))).nonzero()
    sizes, closes_line = np.diff(stops, prepend=-1) - 1, octets[stops] == ord("\n")
    starts = stops - sizes
    if delimiter == " " and not (kept := closes_line | (sizes > 0)).all():
        starts, sizes, closes_line = starts[kept], sizes[kept], closes_line[kept]
    if quotes := data.count(b'"'):
        quoted = (sizes > 1) & (octets[starts] == ord('"')) & (octets[starts + sizes - 1] == ord('"'))
        if 2 * np.count_nonzero(quoted) != quotes:
            return None
        starts, sizes = starts + quoted, sizes - 2 * quoted
    return None if sizes.max() > 1000 else (starts, sizes, closes_line)


class _Numbering:
    """A hash table with linear probing that numbers many keys at once. The key 0 has the number 0."""

    def __init__(self, most: int) -> None:
        self.keys, self.count = np.zeros(most, np.uint64), 1
        self.slots = np.zeros(0, np.int32)

    def add(self, keys: NDArray[np.uint64]) -> tuple[NDArray[np.int32], Ints]:
        """Each key's number, and one place of each key that is new."""
        old, needed = self.count, self.count + len(keys)
        if 2 * needed > len(self.slots):
            self.slots = np.full(2 << needed.bit_length(), -1, np.int32)
            self._find(0, old)
        self.keys[old:needed] = keys
        slots = self._find(old, needed)
        (new,) = (self.slots[slots] == np.arange(old, needed)).nonzero()
        self.count += len(new)
        self.keys[old : self.count] = keys[new]
        self.slots[slots[new]] = np.arange(old, self.count)
        return self.slots[slots], new

    def _find(self, start: int, stop: int) -> Ints:
        """The slot of each of these `keys`. One that has none takes the first that is free."""
        keys, mask = self.keys[start:stop], len(self.slots) - 1
        slots = ((keys ^ keys >> 32) * _MIX >> 64 - mask.bit_length()).astype(np.int64)
        waiting = np.arange(len(keys))
        while len(waiting):
            tried = slots[waiting]
            free = self.slots[tried] < 0
            self.slots[tried[free]] = start + waiting[free]
            waiting = waiting[self.keys[self.slots[tried]] != keys[waiting]]
            slots[waiting] = (slots[waiting] + 1) & mask
        return slots


def _are_pooled(data: bytes, starts: Ints, sizes: Ints, pool: bytearray, places: Ints, stops: Ints) -> bool:
    """Whether each cell equals the text in the pool that has its hash."""
    pairs = zip(_pieces(data, starts, sizes), _pieces(pool, places, sizes), strict=True)
    return np.array_equal(sizes + 1, stops - places) and all(np.array_equal(a, b) for (_, a), (_, b) in pairs)


def _pieces(
    data: bytes | bytearray, starts: Ints, sizes: Ints
) -> Iterator[tuple[Ints | slice, NDArray[np.uint64]]]:
    """Each 8 bytes of the cells as an integer, with the cells that reach so far."""
    words = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    yield slice(None), words[starts] & _MASKS.take(sizes, mode="clip")
    cells, at = (sizes > 8).nonzero()[0], 8
    while len(cells):
        left = sizes[cells] - at
        yield cells, words[starts[cells] + at] & _MASKS.take(left, mode="clip")
        cells, at = cells[left > 8], at + 8
