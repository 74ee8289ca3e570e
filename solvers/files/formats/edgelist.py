"""Edge lists: two names on a line, then a weight or other columns."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...models.fields import Ints, quote
from .. import headers, tables
from ..headers import Headed
from ..listing import Attributes, Listing, find
from ..objects import could_be_edge_index
from ..tables import Table, is_numeric
from ..text import alike, option
from ..words import NOT_WEIGHT_WORDS, WEIGHT_WORDS, end_columns, word
from .readings import Fit, Layout, Reading

_DICT = re.compile(r"[ \t,;|](\{(?:\}[ \t]*$|'.*))", re.MULTILINE)
_ENTRY = re.compile(r"'([^']*)': (?:'([^']*)'|\"([^\"]*)\"|(?:np\.\w+\()?([^,)}]*))")
_MARKS = ";,:|()[]{}"
_ARROW = re.compile(r"<?[-=–—]+>?|[→↔:]")

Pair = tuple[int, int]


def parse(text: str, delimiter: str | None) -> tuple[Table, list[str]]:
    """The table, and apart from it the dicts with which networkx ends each line."""
    if "{" not in text:
        return tables.parse(text, delimiter), []
    parts = _DICT.split(re.sub(r"(?m)^[#%].*\}", "#", text))
    return tables.parse("".join(parts[::2]), delimiter), parts[1::2]


def with_dicts(listing: Listing, dicts: list[str]) -> Listing:
    if len(dicts) != len(listing.ends) or not all(text.rstrip().endswith("}") for text in dicts):
        raise InputError("only some lines end with a whole dict of attributes; give each line one, or none")
    if listing.edge_columns:
        raise InputError("a name before a dict of attributes has a space; put it in double quotes")
    records = {text: {key: "".join(value) for key, *value in _ENTRY.findall(text)} for text in set(dicts)}
    return replace(listing, edge_columns=Attributes(list(map(records.__getitem__, dicts))), lines=None)


def readings(table: Table, layout: Layout, asked: bool) -> list[Reading]:
    """One for each row at which the edges may start, and each pair of columns that may hold their ends."""
    found, starts = [], headers.of_edges(table, layout.header)
    for skips, headed in enumerate(starts):
        pairs = _pairs(headed, layout)
        for pair in pairs:
            what, picks = "an edge list", dict[str, object](format="edgelist")
            if len(starts) > 1:
                doubtful = starts[0].body
                role = "a header or a title" if skips else "an edge"
                what += f" whose line {doubtful.lines[0]} ({quote(' '.join(doubtful.sample[0]))}) is {role}"
                picks["header"] = bool(skips)
            if len(pairs) > 1:
                what += f" with its ends in columns {pair[0] + 1} and {pair[1] + 1}"
                picks["ends"] = [str(j + 1) for j in pair]
            fit = Fit.POSSIBLE if skips else Fit.WHOLE if _is_whole(headed) else Fit.PARTIAL
            found.append(Reading(what, picks, fit, partial(_read, headed, pair, asked)))
    return found


def _is_whole(headed: Headed) -> bool:
    """Whether each row is two ends and at most a weight, perhaps after the row's number."""
    names, body = headed.names, headed.body
    widths = set(map(len, body.sample))
    if names and not names[0]:
        return widths in ({3}, {4}) and is_numeric([row[0] for row in body.sample])
    return widths in ({2}, {3})


def _pairs(headed: Headed, layout: Layout) -> list[Pair]:
    """The columns that may hold the two ends: the first two, unless the first may be an id or a time."""
    names, body = headed.names, headed.body
    if layout.ends is not None:
        if isinstance(layout.ends, str) or len(set(layout.ends)) != 2 or len(layout.ends) != 2:
            raise InputError(f"ends: expected two columns, by name or number; got {quote(layout.ends)}")
        places = {str(j + 1): j for j in body.filled}
        places |= {name: j for j, name in enumerate(names) if name and not is_numeric([name])}
        u, v = (places[find(places, str(end), "column")] for end in layout.ends)
        return [(u, v)]
    if pair := end_columns(names):
        return [pair]
    j = next((j for j, name in enumerate(names[:-1]) if name), 0)  # Past the columns of row numbers.
    if body.width < j + 3 or word("".join(names[j + 2 : j + 3])) in WEIGHT_WORDS | NOT_WEIGHT_WORDS:
        return [(j, j + 1)]
    if word("".join(names[j : j + 1])) in NOT_WEIGHT_WORDS | {"index", "no"} or _may_be_key(headed, j):
        return [(j, j + 1), (j + 1, j + 2)]
    return [(j, j + 1)]


