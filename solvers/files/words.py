"""What headers call their columns."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise

_ENDS = (
    "source target, from to, src dst, src dest, src tgt, src trg, source destination, origin destination, "
    "start end, tail head, sender receiver, sender recipient, ego alter, citing cited, parent child"
)
_NODES = "node id nodeid vertex vertexid name user userid person member actor gene protein author paper index"
_CLASSES = "label class community cluster group category club party block partition membership gt y"
_IDS_AND_TIMES = "id edgeid key networkxkey time timestamp date year start end startopen endopen"
END_WORDS = [tuple(pair.split()) for pair in _ENDS.split(",")]
LETTERS = [["u", "v"], ["i", "j"], ["V1", "V2"]]
"""These head the two ends as often as they name two nodes."""
NODE_WORDS = {*_NODES.split(), *chain.from_iterable(END_WORDS), "fromnodeid"}
CLASS_WORDS = {*_CLASSES.split(), "labels", "modularityclass"}
WEIGHT_WORDS = {"weight", "weights", "edgeweight", "w", "wt", "value", "strength"}
NOT_WEIGHT_WORDS = {*_IDS_AND_TIMES.split(), "label", "type", "class", "kind", "relation", "color"}
MISSING = {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "-", "?", "inf", "Inf"}
"""What people put in place of a number."""


def word(cell: str) -> str:
    """A name without case, digits or punctuation."""
    return re.sub(r"[\W\d_]+", "", cell.lower())


def end_columns(names: Sequence[str]) -> tuple[int, int] | None:
    """The columns that a header gives to the two ends of an edge."""
    words = list(map(word, names))
    bare = [re.sub(r"(?<=.)(node|vertex|id|name){1,2}$|^(node|id)(?=[a-z]{2})", "", name) for name in words]
    for source, target in END_WORDS:
        if source in bare and target in bare:
            return bare.index(source), bare.index(target)
    for j, (a, b) in enumerate(pairwise(words)):  # node1 and node2, or gene_a and gene_b
        numbered = a == b and a in NODE_WORDS and words.count(a) == 2  # With node3, they head a matrix.
        if numbered or (a[:-1] in NODE_WORDS and (a, b) == (a[:-1] + "a", a[:-1] + "b")):
            return j, j + 1
    return None
