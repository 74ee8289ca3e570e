"""GraphML and GEXF, in one pass of expat. networkx rounds their weights, and needs their namespaces."""

import math
from typing import Any
from unicodedata import normalize
from xml.parsers import expat

from ...errors import InputError
from ...limits import MAX_NESTING
from ...models.fields import quote
from ..listing import Listing, of_records


def read(data: bytes) -> Listing:
    parser, reader = expat.ParserCreate(), _Reader()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler = reader.text.append
    parser.StartDoctypeDeclHandler = _refuse_definitions
    parser.SkippedEntityHandler = _refuse_definitions
    try:
        parser.Parse(data, True)
    except InputError as error:
        raise InputError(f"line {parser.CurrentLineNumber}: {error}") from None
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(f"not well-formed XML: {error}") from None
    reader.settle_changes()
    nodes, edges = (
        [reader.defaults[kind] | record for record in records] if reader.defaults[kind] else records
        for kind, records in reader.records.items()
    )
    found = of_records(reader.ids, nodes, reader.ends, edges, arcs=reader.arcs)
    if reader.root == "gexf":
        found.named_by = reader.label
        found.relations = "kind" if reader.has_kinds else None
    return found


def _refuse_definitions(*declared: Any) -> None:
    """A DOCTYPE may name a DTD, which is never fetched. One that defines anything could blow up or leak."""
    if declared[-1] or len(declared) == 2:
        raise InputError("XML entities and inline DTDs are not read; remove the DOCTYPE")


class _Reader:
    def __init__(self) -> None:
        self.root, self.prefix, self.graphs, self.directed, self.arcs = "", "", 0, False, 0
        self.ids: list[str | None] = []
        self.ends: list[str | None] = []
        self.records: dict[str, list[dict[str, str]]] = {"node": [], "edge": []}
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.titles: dict[tuple[str, str | None], str] = {}
        self.open: list[tuple[str, dict[str, str]]] = []
        self.text: list[str] = []
        self.label, self.has_kinds = "label", False
        self.timed: dict[tuple[str, str], dict[int, list[tuple[str, str]]]] = {}
        """For an attribute of nodes or of edges, the (time, value) pairs of each record that has any."""

    def start(self, tag: str, given: dict[str, str]) -> None:
        if not self.open:
            self.root = tag.rpartition(":")[2]
            self.prefix = tag.removesuffix(self.root)
            if self.root not in ("graphml", "gexf"):
                raise InputError(f"expected GraphML or GEXF, but the root element is {quote(tag)}")
        if len(self.open) == MAX_NESTING:
            raise InputError(f"elements may be nested at most {MAX_NESTING} deep")
        tag = tag.removeprefix(self.prefix)
        if tag == "node":
            self.ids.append(given.pop("id", None))
            if self.label != "label" and "label" in given:
                given[self.label] = given.pop("label")
            self.records[tag].append(given)
        elif tag == "edge":
            self.ends += given.pop("source", None), given.pop("target", None)
            for name in ("id", "sourceport", "targetport"):
                given.pop(name, None)
            self.has_kinds |= "kind" in given
            direction = given.pop("directed", None) or given.pop("type", None)
            self.arcs += self.directed if direction is None else direction in ("true", "directed")
            self.records[tag].append(given)
        elif tag == "attvalue":
            self._set_attvalue(given)
        elif tag == "graph":
            self.directed = "directed" in (given.get("edgedefault"), given.get("defaultedgetype"))
            self.graphs += len(self.open) == 1
            if self.graphs > 1:
                raise InputError("a second graph starts here; keep one graph in a file")
        elif tag in ("key", "attribute"):
            for kind in self._kinds(given, self.open[-1][1]):
                self.titles[kind, given.get("id")] = _title(given)
                if (tag, kind, _title(given).lower()) == ("attribute", "node", "label"):
                    self.label = "node label"  # A node's own label still names it.
        elif tag == "hyperedge":
            raise InputError("a hyperedge is not an edge; list its pairs")
        self.open.append((tag, given))
        self.text.clear()

    def end(self, _: str) -> None:
        tag, given = self.open.pop()
        if tag == "data":  # That of a port or of a nested graph does not belong to the node around it.
            self._set(*self.open[-1], given.get("key"), "".join(self.text).strip())
        elif tag == "default" and self.open[-1][0] in ("key", "attribute"):
            declared = self.open[-1][1]
            for kind in self._kinds(declared, self.open[-2][1]):
                self.defaults[kind][_title(declared)] = "".join(self.text).strip()
        self.text.clear()

    def _kinds(self, declared: dict[str, str], around: dict[str, str]) -> list[str]:
        scope = declared.get("for") or around.get("class", "all")
        return [kind for kind in self.records if scope in (kind, "all")]

    def _set(self, kind: str, record: dict[str, str], key: str | None, value: str) -> None:
        if kind in self.records and value:
            title, value = self.titles.get((kind, key), key or ""), normalize("NFC", value)
            if record.setdefault(title, value) != value:
                raise InputError(f"the {kind} has more than one {quote(title)}")

    def _set_attvalue(self, given: dict[str, str]) -> None:
        kind, _ = next((entry for entry in self.open[:-3:-1] if entry[0] in self.records), ("", None))
        key, value = given.get("for") or given.get("id"), normalize("NFC", given.get("value", ""))
        if kind and value:
            title = self.titles.get((kind, key), key or "")
            title = "weight" if (kind, title.lower()) == ("edge", "weight") else title
            time = given.get("timestamp") or given.get("start") or given.get("startopen") or ""
            values = self.timed.setdefault((kind, title), {})
            values.setdefault(len(self.records[kind]) - 1, []).append((time, value))

    def settle_changes(self) -> None:
        """GEXF's values override static ones. An attribute that changes is split, for the user to choose."""
        for (kind, title), histories in self.timed.items():
            records = self.records[kind]
            if all(value == history[0][1] for history in histories.values() for _, value in history):
                for place, history in histories.items():
                    records[place][title] = history[0][1]
                continue
            default = self.defaults[kind].pop(title, None)
            for place, record in enumerate(records):
                static = record.pop(title, default)
                values = [value for _, value in sorted(histories.get(place, ()), key=_by_time)]
                if values := values or ([static] if static else []):
                    record[f"{title}@earliest"], record[f"{title}@latest"] = values[0], values[-1]


def _by_time(entry: tuple[str, str]) -> tuple[float, str]:
    """Times are numbers, or else ISO dates, which sort as text. No time is the earliest."""
    try:
        return float(entry[0]), ""
    except ValueError:
        return -math.inf, entry[0]


def _title(declared: dict[str, str]) -> str:
    return declared.get("attr.name") or declared.get("title") or declared.get("id", "")
