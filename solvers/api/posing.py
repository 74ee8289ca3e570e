"""From a task on the user's graph to a model."""

from collections.abc import Hashable, Iterable, Mapping, Sized
from dataclasses import replace
from fractions import Fraction
from os import PathLike
from typing import Any, TypedDict

from ..errors import InputError
from ..files.listing import positions
from ..files.network import Network, Repeats
from ..files.objects import is_edge_list
from ..files.reading import network, read
from ..files.text import option, some
from ..models import Bisection, Dlp, Lp, Lsbm, Plsbm
from ..models.fields import Number, items, quote
from .names import Names, Setting, in_order, setting, vocabulary


class Reading(TypedDict, total=False):
    """The options that say how a graph and its labels are read."""

    weight: str | None
    repeats: Repeats | None
    nodes: Iterable[Hashable] | None
    format: str | None
    names: str | None
    header: bool | None
    delimiter: str | None
    classes: Names
    unlabeled: Hashable
    keep_labels: Number | None
    seed: int


def pose(
    task: str, graph: Any, labels: Any, options: Mapping[str, Any], **given: Any
) -> tuple[Setting, Any, dict[str, Any]]:
    """The names, the model (`None` if the method needs none), and the options left for the solver."""
    rest, family = dict(options), task.partition("_")[0]
    classes, unlabeled, keep = (rest.pop(name, None) for name in ("classes", "unlabeled", "keep_labels"))
    seed = rest.pop("seed", 0)
    source: dict[str, Any] = {name: rest.pop(name) for name in ("weight", "repeats", "nodes") if name in rest}
    listed = isinstance(labels, Iterable) and not isinstance(labels, str) and not hasattr(labels, "items")
    if listed and source.get("nodes") is None and is_edge_list(graph):
        # A sequence of labels says how many nodes a list of edges has.
        labels = labels if isinstance(labels, Sized) else list(labels)
        source["nodes"] = range(len(labels))
    if family == "lsbm":
        mu = given.setdefault("mu", (1,))
        given.setdefault("nu", (1,))
        source["edge_labels"] = (
            given.pop("edge_labels", None) or len(mu if isinstance(mu, Mapping) else items(mu, "mu")) > 1
        )
    layout = {name: rest.pop(name) for name in ("format", "names", "header", "delimiter") if name in rest}
    if layout and (source.pop("nodes", None) is not None or not isinstance(graph, str | PathLike)):
        raise InputError(f"{min(layout)}: it says how a file is read, so give a path, and no nodes=")
    found = read(graph, **source, **layout) if layout else network(graph, **source)
    _check_weights(found, family)

    by_class = {name: given[name] for name in ("sizes", "gamma") if given.get(name) is not None}
    if classes is None:
        counts = [
            len(items(values, name)) for name, values in by_class.items() if not isinstance(values, Mapping)
        ]
        classes = 2 if family in ("lsbm", "bisection") else next(iter(counts), None)
    extra = [name for values in by_class.values() if isinstance(values, Mapping) for name in values]
    names = setting(found, labels, classes, unlabeled, extra)
    if not names.classes:
        raise InputError(
            "classes: no node has a label; give labels (--labels or --label-attr), or else the number "
            f"or the names of the classes with {option('classes')}"
        )
    if family in ("lsbm", "bisection") and len(names.classes) != 2:
        raise InputError(f"classes: this task has 2, got {some(names.classes)}")
    if keep is not None:
        names = names.keeping(keep, seed)
    given |= {
        name: in_order(given[name], names.classes, name) for name in ("sizes", "gamma") if name in given
    }

    if family == "lsbm":
        return (*_lsbm(names, given), rest)
    if family == "bisection":
        return names, Bisection(found.graph), rest
    model = {"lp": Lp, "dlp": Dlp, "plsbm": Plsbm}.get(family)
    return names, model and model(found.graph, classes=len(names.classes), labels=names.labels, **given), rest


def _lsbm(names: Setting, given: dict[str, Any]) -> tuple[Setting, Lsbm]:
    mu, edges, numbers = given["mu"], names.network.edge_labels, None
    kinds = vocabulary(
        list(dict.fromkeys(edges or ())), mu if isinstance(mu, Mapping) else len(mu), "edge labels of mu"
    )
    if edges is not None:
        numbers = list(map(positions(kinds).__getitem__, edges))
    laws = {name: in_order(given[name], kinds, name) for name in ("mu", "nu")}
    return replace(names, edge_labels=kinds), Lsbm(
        names.network.graph, numbers, labels=names.labels, **given | laws
    )


def _check_weights(found: Network, family: str) -> None:
    """As the models do, but in the user's names."""
    if found.weight is None or family in ("dlp", "bisection"):
        return
    graph, is_lp = found.graph, family in ("lp", "propagate")
    wrong = graph.numerators < 0 if is_lp else graph.numerators != graph.denominator
    if wrong.any():
        e = wrong.argmax()
        raise InputError(
            f"edges: {'lp needs weights ≥ 0' if is_lp else 'a block model has no weights'}, but "
            f"({some(found.nodes[end] for end in graph.ends[e])}) weighs "
            f"{quote(Fraction(int(graph.numerators[e]), graph.denominator))}; "
            f"{option('weight', None)} turns weights off"
        )