def _may_be_key(headed: Headed, j: int) -> bool:
    """Whether column `j` may number the rows or hold times, and the next two the ends."""
    body = headed.body
    firsts, seconds, thirds = (body[: tables.SAMPLE].column(j + k) for k in range(3))
    if body.numbers_rows(j) and _kind(seconds) == _kind(thirds):
        counts = any(firsts == [str(first + i) for i in range(len(firsts))] for first in (0, 1))
        below_words = bool(headed.notes) and not headed.names  # They may be a header that leaves it out.
        # A path counts its rows too, but its weights seldom go on along it.
        is_path = body.is_walk(j) and not (len(body) > 2 and body.is_walk(j + 1))
        if below_words or _kind(seconds) == "words" or (counts and not is_path):
            return True
    rows = body.cells[body.cells[:, j + 1] != body.cells[:, j + 2]]
    a, b, c = (np.bincount(rows[:, j + k], minlength=len(body.texts)) > 0 for k in range(3))
    # The ends of edges share names. Ids do not repeat, and times are no names.
    is_key = np.count_nonzero(a) == len(rows) or not (a & b).any()
    if len(rows) <= 3:
        return len(body) > 1 and body.numbers_rows(j) and not (a & b).any() and bool((b & c).any())
    return is_key and _overlap(b, c) > max(0.5, 2 * _overlap(a, b))


def _kind(column: list[str | None]) -> str:
    cells = list(filter(None, column))
    return "whole numbers" if "".join(cells).isdecimal() else "numbers" if is_numeric(cells) else "words"


def _overlap(a: NDArray[np.bool_], b: NDArray[np.bool_]) -> float:
    return np.count_nonzero(a & b) / np.count_nonzero(a | b)


def _read(headed: Headed, pair: Pair, asked: bool) -> Listing:
    names, body, notes = headed
    if not len(body):
        raise InputError("it lists no edges")
    body.check_comments()
    konect = re.match(r"% (a?sym|bip) ", "".join(comment for _, comment in body.comments[:1]))
    last = body.filled[-1]
    if last >= max(len(names), 3) and not konect and (names or not body.cells[:, last].all()):
        body.refuse(
            body.cells[:, last] > 0,
            f"it has more cells than {'the header' if names else 'other lines'}; "
            f"put a cell that holds {quote(body.delimiter)} in double quotes",
        )
    if any(word(names[j]) == "weight" for j in pair if names[j:]):
        raise InputError("its header has a weight where a node should be; call the ends source and target")
    codes = body.cells[:, pair]
    body.refuse(
        (codes[:, 0] == 0) | (codes[:, 1] == 0),
        "an edge needs two nodes; a loop such as 'a a' declares an isolated node, "
        f"and {option('delimiter')} sets what parts the cells",
    )
    nodes, ends = numbered_ends(body, codes)
    if konect and konect[1] == "bip":  # Each side is numbered on its own.
        (rows, u), (others, v) = (np.unique(column, return_inverse=True) for column in ends.T)
        nodes = [f"row {nodes[i]}" for i in rows] + [f"column {nodes[i]}" for i in others]
        ends = np.column_stack([u, v + len(rows)])
    elif not asked:
        _check_names(body, nodes, ends)
    if not asked and not names and not konect and _may_be_edge_index(body):
        raise InputError(
            "it could be an edge_index, with a row of sources above a row of targets; save its transpose, "
            f"or for two edges pass {option('format', 'edgelist')}"
        )
    # A column whose name is empty holds row numbers, and one with no name at all goes by its number.
    titles = names + [str(j + 1) for j in range(len(names), last + 1)]
    ids = [j for j in range(min(pair)) if word(titles[j]) not in WEIGHT_WORDS and body.numbers_rows(j)]
    further = [j for j in body.filled if j not in pair and titles[j]]
    columns = {titles[j]: body.numbers(body.cells[:, j]) for j in further}
    if len(columns) < len(further):
        raise InputError("two columns of its header have the same name")
    values = str(max(pair) + 2) if not names and max(pair) + 1 in further else None
    notes = notes + alike(nodes, "nodes")
    return Listing(
        nodes, ends, columns, values=values, ids=[titles[j] for j in ids], lines=body.lines, notes=notes
    )


