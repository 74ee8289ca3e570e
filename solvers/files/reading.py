"""The two ways to a `Network`: from a file, and from a Python object."""

from collections import ChainMap
from collections.abc import Hashable, Iterable, Sequence
from os import PathLike
from typing import Any

from ..errors import InputError
from ..models import Graph
from . import formats, objects
from .formats.readings import Layout
from .listing import Listing, find, lookup, positions
from .network import Network, Repeats, simplify
from .text import FilePath, about, option, some
from .weights import default_column


def read(
    path: FilePath,
    *,
    format: str | None = None,
    weight: str | None = "weight",
    edge_labels: str | bool = False,
    repeats: Repeats | None = None,
    names: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    ends: Sequence[str] | None = None,
    relation: str | None = None,
) -> Network:
    """A network file. Names and attributes stay text, as typed, and weights are exact.

    `weight` and `edge_labels` name an attribute or a column; a column with no name has its number, as in "3".
    `edge_labels=True` takes the one called label, or else the one that would hold the weights. `names` is the
    node attribute that names the nodes, or "id". `header`, `delimiter` and `ends` (two columns) are for
    unclear tables. `relation` picks one of a file's relations, or "all".
    """
    with about(path):
        listing = formats.listing(path, format, Layout(header, delimiter, ends))
        _name(listing, names)
        listing = _one_relation(listing, relation, edge_labels)
        listing.values = default_column(listing, ask=weight == "weight" and not edge_labels)
        return simplify(listing, weight=weight, edge_labels=edge_labels, repeats=repeats)


def network(
    graph: Any,
    *,
    nodes: Iterable[Hashable] | None = None,
    weight: str | None = "weight",
    edge_labels: str | bool = False,
    repeats: Repeats | None = None,
) -> Network:
    """A networkx graph, a SciPy or NumPy matrix, a list of edges, a path, a `Graph` or a `Network`.

    `nodes` names the rows of a matrix, or declares the nodes of a list of edges, isolated ones included.

    >>> network([("a", "b"), ("b", "a"), ("b", "b")], nodes="abc")
    <Network of 3 nodes and 1 edges>
    """
    if isinstance(graph, Network):
        if (nodes, repeats) != (None, None) or weight not in (None, "weight", graph.weight):
            raise InputError("graph: a Network has its nodes and weights; choose them when it is made")
        if edge_labels and graph.edge_labels is None:
            raise InputError("graph: this Network has no edge labels; make it with edge_labels=")
        return graph.unweighted() if weight is None else graph
    if isinstance(graph, Graph):
        named = range(graph.nodes) if nodes is None else list(nodes)
        if len(positions(named)) != graph.nodes:
            raise InputError(f"nodes: expected {graph.nodes:,} names, one for each node, got {len(named):,}")
        found = Network(graph, named, weight="weight" if graph.weighted else None)
        return network(found, weight=weight, edge_labels=edge_labels)
    if isinstance(graph, str | PathLike):
        if nodes is not None:
            raise InputError("nodes: a file names its own")
        return read(graph, weight=weight, edge_labels=edge_labels, repeats=repeats)
    names = nodes if nodes is None or isinstance(nodes, range) else list(positions(list(nodes)))
    return simplify(objects.listing(graph, names), weight=weight, edge_labels=edge_labels, repeats=repeats)


def _one_relation(listing: Listing, relation: str | None, edge_labels: str | bool) -> Listing:
    """Relations such as "likes" and "dislikes" merge only if the user says so."""
    if listing.relations is None:
        if relation is not None:
            raise InputError("relation: this file has no relations to choose from")
        return listing
    column = listing.edge_columns[listing.relations]
    kinds = dict.fromkeys(column)
    if relation is not None and relation in kinds:
        return listing.only([kind == relation for kind in column])
    as_labels = edge_labels is True or str(edge_labels).lower() == listing.relations
    if relation == "all" or (relation is None and (len(kinds) == 1 or as_labels)):
        return listing
    raise InputError(
        f"it has the relations {some(kinds, 12)}; "
        f"keep one as in {option('relation', next(filter(None, kinds)))}, "
        f"merge them with {option('relation', 'all')}, "
        f"or for the labeled SBM pass {option('edge_labels', listing.relations)}"
    )


def _name(listing: Listing, names: str | None) -> None:
    """Give the nodes an attribute's values as their names. Their ids become the attribute "id"."""
    columns = listing.node_columns
    if names == "id":
        return
    usual = lookup(columns, listing.named_by or "")
    attribute = usual if names is None else find(columns, names, "node attribute")
    if attribute is None:
        return
    values = columns[attribute]
    if all(values) and len(set(values)) == len(values):
        listing.nodes, listing.node_columns = values, ChainMap(columns, {"id": listing.nodes})  # type: ignore[arg-type]
    elif names is None:
        listing.notes.append(f"nodes go by their ids, since some lack a {attribute} or share one")
    else:
        raise InputError(f"{option('names', names)} cannot name the nodes: some lack it or share a value")
