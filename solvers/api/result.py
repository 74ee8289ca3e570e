"""What every answer in the user's names can do: be read, be tabulated, be drawn and be repeated."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..files import atomic
from ..files.text import FilePath
from ..models.fields import quote
from ..models.model import Labeled
from ..models.parameters import SIZES
from ..tasks import Task, find_task
from . import remarks
from .names import Setting
from .notebook import Svg, html_table
from .record import record
from .words import listed, short

Assignment = dict[Hashable, Hashable]
Guess = Sequence[int | None]
"""An assignment in numbers, with `None` where classes tie."""
Rows = list[tuple[str, object]]
Columns = list[tuple[str, Sequence[Any]]]
T = TypeVar("T")

SHOWN_OPTIMA = 20
_FACTS = (
    "value log_joint bound log_evidence evidence lambda pi gamma alpha pairs elbo sweeps eigenvalue engine"
)


class Table(dict[Hashable, Any]):
    """A number or a dict of numbers for each node. NumPy reads it as floats, with a row for each node."""

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        rows = [list(row.values()) if isinstance(row, dict) else row for row in self.values()]
        return np.array(rows, dtype or float)


def _table(setting: Setting, rows: Any, columns: Sequence[Hashable] | None = None) -> Table:
    rows = rows.tolist() if isinstance(rows, np.ndarray) else rows
    if columns is not None:
        rows = (dict(zip(columns, row, strict=True)) for row in rows)
    return Table(zip(setting.network.nodes, rows, strict=True))


def _nodes(setting: Setting, numbers: Sequence[int]) -> list[Hashable]:
    return [setting.network.nodes[i] for i in numbers]


_NAMED: dict[str, Callable[[Setting, Any], Any]] = {
    "solutions": lambda setting, rows: list(map(setting.named, rows)),
    "assignment": Setting.named,
    "argmax": lambda setting, rows: setting.by_node([setting.classes[k] for k in row] for row in rows),
    "scores": lambda setting, rows: _table(setting, rows, setting.classes),
    "marginals": lambda setting, rows: _table(setting, rows, setting.classes),
    "together": lambda setting, rows: _table(setting, rows, setting.network.nodes),
    "vector": _table,
    "ties": _nodes,
    "unreached": _nodes,
    "trimmed": _nodes,
    "pieces": lambda setting, pieces: [_in_names(setting, piece) for piece in pieces],
}
"""The fields of an answer that speak of nodes or classes, and how each is put into names."""


def _in_names(setting: Setting, fields: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _NAMED[name](setting, value) if name in _NAMED and value is not None else value
        for name, value in fields.items()
    }


class Field(Generic[T]):
    """An attribute of a result: the answer's attribute of that name, put into names when it is first used."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, result: Any, owner: type) -> T:
        if result is None:
            return self  # type: ignore[return-value]  # The class itself is asked, as by `help`.
        value: T = _in_names(result.setting, {self.name: getattr(result.answer, self.name)})[self.name]
        setattr(result, self.name, value)
        return value


