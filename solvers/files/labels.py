"""Label files: a node and its class on each line."""

from collections.abc import Collection, Hashable
from itertools import islice

import numpy as np

from ..errors import InputError
from ..models.fields import quote
from . import tables
from .listing import find
from .tables import HEAD, NODE_WORDS, Table, is_numeric, word
from .text import FilePath, about, contents, decode, some

_CLASSES = "label class community cluster group category club party block partition membership gt y"
_CLASS_WORDS = {*_CLASSES.split(), "labels", "modularityclass"}


def read_labels(
    path: FilePath,
    nodes: Collection[Hashable],
    *,
    column: str | None = None,
    notes: list[str] | None = None,
) -> dict[str, str | None]:
    """Each listed node's class, or `None` for an empty cell.

    The graph's `nodes` tell a header from a first row. `column` names the class among more than two columns.
    `notes` collects what was skipped.
    """
    with about(path):
        table = tables.parse(decode(contents(path)))
        known = set(nodes)
        skipped: list[str] = []
        names, body = tables.below_head(table, None, lambda i: _is_label(table, i, known), skipped)
        if notes is not None:
            notes += [f"in the labels, {note}" for note in skipped]
        if not len(body):
            return {}
        keys, classes = (body.column(j) for j in _columns(body, names, column, known))
        labels = dict(zip(keys, classes, strict=True))
        if None in labels:
            raise InputError(f"line {body.lines[keys.index(None)]}: it has a class but no node")
        for line, node, name in zip(body.lines.tolist(), keys, classes, strict=True):
            if labels[node] != name:
                both = f"{quote(name or '')} here, and {quote(labels[node] or '')} further down"
                raise InputError(f"line {line}: node {quote(node)} has the class {both}")
            if name and "\n" in name:
                raise InputError(f"line {line}: a class runs over the end of the line; is a quote left open?")
        return labels


def _is_header(row: list[str]) -> bool:
    words = set(map(word, row))
    return (
        len(row) > 1
        and not any(is_numeric([cell]) for cell in row)
        and bool(words & (NODE_WORDS | _CLASS_WORDS))
    )


def _is_label(table: Table, i: int, nodes: set[Hashable]) -> bool:
    """Whether row `i` gives a class, be it to a node that the graph lacks, when those above it do not."""
    row, below = table.sample[i], table.sample[i + 1 :]
    if row[0] in nodes or is_numeric(row[:1]):
        return True
    if len(row) == 1 or any(
        _is_header(other)
        and other[0] not in nodes
        and word(other[0]) != word(row[0])
        and set(map(word, other[:1])) <= NODE_WORDS
        for other in below[:HEAD]
    ):
        return False
    if len(row) == table.width and table.recurs(i, slice(1, 2)):
        return True
    stems = {word(str(name)) for name in islice(nodes, 1000)}
    if _is_header(row) and word(row[0]) not in stems - {""}:
        return False
    numbered = stems == {""} or bool(below and all(is_numeric(other[1:2]) for other in below))
    return len(row) <= table.width and not (numbered and not is_numeric(row[1:2]))


def _columns(body: Table, names: list[str], column: str | None, nodes: set[Hashable]) -> tuple[int, int]:
    """Which columns hold the node and the class."""
    filled = np.flatnonzero(body.cells.any(axis=0)).tolist()
    if len(names) < 2:
        if filled == [0] and body.delimiter == " ":
            raise InputError(f"line {body.lines[0]}: expected a node and its class on each line")
        if filled[-1] > 1 and column is None:
            raise InputError(
                f"line {body.lines[body.cells[:, 2:].any(axis=1).argmax()]}: it has more than a node and a class; "
                "put names with spaces in double quotes, or give the class's column as in --label-attr 3"
            )
        names = [str(j + 1) for j in range(max(filled[-1] + 1, 2))]
    elif filled[-1] == len(names) and body.column(0) == list(map(str, range(1, len(body) + 1))):
        names = ["", *names]  # R numbers the rows, and gives that column no name.
    elif filled[-1] >= len(names):
        line = body.lines[body.cells[:, len(names) :].any(axis=1).argmax()]
        raise InputError(
            f"line {line}: it has more cells than the header; put names with spaces in double quotes"
        )

    places = [j for j, name in enumerate(names) if name or len(names) == 2]
    wanted = None if column is None else names.index(find(dict.fromkeys(names, ()), column, "column"))
    keys = [j for j in places if j != wanted and word(names[j]) in NODE_WORDS] or [
        j for j in places if j != wanted
    ][:1]
    if len(names) > 2 and not set(body.column(keys[0])) <= nodes:  # Gephi lists ids, then labels.
        keys = [
            j
            for j in places
            if j != wanted and set(body.column(j)) <= nodes and len(set(body.column(j))) == len(body)
        ] or keys
    others = [j for j in places if j != keys[0]]
    if len(others) > 1:
        # A column that tells all the rows apart is one of names, though Gephi calls it Label.
        named = [j for j in others if word(names[j]) in _CLASS_WORDS]
        others = [j for j in named if word(names[j]) != "label" or len(set(body.column(j))) < len(body)]
    if wanted is None and len(others) != 1:
        raise InputError(
            f"say which column holds the class with --label-attr (column= in Python): {some(names, 12)}"
        )
    return keys[0], others[0] if wanted is None else wanted
