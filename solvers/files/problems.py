"""Problem lines: one JSON object for each problem."""

import json
from collections.abc import Mapping
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, NamedTuple

from ..errors import InputError
from ..limits import MAX_DIGITS
from ..models import Bisection, Dlp, Graph, Lp, Lsbm, Model, Plsbm
from ..models.fields import integer, items, quote

FORMAT = 1

_PLSBM = ("classes pi gamma", "alpha pairs labels sizes")
_LSBM = ("a b mu nu", "labels sizes")
TASKS = {
    "lp": ("classes lambda", "labels"),
    "dlp": ("classes lambda", "labels sizes"),
    "bisection": ("", ""),
    "plsbm_map": _PLSBM,
    "plsbm_posterior": (_PLSBM[0], _PLSBM[1] + " exact together"),
    "lsbm_map": _LSBM,
    "lsbm_posterior": (_LSBM[0], _LSBM[1] + " exact together"),
}
"""Each task's required and optional fields, beside `task`, `nodes`, `edges` and `format`."""


class Problem(NamedTuple):
    task: str
    model: Model | Lp
    exact: bool = False
    """For a posterior: answer in fractions."""
    together: bool = False
    """For a posterior: add the probability that each two nodes share a class."""

    def fields(self) -> dict[str, Any]:
        asked = {name: True for name in ("exact", "together") if getattr(self, name)}
        return {"task": self.task} | self.model.fields() | asked


def decode(line: str | bytes) -> Any:
    """A line of JSON, with each number as the decimal that it spells."""
    try:
        return json.loads(line, parse_float=Decimal, object_pairs_hook=_without_repeats)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON: {error.msg} at column {error.colno}") from None
    except UnicodeError:
        raise InputError("not JSON: the line is not UTF-8 text") from None
    except RecursionError:
        raise InputError("not a problem: its lists are nested too deeply") from None
    except (ValueError, ArithmeticError):
        raise InputError(f"a number may have at most {MAX_DIGITS:,} digits") from None


def parse(fields: object) -> Problem:
    """The problem that the fields of a problem line state."""
    if not isinstance(fields, Mapping):
        raise InputError(f'expected an object with a "task", got {quote(fields)}')
    task = fields.get("task")
    if not isinstance(task, str) or task not in TASKS:
        raise InputError(f"task: expected one of {', '.join(TASKS)}; got {quote(task)}")
    if integer(fields.get("format", FORMAT), "format", 1, 10**9) > FORMAT:
        raise InputError(f"format: this version of lpsbm reads format {FORMAT}; upgrade it")
    required, optional = (names.split() for names in TASKS[task])
    known = ["task", "format", "nodes", "edges", *required, *optional]
    for name in fields:
        if name not in known:
            hint = "".join(
                f"; did you mean {close}?" for close in get_close_matches(str(name)[:40], known, 1)
            )
            raise InputError(f"{quote(name)}: unknown field for {task}{hint}")
    for name in ["nodes", "edges", *required]:
        if name not in fields:
            raise InputError(f"{name}: missing; {task} needs it")
    options = {
        "lam" if name == "lambda" else name: fields[name] for name in required + optional if name in fields
    }
    asked = {name: options.pop(name, False) for name in ("exact", "together")}
    for name, value in asked.items():
        if not isinstance(value, bool):
            raise InputError(f"{name}: expected true or false, got {quote(value)}")
    if task.startswith("lsbm"):
        return Problem(task, _lsbm(fields["nodes"], fields["edges"], options), **asked)
    model: Any = {"lp": Lp, "dlp": Dlp, "bisection": Bisection}.get(task, Plsbm)
    return Problem(task, model(Graph(fields["nodes"], fields["edges"]), **options), **asked)


def _lsbm(nodes: Any, edges: Any, options: dict[str, Any]) -> Lsbm:
    """Here an edge's third entry is its label."""
    labeled = Graph(nodes, edges)
    graph = Graph.of_arrays(labeled.nodes, labeled.ends)
    count = len(items(options["mu"], "mu"))
    labels = []
    for e, row in enumerate(edges):
        if integer(row[0], "edges", 0, graph.nodes) != integer(row[1], "edges", 0, graph.nodes):
            if len(row) == 2 and count > 1:
                raise InputError(f"edges[{e}]: it needs a label, an index into mu and nu, as its third entry")
            labels.append(integer(row[2], f"edges[{e}] label", 0, max(count - 1, 0)) if len(row) == 3 else 0)
    return Lsbm(graph, labels, **options)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise InputError(f"{quote(name)}: the field is given twice")
        fields[name] = value
    return fields
