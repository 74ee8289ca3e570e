"""The report's drawings, and each counterexample as one SVG file."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from lpsbm.solvers import Graph
from lpsbm.solvers.pictures.drawing import draw
from lpsbm.solvers.pictures.marks import svg, text

from ..run.results import Side, Witness
from . import typeset

MAX_DRAWN = 60
"""Nodes. A page lists a larger counterexample without drawing it."""
OPPOSITE = {"=": "≠", "≤": ">", "⊆": "⊈", "≈": "≉"}
"""What a counterexample shows, for each relation that was claimed."""
_COLUMN, _GAP, _LINE, _LETTER = 260, 40, 18, 8


class Column(NamedTuple):
    name: str
    value: str
    image: str


def picture(
    fields: Mapping[str, Any], assignment: Sequence[int | None] | None = None, marked: Sequence[int] = ()
) -> Markup:
    """Of the graph in a problem line or a witness."""
    if "edges" not in fields or not 0 < fields["nodes"] <= MAX_DRAWN:
        return Markup()
    loops = [(edge[0], "".join(map(str, edge[2:]))) for edge in fields["edges"] if edge[0] == edge[1]]
    edges = [edge for edge in fields["edges"] if edge[0] != edge[1]]
    notes = None
    if fields.get("task", "").startswith("lsbm"):
        notes = [f"ℓ = {edge[2]}" for edge in edges if len(edge) > 2 and len(fields["mu"]) > 1]
        edges = [edge[:2] for edge in edges]
    elif fields.get("edge_labels"):
        notes = [f"ℓ = {label}" for label in fields["edge_labels"]]
    graph, labels, names = Graph(fields["nodes"], edges), fields.get("labels"), fields.get("names")
    return Markup(
        draw(graph, assignment, labels=labels, names=names, edge_notes=notes, marked=marked, loops=loops)
    )


def drawn(side: Side, most: int) -> list[list[int]]:
    """The side's first assignments, with those that the other side lacks before the rest."""
    return sorted(side["assignments"], key=lambda z: z not in side.get("only", ()))[:most]


def counterexample(witness: Witness) -> str:
    columns = [
        Column(typeset.symbol(side["name"]), typeset.value(side["text"]), picture(witness, *drawn(side, 1)))
        for side in witness["sides"]
    ]
    return _side_by_side(witness["parameters"], columns, OPPOSITE.get(witness["relation"], ""))


def finding(found: Mapping[str, Any]) -> str:
    """The counterexample to an implementation."""
    problem = found["problem"]
    columns = [
        Column(side.title(), found[side] or "", picture(problem, found[f"{side}_classes"], found["nodes"]))
        for side in ("observed", "expected")
    ]
    if found["variant"]:
        columns.append(Column("The changed problem", "", picture(found["variant"])))
    return _side_by_side(parameters(problem), columns, "")


def parameters(problem: Mapping[str, Any]) -> dict[str, str]:
    """The fields of a problem line that a drawing does not show."""
    shown = ("task", "nodes", "edges", "labels")
    return {name: str(value).replace("'", "") for name, value in problem.items() if name not in shown}


def _side_by_side(given: Mapping[str, str], columns: Sequence[Column], between: str) -> str:
    sizes = [_size(column.image) for column in columns]
    pitch = max(_COLUMN, *(across for across, _ in sizes)) + _GAP
    width = pitch * len(columns)
    settings = [f"{typeset.symbol(name)}\xa0=\xa0{value}" for name, value in given.items() if value != "-"]
    heading = _wrapped(", ".join(settings), width)
    parts = [_lowered(text(width / 2, _LINE * i, line, "soft")) for i, line in enumerate(heading, 1)]
    top = _LINE * (len(heading) + 1.5)
    values = [_wrapped(column.value, pitch - _GAP) for column in columns]
    below = top + _LINE * (max(map(len, values)) + 0.7)
    for place, column in enumerate(columns):
        centre = pitch * (place + 0.5)
        parts.append(text(centre, top, column.name, "bold"))
        parts += [text(centre, top + _LINE * i, line) for i, line in enumerate(values[place], 1)]
        parts.append(
            f'<g transform="translate({centre - sizes[place][0] / 2} {below:.1f})">{column.image}</g>'
        )
    parts.append(text(pitch, top + _LINE, between, "bold"))
    return svg(width, below + max(down for _, down in sizes) + 8, "A counterexample", parts)


def address(image: str) -> str:
    """What a link needs to save the image, with no script and no other file."""
    return "data:image/svg+xml;charset=utf-8," + quote(str(image), safe=" =/:;,(){}")


def _lowered(label: str) -> str:
    return typeset.SUBSCRIPT.sub(r'\1<tspan dy="3" font-size="9">\2</tspan><tspan dy="-3"> </tspan>', label)


def _size(image: str) -> tuple[int, int]:
    found = re.search(r'width="(\d+)" height="(\d+)"', image)
    return (int(found[1]), int(found[2])) if found else (0, 0)


def _wrapped(words: str, width: int) -> list[str]:
    return textwrap.wrap(words, width // _LETTER, max_lines=12, placeholder=" …")
