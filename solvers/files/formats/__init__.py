"""The formats of network files. Each reader gives a `Listing`, and is imported when it is first used.

A file that opens as one format is read as that format or refused. One that says nothing about itself is
a plain table, which `plain` reads only if just one reading explains it.
"""

import re
from importlib import import_module
from pathlib import Path

from ...errors import InputError
from ...models.fields import quote
from ..listing import Listing
from ..text import COMPRESSED, FilePath, contents, decode, require_text
from . import foreign, plain
from .readings import Layout

_MODULES = {
    "gml": "gml",
    "graphml": "markup",
    "gexf": "markup",
    "mtx": "matrixmarket",
    "pajek": "pajek",
    "dimacs": "dimacs",
    "metis": "metis",
    "npz": "npz",
}
FORMATS = list(dict.fromkeys([*plain.FORMATS, *_MODULES]))

_OPENINGS = {
    "npz": r"(?s)PK\x03\x04.{26}(indices|indptr|format|shape|data|row|col|coords|offsets)\.npy",
    "graphml": r"\s*<(\?xml|!--|!DOCTYPE|(\w+:)?(graphml|gexf)\b)",
    "mtx": r"\s*%%?MatrixMarket",
    "pajek": r"(.*+\n)*?[ \t]*\*(vertices[ \t]+\d|network\b)",
    "gml": r"(.*+\n)*?(.*\"[ \t]+)?[ \t]*graph\s*\[",
    "adjlist": r"#.*\n# GMT .*\n# ",  # As networkx writes it.
    "dimacs": r"(\s*+[c#%].*+)*+\s*p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d+\s",
}


def listing(path: FilePath, format: str | None, layout: Layout) -> Listing:
    if format not in (None, *FORMATS):
        raise InputError(f"format: expected one of {', '.join(FORMATS)}; got {quote(format)}")
    data = contents(path)
    text = decode(data)
    suffixes = [suffix for suffix in Path(str(path).lower()).suffixes if suffix not in COMPRESSED]
    suffix = "".join(suffixes[-1:])
    name = format or next((name for name, start in _OPENINGS.items() if _opens(text, start)), None)
    if format is None and name != "npz":
        foreign.refuse(data, text, suffix if name is None else "")
    if name != "npz":
        require_text(text)
    if name is None or name not in _MODULES:
        del data
        return plain.read(text, name, layout, named_metis=suffix in (".graph", ".metis"))
    if layout != Layout():
        raise InputError(f"a header, a delimiter and ends belong to tables, but this file is read as {name}")
    # XML declares its own encoding.
    source = data if _MODULES[name] in ("markup", "npz") else text
    del data, text
    found: Listing = import_module(f"{__name__}.{_MODULES[name]}").read(source)
    return found


def _opens(text: str, pattern: str) -> bool:
    return re.match(pattern, text[:65536], re.IGNORECASE) is not None