class Result:
    """An answer, with the user's names in place of the numbers of nodes and classes."""

    draws_graph: ClassVar[bool] = True
    message = Field[str | None]()

    def __init__(
        self, task: Task, setting: Setting, model: Labeled, options: Mapping[str, Any], answer: Any
    ) -> None:
        self.task, self.setting, self._model = task.name, setting, model
        self._options = {name: value for name, value in options.items() if name != "progress"}
        self.answer = answer
        """The same in numbers, which follow `nodes` and `classes`."""
        self.network, self.nodes, self.classes = setting.network, setting.network.nodes, setting.classes

    @property
    def status(self) -> str:
        return str(getattr(self.answer, "status", "stopped" if self.message else "converged"))

    @property
    def guesses(self) -> Sequence[Guess]:
        """Each assignment that the answer stands for. There is none if nothing was found."""
        return [self.answer.assignment]

    @property
    def guess(self) -> Guess | None:
        """`assignment` in numbers."""
        return next(iter(self.guesses), None)

    @cached_property
    def assignment(self) -> Assignment | None:
        """Each node's class, or `None` where classes tie. Of several optima it is the first."""
        return None if (z := self.guess) is None else self.setting.named(z)

    @cached_property
    def accuracy(self) -> float | None:
        """On the labels that `keep_labels` hid. A tie is wrong, and several optima are averaged.

        If no label was shown, classes are first matched as well as they can be.
        """
        return self.setting.accuracy(self.guesses)

    @cached_property
    def remarks(self) -> list[str]:
        """Warnings about an answer that is right but may not be what was wanted."""
        return remarks.unseen_classes(self.setting)

    def fields(self) -> dict[str, Any]:
        """The answer as `lpsbm solve TASK --graph FILE --json` gives it."""
        line = _in_names(self.setting, self.answer.fields()) | {"classes": list(self.classes)}
        if sizes := self._sizes():
            line["sizes"] = sizes
        if self.network.edge_labels is not None:
            line["edge_labels"] = list(self.setting.edge_labels)
        if self.setting.hidden:
            line |= {"hidden": len(self.setting.hidden), "accuracy": self.accuracy}
        line |= {"remarks": self.remarks, "network": self.setting.fields()}
        return line | record(find_task(self.task), self.setting, self._model, self._options)

    def _sizes(self) -> dict[Hashable, Any]:
        model: Any = self._model
        sizes = model.written(SIZES) if hasattr(model, "sizes") else None
        return dict(zip(self.classes, sizes, strict=True)) if sizes else {}

    def facts(self) -> Rows:
        """All but the table of nodes, for people."""
        rows: Rows = []
        if sizes := self._sizes():
            typed = [f"{name}={'..'.join(map(str, np.ravel(size)))}" for name, size in sizes.items()]
            rows.append(("sizes", listed(typed)))
        if self.network.edge_labels is not None:
            rows.append(("edge labels", listed(self.setting.edge_labels)))
        rows.append(("status", f"{self.status}: {self.message}" if self.message else self.status))
        rows += self._findings()
        if self.accuracy is not None:
            rows.append(("accuracy", f"{self.accuracy:.2%} on {len(self.setting.hidden):,} hidden labels"))
        return rows + [("remark", remark) for remark in self.remarks]

    def _findings(self) -> Rows:
        fields = self.answer.fields()
        rows: Rows = [(name, short(fields[name])) for name in _FACTS.split() if fields.get(name) is not None]
        if fields.get("error") is not None:
            rows.append(("accurate to", f"{short(fields['error'])} in each score"))
        return rows

    def columns(self, most: int | None = None, blank: Any = None, tie: Any = None) -> tuple[Columns, Columns]:
        """The table of nodes, with at `most` so many assignments: its columns of names, and of numbers."""
        setting = self.setting

        def named(z: Guess, none: Any) -> list[Any]:
            return [none if k is None else self.classes[k] for k in z]

        names: Columns = [("node", self.nodes)]
        if set(setting.labels) != {None}:
            names.append(("label", named(setting.labels, blank)))
        if setting.hidden:
            names.append(("hidden", named(list(map(setting.hidden.get, range(len(self.nodes)))), blank)))
        guesses = self.guesses[:most]
        for i, z in enumerate(guesses, 1):
            names.append(("class" if len(guesses) == 1 else f"#{i}", named(z, tie)))
        numbers: Columns = [("vector", self.answer.vector.tolist())] if hasattr(self.answer, "vector") else []
        for title, table in self._by_class().items():
            # Classes that print alike, as 1 and "1" do, still get a column each.
            spell = str if len(set(map(str, self.classes))) == len(self.classes) else repr
            by_class = zip(map(spell, self.classes), np.asarray(table).T.tolist(), strict=True)
            numbers += [(f"{title}({name})", values) for name, values in by_class]
        return names, numbers

    def _by_class(self) -> dict[str, Any]:
        """The answer's table of nodes × classes, if it has one, under the title of its columns."""
        tables = {"score": getattr(self.answer, "scores", None), "P": getattr(self.answer, "marginals", None)}
        return {title: table for title, table in tables.items() if table is not None}

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """Nodes × classes: the scores or the marginals, or else 1 at each node's class in `assignment`."""
        for table in self._by_class().values():
            return np.array(table, dtype or float)
        if self.guess is None:
            raise InputError(f"this result has no numbers, as it is {self.status}: {self.message}")
        z = np.array([-1 if k is None else k for k in self.guess])
        return np.array(z[:, None] == np.arange(len(self.classes)), dtype or float)

    def to_pandas(self) -> Any:
        """A `DataFrame` with a row for each node. Its `class` column is `assignment`."""
        import pandas

        (_, *names), numbers = self.columns()
        columns = dict(names) | {title: np.array(values, float) for title, values in numbers}
        if self.assignment is not None:
            columns["class"] = list(self.assignment.values())
        frame = pandas.DataFrame(columns, pandas.Index(self.nodes, name="node", tupleize_cols=False))
        return frame[sorted(frame, key=lambda title: title not in ("label", "hidden", "class"))]

    def draw(self, path: FilePath | None = None) -> Svg:
        """An SVG picture, which a notebook shows. With a path, it is saved too."""
        picture = Svg(self._picture())
        if path is not None:
            atomic.write(svg_path(path), picture)
        return picture

    def _picture(self) -> str:
        from ..pictures.drawing import draw

        return draw(
            self.network.graph,
            self.guess,
            labels=self.setting.labels,
            names=self.nodes,
            classes=self.classes,
            edge_notes=self.network.edge_labels,
            title=f"{self.task}: {self.status}",
        )

    def _repr_html_(self, shown: int = 10) -> str:
        page = html_table([("task", self.task), *self.facts()])
        if not self.guesses:
            return page
        names, numbers = self.columns(5, "", "(undecided)")
        titles, columns = zip(*names, *numbers[:shown], strict=True)
        rows = list(zip(*(map(short, values[:shown]) for values in columns), strict=True))
        if len(self.nodes) > shown:
            rows.append((f"and {len(self.nodes) - shown:,} more",))
        return page + html_table(rows, titles)

    def __repr__(self) -> str:
        names = ("value", "bound", "count", "log_evidence", "error", "engine", "message")
        facts = [
            f"{name} {quote(value) if isinstance(value, int | Fraction) else value}"
            for name in names
            if (value := getattr(self.answer, name, None)) is not None
        ]
        return f"<{type(self).__name__} {', '.join([self.status, *facts, *self.remarks])}>"


def svg_path(path: FilePath) -> Path:
    if Path(path).suffix.lower() != ".svg":
        raise InputError(f"{path}: a drawing is SVG, so expected a name that ends in .svg")
    return Path(path)
