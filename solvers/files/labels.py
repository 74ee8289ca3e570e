"""Label files: a node and its class on each line."""

from collections import Counter
from collections.abc import Hashable, Iterable, Set
from string import digits
from unicodedata import normalize

from ..errors import InputError
from ..models.fields import quote
from . import headers, tables
from .formats import foreign, pajek
from .listing import find
from .tables import Table
from .text import FilePath, about, contents, decode, require_text, some
from .words import CLASS_WORDS, NODE_WORDS, word


def read_labels(
    path: FilePath, nodes: Iterable[Hashable], *, column: str | None = None, notes: list[str] | None = None
) -> dict[Hashable, str | None]:
    """Each listed node's class, or `None` for an empty cell.

    A name stands for that one of the graph's `nodes` which prints like it; any other name stays text.
    `column` names the class among more than two columns. `notes` collects what was skipped.
    A Pajek partition gives the classes in the order of `nodes`.
    """
    with about(path):
        nodes, data = list(nodes), contents(path)
        text = decode(data)
        foreign.refuse(data, text, "", labels=True)
        require_text(text)
        if (partition := pajek.partition(text, len(nodes))) is not None:
            return dict(zip(nodes, partition, strict=True))
        known = _by_text(nodes)
        names, body, skipped = headers.of_labels(tables.parse(text), known)
        body.check_comments()
        if not len(body):
            raise InputError("it lists no node of the graph")
        keys, classes = map(body.column, _columns(body, names, column, known.keys()))
        if not names and column is None and _may_be_communities(keys, classes, known.keys()):
            raise InputError(
                "each class is a node too, so a line could list the members of a community; write a node and "
                "its class on each line, or if it has those, pass --label-attr 2 (column='2' in Python)"
            )
        labels = dict(zip(keys, classes, strict=True))
        for line, node, name in zip(body.lines.tolist(), keys, classes, strict=True):
            if node is None:
                raise InputError(f"line {line}: it has a class but no node")
            if labels[node] != name:
                both = f"{quote(name or '')} here, and {quote(labels[node] or '')} further down"
                raise InputError(f"line {line}: node {quote(node)} has the class {both}")
            if name and "\n" in name:
                raise InputError(f"line {line}: a class runs over the end of the line; is a quote left open?")
    if notes is not None:
        notes += [f"in the labels, {note}" for note in skipped]
    return {known.get(node, node): name for node, name in labels.items()}


def _may_be_communities(keys: list[str], classes: list[str | None], nodes: Set[str]) -> bool:
    """Whether no class repeats and each is another node. Digits are usual classes, so they need more."""
    seconds = list(filter(None, classes))
    if not seconds or len(set(seconds)) < len(seconds) or not nodes >= set(seconds):
        return False
    if set(seconds) <= set(digits):
        return Counter(keys + seconds) == Counter(list(nodes))  # The lines share out all the nodes.
    return all(key != name for key, name in zip(keys, classes, strict=True))


def _by_text(nodes: list[Hashable]) -> dict[str, Hashable]:
    """Each node under the cell that would name it. A node that is exactly that text comes first."""
    known = {normalize("NFC", str(node)).strip(): node for node in nodes}
    if len(known) < len(nodes):
        known |= {node: node for node in nodes if isinstance(node, str)}
    return known


def _columns(body: Table, names: list[str], column: str | None, nodes: Set[str]) -> tuple[int, int]:
    """Which columns hold the node and the class."""
    if not names and body.filled == [0] and body.delimiter == " ":
        raise InputError(f"line {body.lines[0]}: expected a node and its class on each line")
    if not names:
        names = [str(j + 1) for j in range(2 if column is None else body.cells.shape[1])]
    body.refuse(
        body.cells[:, len(names) :].any(axis=1),
        "it has more than a node and a class; put names with spaces in double quotes, "
        "or give the class's column as in --label-attr 3",
    )
    wanted = None if column is None else names.index(find(dict.fromkeys(names, ()), column, "column"))
    places = [j for j, name in enumerate(names) if j != wanted and (name or len(names) == 2)]
    if not places:
        raise InputError("its header names no column for the nodes")
    key = _node_column(body, names, places, nodes)
    others = [j for j in places if j != key] if wanted is None else [wanted]
    if len(others) > 1:
        # A column that tells all the rows apart is one of names, though Gephi calls it Label.
        named = [j for j in others if word(names[j]) in CLASS_WORDS]
        others = [j for j in named if word(names[j]) != "label" or len(set(body.column(j))) < len(body)]
    if len(others) != 1:
        raise InputError(
            f"say which column holds the class with --label-attr (column= in Python): {some(names, 12)}"
        )
    return key, others[0]


def _node_column(body: Table, names: list[str], places: list[int], nodes: Set[str]) -> int:
    """The one that the header calls so, or else the first; unless only another lists the graph's nodes."""
    called = [j for j in places if word(names[j]) in NODE_WORDS]
    if len(names) == 2:
        return called[0] if called and names[0] else places[0]
    first = (called or places)[0]
    if (called or names[0]) and set(body.column(first)) <= nodes:
        return first
    # Gephi lists ids, then labels. The nodes may also be pandas' index, which has no name.
    candidates = places if called or names[0] else [*places, 0]
    return next((j for j in candidates if len(nodes & set(body.column(j))) == len(body)), first)
