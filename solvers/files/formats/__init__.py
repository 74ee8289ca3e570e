"""The formats of network files. Each reader gives a `Listing`, and is imported when it is first used."""

import re
from importlib import import_module
from pathlib import Path

from ...errors import InputError
from ...models.fields import quote
from ..listing import Listing
from ..text import COMPRESSED, FilePath, contents, decode, option

FORMATS = {
    "edgelist": "edgelist",
    "gml": "gml",
    "graphml": "markup",
    "gexf": "markup",
    "mtx": "matrixmarket",
    "pajek": "pajek",
    "metis": "metis",
}
"""Each format's module."""

_SUFFIXES = {f".{name}": name for name in FORMATS} | {".graph": "metis", ".paj": "pajek"}
_OPENINGS = {
    "graphml": rb"\s*<(\?xml|!--|!DOCTYPE|(\w+:)?(graphml|gexf)\b)",
    "mtx": rb"\s*%%?MatrixMarket",
    "pajek": rb"(\s*+[%#].*+)*+\s*\*(vertices|network)\b",
    "gml": rb"(\s*+(#|creator\b|version\b).*+)*+\s*graph\s*\[",
    "JSON": rb'\s*(\{\s*"|\[\s*[\[{])',
    "DOT": rb"\s*(strict\s+)?(di)?graph\b[^\n{]*\{\s",
}


def listing(path: FilePath, format: str | None, header: bool | None, delimiter: str | None) -> Listing:
    if format not in (None, *FORMATS):
        raise InputError(f"format: expected one of {', '.join(FORMATS)}; got {quote(format)}")
    data = contents(path)
    name = format or _format(path, data)
    if name not in FORMATS:
        raise InputError(
            f"this looks like {name}, but the formats are {', '.join(FORMATS)}; see {option('format')}"
        )
    table = {"header": header, "delimiter": delimiter} if name == "edgelist" else {}
    if not table and (header, delimiter) != (None, None):
        raise InputError(f"a header and a delimiter belong to edge lists, but this file is read as {name}")
    # XML declares its own encoding.
    source = data if FORMATS[name] == "markup" else decode(data)
    del data
    found: Listing = import_module(f"{__name__}.{FORMATS[name]}").read(source, **table)
    return found


def _format(path: FilePath, data: bytes) -> str:
    """By how the file opens, or else by its name. Only its name tells METIS from an edge list."""
    opening = data[:65536].removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    for name, pattern in _OPENINGS.items():
        if re.match(pattern, opening, re.IGNORECASE):
            return name
    suffixes = [suffix for suffix in Path(str(path).lower()).suffixes if suffix not in COMPRESSED]
    return _SUFFIXES.get("".join(suffixes[-1:]), "edgelist")
