"""Graphs as Python holds them: networkx graphs, matrices and lists of edges."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Sized
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..limits import MAX_NODES
from ..models.fields import quote
from .listing import Attributes, Listing, of_records

_KINDS = "a networkx graph, a SciPy or NumPy matrix, a list of edges, a Network or a path"
_EITHER = (
    "graph: this could be an adjacency matrix or a list of edges; "
    "give a matrix as a SciPy sparse array, or edges (those of an edge_index too) as a list of tuples"
)


def is_edge_list(graph: Any) -> bool:
    if isinstance(graph, np.ndarray):
        return graph.ndim == 2 and graph.shape[0] != graph.shape[1]
    marks = ("is_directed", "tocsr", "columns", "graph", "ends", "__fspath__")
    return not isinstance(graph, str) and not any(hasattr(graph, name) for name in marks)


def listing(graph: Any, nodes: Sequence[Hashable] | None) -> Listing:
    """Nothing is imported: each library's objects are known by their methods."""
    if is_edge_list(graph):
        return _edges(_rows(graph), nodes)
    if hasattr(graph, "tocsr") or isinstance(graph, np.ndarray):
        return of_matrix(graph, nodes)
    if hasattr(graph, "columns"):
        raise InputError(
            "graph: a data frame could be a matrix or a list of edges; "
            "give frame.to_numpy() or frame.itertuples(index=False)"
        )
    if not hasattr(graph, "adjacency"):
        raise InputError(f"graph: expected {_KINDS}; got {quote(graph)}")
    if nodes is not None:
        raise InputError("nodes: a networkx graph names its own")
    rows = list(graph.edges(data=True))
    ends = list(chain.from_iterable(map(itemgetter(0, 1), rows)))
    records = [record for _, record in graph.nodes(data=True)]
    arcs = len(rows) if graph.is_directed() else 0
    return of_records(list(graph), records, ends, [row[2] for row in rows], arcs=arcs)


