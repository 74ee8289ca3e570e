"""What it takes to repeat an answer on a network."""

import hashlib
import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..files.network import Network
from ..models.model import Labeled
from ..models.parameters import CLASSES, LABELS
from ..questions import SEED, START
from ..tasks import Task
from .names import Setting


def record(task: Task, setting: Setting, model: Labeled, options: Mapping[str, Any]) -> dict[str, Any]:
    """`options` are the solver's. One that is absent had the default of the recorded version."""
    from importlib.metadata import version

    parameters = {p.name: model.written(p) for p in model.parameters if p not in (CLASSES, LABELS)}
    for parameter in task.question.fields + task.question.options:
        if (value := options.get(parameter.keyword)) is not None and parameter is not SEED:
            parameters[parameter.name] = setting.named(value) if parameter is START else _plain(value)
    if options.get("time_limit", 0) is None:
        parameters["time_limit"] = "inf"
    return {
        "version": version("lpsbm"),
        "task": task.name,
        "parameters": {name: value for name, value in parameters.items() if value is not None},
        "seed": _plain(options.get("seed", 0)),
        "labels": {node: name for node, name in setting.named(setting.labels).items() if name is not None},
        "digest": digest(setting.network),
    }


def digest(network: Network) -> str:
    """Of the names, edges, weights and edge labels. Their order and the file's format do not change it."""
    graph, names = network.graph, list(map(str, network.nodes))
    by_name = sorted(range(graph.nodes), key=names.__getitem__)
    ends = np.sort(np.argsort(by_name)[graph.ends], axis=1)
    order = np.argsort(ends[:, 0] * graph.nodes + ends[:, 1])
    parts: dict[str, Any] = {"nodes": [names[i] for i in by_name]}
    if graph.weighted:
        weights = [graph.denominator, *graph.numerators[order].tolist()]
        shared = math.gcd(*weights)
        parts["weights"] = [hex(weight // shared) for weight in weights]
    if network.edge_labels is not None:
        parts["edge_labels"] = [str(network.edge_labels[e]) for e in order.tolist()]
    content = json.dumps(parts).encode() + ends[order].astype("<i8").tobytes()
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    value = value.item() if isinstance(value, np.generic) else value
    finite = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    return value if finite else str(value)
