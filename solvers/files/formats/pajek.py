"""Pajek. networkx merges nodes of equal name, and misreads *Edgeslist and *Edges after *Arcs."""

import re
from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from ...models.fields import quote
from ..listing import Attributes, Listing
from ..text import NUMBER
from . import numbered

_CELL = re.compile(r'"([^"]*)"|(\S+)')


def read(text: str) -> Listing:
    n, section, arcs, row = 0, "", 0, 0
    labels: dict[int, str] = {}
    ends: list[str] = []
    lines: list[int] = []
    records: list[dict[str, Any]] = []
    for line, cells in _rows(text):
        if cells[0].startswith("*"):
            if section == "*matrix":
                numbered.expect(row, str(n), "matrix rows", lines[-1] if lines else line)
            section, row = cells[0].lower(), 0
            if section == "*vertices" and not n:
                n = numbered.node_count("".join(cells[1:2]), line)
            elif section not in ("*network", "*end") and not (
                n and re.fullmatch(r"\*((arcs|edges)(list)?|matrix)", section)
            ):
                raise InputError(
                    f"line {line}: expected *Vertices, then *Edges, *Arcs, their lists or *Matrix; "
                    f"got {quote(cells[0])}"
                )
            continue
        if section == "*vertices":
            node = int(numbered.places(cells[:1], n, [line].__getitem__)[0])
            if node in labels:
                raise InputError(f"line {line}: node {node + 1} is declared twice")
            labels[node] = "".join(cells[1:2])
            continue
        row += 1
        for u, v, record in _edges(section, cells, n, row, line):
            ends += u, v
            lines.append(line)
            records.append(record)
            arcs += not section.startswith("*edges")
    if not n:
        raise InputError("a Pajek file starts with *Vertices and the number of nodes")
    rows = numbered.places(ends, n, lambda i: lines[i // 2]).reshape(-1, 2)
    names = {"label": list(map(labels.get, range(n)))} if labels else {}
    return Listing(numbered.Names(n), rows, Attributes(records), names, arcs, named_by="label")


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    for line, content in enumerate([*text.split("\n"), "*end"], 1):
        cells = list(map("".join, _CELL.findall(content))) if '"' in content else content.split()
        if cells and not cells[0].startswith(("%", "#")):
            yield line, cells


def _edges(
    section: str, cells: list[str], n: int, row: int, line: int
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    if section.endswith("list"):
        yield from ((cells[0], v, {}) for v in cells[1:])
    elif section == "*matrix" and len(cells) == n:
        for v, weight in enumerate(cells, 1):
            if not re.fullmatch(r"-?0+\.?0*", weight):
                yield str(row), str(v), {"weight": weight}
    elif section in ("*edges", "*arcs") and len(cells) > 1:
        # After the weight come pairs of a key and a value, of which `l` is the label.
        record, rest = {}, cells[2:]
        if len(rest) % 2 or (rest and NUMBER.fullmatch(rest[0])):
            record["weight"] = rest.pop(0)
        record |= {
            "label" if key == "l" else key: value for key, value in zip(rest[::2], rest[1::2], strict=False)
        }
        yield cells[0], cells[1], record
    else:
        expected = {"*matrix": f"{n} numbers", "*edges": "two nodes", "*arcs": "two nodes"}.get(
            section, "*Vertices"
        )
        raise InputError(f"line {line}: expected {expected}, got {quote(' '.join(cells))}")
