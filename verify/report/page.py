"""The page: one file, with the styles, the script and the pictures inside."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import resources
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from lpsbm.solvers import Graph
from lpsbm.solvers.pictures import charts
from lpsbm.solvers.pictures.drawing import draw

from ..run.results import Results, checks
from . import summaries, typeset

MAX_DRAWN = 60
"""Nodes. A page lists a larger counterexample without drawing it."""


def render(results: Results) -> str:
    return environment().get_template("report.html.jinja").render(run=results).lstrip()


@cache
def environment() -> Environment:
    templates = Environment(
        loader=FunctionLoader(_source),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = _source("page.js")
    templates.globals.update(
        styles=Markup(_source("page.css")),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        picture=_picture,
    )
    templates.filters.update(
        prose=typeset.prose,
        paragraphs=typeset.paragraphs,
        symbol=typeset.symbol,
        totals=_totals,
        main_results=summaries.main_results,
        panels=lambda figure: map(Markup, charts.panels(figure)),
        number=_number,
        checks=checks,
        status=summaries.status,
        finding=summaries.finding,
        counted=summaries.counted,
        duration=summaries.duration,
        moment=summaries.moment,
    )
    return templates


def _source(name: str) -> str:
    return (resources.files(__package__) / "templates" / name).read_text("utf-8")


def _picture(fields: Mapping[str, Any], assignment: Sequence[int] | None = None) -> Markup:
    """Of the graph in a problem line or a witness."""
    if not 0 < fields["nodes"] <= MAX_DRAWN:
        return Markup()
    edges = [edge for edge in fields["edges"] if edge[0] != edge[1]]
    notes = None
    if fields.get("task", "").startswith("lsbm"):
        notes = [f"ℓ = {edge[2]}" for edge in edges if len(edge) > 2 and len(fields["mu"]) > 1]
        edges = [edge[:2] for edge in edges]
    elif fields.get("edge_labels"):
        notes = [f"ℓ = {label}" for label in fields["edge_labels"]]
    graph = Graph(fields["nodes"], edges)
    return Markup(
        draw(graph, assignment, labels=fields.get("labels"), names=fields.get("names"), edge_notes=notes)
    )


def _totals(counts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    totals = Counter[str]()
    for each in counts:
        totals.update(each)
    return totals


def _number(value: object) -> str:
    return f"{value:,}" if type(value) is int else f"{value:.4g}" if isinstance(value, float) else str(value)
