"""A case: the named values that a statement is asked about, and how they are stored and shown."""

from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from functools import cached_property
from textwrap import shorten
from types import SimpleNamespace
from typing import Any, NoReturn

import numpy as np

from lpsbm.solvers import Graph, InputError, Log
from lpsbm.solvers.models.fields import Ints, exact_text, quote, rational
from lpsbm.solvers.models.model import Labeled
from lpsbm.solvers.tasks import Problem

SHOWN = 12
"""How many members of a collection are spelled out."""

_CONTAINERS = {"list": list, "set": set, "frozenset": frozenset}


class Case(SimpleNamespace):
    """`case.graph`, `case.lam`, and whatever else its generator names."""

    def __str__(self) -> str:
        return ", ".join(f"{name} = {shorten(show(value), 1000)}" for name, value in vars(self).items())

    def extend(self, name: str, value: object) -> "Case":
        """With one more field or, if the value is itself a case, with all of its fields."""
        return Case(**vars(self) | (vars(value) if isinstance(value, Case) else {name: value}))

    def public(self) -> "Case":
        """Without the fields that start with `_`, which only served to make others."""
        return Case(**{name: value for name, value in vars(self).items() if not name.startswith("_")})


class Batched:
    """A value for each case of a batch. Python's own tests would give one answer for all, so they raise."""

    def _refuse(self, *_: object) -> NoReturn:
        raise InputError("statement: a batch has many values here, which only models and comparisons take")

    __eq__ = __bool__ = __iter__ = _refuse


class Many(Batched):
    """Several values in one field, which make the case a batch.

    A batch is a table of cases, with a row for each of its `labels` or `edge_labels`, and a column for each
    of its `sizes`.
    """

    def __init__(self, values: Iterable[Any]) -> None:
        self.values = tuple(values)

    @cached_property
    def array(self) -> Ints:
        """The labelings as rows, with −1 for no label."""
        return np.array([[-1 if y is None else y for y in labels] for labels in self.values], np.int64)


def each(value: Any) -> tuple[Any, ...]:
    """The values of a field that may be `Many`. One case is a batch of one."""
    return value.values if isinstance(value, Many) else (value,)


def shape_of(case: Case) -> tuple[int, int]:
    """The rows and columns of a batch."""
    lengths = {name: len(value.values) for name, value in vars(case).items() if isinstance(value, Many)}
    columns = lengths.pop("sizes", 1)
    if len(lengths) > 1:
        raise InputError(f"{' and '.join(lengths)}: only one of them can come all at once")
    return max(lengths.values(), default=1), columns


def single(case: Case, row: int, column: int) -> Case:
    """One case of a batch."""
    for name, value in vars(case).items():
        if isinstance(value, Many):
            case = case.extend(name, value.values[column if name == "sizes" else row])
    return case


def graph_of(case: Case) -> Graph | None:
    models = (value.model if isinstance(value, Problem) else value for value in vars(case).values())
    graphs = (value.graph if isinstance(value, Labeled) else value for value in models)
    return next((graph for graph in graphs if isinstance(graph, Graph)), None)


def store(case: Case) -> dict[str, Any]:
    """The case as JSON, from which `restore` makes an equal one."""
    return {name: _encode(value, name) for name, value in vars(case).items()}


def restore(stored: object) -> Case:
    if not isinstance(stored, dict):
        raise InputError(f"case: expected an object, got {quote(stored)}")
    if isinstance(stored.get("task"), str):  # Format 1 also has a bare problem line as a case.
        return Case(problem=Problem.read(stored))
    try:
        return Case(**{name: _decode(value, name) for name, value in stored.items()})
    except (TypeError, RecursionError):
        raise InputError(f"case: it is not one that lpsbm stored: {quote(stored)}") from None


def _encode(value: Any, name: str) -> Any:
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, Fraction):
        return exact_text(value)
    if isinstance(value, str):
        return {"text": value}
    if isinstance(value, float):
        return {"float": repr(value)}
    if isinstance(value, Graph):
        return {"graph": [value.nodes, value.rows()]}
    if isinstance(value, Problem):
        return {"problem": dict(value)}
    if isinstance(value, Labeled):
        return {"model": dict(Problem.of(value))}
    if type(value) is dict:
        return {"dict": _encode(tuple(value.items()), name)}
    if type(value) is tuple:
        return [_encode(item, name) for item in value]
    if type(value) in _CONTAINERS.values():
        return {type(value).__name__: _encode(tuple(value), name)}
    raise InputError(
        f"{name}: a {type(value).__name__} cannot be stored in a witness. A case holds numbers, text, "
        "graphs, models, and tuples, lists, sets and dicts of them; build anything else inside the statement"
    )


def _decode(value: Any, name: str) -> Any:
    match value:
        case None | int():
            return value
        case str():
            return rational(value, name)
        case list():
            return tuple(_decode(item, name) for item in value)
        case {"text": str(text)}:
            return text
        case {"float": str(text)}:
            return float(text) if text in ("inf", "-inf", "nan") else float(rational(text, name))
        case {"graph": [nodes, edges]}:
            return Graph(nodes, edges)
        case {"problem": fields}:
            return Problem.read(fields)
        case {"model": fields}:
            return Problem.read(fields).model
        case {"dict": list(items)} if all(isinstance(item, list) and len(item) == 2 for item in items):
            return dict(_decode(items, name))
        case dict() if len(value) == 1 and (kind := next(iter(value))) in _CONTAINERS:
            return _CONTAINERS[kind](_decode(value[kind], name))
    raise InputError(f"{name}: {quote(value)} is not a stored value")


def is_assignment(value: object) -> bool:
    return isinstance(value, tuple) and bool(value) and all(type(k) is int and 0 <= k < 10 for k in value)


def show(value: Any, beside: Any = None) -> str:
    """A value as a reader would write it. One that is cut short keeps what the value `beside` it lacks.

    >>> show({(0, 1): Fraction(1, 2)}), show((0, None)), show(frozenset({(1, 0), (0, 1)}))
    ('{01: 1/2}', '(0, -)', '{01, 10}')
    """
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Log):
        return f"{float(value):.12g}"
    if isinstance(value, Fraction):
        return quote(value)
    if isinstance(value, Mapping):
        items = list(value.items())
        if len(items) > SHOWN and isinstance(beside, Mapping):
            items.sort(key=lambda item: item[0] in beside and np.array_equal(item[1], beside[item[0]]))
        return _listed("{}", [f"{_member(key)}: {show(item)}" for key, item in items])
    if isinstance(value, Set):
        return _listed("{}", list(map(_member, members(value, beside))))
    if isinstance(value, tuple | list):
        return _listed("()", list(map(show, value)), 8 * SHOWN)
    return "-" if value is None else str(value)


def members(values: Set[Any], beside: Any) -> list[Any]:
    """In the order that is shown: if there are too many, first those that the set `beside` lacks."""
    shared = beside if len(values) > SHOWN and isinstance(beside, Set) else ()
    return sorted(values, key=lambda value: (value in shared, _member(value)))


def _member(value: Any) -> str:
    return "".join(map(str, value)) if is_assignment(value) else show(value)


def _listed(brackets: str, texts: list[str], most: int = SHOWN) -> str:
    rest = [f"… {len(texts) - most:,} more"] if len(texts) > most else []
    return brackets[0] + ", ".join(texts[:most] + rest) + brackets[1]
