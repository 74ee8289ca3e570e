"""An experiment's plots, data and printed means."""

import csv
import io
from collections.abc import Iterator, Sequence

from lpsbm.solvers.pictures import charts

from .panels import Figure, Measurements, Point, Row

FORMAT = 1


def files(name: str, found: Measurements) -> dict[str, str]:
    """A plot for each figure, the plotted points, and every graph's scores."""
    plots = zip(found.figures, found.charts(), strict=True)
    return {
        **{f"{figure.name}.svg": charts.figure(chart) for figure, chart in plots},
        f"{name}.csv": _csv(Point._fields, found.points(), found),
        f"{name}-graphs.csv": _csv(Row._fields, found.rows, found),
    }


def _csv(columns: Sequence[str], rows: Sequence[Sequence[object]], found: Measurements) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*columns, "size", "run_seed", "format"])
    for row in rows:
        cells = [round(x, 9) if isinstance(x, float) else x for x in row]
        writer.writerow([*cells, found.size, found.seed, FORMAT])
    return text.getvalue()


def summary(figure: Figure, found: Measurements) -> Iterator[list[str]]:
    """Rows of a table: each panel's settings, then the means of each series."""
    points = [point for point in found.points() if point.figure == figure.name]
    width = 1 + max(len(found.settings(panel.key)) for panel in figure.panels)

    def row(*cells: str) -> list[str]:
        return [*cells, *[""] * (width - len(cells))]

    for panel in figure.panels:
        mine = [point for point in points if point.panel == panel.key]
        yield row(f"{panel.title}, by {panel.x}", *(f"{x:g}" for x in found.settings(panel.key)))
        for series in dict.fromkeys(point.series for point in mine):
            means = (f"{p.mean:.3f}{'*' if p.not_converged else ''}" for p in mine if p.series == series)
            yield row(f"  {series}", *means)
    if any(point.not_converged for point in points):
        yield row("* some runs did not converge")
