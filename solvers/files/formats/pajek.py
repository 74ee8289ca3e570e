"""Pajek networks, projects and partitions.

networkx merges nodes of equal name, and misreads *Edgeslist and *Edges after *Arcs.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...errors import InputError
from ...models.fields import integer, quote
from ..listing import Attributes, Listing, lookup
from ..text import NUMBER, ZERO
from . import numbered

_CELL = re.compile(r'"([^"]*)"|(\S+)')
_LINKS = ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")
_COLUMNS = ("*partition", "*vector")
_UNUSED = ("*permutation", "*cluster", "*hierarchy")
_DRAWING = {"w", "c", "p", "s", "a", "ap", "lp", "lr", "lphi", "lc", "la", "fos", "font"}
_DRAWING |= {"h1", "h2", "a1", "a2", "k1", "k2"}
_NO_VALUE = ("9999998", "999999998")

Row = tuple[int, list[str]]
Edge = tuple[int, str, str, dict[str, Any]]
"""Its line, its two ends, and its attributes."""


class _Section(NamedTuple):
    line: int
    kind: str
    arguments: list[str]
    rows: list[Row]


def read(text: str) -> Listing:
    title, *sections = _sections(text)
    notes = [f"line {line} was skipped as a title: {quote(' '.join(cells))}" for line, cells in title.rows]
    n, first_mode, arcs = 0, 0, 0
    columns: dict[str, list[Any]] = {}
    relations: dict[str, str] = {}
    edges: list[Edge] = []
    for before, section in zip([title, *sections], sections, strict=False):
        line, kind, arguments, rows = section
        if kind in _UNUSED:
            notes.append(f"line {line}: {kind} is not used")
        elif kind == "*vertices" and before.kind in _COLUMNS and n:
            name = " ".join(before.arguments) or before.kind[1:]
            columns[f"{name} {line}" if name in columns else name] = _values(section, n)
        elif kind == "*vertices" and before.kind not in _UNUSED:
            if n:
                raise InputError(f"line {line}: a second network starts here; keep one network in a file")
            n = numbered.node_count("".join(arguments[:1]), line)
            if arguments[1:] and arguments[1].isdecimal():
                first_mode = integer(arguments[1], f"line {line}: the nodes of the first mode", 0, n)
                columns["mode"] = ["1"] * first_mode + ["2"] * (n - first_mode)
            columns |= _labels(rows, n)
        elif kind in _LINKS and n:
            found = list(_matrix(section, n, first_mode) if kind == "*matrix" else _links(section))
            if relation := re.match(r": ?(\d+) ?(.*)", " ".join(arguments)):
                if relation[2]:
                    relations[relation[1]] = relation[2]
                for *_, record in found:
                    record.setdefault("relation", relation[1])
            edges += found
            if not kind.startswith("*edges") and not first_mode:
                arcs += len(found)
        elif kind != "*vertices" and (rows or kind not in ("*network", "*end", *_COLUMNS)):
            raise InputError(
                f"line {line}: expected *Vertices, then *Edges, *Arcs, their lists or *Matrix; "
                f"got {quote(kind)}"
            )
    if not n:
        raise InputError("a Pajek file starts with *Vertices and the number of nodes")
    ends = numbered.places((end for edge in edges for end in edge[1:3]), n, lambda i: edges[i // 2][0])
    records = [record for *_, record in edges]
    for record in records:
        if "relation" in record:
            record["relation"] = relations.get(record["relation"], record["relation"])
    listing = Listing(numbered.Names(n), ends.reshape(-1, 2), Attributes(records), columns, arcs, notes=notes)
    listing.named_by, listing.relations = "label", lookup(listing.edge_columns, "relation")
    return listing


def partition(text: str, nodes: int) -> list[str | None] | None:
    """Each node's class, in order; or `None` if the text is no Pajek partition."""
    if not re.search(r"(?im)^[ \t]*\*vertices[ \t]+\d", text[:65536]):
        return None
    lists = [section for section in _sections(text) if section.kind == "*vertices"]
    if len(lists) != 1:
        raise InputError("this is a Pajek project; read it as the graph, and pass --label-attr PARTITION")
    return _values(lists[0], nodes)


def _sections(text: str) -> list[_Section]:
    """The first holds whatever stands above them all."""
    sections = [_Section(1, "", [], [])]
    for line, content in enumerate(text.split("\n"), 1):
        cells = list(map("".join, _CELL.findall(content))) if '"' in content else content.split()
        if cells and cells[0].startswith("*"):
            sections.append(_Section(line, cells[0].lower(), cells[1:], []))
        elif cells and not cells[0].startswith(("%", "#")):
            sections[-1].rows.append((line, cells))
    return sections


def _labels(rows: list[Row], n: int) -> dict[str, list[str | None]]:
    labels: dict[int, str] = {}
    nodes = numbered.places((cells[0] for _, cells in rows), n, lambda i: rows[i][0]).tolist()
    for node, (line, cells) in zip(nodes, rows, strict=True):
        if node in labels:
            raise InputError(f"line {line}: node {node + 1} is declared twice")
        labels[node] = "".join(cells[1:2])
    return {"label": list(map(labels.get, range(n)))} if labels else {}


def _values(section: _Section, n: int) -> list[str | None]:
    values = [cell for _, cells in section.rows for cell in cells]
    numbered.expect(len(values), "".join(section.arguments[:1]), "values", section.line)
    if len(values) != n:
        raise InputError(
            f"line {section.line}: it has values for {len(values):,} nodes, but the graph has {n:,}"
        )
    return [None if value in _NO_VALUE else value for value in values]


def _matrix(section: _Section, n: int, first_mode: int) -> Iterator[Edge]:
    """A two-mode matrix has a row for each node of the first mode, and a column for each of the others."""
    height, width = first_mode or n, n - first_mode
    entries = [(line, cell) for line, cells in section.rows for cell in cells]
    if len(entries) != height * width:
        raise InputError(
            f"line {section.line}: expected {height} rows of {width} numbers, got {len(entries)} numbers"
        )
    for place, (line, weight) in enumerate(entries):
        if not ZERO.fullmatch(weight):
            u, v = divmod(place, width)
            yield line, str(u + 1), str(first_mode + v + 1), {"weight": weight}


def _links(section: _Section) -> Iterator[Edge]:
    for line, cells in section.rows:
        record = {"relation": cells.pop(0)[:-1]} if cells[0].endswith(":") and cells[1:] else {}
        if section.kind.endswith("list"):
            yield from ((line, cells[0], v.removeprefix("-"), record.copy()) for v in cells[1:])
            continue
        if len(cells) < 2:
            raise InputError(f"line {line}: expected two nodes, got {quote(cells[0])}")
        # After the weight come times in brackets, and pairs of a key and a value. `l` is the label.
        u, v, *rest = (cell for j, cell in enumerate(cells) if j < 2 or not cell.startswith("["))
        if len(rest) % 2 or (rest and NUMBER.fullmatch(rest[0])):
            record["weight"] = rest.pop(0)
        for key, value in zip(rest[::2], rest[1::2], strict=False):
            if key not in _DRAWING:
                record["label" if key == "l" else key] = value
        yield line, u, v, record
