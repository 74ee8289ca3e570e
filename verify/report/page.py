"""The page: one file, with the styles, the script and the pictures inside."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import resources

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from lpsbm.solvers.pictures import charts

from ..run import provenance
from ..run.results import Coverage, Results, checks
from . import glossary, images, summaries, typeset

_SOLVERS = {
    "cpsat": "by CP-SAT",
    "ilp": "by the ILP",
    "brute": "by brute force",
    "certified": "with confirmed certificates",
}


def render(results: Results) -> str:
    return environment().get_template("report.html.jinja").render(run=provenance.runnable(results)).lstrip()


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
        picture=images.picture,
        opposite=images.OPPOSITE,
    )
    templates.filters.update(
        prose=typeset.prose,
        paragraphs=typeset.paragraphs,
        symbol=typeset.symbol,
        value=typeset.value,
        terms=glossary.terms,
        drawn=images.drawn,
        counterexample=images.counterexample,
        finding_image=images.finding,
        parameters=images.parameters,
        address=images.address,
        figure=charts.figure,
        plotted=charts.table,
        totals=_totals,
        solvers=_solvers,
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


def _totals(counts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    totals = Counter[str]()
    for each in counts:
        totals.update(each)
    return totals


def _solvers(searches: Iterable[Coverage]) -> dict[str, int]:
    """How many cases each solver had a part in, in words that a reader knows."""
    return _totals(
        {_SOLVERS.get(name := engine.partition(",")[0], f"by {name}"): cases}
        for search in searches
        for engine, cases in search["engines"].items()
    )


def _number(value: object) -> str:
    return f"{value:,}" if type(value) is int else f"{value:.4g}" if isinstance(value, float) else str(value)
