"""GML. networkx refuses repeated edges, missing labels and accents, and reads the weight 1e-3 as 1."""

import re
from html import unescape
from typing import Any

from ...errors import InputError
from ...limits import MAX_NESTING
from ...models.fields import quote
from ..listing import Listing, of_records
from ..text import line_at

_ITEM = re.compile(
    r'\s*+(?:#[^\n]*+|(?P<key>[^\W\d][\w.-]*+)\s*+(?:(?P<open>\[)|"(?P<text>[^"]*+)"|(?<=\s)(?P<bare>[^\s"\[\]]++))'
    r"|(?P<close>\])|(?P<stray>\S{1,40})|\Z)"
)
# Only whole references are decoded: a browser's rule would read the name "R&D&copy" as "R&D©".
_REFERENCE = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|\w{1,31});")


def read(text: str) -> Listing:
    if start := re.search(r"(?m)^[ \t]*graph\s*\[", text):  # A title may stand above it.
        text = "\n" * text.count("\n", 0, start.start()) + text[start.start() :]
    graphs = _parse(text).get(("graph",), [])
    if len(graphs) != 1:
        raise InputError(f"a GML file holds one graph [ ... ], but this one has {len(graphs)}")
    (graph,) = graphs
    nodes, edges = graph.get(("node",), []), graph.get(("edge",), [])
    ids = [node.pop("id", None) for node in nodes]
    ends = [edge.pop(end, None) for edge in edges for end in ("source", "target")]
    arcs = len(edges) if graph.get("directed") == "1" else 0
    return of_records(ids, nodes, ends, edges, arcs=arcs, named_by="label")


def _parse(text: str) -> dict[Any, Any]:
    """A value stands under its key. The lists that matter stand together under `(key,)`."""
    record: dict[Any, Any] = {}
    around: list[dict[Any, Any]] = []
    for item in _ITEM.finditer(text):
        kind, key = item.lastgroup, item["key"]
        if kind in ("bare", "text"):
            value = item[kind]
            if "&" in value:
                value = _REFERENCE.sub(lambda reference: unescape(reference[0]), value)
            if record.setdefault(key, value) != value:
                if key in ("id", "source", "target", "weight", "value"):
                    raise InputError(f"{line_at(text, item.end())}: {key} is given twice")
                record[key] = f"{record[key]}; {value}"[:1000]  # A key that repeats is a list.
        elif kind == "open":
            around.append(record)
            record = {}
            if len(around) <= 2:
                around[-1].setdefault((key,), []).append(record)
            elif len(around) > MAX_NESTING:
                raise InputError(f"{line_at(text, item.end())}: lists are nested at most {MAX_NESTING} deep")
        elif kind == "close" and around:
            record = around.pop()
        elif kind:
            raise InputError(
                f"{line_at(text, item.end())}: expected a GML key and its value, got {quote(item[kind])}"
            )
    if around:
        raise InputError("the file ends inside a list: a ] is missing, or the file was cut short")
    return record
