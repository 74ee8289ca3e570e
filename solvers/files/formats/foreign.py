"""Well-known formats that are not read, each with a way to convert it."""

import re
from typing import NamedTuple

from ...errors import InputError
from ..tables import Table, is_numeric
from ..text import option


class Foreign(NamedTuple):
    name: str
    advice: str
    magic: bytes = b""
    """A pattern for its first bytes."""
    opening: str = ""
    """A pattern for its first text."""
    suffixes: tuple[str, ...] = ()
    """For a format that has no mark of its own."""
    for_labels: bool = False
    """Whether the advice holds for a label file too."""


def _python(code: str) -> str:
    return f"convert it in Python with `{code}`"


def _networkx(graph: str) -> str:
    return _python(f"import json, networkx as nx; nx.write_graphml({graph}, 'new.graphml')")


def _igraph(reader: str) -> str:
    return _python(f"import igraph; igraph.Graph.{reader}(FILE).write_graphml('new.graphml')") + (
        ", and read that with --names name if its nodes have names"
    )


def _scipy(matrix: str) -> str:
    return _python(f"import numpy, scipy; scipy.sparse.save_npz('new.npz', scipy.sparse.csr_array({matrix}))")


_GEPHI = "open it in Gephi and export it as GraphML"
_NEIGHBOUR_HEADS_A_LIST = r"# \S++\n(.*+\n){0,99}?([^\s#]++)( \S++)?\n(.*+\n){0,99}?# \2\n"
_LGL = _igraph("Read_Lgl")
_NODE_LINK = (  # GraphML holds no lists, objects or nulls, so attributes of those kinds are left out.
    "nx.node_link_graph(d := json.load(open(FILE, 'rb'), object_hook=lambda o: {k: v for k, v in o.items() "
    "if isinstance(v, (str, int, float)) or k in ('nodes', 'links', 'edges', 'id', 'source', 'target')}), "
    "edges='links' if 'links' in d else 'edges')"
)
_KNOWN = [
    Foreign(
        "a workbook",
        "save the sheet as CSV",
        rb"PK\x03\x04.*(\[Content_Types\]\.xml|xl/|opendocument\.spreadsheet)|\xd0\xcf\x11\xe0",
        for_labels=True,
    ),
    Foreign(
        "a NumPy archive that holds no SciPy matrix",
        "load it with numpy.load, and pass its matrix or its edge_index from Python",
        rb"PK\x03\x04.*\.npy",
    ),
    Foreign(
        "an archive",
        "unpack it first",
        rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar *\0",
        for_labels=True,
    ),
    Foreign("gzip data", "end its name with .gz", rb"\x1f\x8b", for_labels=True),
    Foreign("bzip2 data", "end its name with .bz2", rb"BZh\d1AY", for_labels=True),
    Foreign("xz data", "end its name with .xz", rb"\xfd7zXZ", for_labels=True),
    Foreign("a NumPy array", "pass numpy.load(FILE) as the graph from Python", rb"\x93NUMPY"),
    Foreign("a MATLAB file", _scipy("scipy.io.loadmat(FILE)[VARIABLE]"), rb"MATLAB 5\.0 MAT"),
    Foreign("HDF5", "save its matrix with scipy.sparse.save_npz", rb"\x89HDF|MATLAB 7\.3 MAT"),
    Foreign(
        "Parquet",
        _python("import pandas; pandas.read_parquet(FILE).to_csv('new.csv')"),
        rb"PAR1[\0-\x1f]",
        for_labels=True,
    ),
    Foreign("a pickle", "if you trust it, load it in Python and pass the graph", rb"\x80[\x02-\x05]"),
    Foreign("a PDF", "copy its table into a spreadsheet, and save that as CSV", rb"%PDF-", for_labels=True),
    Foreign(
        "a web page",
        "download the raw file that it shows",
        opening=r"(?i)\s*<(!DOCTYPE\s+)?html",
        for_labels=True,
    ),
    Foreign(
        "a Git LFS pointer",
        "fetch the file with git lfs pull",
        opening=r"version https://git-lfs",
        for_labels=True,
    ),
    Foreign("a problem line", "run lpsbm solve FILE", opening=r'\s*\{.*"task"\s*:'),
    Foreign(
        "JSON",
        "if it has nodes and links, "
        + _networkx(_NODE_LINK)
        + "; if it is a list of edges, load it and pass it from Python",
        opening=r'\s*(\{\s*"|\[\s*[\[{])',
    ),
    Foreign(
        "DOT",
        "convert it with Graphviz: gv2gml FILE > new.gml, and read that with --names name",
        opening=r"(?i)(\s*+(//|#).*+|\s*+/\*(?s:.*?)\*/)*+\s*(strict\s+)?(di)?graph\b[^\n{]*+\s*\{(?![}'])",
    ),
    Foreign(
        "UCINET DL",
        "start with the lines 'dl n=...' and 'format=...', then " + _igraph("Read_DL"),
        opening=r"(?i)\s*dl[\s,]+(n[rcm]?\s*=|format\s*=)",
    ),
    Foreign(
        "a multiline adjacency list",
        _networkx("nx.read_multiline_adjlist(FILE)"),
        opening=r"#.*\n# GMT .*\n# .*\n(\S+ \d+\n)+\S+ \{",
    ),
    Foreign("LGL", _LGL, opening=_NEIGHBOUR_HEADS_A_LIST, suffixes=(".lgl",)),
    Foreign("GDF", _GEPHI, opening=r"(?i)\s*nodedef>"),
    Foreign("Netdraw VNA", _GEPHI, opening=r"(?i)\s*\*(node|tie) data"),
    Foreign("Tulip", _GEPHI, opening=r"\s*\(tlp\b"),
    Foreign("LEDA", _networkx("nx.read_leda(FILE)"), opening=r"(\s*+#.*+)*+\s*LEDA\.GRAPH"),
    Foreign("graph6", _networkx("nx.read_graph6(FILE)"), opening=">>graph6<<", suffixes=(".g6",)),
    Foreign("sparse6", _networkx("nx.read_sparse6(FILE)"), opening=">>sparse6<<", suffixes=(".s6",)),
    Foreign("TGF", "keep only the lines below the #, in a file that ends in .txt", suffixes=(".tgf",)),
    Foreign("SIF", "open it in Cytoscape and export it as GraphML", suffixes=(".sif",)),
]


