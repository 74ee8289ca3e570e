"""Edge lists: two names on a line, then a weight or other columns."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...models.fields import Ints, quote
from .. import headers, tables
from ..listing import Attributes, Listing
from ..tables import Table, is_numeric
from ..text import alike, option
from ..words import NOT_WEIGHT_WORDS, WEIGHT_WORDS, end_columns, word

_DICT = re.compile(r"[ \t,;|](\{(?:\}[ \t]*$|'.*))", re.MULTILINE)
_ENTRY = re.compile(r"'([^']*)': (?:'([^']*)'|\"([^\"]*)\"|(?:np\.\w+\()?([^,)}]*))")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[,.]\d{3}")


def read(text: str, *, header: bool | None = None, delimiter: str | None = None) -> Listing:
    dicts: list[str] = []
    if "{" in text:  # networkx ends each line with a dict.
        parts = _DICT.split(re.sub(r"(?m)^[#%].*\}", "#", text))
        text, dicts = "".join(parts[::2]), parts[1::2]
    table = tables.parse(text, delimiter)
    konect = re.match(r"% (a?sym|bip) ", "".join(comment for _, comment in table.comments[:1]))
    if konect and konect[1] == "bip":
        raise InputError("line 1: in a bipartite KONECT file one number names two nodes; rename one side")
    _refuse_matrix(table)
    names, body, notes = headers.of_edges(table, header)
    if not len(body):
        raise InputError("it lists no edges")
    last = body.filled[-1]
    if last >= max(len(names), 3) and not konect and (names or not body.cells[:, last].all()):
        body.refuse(
            body.cells[:, last] > 0,
            f"it has more cells than {'the header' if names else 'other lines'}; "
            f"put a cell that holds {quote(body.delimiter)} in double quotes",
        )
    places = end_columns(names) or ((1, 2) if names[2:] and not names[0] else (0, 1))
    if any(word(names[j]) == "weight" for j in places if names[j:]):
        raise InputError("its header has a weight where a node should be; call the ends source and target")
    nodes, ends = _nodes(body, body.cells[:, places])
    if dicts:
        return Listing(nodes, ends, _records(dicts, len(body)), notes=notes + alike(nodes, "nodes"))
    # A column whose name is empty holds row numbers, and one with no name at all goes by its number.
    titles = names + [str(j + 1) for j in range(len(names), last + 1)]
    columns = {titles[j]: _with_points(body, j) for j in body.filled if j not in places and titles[j]}
    if len(columns) < sum(j not in places and bool(titles[j]) for j in body.filled):
        raise InputError("two columns of its header have the same name")
    values = _values(columns) if names else "3" if "3" in columns else None
    return Listing(nodes, ends, columns, values=values, lines=body.lines, notes=notes + alike(nodes, "nodes"))


def _nodes(body: Table, codes: NDArray[np.int32]) -> tuple[list[str], Ints]:
    """The names (by value if they are whole numbers, else as they first occur) and the edges."""
    if not codes.all():
        body.refuse(
            ~codes.all(axis=1),
            "an edge needs two nodes; a loop such as 'a a' declares an isolated node, "
            f"and {option('delimiter')} sets what parts the cells",
        )
    first = np.full(len(body.texts), codes.size)
    np.minimum.at(first, codes.ravel(), np.arange(codes.size))
    (used,) = (first < codes.size).nonzero()
    names = body.texts[used].tolist()
    joined = "".join(names)
    if "\n" in joined:
        broken = used[["\n" in name for name in names]]
        body.refuse(
            np.isin(codes, broken).any(axis=1), "a name runs over the end of the line; is a quote left open?"
        )
    keys = [first[used]]
    if joined.isascii() and joined.isdigit() and max(map(len, names)) < 19:
        keys.append(np.fromiter(map(int, names), np.int64))
    used = used[np.lexsort(keys)]
    first[used] = np.arange(len(used))
    return body.texts[used].tolist(), first[codes]


def _records(dicts: list[str], edges: int) -> Attributes:
    if len(dicts) != edges or not all(text.rstrip().endswith("}") for text in dicts):
        raise InputError("only some lines end with a whole dict of attributes; give each line one, or none")
    records = {text: {key: "".join(value) for key, *value in _ENTRY.findall(text)} for text in set(dicts)}
    return Attributes(list(map(records.__getitem__, dicts)))


def _values(columns: dict[str, list[Any]]) -> str | None:
    """Which of a header's columns holds weights, unless the user names another."""
    named = [name for name in columns if word(name) in WEIGHT_WORDS]
    others = [name for name in columns if word(name) not in NOT_WEIGHT_WORDS]
    if not named and len(others) == 1 and is_numeric([columns[others[0]][0] or ""]):
        named = others
    return named[0] if len(named) == 1 else None


def _with_points(body: Table, j: int) -> list[Any]:
    """A column with points for its decimal commas, unless a mark in it could separate thousands."""
    texts = list(filter(None, body.texts[np.bincount(body.cells[:, j]).nonzero()[0]]))
    column = body.column(j)
    if "," not in "".join(texts) or not is_numeric(texts):
        return column
    commas, points = ([text for text in texts if mark in text] for mark in ",.")
    if any(map(_THOUSANDS.fullmatch, points)) or (
        all(map(_THOUSANDS.fullmatch, commas)) and (points or body.delimiter != ";")
    ):
        return column
    return [text and text.replace(",", ".") for text in column]


def _refuse_matrix(table: Table) -> None:
    n = table.width
    for skip in (0, 1):  # A matrix may have names along its top and its side.
        square = table.cells[skip:n, skip:n]
        if len(table) == n >= 3 + skip and (
            ((square == square.T).all() and len(set(square.diagonal())) == 1)
            or (n > 3 and set(table.texts[square.ravel()]) <= {"0", "1"})
        ):
            raise InputError(
                f"line {table.lines[0]}: this is an adjacency matrix, not a list of edges; "
                "list one edge on each line, or pass it from Python as an array"
            )
