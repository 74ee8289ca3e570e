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

_OPENINGS = {
    "npz": r"(?s)PK\x03\x04.{26}(indices|indptr|format|shape|data|row|col|coords|offsets)\.npy",
    "graphml": r"\s*<(\?xml|!--|!DOCTYPE|(\w+:)?(graphml|gexf)\b)",
    "mtx": r"\s*%%?MatrixMarket",
    "pajek": r"(.*+\n)*?[ \t]*\*(vertices[ \t]+\d|network\b)",
    "gml": r"(.*+\n)*?(.*\"[ \t]+)?[ \t]*graph\s*\[",
    "adjlist": r"#.*\n# GMT .*\n# ",  # As networkx writes it.
    "dimacs": r"(\s*+[c#%].*+)*+\s*p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d+\s",
}
_MODULES = {"graphml": "markup", "gexf": "markup", "mtx": "matrixmarket"}
"""Any other reader's module has the name of its format."""
FORMATS = sorted({*plain.FORMATS, *_OPENINGS, *_MODULES, "metis"})


def listing(path: FilePath, format: str | None, layout: Layout) -> Listing:
    if format not in (None, *FORMATS):
        raise InputError(f"format: expected one of {', '.join(FORMATS)}; got {quote(format)}")
    data = contents(path)
    text = decode(data)
    suffixes = [suffix for suffix in Path(str(path).lower()).suffixes if suffix not in COMPRESSED]
    suffix = "".join(suffixes[-1:])
    opened = (name for name, opening in _OPENINGS.items() if re.match(opening, text[:65536], re.IGNORECASE))
    name = format or next(opened, None)
    if name != "npz":
        if format is None:
            foreign.refuse(data, text, suffix if name is None else "")
        require_text(text)
    if name is None or name in plain.FORMATS:
        del data
        return plain.read(text, name, layout, named_metis=suffix in (".graph", ".metis"))
    if layout != Layout():
        raise InputError(f"a header, a delimiter and ends belong to tables, but this file is read as {name}")
    source = data if name in ("graphml", "gexf", "npz") else text  # XML declares its own encoding.
    del data, text
    found: Listing = import_module(f"{__name__}.{_MODULES.get(name, name)}").read(source)
    return found