def refuse(data: bytes, text: str, suffix: str, *, labels: bool = False) -> None:
    """Raise if the file is in one of these formats."""
    for name, advice, magic, opening, suffixes, for_labels in _KNOWN:
        if (
            (magic and re.match(magic, data[:65536], re.DOTALL))
            or (opening and re.match(opening, text[:65536]))
            or suffix in suffixes
        ):
            if labels and not for_labels:
                advice = "save a node and its class on each line of a text file"
            raise InputError(f"this looks like {name}, which is not read here; {advice}")


def refuse_weighted_lgl(table: Table) -> None:
    """Its lines `# node` would pass for comments, and its lines `neighbour weight` for edges."""
    if not table.comments or table.comments[0][0] > table.lines[0] or table.delimiter not in " \t":
        return
    heads = [comment[1:].strip() for _, comment in table.comments]
    if (
        all(re.fullmatch(r"#\s*\S+\s*", comment) for _, comment in table.comments)
        and all(len(row) <= 2 and is_numeric(row[1:]) for row in table.sample)
        and (is_numeric(heads) or not is_numeric([row[0] for row in table.sample]))
    ):
        raise InputError(
            f"if its lines with # are comments in an edge list, pass {option('format', 'edgelist')}; "
            f"otherwise it is LGL, which is not read here; {_LGL}"
        )
