"""Matrix Market. SciPy reads it into doubles and 64-bit integers, which would round the weights."""

import re

import numpy as np

from ...errors import InputError
from .. import tables
from ..listing import Listing
from ..weights import exact
from . import numbered

_BANNER = re.compile(
    r"\s*%%?MatrixMarket\s+matrix\s+(coordinate|array)\s+(real|double|integer|pattern)\s+(general|symmetric)\b",
    re.IGNORECASE,
)


def read(text: str) -> Listing:
    banner = _BANNER.match(text)
    if banner is None:
        raise InputError(
            "line 1: expected %%MatrixMarket matrix, then coordinate or array, "
            "then real, integer or pattern, then general or symmetric"
        )
    dense, pattern, symmetric = (name in banner[0].lower() for name in ("array", "pattern", "symmetric"))
    table = tables.parse(re.sub(r"\n[ \t]+", "\n", text), "space")
    if not len(table) or len(table.sample[0]) != (2 if dense else 3):
        counted = "rows and columns" if dense else "rows, columns and entries"
        raise InputError(f"expected the numbers of {counted} after the comments")
    size, line, body = table.sample[0], int(table.lines[0]), table[1:]
    n = numbered.node_count(size[0], line)
    if numbered.node_count(size[1], line) != n:
        raise InputError(
            f"line {line}: an adjacency matrix is square, but this one is {size[0]} by {size[1]}"
        )
    width = 1 if dense else 2 if pattern else 3
    if (wrong := np.count_nonzero(body.cells, axis=1) != width).any():
        raise InputError(
            f"line {body.lines[wrong.argmax()]}: expected {width} numbers, as the first line says"
        )
    if dense:
        numbered.expect(len(body), str(n * (n + 1) // 2 if symmetric else n * n), "entries", line)
        ends = np.column_stack(np.triu_indices(n, 0 if symmetric else -n))
    else:
        numbered.expect(len(body), size[2], "entries", line)
        ends = numbered.ends(body, n)
    if pattern:
        return Listing(numbered.Names(n), ends, arcs=0 if symmetric else len(ends), lines=body.lines)

    # An entry of 0 is no edge.
    texts = body.texts[body.cells[:, width - 1]]
    kept = exact(texts.tolist(), lambda e: f"line {body.lines[e]}")[0] != 0
    arcs = 0 if symmetric else int(kept.sum())
    columns = {"weight": texts[kept].tolist()}
    return Listing(numbered.Names(n), ends[kept], columns, arcs=arcs, values="weight", lines=body.lines[kept])
