"""From a task on the user's graph to a model."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Sized
from dataclasses import replace
from os import PathLike
from typing import Any, TypedDict

from ..errors import InputError
from ..files.listing import positions
from ..files.network import Network, Repeats
from ..files.objects import is_edge_list
from ..files.reading import network, read
from ..files.text import option, some
from ..models.fields import Number, items
from ..models.model import Labeled
from ..models.parameters import CLASSES, LABELS
from ..tasks import find_task
from .names import Names, Setting, in_order, setting, vocabulary

_FILE_OPTIONS = ("format", "names", "header", "delimiter", "ends", "relation")


class Reading(TypedDict, total=False):
    """The options that say how a graph and its labels are read."""

    weight: str | None
    edge_labels: str | None
    repeats: Repeats | None
    nodes: Iterable[Hashable] | None
    format: str | None
    names: str | None
    header: bool | None
    delimiter: str | None
    ends: Sequence[str] | None
    relation: str | None
    classes: Names
    unlabeled: Hashable
    keep_labels: Number | None
    seed: int


def pose(
    name: str, graph: Any, labels: Any, options: Mapping[str, Any]
) -> tuple[Setting, Any, dict[str, Any]]:
    """The user's names, the model of the task `name`, and the options that are left for its solver."""
    task, rest = find_task(name), dict(options)
    model: Any = task.model
    if labels is not None and not task.takes("labels"):
        raise InputError(f"labels: {name} takes none")
    parameters = [parameter for parameter in task.model.parameters if parameter not in (CLASSES, LABELS)]
    given = {parameter.keyword: rest.pop(parameter.keyword, parameter.default) for parameter in parameters}
    for parameter in parameters:
        if parameter.required and given[parameter.keyword] is None:
            raise InputError(f"{parameter.keyword}: missing; {name} needs it: {parameter.help}")
    by_class, by_edge_label = (
        {p.keyword: given[p.keyword] for p in parameters if p.shape == shape and given[p.keyword] is not None}
        for shape in ("per class", "per edge label")
    )

    source = _take(rest, "weight", "repeats", "nodes", *_FILE_OPTIONS)
    if (edge_labels := rest.pop("edge_labels", None)) and not by_edge_label:
        raise InputError(f"edge_labels: {name} takes none")
    if by_edge_label:
        first, law = next(iter(by_edge_label.items()))
        law = law if isinstance(law, Mapping) else items(law, first)
        source["edge_labels"] = edge_labels or len(law) > 1
    found, labels = _network(graph, labels, source)
    if refusal := model.refusal(found.graph, found.nodes):
        raise InputError(f"{refusal}; {option('weight', None)} turns weights off")

    names = _setting(model, found, labels, by_class, **_take(rest, "classes", "unlabeled"))
    if (share := rest.pop("keep_labels", None)) is not None:
        names = names.keeping(share, rest.get("seed", 0))
    given |= {keyword: in_order(values, names.classes, keyword) for keyword, values in by_class.items()}
    if task.takes("classes"):
        given["classes"] = len(names.classes)
    if task.takes("labels"):
        given["labels"] = names.labels
    if by_edge_label:
        seen = list(dict.fromkeys(found.edge_labels or ()))
        kinds = vocabulary(seen, law if isinstance(law, Mapping) else len(law), f"edge labels of {first}")
        names = replace(names, edge_labels=kinds)
        given |= {keyword: in_order(values, kinds, keyword) for keyword, values in by_edge_label.items()}
        if found.edge_labels is not None:
            given["edge_labels"] = list(map(positions(kinds).__getitem__, found.edge_labels))
    if rest.get("start") is not None:
        rest["start"] = names.numbered(rest["start"], "start")
    return names, model(found.graph, **given), rest


def _take(options: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: options.pop(name) for name in names if name in options}


def _network(graph: Any, labels: Any, source: dict[str, Any]) -> tuple[Network, Any]:
    """The network, and the labels in a form that can be read again."""
    listed = isinstance(labels, Iterable) and not isinstance(labels, str) and not hasattr(labels, "items")
    if listed and source.get("nodes") is None and is_edge_list(graph):
        # A sequence of labels says how many nodes a list of edges has.
        labels = labels if isinstance(labels, Sized) else list(labels)
        source["nodes"] = range(len(labels))
    layout = {name: value for name, value in _take(source, *_FILE_OPTIONS).items() if value is not None}
    if layout and (source.pop("nodes", None) is not None or not isinstance(graph, str | PathLike)):
        raise InputError(f"{min(layout)}: it says how a file is read, so give a path, and no nodes=")
    return read(graph, **source, **layout) if layout else network(graph, **source), labels


def _setting(
    model: type[Labeled],
    found: Network,
    labels: Any,
    by_class: Mapping[str, Any],
    classes: Names = None,
    unlabeled: Hashable = None,
) -> Setting:
    """Unless `classes` says what they are, the model, its parameters or the labels do."""
    counts = [len(items(given, name)) for name, given in by_class.items() if not isinstance(given, Mapping)]
    named = [name for values in by_class.values() if isinstance(values, Mapping) for name in values]
    if classes is None:
        classes = model.fixed_classes or next(iter(counts), None)
    names = setting(found, labels, classes, unlabeled, named)
    if not names.classes:
        raise InputError(
            "classes: no node has a label; give labels (--labels or --label-attr), or else the number "
            f"or the names of the classes with {option('classes')}"
        )
    if model.fixed_classes not in (None, len(names.classes)):
        raise InputError(f"classes: this task has {model.fixed_classes}, got {some(names.classes)}")
    return names
