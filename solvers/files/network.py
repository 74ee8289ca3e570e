"""A graph in the user's names, and the one rule for what a graph is."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..limits import MAX_NODES
from ..models import Graph
from ..models.fields import Ints, quote
from ..models.graph import summable
from .listing import Columns, Listing, find, lookup, positions
from .text import alike, option, some
from .weights import exact

Repeats = Literal["sum", "min", "max", "first"]


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    graph: Graph
    nodes: Sequence[Hashable]
    """The name of each node of `graph`."""
    attributes: Columns = field(default_factory=dict)
    """For each node attribute, a value or `None` for every node."""
    edge_labels: Sequence[Hashable] | None = None
    """For each edge of `graph`, if they were asked for."""
    weight: str | None = None
    """The column or attribute that gave the weights, if any did."""
    arcs: int = 0
    """How many arcs became edges."""
    repeats: int = 0
    """How many edges merged into another between the same two nodes."""
    loops: int = 0
    """How many self-loops were set aside."""
    notes: Sequence[str] = ()
    """What else was skipped or assumed."""

    @cached_property
    def index(self) -> dict[Hashable, int]:
        """The position of each name."""
        return positions(self.nodes)

    def unweighted(self) -> "Network":
        return replace(self, graph=Graph.of_arrays(self.graph.nodes, self.graph.ends), weight=None)

    def with_nodes(self, names: Sequence[Hashable]) -> "Network":
        """The same with more nodes, all isolated."""
        old = self.graph
        graph = Graph.of_arrays(_count(old.nodes + len(names)), old.ends, old.numerators, old.denominator)
        attributes = {name: [*column, *[None] * len(names)] for name, column in self.attributes.items()}
        return replace(self, graph=graph, nodes=[*self.nodes, *names], attributes=attributes)

    def fields(self) -> dict[str, Any]:
        """What was read, as `lpsbm inspect --json` gives it."""
        graph = self.graph
        return {
            "nodes": graph.nodes,
            "edges": len(graph.ends),
            "isolated": graph.nodes - int(np.count_nonzero(np.bincount(graph.ends.ravel()))),
            "arcs": self.arcs,
            "repeats": self.repeats,
            "loops": self.loops,
            "weighted": graph.weighted,
            "weight": self.weight,
            "attributes": list(self.attributes),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return f"<Network of {self.graph.nodes:,} nodes and {len(self.graph.ends):,} edges>"


def simplify(
    listing: Listing, *, weight: str | None, edge_labels: str | bool, repeats: Repeats | None
) -> Network:
    """Arcs become edges, repeats merge, loops are set aside, and isolated nodes stay."""
    if repeats not in (None, *get_args(Repeats)):
        raise InputError(f"repeats: expected one of {', '.join(get_args(Repeats))}; got {quote(repeats)}")
    nodes, notes = _count(len(listing.nodes)), list(listing.notes)
    weight_column, label_column = _choose(listing, weight, edge_labels)
    used = (weight_column, label_column, listing.relations)
    if unused := [name for name in listing.edge_columns if name not in used]:
        notes.append(f"edge attributes not used: {some(unused)}; see --weight")

    groups = _Groups(listing)
    numerators, denominator, labels = None, 1, None
    if weight_column is not None:
        numerators, denominator = exact(_weights(listing, weight_column, notes), listing.where)
        numerators = summable(numerators)
        if repeats is None:
            advice = f"say how to merge them with {option('repeats')}: sum, min, max or first"
            groups.require_same(numerators, "weights", advice, lambda x: Fraction(x, denominator))
        numerators = groups.merge(numerators, repeats)
    elif repeats == "sum" and weight is not None:
        weight_column, numerators = "number of repeats", groups.merge(np.ones(len(listing.ends), int), "sum")
    if label_column is not None:
        given = np.fromiter(listing.edge_columns[label_column], object, len(listing.ends))
        if (missing := groups.order[np.equal(given[groups.order], np.array(None))]).size:
            raise InputError(f"{listing.where(missing.min())}: its {quote(label_column)} is missing")
        if repeats != "first":
            groups.require_same(given, "labels", f"{option('repeats', 'first')} keeps the first")
        labels = groups.merge(given, "first").tolist()
        notes += alike(list(dict.fromkeys(labels)), "edge labels")

    graph = Graph.of_arrays(nodes, groups.ends, numerators, denominator)
    merged, loops = len(groups.new) - len(groups.ends), len(listing.ends) - len(groups.new)
    return Network(
        graph, listing.nodes, listing.node_columns, labels, weight_column, listing.arcs, merged, loops, notes
    )


class _Groups:
    """The listed edges that are not loops, grouped by their pair of nodes."""

    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.proper = listing.ends[:, 0] != listing.ends[:, 1]
        keys = self._keys()[self.proper]
        keys.sort()
        self.new = np.ones(len(keys), bool)
        self.new[1:] = keys[1:] != keys[:-1]
        self.ends = np.empty((np.count_nonzero(self.new), 2), np.int64)
        np.divmod(keys[self.new], len(listing.nodes), *self.ends.T)

    def _keys(self) -> Ints:
        """A number for each edge's pair. It is built in place, since fresh memory is what costs most."""
        u, v = self.listing.ends.T
        keys: Ints = np.minimum(u, v, dtype=np.int64)
        keys *= len(self.listing.nodes) - 1
        keys += u
        keys += v
        return keys

    @cached_property
    def order(self) -> Ints:
        """The edges, group by group. Only values need it, and it costs more than the groups themselves."""
        order: Ints = np.flatnonzero(self.proper)[self._keys()[self.proper].argsort()]
        return order

    def merge(self, values: NDArray[Any], how: Repeats | None) -> NDArray[Any]:
        (starts,) = self.new.nonzero()
        if how in ("first", None):
            return values[np.minimum.reduceat(self.order, starts)]
        reducer: Any = {"sum": np.add, "min": np.minimum, "max": np.maximum}[how]
        return np.asarray(reducer.reduceat(values[self.order], starts))

    def require_same(self, values: NDArray[Any], what: str, advice: str, show: Any = lambda x: x) -> None:
        """An error if two listings of one pair have different values."""
        later: Ints = (~self.new).nonzero()[0]
        differ = later[values[self.order[later]] != values[self.order[later - 1]]]
        if len(differ):
            clash, lines = np.sort(self.order[differ[0] - 1 : differ[0] + 1]), self.listing.lines
            place = "" if lines is None else "lines {} and {}: ".format(*lines[clash])
            pair, both = self.listing.pair(clash[0]), some(map(show, values[clash].tolist()))
            raise InputError(f"{place}the pair {pair} is listed with different {what} ({both}); {advice}")


