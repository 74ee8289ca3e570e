"""GraphML and GEXF, in one pass of expat. networkx rounds their weights, and needs their namespaces."""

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
    nodes, edges = (
        [reader.defaults[kind] | record for record in records] if reader.defaults[kind] else records
        for kind, records in reader.records.items()
    )
    named_by = "label" if reader.root == "gexf" else None
    return of_records(reader.ids, nodes, reader.ends, edges, arcs=reader.arcs, named_by=named_by)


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
            self.records[tag].append(given)
        elif tag == "edge":
            self.ends += given.pop("source", None), given.pop("target", None)
            given.pop("id", None)
            direction = given.pop("directed", None) or given.pop("type", None)
            self.arcs += self.directed if direction is None else direction in ("true", "directed")
            self.records[tag].append(given)
        elif tag == "attvalue":
            self._set(given.get("for") or given.get("id"), given.get("value", ""))
        elif tag == "graph":
            self.directed = "directed" in (given.get("edgedefault"), given.get("defaultedgetype"))
            self.graphs += len(self.open) == 1
            if self.graphs > 1:
                raise InputError("a second graph starts here; keep one graph in a file")
        elif tag in ("key", "attribute"):
            for kind in self._kinds(given, self.open[-1][1]):
                self.titles[kind, given.get("id")] = _title(given)
        elif tag == "hyperedge":
            raise InputError("a hyperedge is not an edge; list its pairs")
        self.open.append((tag, given))
        self.text.clear()

    def end(self, _: str) -> None:
        tag, given = self.open.pop()
        if tag == "data":
            self._set(given.get("key"), "".join(self.text).strip())
        elif tag == "default" and self.open[-1][0] in ("key", "attribute"):
            declared = self.open[-1][1]
            for kind in self._kinds(declared, self.open[-2][1]):
                self.defaults[kind][_title(declared)] = "".join(self.text).strip()
        self.text.clear()

    def _kinds(self, declared: dict[str, str], around: dict[str, str]) -> list[str]:
        scope = declared.get("for") or around.get("class", "all")
        return [kind for kind in self.records if scope in (kind, "all")]

    def _set(self, key: str | None, value: str) -> None:
        for kind, record in self.open[:-3:-1]:
            if kind in self.records and value:
                title = self.titles.get((kind, key), key or "")
                if title.lower() == "weight" and record.get(title, value) != value:
                    raise InputError("the edge has more than one weight")
                record[title] = normalize("NFC", value)
                return


def _title(declared: dict[str, str]) -> str:
    return declared.get("attr.name") or declared.get("title") or declared.get("id", "")
