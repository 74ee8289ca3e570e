"""The offline page of `lpsbm diagnose`, and the data of its plots."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import bdtrc

from lpsbm.solvers.diagnosis import Diagnosis, Interval, wording
from lpsbm.solvers.files import atomic
from lpsbm.solvers.pictures.charts import Data

from .page import environment

_NAMED_CLASSES = 5  # With more, a plot has room for their numbers alone.


def write_page(found: Diagnosis, path: Path, name: str, command: str) -> None:
    """`name` is the network's, and `command` is the one to copy."""
    plots = [_accuracy(found), _shares(found), _densities(found), _degrees(found)]
    page = (
        environment()
        .get_template("diagnosis.html.jinja")
        .render(
            found=found,
            name=name,
            command=command,
            wording=wording,
            figure={"title": "Diagnosis", "panels": plots},
            network=found.setting.fields(),
        )
    )
    atomic.write(path, page.lstrip())


def _accuracy(found: Diagnosis) -> Data:
    validation = found.propagation.validation or {}
    powers = [math.log10(lam) for lam in validation]
    return {
        "title": "Choosing λ",
        "x": "λ",
        "y": "held-out accuracy of LP",
        "limits": [0, 1],
        "ticks": [(power, f"{10**power:g}") for power in powers],
        "rules": [{"x": math.log10(found.propagation.lam), "name": ""}],
        "series": [{"name": "observed", "x": powers, "y": list(validation.values())}],
    }


def _shares(found: Diagnosis) -> Data:
    even = {"y": 1 / len(found.gamma), "name": "even"}
    return _by_class(found, "Condition 1: even classes", "share γ", list(found.gamma.values()), even)


def _densities(found: Diagnosis) -> Data:
    between = [value.estimate for name, row in found.pi.items() for k, value in row.items() if k != name]
    within = [row[name] for name, row in found.pi.items()]
    rule = {"y": float(np.mean(between)), "name": "between classes"}
    return _by_class(found, "Conditions 2 and 4: densities", "density within", within, rule)


def _by_class(found: Diagnosis, title: str, y: str, values: Sequence[Interval], rule: Data) -> Data:
    """A point and a bar for each class. Each is a series of its own, so that no line joins them."""
    classes, places = found.setting.classes, range(1, len(values) + 1)
    if len(classes) <= _NAMED_CLASSES:
        ticks = [
            (place, str(name)[: 28 // len(classes)]) for place, name in zip(places, classes, strict=True)
        ]
    else:
        ticks = [(place, str(place)) for place in places[:: math.ceil(len(classes) / 10)]]
    series: list[dict[str, Any]] = [
        {"name": "observed", "x": [place], "y": [value.estimate], "low": [value.low], "high": [value.high]}
        for place, value in zip(places, values, strict=True)
    ]
    top = 1.1 * max(rule["y"], *(value.high for value in values))
    return {
        "title": title,
        "x": "class" if len(classes) <= _NAMED_CLASSES else "row of the table of classes",
        "y": y,
        "limits": [0, top],
        "ticks": ticks,
        "rules": [rule],
        "series": series,
    }


def _degrees(found: Diagnosis) -> Data:
    """The degrees' tail, beside that of the fitted model, whose degrees are nearly binomial in each class."""
    fit, nodes = found.fit, found.setting.network.graph.nodes
    degrees = fit.steps.matrix.sum(axis=1)
    steps = np.unique(np.linspace(0, np.quantile(degrees, 0.99) + 1, 25).astype(int))
    modelled = bdtrc(steps[:, None] - 1, nodes, fit.pi @ fit.gamma) @ fit.gamma
    return {
        "title": "Fit of the block model",
        "x": "degree",
        "y": "share with at least that",
        "limits": [0, 1],
        "series": [
            {"name": "observed", "x": steps.tolist(), "y": [float(np.mean(degrees >= d)) for d in steps]},
            {"name": "fitted model", "x": steps.tolist(), "y": modelled.tolist()},
        ],
    }