def _count(nodes: int) -> int:
    if not 0 < nodes <= MAX_NODES:
        raise InputError(f"a graph has from 1 to {MAX_NODES:,} nodes, but this one has {nodes:,}")
    return nodes


def _choose(listing: Listing, weight: str | None, edge_labels: str | bool) -> tuple[str | None, str | None]:
    """The columns that hold the weights and the edge labels."""
    columns, what = listing.edge_columns, "edge attribute or column"
    labels = None
    if edge_labels is True:
        labels = listing.relations or lookup(columns, "label") or listing.values or lookup(columns, "weight")
        labels = labels or find(columns, "label", what)
    elif edge_labels:
        labels = find(columns, edge_labels, what)
    if weight is None:
        return None, labels
    weights = find(columns, weight, what) if weight != "weight" else lookup(columns, weight) or listing.values
    return None if weights == labels else weights, labels


def _weights(listing: Listing, column: str, notes: list[str]) -> Sequence[Any]:
    weights = listing.edge_columns[column]
    if type(None) not in set(map(type, weights)):
        return weights
    if listing.lines is not None:
        raise InputError(
            f"{listing.where(weights.index(None))}: it has no weight, though other lines have a cell there; "
            f"fill it in, or leave all weights out with {option('weight', None)}"
        )
    notes.append(f"edges with no weight, which weigh 1: {sum(weight is None for weight in weights):,}")
    return [1 if weight is None else weight for weight in weights]
