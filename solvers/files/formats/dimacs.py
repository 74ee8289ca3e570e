"""DIMACS: a line `p KIND nodes edges`, then `e u v` for each edge or `a u v` for each arc."""

import re

import numpy as np

from ...errors import InputError
from .. import tables
from ..listing import Listing
from . import numbered

_PROBLEM = re.compile(r"^[ \t]*p[ \t]+(\w+)[ \t]+(\d+)[ \t]+(\d+)[ \t]*$", re.MULTILINE)
_KINDS = ("edge", "edges", "col", "clq", "sp", "max", "cut", "tw", "td", "ds", "cep")


def read(text: str) -> Listing:
    problem = _PROBLEM.search(text)
    if problem is None or problem[1].lower() not in _KINDS:
        raise InputError("a DIMACS graph has a line such as 'p edge 4 5', which counts its nodes and edges")
    line = text.count("\n", 0, problem.start()) + 1
    n = numbered.node_count(problem[2], line)
    text = text[: problem.start()] + text[problem.end() :]
    text, described = re.subn(r"(?m)^[ \t]*n[ \t].*", "", text)
    text, arcs = re.subn(r"(?m)^[ \t]*a[ \t]", "", text)
    found = numbered.edges(tables.parse(re.sub(r"(?m)^[ \t]*(c.*|e[ \t])", "", text), "space"), n)
    # Published files count an edge that they list both ways once or twice.
    if str(len(found.ends)) != problem[3]:
        numbered.expect(len(np.unique(np.sort(found.ends), axis=0)), problem[3], "edges", line)
    found.arcs, found.notes = arcs, ["the lines that describe nodes are not used"] if described else []
    return found
