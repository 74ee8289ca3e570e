"""A result for people: as text, as a spreadsheet's table and as a drawing."""

import csv
import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from lpsbm.solvers import InputError, NamedOptimum, Network, Result
from lpsbm.solvers.api.names import Setting
from lpsbm.solvers.models.fields import exact_text, quote

from ..terminal import table

SHOWN_OPTIMA = 20
SHOWN_NODES = 200
_FACTS = (
    "value log_joint bound log_evidence evidence lambda pi gamma alpha pairs elbo sweeps eigenvalue engine"
)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_LEFT_ALONE = re.compile(rf"(?i)(?!(true|false)\Z|({_MONTHS})[a-z]*\W*\d)[^\W\d_]|(0|[1-9]\d{{0,10}})\Z")


def describe(setting: Setting) -> list[tuple[str, object]]:
    """What was read, as the rows of a table."""
    facts, network = setting.fields(), setting.network
    rows: list[tuple[str, object]] = [(name, f"{facts[name]:,}") for name in ("nodes", "edges")]
    changes = {"isolated": "nodes, kept", "arcs": "read as edges", "repeats": "merged", "loops": "set aside"}
    rows += [(name, f"{facts[name]:,} {fate}") for name, fate in changes.items() if facts[name]]
    source = f"column {network.weight}" if str(network.weight).isdigit() else repr(network.weight)
    rows.append(("weights", f"used, from {source}" if facts["weighted"] else "none used"))
    if setting.classes:
        rows += [("classes", listed(setting.classes)), ("labeled", f"{facts['labeled']:,}")]
    return rows + [("note", note) for note in network.notes]


def listed(values: Sequence[object], most: int = 50) -> str:
    rest = f", and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(map(_short, values[:most])) + rest


def readable(result: Result, *, brief: bool) -> str:
    """The nodes come first, so that the answer is still on the screen when they end."""
    fields, context = result.answer.fields(), result.context()
    rows = describe(result.setting)
    if "sizes" in context:
        rows.append(("sizes", listed([f"{name}={size}" for name, size in context["sizes"].items()])))
    if "edge_labels" in context:
        rows.append(("edge labels", listed(context["edge_labels"])))
    rows.append(("status", f"{result.status}: {result.message}" if result.message else result.status))
    rows += [(name, _short(fields[name])) for name in _FACTS.split() if fields.get(name) is not None]
    if fields.get("error") is not None:
        rows.append(("accurate to", f"{_short(fields['error'])} in each score"))
    if isinstance(result, NamedOptimum) and result.status == "solved":
        found = len(result.guesses)
        count = f"at least {found:,}" if result.count is None else quote(result.count)
        if found > SHOWN_OPTIMA:
            count += f"; {SHOWN_OPTIMA} are shown, and --json lists {found:,}"
        if not result.complete:
            count += "; the list is not complete (see --max-solutions and --time-limit)"
        rows.append(("optima", count))
    if result.accuracy is not None:
        rows.append(("accuracy", f"{result.accuracy:.2%} on {context['hidden']:,} hidden labels"))
    if not result.guesses:
        return table(rows)
    names, numbers = _columns(result, SHOWN_OPTIMA)
    shown = SHOWN_NODES if brief else len(result.nodes)
    columns = [[title, *map(_short, values[:shown])] for title, values in names + numbers]
    left = len(result.nodes) - shown
    rest = f"and {left:,} more nodes, which --csv, --json or a pipe gets\n" if left > 0 else ""
    return f"{table(zip(*columns, strict=True))}\n{rest}\n{table(rows)}"


Columns = list[tuple[str, Sequence[Any]]]


def _columns(result: Result, most: int | None) -> tuple[Columns, Columns]:
    """The table of nodes: its columns of names, and those of numbers."""
    setting, answer = result.setting, result.answer

    def named(z: Sequence[int | None], blank: str) -> list[Any]:
        return [blank if k is None else setting.classes[k] for k in z]

    names: Columns = [("node", result.nodes)]
    if set(setting.labels) != {None}:
        names.append(("label", named(setting.labels, "")))
    if setting.hidden:
        names.append(("hidden", named(list(map(setting.hidden.get, range(len(result.nodes)))), "")))
    guesses = result.guesses[:most]
    names += [
        ("class" if len(guesses) == 1 else f"#{i}", named(z, "(undecided)")) for i, z in enumerate(guesses, 1)
    ]
    numbers: Columns = [("vector", answer.vector.tolist())] if hasattr(answer, "vector") else []
    for name, title in (("scores", "score"), ("marginals", "P")):
        if getattr(answer, name, None) is not None:
            by_class = np.asarray(getattr(answer, name)).T.tolist()
            numbers += [
                (f"{title}({k})", values) for k, values in zip(setting.classes, by_class, strict=True)
            ]
    return names, numbers


def _short(value: Any) -> str:
    if isinstance(value, list):
        return ("; " if value and isinstance(value[0], list) else ", ").join(map(_short, value))
    if isinstance(value, Fraction):
        return exact_text(value) if value.denominator < 10**9 else f"~{float(value):.9g}"
    return f"{value:.9g}" if isinstance(value, float) else str(value)


def write_csv(result: Result, path: str) -> None:
    """A name that a spreadsheet would run or rewrite, such as =1+1, 007 or SEPT2, gets an apostrophe."""
    names, numbers = _columns(result, None)
    columns: list[list[Any]] = [
        [title, *(name if not name or _LEFT_ALONE.match(name) else f"'{name}" for name in map(str, values))]
        for title, values in names
    ]
    columns += [[title, *map(float, values)] for title, values in numbers]
    # The byte-order mark tells Excel that this is UTF-8. Quotes keep a name whole where ; parts the cells.
    with open(path, "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(zip(*columns, strict=True))


def check_paths(written: Sequence[str | None], read: Sequence[str | None]) -> None:
    """Before the work is done: each output can be placed, and none would replace another file of the run."""
    taken = {Path(path).resolve() for path in read if path}
    for path in filter(None, written):
        if (target := Path(path).resolve()) in taken:
            raise InputError(f"{path}: this run already uses that file; choose another name")
        if not target.parent.is_dir() or target.is_dir():
            raise InputError(f"{path}: expected the name of a file, in a folder that exists")
        taken.add(target)


def check_drawable(network: Network, path: str) -> None:
    from lpsbm.solvers.pictures.drawing import MAX_EDGES, MAX_NODES

    if not path.lower().endswith(".svg"):
        raise InputError(f"{path}: a drawing is SVG, so expected a name that ends in .svg")
    if network.graph.nodes > MAX_NODES or len(network.graph.ends) > MAX_EDGES:
        raise InputError(f"--draw takes at most {MAX_NODES:,} nodes and {MAX_EDGES:,} edges")


def write_drawing(result: Result, path: str) -> None:
    from lpsbm.solvers.pictures.drawing import draw

    network = result.network
    picture = draw(
        network.graph,
        next(iter(result.guesses), None),
        labels=result.setting.labels,
        names=list(map(str, result.nodes)),
        classes=list(map(str, result.classes)),
        edge_notes=None if network.edge_labels is None else list(map(str, network.edge_labels)),
    )
    Path(path).write_text(picture, encoding="utf-8")