def _may_be_edge_index(body: Table) -> bool:
    if len(body) != 2 or not is_numeric(body.sample[0]):
        return False
    cells = [*body.sample[0], *body.sample[1]]
    if body.filled != [0, 1, 2] or len(cells) != 6:
        return body.filled[-1] > 2
    # NumPy saves whole numbers as 1.0e+00, but then it does so in every column.
    if not any(all(re.fullmatch(form, cell) for cell in cells) for form in (r"\d+", r"\d+\.\d+(e\+\d+)?")):
        return False
    return could_be_edge_index(list(map(float, cells[:3])), list(map(float, cells[3:])))


def numbered_ends(body: Table, codes: NDArray[np.int32]) -> tuple[list[str], NDArray[Any]]:
    """The names (by value if they are whole numbers, else as they first occur) and the edges."""
    present = np.zeros(len(body.texts), bool)
    present[codes] = True
    (used,) = present.nonzero()
    names = body.texts[used].tolist()
    joined = "".join(names)
    if "\n" in joined:
        rows = np.isin(body.cells, used[["\n" in name for name in names]]).any(axis=1)
        body.refuse(rows, "a name runs over the end of the line; is a quote left open?")
    if joined.isascii() and joined.isdigit() and max(map(len, names)) < 19:
        keys = np.fromiter(map(int, names), np.int64)
    else:
        keys = np.full(len(body.texts), codes.size)
        np.minimum.at(keys, codes.ravel(), np.arange(codes.size))
        keys = keys[used]
    used = used[keys.argsort(kind="stable")]
    numbers = np.zeros(len(body.texts), np.int32)
    numbers[used] = np.arange(len(used))
    return body.texts[used].tolist(), numbers[codes]


def _check_names(body: Table, nodes: list[str], ends: Ints) -> None:
    """Punctuation, an arrow or a closing remark would pass for nodes, and make another graph."""

    def refuse(name: str, cause: str) -> None:
        advice = f"remove that, or pass {option('format', 'edgelist')} to take every name as it stands"
        body.refuse((ends == nodes.index(name)).any(axis=1), f"{quote(name)} {cause}; {advice}")

    joined = "".join(nodes)
    if joined.isdigit():
        return
    if any(mark in joined for mark in _MARKS):
        known = set(nodes)
        for name in nodes:
            bare = name.strip(_MARKS + " ")
            unpaired = name[0] in "([{" and not set(name) & set(")]}")
            if bare != name and (bare in known or is_numeric([bare]) or unpaired):
                refuse(name, "has punctuation that may be no part of the name")
    sources, targets = ([nodes[i] for i in column] for column in ends[: tables.SAMPLE].T)
    if all(map(_ARROW.fullmatch, targets)):
        refuse(targets[0], "may stand between two nodes")
    for side, other in ((sources, targets), (targets, sources)):
        if len(ends) > 1 and all(name.endswith(".0") for name in side) and "".join(other).isdigit():
            refuse(side[0], "ends in .0, as no name in the other column does")
    if len(ends) > 3 and is_numeric(sources[:-1] + targets[:-1]):
        for end in ends[-1]:
            if not is_numeric([nodes[end]]) and np.count_nonzero(ends == end) == 1:
                refuse(nodes[end], "is a word below numbers, so its line may be no edge")