def of_matrix(matrix: Any, names: Sequence[Hashable] | None) -> Listing:
    n = matrix.shape[0] if matrix.shape else 0
    if matrix.shape != (n, n) or n > MAX_NODES:
        raise InputError(f"graph: a matrix is square, with at most {MAX_NODES:,} rows; got {matrix.shape}")
    if names is not None and len(names) != n:
        raise InputError(f"nodes: expected {n:,} names, one for each row, got {len(names):,}")
    if isinstance(matrix, np.ndarray):
        matrix = np.asarray(matrix)
        if n in (2, 3) and _could_be_edges(matrix):
            raise InputError(_EITHER)
        symmetric, (u, v) = (matrix == matrix.T).all(), (matrix != 0).nonzero()
        values = matrix[u, v]
    else:
        matrix = matrix.tocsr(copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        entries = matrix.tocoo()
        symmetric, u, v, values = not (matrix != matrix.T).nnz, entries.row, entries.col, entries.data
    if symmetric:
        u, v, values = (column[u <= v] for column in (u, v, values))
    columns = {} if values.dtype == bool else {"weight": _plain(values)}
    ends = np.array([u, v], np.int64).T
    return Listing(range(n) if names is None else names, ends, columns, arcs=0 if symmetric else len(u))


def _plain(values: NDArray[Any]) -> list[Any]:
    """A short float keeps the decimal that it prints as, which widening it would lose."""
    short = values.dtype.kind == "f" and values.dtype != np.float64
    return list((values.astype(str) if short else values).tolist())


def _could_be_edges(square: NDArray[Any]) -> bool:
    """Two or three edges make a square array too, but seldom one with zeros along its diagonal."""
    kind = square.dtype.kind
    if kind == "b" or (kind == "f" and not np.array_equal(square[:, :2], square[:, :2].round())):
        return False
    return bool(square.diagonal().any()) if len(square) == 3 else not _is_adjacency(square.tolist())


def _is_adjacency(rows: Sequence[Sequence[Any]]) -> bool:
    places = range(len(rows))
    return all(len(row) == len(rows) for row in rows) and all(
        rows[i][j] == (0 if i == j else rows[j][i]) for i in places for j in places
    )


def could_be_edge_index(sources: Sequence[float], targets: Sequence[float]) -> bool:
    """Whether two edges with whole weights are as well three different edges, read down the columns.

    Those must number their nodes without a gap, or have no node that the two edges lack.
    """
    pairs = {frozenset(pair) for pair in zip(sources, targets, strict=True) if pair[0] != pair[1]}
    nodes = {*sources, *targets}
    numberings = [set(range(first, first + len(nodes))) for first in (0, 1)]
    return len(pairs) == 3 and nodes in [*numberings, {*sources[:2], *targets[:2]}]


def _rows(edges: Any) -> Any:
    """The edges as rows, if they came as an `edge_index`: a row of sources above a row of targets."""
    if not isinstance(edges, Sized) or not hasattr(edges, "__getitem__") or isinstance(edges, Mapping):
        return edges
    is_tensor = hasattr(edges, "tolist") and not isinstance(edges, np.ndarray)
    rows: Any = edges.tolist() if is_tensor else edges  # type: ignore[attr-defined]
    if len(rows) != 2 or not all(isinstance(row, tuple | list | np.ndarray) for row in rows):
        return rows
    sources, targets = (row.tolist() if isinstance(row, np.ndarray) else row for row in rows)
    if len(sources) != len(targets):
        return rows
    if len(sources) in (2, 3):  # Two edges have this shape too, and tuples are those.
        if is_tensor or isinstance(rows[0], np.ndarray):
            unclear = not any(isinstance(x, float) and x % 1 for x in (sources[-1], targets[-1]))
        else:
            whole = all(isinstance(x, int | np.integer) for x in (*sources, *targets))
            unclear = isinstance(sources, list) and whole and could_be_edge_index(sources, targets)
        if not unclear:
            return rows
        raise InputError(
            f"graph: a 2 × {len(sources)} array could be an edge_index or two edges; "
            f"give tuples: {list(zip(sources, targets, strict=True))} for the first, "
            f"or {[tuple(sources), tuple(targets)]} for the second"
        )
    return list(zip(sources, targets, strict=True))


def _edges(edges: Any, nodes: Sequence[Hashable] | None) -> Listing:
    if not isinstance(edges, Iterable) or isinstance(edges, dict | bytes):
        raise InputError(f"graph: expected {_KINDS}; got {quote(edges)}")
    rows = edges.tolist() if isinstance(edges, np.ndarray) else list(edges)
    widths = set(map(len, rows)) if set(map(type, rows)) <= {tuple, list} else {0}
    if not widths <= {2, 3}:
        for e, row in enumerate(rows):
            if not isinstance(row, tuple | list | np.ndarray) or len(row) not in (2, 3):
                raise InputError(
                    f"graph[{e}]: an edge is (u, v) or (u, v, x), and a matrix is a square array; "
                    f"got {quote(row)}"
                )
        widths = set(map(len, rows))
    if len(rows) == 3 and type(rows[0]) is list and _is_adjacency(rows):
        raise InputError(_EITHER)
    ends = list(chain.from_iterable(rows if widths <= {2} else map(itemgetter(0, 1), rows)))
    try:
        if nodes is None:
            nodes = list(dict.fromkeys(ends))
            if all(isinstance(name, int | np.integer | float) and name % 1 == 0 for name in nodes):
                nodes = sorted(map(int, nodes))  # type: ignore[arg-type]
        found = of_records(nodes, (), ends, ())
    except InputError as error:
        advice = "; with a sequence of labels the nodes are 0, 1 and so on, so for other names give a dict"
        raise InputError(f"graph: {error}{advice if isinstance(nodes, range) else ''}") from None
    except TypeError as error:
        raise InputError(f"graph: a node's name must be hashable: {error}") from None
    if 3 in widths:
        thirds = [row[2] if len(row) == 3 else None for row in rows]
        found.edge_columns = {"weight": thirds}
        if dict in set(map(type, thirds)):
            found.edge_columns = Attributes([x if isinstance(x, dict) else {"weight": x} for x in thirds])
    return found
