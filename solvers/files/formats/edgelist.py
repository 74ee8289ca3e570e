"""Edge lists: two names on a line, then a weight or other columns."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...errors import InputError
from ...models.fields import quote
from .. import tables
from ..listing import Attributes, Listing
from ..tables import END_WORDS, HEAD, NODE_WORDS, Table, is_numeric, word
from ..text import NUMBER, option

_WEIGHT_WORDS = {"weight", "weights", "edgeweight", "w", "wt", "value", "strength"}
_OTHER_WORDS = {"id", "edgeid", "key", "time", "timestamp", "date", "year", "label", "type", "class", "kind"}
_DICT = re.compile(r"[ \t,;|](\{(?:'[^\n]*)?\})[ \t]*$", re.MULTILINE)
_ENTRY = re.compile(r"'([^']*)': (?:'([^']*)'|\"([^\"]*)\"|(?:np\.\w+\()?([^,)}]*))")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def read(text: str, *, header: bool | None = None, delimiter: str | None = None) -> Listing:
    dicts: list[str] = []
    if "{" in text:  # networkx ends each line with a dict.
        parts = _DICT.split(re.sub(r"(?m)^[#%].*\}", "#", text))
        text, dicts = "".join(parts[::2]), parts[1::2]
    table = tables.parse(text, delimiter)
    if any(comment.startswith("% bip ") for _, comment in table.comments[:1]):
        raise InputError(
            "line 1: this KONECT file is bipartite, so one number names two nodes; rename one side"
        )
    _refuse_matrix(table)
    notes: list[str] = []
    names, body = tables.below_head(table, header, lambda i: _is_edge(table, i, header), notes)
    if not len(body):
        raise InputError("it lists no edges")
    if not names and header is not False:
        names = _commented_header(body)
    if (
        len(names) == body.width - 1
        and body.column(0) == list(map(str, range(1, len(body) + 1)))
        and _ends(names)
    ):
        names = ["", *names]  # R numbers the rows, and gives that column no name.
    if len(names) < body.width and not _ends(names):
        names = []
    listing = _listing(body, names)
    listing.notes = notes
    if dicts:
        if len(dicts) != len(body):
            raise InputError("only some lines end with a dict of attributes; give each line one, or none")
        records = {text: {key: "".join(value) for key, *value in _ENTRY.findall(text)} for text in set(dicts)}
        listing.edge_columns, listing.values, listing.lines = (
            Attributes([records[d] for d in dicts]),
            None,
            None,
        )
    return listing


def _listing(body: Table, names: list[str]) -> Listing:
    source, target = _ends(names) or ((1, 2) if names[2:] and not names[0] else (0, 1))
    codes = body.cells[:, [source, target]]
    if not codes.all():
        raise InputError(
            f"line {body.lines[codes.all(axis=1).argmin()]}: an edge needs two nodes; a loop such as "
            f"'a a' declares an isolated node, and {option('delimiter')} sets what parts the cells"
        )
    first = np.full(len(body.texts), codes.size)
    np.minimum.at(first, codes.ravel(), np.arange(codes.size))
    (used,) = (first < codes.size).nonzero()
    used = used[first[used].argsort()]
    nodes = body.texts[used].tolist()
    joined = "".join(nodes)
    if "\n" in joined:
        line = body.lines[first[used[next(i for i, name in enumerate(nodes) if "\n" in name)]] // 2]
        raise InputError(f"line {line}: a name runs over the end of the line; is a quote left open?")
    if joined.isascii() and joined.isdigit() and max(map(len, nodes)) < 19:
        used = used[np.fromiter(map(int, nodes), np.int64).argsort(kind="stable")]
    first[used] = np.arange(len(used))

    filled = [j for j in range(body.cells.shape[1]) if j not in (source, target) and body.cells[:, j].any()]
    extra = {
        (names[j] if names[j:] and names[j] else str(j + 1)): j for j in filled if names[j : j + 1] != [""]
    }
    if (
        filled
        and filled[-1] >= max(len(names), 3)
        and not (body.cells[:, filled[-1]] > 0).all()
        and not _is_konect(body)
    ):
        line = body.lines[(body.cells[:, filled[-1]] > 0).argmax()]
        raise InputError(
            f"line {line}: it has more cells than other lines; put names with spaces in double quotes"
        )
    columns = {name: _with_points(body, j) for name, j in extra.items()}
    values = _values(columns, names)
    return Listing(body.texts[used].tolist(), first[codes], columns, values=values, lines=body.lines)


def _is_konect(table: Table) -> bool:
    return any(re.match(r"% a?sym ", comment) for _, comment in table.comments[:1])


def _values(columns: dict[str, list[Any]], names: list[str]) -> str | None:
    """The column that holds weights, unless the user names another."""
    if not names:
        return "3" if "3" in columns else None
    named = [name for name in columns if word(name) in _WEIGHT_WORDS]
    others = [name for name in columns if word(name) not in _OTHER_WORDS]
    if not named and len(others) == 1 and NUMBER.fullmatch(columns[others[0]][0] or ""):
        named = others
    return named[0] if len(named) == 1 else None


def _with_points(body: Table, j: int) -> list[Any]:
    """A column, with its decimal commas as points if it is one of numbers and they can only be that."""
    texts = list(filter(None, body.texts[np.bincount(body.cells[:, j]).nonzero()[0]]))
    joined, column = "".join(texts), body.column(j)
    if "," not in joined or not is_numeric(texts):
        return column
    # What may be a thousands separator stays as it is, and is refused if it is used as a weight.
    doubtful = [text for text in texts if "," in text]
    if all(map(_THOUSANDS.fullmatch, doubtful)) and (body.delimiter != ";" or "." in joined):
        return column
    if any(_THOUSANDS.fullmatch(text.replace(".", ",")) for text in texts if "." in text):
        return column
    return [text and text.replace(",", ".") for text in column]


def _ends(names: Sequence[str]) -> tuple[int, int] | None:
    """The columns that a header gives to the two ends."""
    words = [
        re.sub(r"(?<=.)(node|vertex|id|name)+$|^(node|id)(?=[a-z]{2})", "", word(name)) for name in names
    ]
    for source, target in END_WORDS:
        if source in words and target in words:
            return words.index(source), words.index(target)
    for j in range(len(names) - 1):  # Such as node1 and node2, or gene_a and gene_b.
        a, b = word(names[j]), word(names[j + 1])
        if (a == b and a in NODE_WORDS) or (
            a[:-1] == b[:-1] and a[:-1] in NODE_WORDS and a[-1] + b[-1] == "ab"
        ):
            return j, j + 1
    return None


def _commented_header(body: Table) -> list[str]:
    above = [comment for line, comment in body.comments if line < body.lines[0]]
    names = tables.split(above[-1].lstrip("#% \t"), body.delimiter) if above else []
    return names if len(names) == body.width and _ends(names) else []


def _is_edge(table: Table, i: int, header: bool | None) -> bool:
    """Whether row `i` is an edge, when all the rows above it are not."""
    row, below = table.sample[i], table.sample[i + 1 :]
    if is_numeric(row[:2]):
        if header is None and _could_be_counts(table, i):
            raise tables.unclear(table, i, "an edge, or the numbers of nodes and edges")
        return True
    if len(row) < 2:
        return not below
    recurs = table.recurs(i, slice(2))
    stems = {word(name) for other in below if other != row for name in other[:2]}
    familiar = recurs or any(word(name) in stems for name in row[:2] if word(name))
    if _ends(row):
        if recurs and header is None and word(row[0]) != word(row[1]):
            raise tables.unclear(table, i, "a header or an edge")
        return familiar and word(row[0]) == word(row[1])
    numbers = [
        j
        for j in range(table.width)
        if all(is_numeric(other[j : j + 1]) for other in below[HEAD:] or below[len(below) // 2 :])
    ]
    if (
        header is None
        and len(below) >= HEAD
        and {0, 1} <= set(numbers)
        and not familiar
        and is_numeric(row[:1])
    ):
        raise tables.unclear(table, i, "a title or an edge")
    if not below or (
        recurs and len(row) == table.width and (len(below) < HEAD or not {0, 1} <= set(numbers))
    ):
        return True
    if any(_ends(other) and word(other[0]) not in map(word, row) for other in below[:HEAD]) and not familiar:
        return False
    if familiar:
        return True
    if len(row) > table.width and not is_numeric(row[2:3]):
        return False
    if numbers and not any(is_numeric([cell]) for cell in row) or (len(row) != table.width and 0 in numbers):
        return False
    if header is None and _stands_out(table, i, numbers):
        raise tables.unclear(table, i, "a header or an edge")
    return True


def _stands_out(table: Table, i: int, numbers: list[int]) -> bool:
    """Whether row `i` has the only words among numbers, or the only two names that no other row has."""
    ends = table.cells[i:, :2]
    if {0, 1} <= set(numbers):
        return len(ends) > HEAD
    lengths = {len(name) for row in table.sample[i + 1 :] for name in row[:2]}
    if lengths == set(map(len, table.sample[i][:2])) == {1}:
        return False
    return len(ends) > 3 and int((np.bincount(ends.ravel())[ends] == 1).all(axis=1).sum()) == 1


def _could_be_counts(table: Table, i: int) -> bool:
    row, below = table.sample[i], len(table) - i - 1
    return (
        len(row) == 2
        and row[1] == str(below)
        and below >= 10
        and not (table.cells[i + 1 :, :2] == table.cells[i, 1]).any()
    )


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
                "save it as Matrix Market, or pass it from Python as an array"
            )
