"""A result for people: as text, and as a spreadsheet's table."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lpsbm.solvers import InputError, Result
from lpsbm.solvers.api.names import Setting
from lpsbm.solvers.api.result import SHOWN_OPTIMA
from lpsbm.solvers.api.words import listed, short
from lpsbm.solvers.files import atomic

from ..terminal import table

SHOWN_NODES = 200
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


def readable(result: Result, *, brief: bool) -> str:
    """The nodes come first, so that the answer is still on the screen when they end."""
    rows = describe(result.setting) + result.facts()
    if not result.guesses:
        return table(rows)
    if len(result.guesses) > SHOWN_OPTIMA:
        rows.append(("shown", f"the first {SHOWN_OPTIMA} of {len(result.guesses):,} assignments"))
    names, numbers = result.columns(SHOWN_OPTIMA, "", "(undecided)")
    shown = SHOWN_NODES if brief else len(result.nodes)
    columns = [[title, *map(short, values[:shown])] for title, values in names + numbers]
    left = len(result.nodes) - shown
    rest = f"and {left:,} more nodes, which --csv, --json or a pipe gets\n" if left > 0 else ""
    return f"{table(zip(*columns, strict=True))}\n{rest}\n{table(rows)}"


def write_csv(result: Result, path: str) -> None:
    """A name that a spreadsheet would run or rewrite, such as =1+1, 007 or SEPT2, gets an apostrophe.

    Unless the run ended well, every row gives its status.
    """
    names, numbers = result.columns(None, "", "(undecided)")
    columns: list[list[Any]] = [
        [title, *(name if not name or _LEFT_ALONE.match(name) else f"'{name}" for name in map(str, values))]
        for title, values in names
    ]
    columns += [[title, *map(float, values)] for title, values in numbers]
    if result.status not in ("solved", "converged"):
        columns.append(["status", *[result.status] * len(result.nodes)])
    # The byte-order mark tells Excel that this is UTF-8. Quotes keep a name whole where ; parts the cells.
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(zip(*columns, strict=True))
    atomic.write(Path(path), "\ufeff" + text.getvalue())


def check_paths(written: Sequence[str | None], read: Sequence[str | None]) -> None:
    """Before the work is done: each output can be placed, and none would replace another file of the run."""
    taken = {Path(path).resolve() for path in read if path}
    for path in filter(None, written):
        if (target := Path(path).resolve()) in taken:
            raise InputError(f"{path}: this run already uses that file; choose another name")
        if not target.parent.is_dir() or target.is_dir():
            raise InputError(f"{path}: expected the name of a file, in a folder that exists")
        taken.add(target)
