"""Between the user's names for nodes and classes, and the numbers that models use."""

import random
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from numbers import Integral
from os import PathLike, fspath
from typing import Any

import numpy as np

from ..errors import InputError
from ..files.listing import find, positions
from ..files.network import Network
from ..files.text import NUMBER, alike, option, some
from ..limits import MAX_CLASSES
from ..models.fields import Number, integer, probability, quote, rational

Names = int | Iterable[Hashable] | None
"""The names in order, or how many there are, or `None` for those that occur."""

_DOUBTFUL = {"-1", "-1.0", "?", "-", "NA", "N/A", "#N/A", "NaN", "nan", "None", "null", "NULL"}


@dataclass(frozen=True, eq=False)
class Setting:
    network: Network
    classes: Sequence[Hashable]
    labels: Sequence[int | None]
    hidden: Mapping[int, int] = field(default_factory=dict)
    """The class of each node whose label is held back."""
    edge_labels: Sequence[Hashable] = ()
    """The names that `mu` and `nu` follow."""

    def keeping(self, share: Number, seed: int) -> "Setting":
        """The same with all but a random share of the labels hidden."""
        if isinstance(share, str) and share.endswith("%"):
            share = rational(share[:-1], "keep labels") / 100
        known = {i: label for i, label in enumerate(self.labels) if label is not None}
        count = len(known) - round(probability(share, "keep labels") * len(known))
        if not count:
            raise InputError(f"keep labels: that share of {len(known):,} labels leaves none to hide")
        draw = random.Random(integer(seed, "seed", -(2**128), 2**128))
        hidden = {i: known[i] for i in sorted(draw.sample(list(known), count))}
        labels = [None if i in hidden else label for i, label in enumerate(self.labels)]
        return replace(self, labels=labels, hidden=hidden)

    def accuracy(self, guesses: Sequence[Sequence[int | None]]) -> float | None:
        """The mean share of the hidden labels that these assignments get right, if there are both."""
        if not self.hidden or not guesses:
            return None
        from ..methods import accuracy

        truth, blind = list(self.hidden.values()), set(self.labels) == {None}
        return float(np.mean([accuracy(truth, [z[i] for i in self.hidden], match=blind) for z in guesses]))

    def by_node(self, values: Iterable[Any]) -> dict[Hashable, Any]:
        return dict(zip(self.network.nodes, values, strict=True))

    def named(self, z: Iterable[int | None]) -> dict[Hashable, Hashable]:
        return self.by_node(None if k is None else self.classes[k] for k in z)

    def numbered(self, assignment: Any, what: str = "assignment") -> list[int]:
        """A dict, a sequence in the order of the nodes, or one set of nodes for each class."""
        if is_partition(assignment):
            if len(assignment) != len(self.classes) or sum(map(len, assignment)) != len(self.labels):
                raise InputError(f"{what}: expected {len(self.classes)} sets that hold each node once")
            parts = zip(self.classes, assignment, strict=True)
            assignment = {node: name for name, part in parts for node in part}
        names = per_node(assignment, self.network, what)
        # A file has the class 1 as the text "1".
        index: dict[Hashable, int] = {str(name): k for k, name in enumerate(self.classes)}
        index |= positions(self.classes)
        for node, name in zip(self.network.nodes, names, strict=True):
            if not isinstance(name, Hashable) or name not in index:
                raise InputError(
                    f"{what}: node {quote(node)} has {'no class' if name is None else quote(name)}, "
                    f"but the classes are {some(self.classes)}"
                )
        return [index[name] for name in names]

    def fields(self) -> dict[str, Any]:
        labeled = len(self.labels) - self.labels.count(None)
        return self.network.fields() | {"classes": len(self.classes), "labeled": labeled}


def is_partition(parts: Any) -> bool:
    return isinstance(parts, list | tuple) and bool(parts) and all(isinstance(part, Set) for part in parts)


