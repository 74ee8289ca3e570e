"""Matrix Market. SciPy reads it into doubles and 64-bit integers, which would round the weights."""

import re

import numpy as np

from ...errors import InputError
from .. import tables
from ..listing import Listing
from ..weights import exact
from . import numbered

_BANNER = re.compile(
    r"\s*%%?MatrixMarket\s+matrix\s+(coordinate|array)\s+(real|double|(unsigned-)?integer|pattern)"
    r"\s+(general|(skew-)?symmetric)\b",
    re.IGNORECASE,
)


def read(text: str) -> Listing:
    banner = _BANNER.match(text)
    if banner is None:
        raise InputError(
            "line 1: expected %%MatrixMarket matrix, then coordinate or array, "
            "then real, integer or pattern, then general, symmetric or skew-symmetric"
        )
    dense, pattern, symmetric, skew = (
        name in banner[0].lower() for name in ("array", "pattern", "symmetric", "skew")
    )
    table = tables.parse(re.sub(r"\n[ \t]+", "\n", text), "space")
    if not len(table) or len(table.sample[0]) != (2 if dense else 3):
        counted = "rows and columns" if dense else "rows, columns and entries"
        raise InputError(f"expected the numbers of {counted} after the comments")
    size, line, body = table.sample[0], int(table.lines[0]), table[1:]
    n = numbered.node_count(size[0], line)
    if numbered.node_count(size[1], line) != n:
        raise InputError(f"line {line}: an adjacency matrix is square, not {size[0]} by {size[1]}")
    width = 1 if dense else 2 if pattern else 3
    body.refuse(np.count_nonzero(body.cells, axis=1) != width, f"expected {width} numbers, as line 1 says")
    if dense:
        diagonal = 1 if skew else 0
        count = n * (n + 1) // 2 - n * diagonal if symmetric else n * n
        numbered.expect(len(body), str(count), "entries", line)
        ends = np.column_stack(np.triu_indices(n, diagonal if symmetric else -n))[:, ::-1]
    else:
        numbered.expect(len(body), size[2], "entries", line)
        ends = numbered.edges(body, n).ends
    if pattern:
        return Listing(numbered.Names(n), ends, arcs=0 if symmetric else len(ends), lines=body.lines)

    # An entry of 0 is no edge.
    texts = body.texts[body.cells[:, width - 1]]
    kept = exact(texts.tolist(), lambda e: f"line {body.lines[e]}")[0] != 0
    ends, weights, lines = ends[kept], texts[kept].tolist(), body.lines[kept]
    if skew:  # Each entry also stands for its negative, the other way round.
        ends, lines = np.concatenate([ends, ends[:, ::-1]]), np.tile(lines, 2)
        weights += [text[1:] if text[0] == "-" else "-" + text.lstrip("+") for text in weights]
    arcs = 0 if symmetric and not skew else len(ends)
    return Listing(numbered.Names(n), ends, {"weight": weights}, arcs=arcs, lines=lines)