def setting(
    network: Network, labels: Any, classes: Names, unlabeled: Hashable, extra: Iterable[Hashable] = ()
) -> Setting:
    """`extra` are classes that a parameter names, though no label may."""
    if isinstance(labels, PathLike) or (
        isinstance(labels, str)
        and labels.endswith((".csv", ".tsv", ".txt"))
        and labels not in network.attributes
    ):
        raise InputError(
            f"labels: a file is given as --labels, "
            f"or in Python as read_labels({fspath(labels)!r}, read(graph).nodes)"
        )
    if isinstance(labels, str):
        labels = network.attributes[find(network.attributes, labels, "node attribute")]
    elif labels is not None:
        labels = per_node(labels, network, "labels")
    try:
        seen = [
            name
            for name in dict.fromkeys(() if labels is None else labels)
            # NaN and pandas' NA are not plainly equal to themselves.
            if name is not None and str(name == name) == "True" and name != ""
            if unlabeled is None or (name != unlabeled and str(name) != str(unlabeled))
        ]
    except TypeError as error:
        raise InputError(f"labels: a class's name must be hashable: {error}") from None
    if unlabeled is None and not isinstance(classes, Iterable):
        for name in seen:
            if str(name) in _DOUBTFUL and name not in extra:
                raise InputError(
                    f"labels: {quote(name)} could be a class, or the mark of an unlabeled node; pass "
                    f"{option('unlabeled', name)}, or name all the classes with {option('classes')}"
                )
    names = vocabulary(list(dict.fromkeys([*seen, *extra])), classes, "classes")
    if len(names) > MAX_CLASSES:
        raise InputError(
            f"labels: there may be at most {MAX_CLASSES:,} classes, but these name {len(names):,}"
        )
    if notes := alike(names, "classes"):
        network = replace(network, notes=[*network.notes, *notes])
    index = positions(names, "class")
    numbers = [None] * network.graph.nodes if labels is None else list(map(index.get, labels))
    return Setting(network, names, numbers)


def vocabulary(seen: Sequence[Hashable], given: Names, what: str) -> list[Hashable]:
    """All the names in order: as given, or else sorted, with numbers by their value."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        names = _sorted(list(given)) if isinstance(given, Set) else list(given)
        if strangers := set(seen).difference(names):
            raise InputError(
                f"{what}: {some(_sorted(list(strangers)))} is used, but is not among {some(names)}"
            )
        return names
    count = len(seen) if given is None else integer(given, what, 1, MAX_CLASSES)
    if count == len(seen):
        return _sorted(seen)
    for numbers in (range(count), map(str, range(count))):
        if set(names := list(numbers)).issuperset(seen):
            return names
    advice = f"; name them all with {option('classes')}" if what == "classes" and count > len(seen) else ""
    raise InputError(f"{what}: expected {count:,}, but the data has {len(seen):,} ({some(seen)}){advice}")


def _sorted(names: Sequence[Any]) -> list[Hashable]:
    try:
        if all(isinstance(name, str) and NUMBER.fullmatch(name) for name in names):
            return sorted(names, key=lambda name: (float(name), name))
        return sorted(names)
    except (TypeError, ValueError):
        return sorted(names, key=str)


def in_order(values: Any, names: Sequence[Hashable], what: str) -> Any:
    """A dict as the list that follows `names`. Anything else is taken to be in that order already."""
    if not isinstance(values, Mapping):
        return values
    if set(values) != set(names):
        raise InputError(f"{what}: expected an entry for each of {some(names, 12)}; got {some(values, 12)}")
    return [values[name] for name in names]


def per_node(values: Any, network: Network, what: str) -> list[Any]:
    """A value or `None` for each node, from a dict or a sequence."""
    nodes = network.nodes
    if hasattr(values, "columns"):
        raise InputError(f"{what}: give one column of a data frame, as in frame.set_index('node')['class']")
    if hasattr(values, "items"):
        given = dict(values.items())
        if strangers := [node for node in given if node not in network.index]:
            raise InputError(f"{what}: {lacking(strangers, network)}")
        return list(map(given.get, nodes))
    if not isinstance(values, Iterable) or isinstance(values, Set) or getattr(values, "ndim", 1) != 1:
        raise InputError(
            f"{what}: expected a dict, or a sequence with an entry for each node; got {quote(values)}"
        )
    entries = values.tolist() if isinstance(values, np.ndarray) else list(values)
    if len(entries) != len(nodes):
        raise InputError(f"{what}: expected {len(nodes):,} entries, one for each node, got {len(entries):,}")
    if all(issubclass(kind, Integral) for kind in set(map(type, nodes))) and _sorted(nodes) != list(nodes):
        raise InputError(
            f"{what}: the nodes are numbers out of order ({some(nodes)}), so a sequence could follow "
            "their order or their numbers; give a dict, such as dict(zip(graph, values))"
        )
    return list(entries)


def lacking(strangers: Sequence[Hashable], network: Network) -> str:
    more = f" ({len(strangers):,} in all)" if len(strangers) > 1 else ""
    spelled = str(strangers[0]).casefold()
    twins = [node for node in network.nodes if str(node).casefold() == spelled]
    hint = (
        f"it has {some(twins)}, which is another name" if twins else f"its nodes are {some(network.nodes, 3)}"
    )
    return f"the graph has no node {some(strangers)}{more}; {hint}"
