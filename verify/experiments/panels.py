"""An experiment is a set of panels. A panel scores some methods on random graphs, at each of its settings."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np

from lpsbm.solvers import InputError
from lpsbm.solvers.exact.star_mesh import Floats

SIZES = ("quick", "reduced", "full")
BANDS = "Each point is a mean over graphs, and each band is one standard deviation."


class Score(NamedTuple):
    value: float
    converged: bool = True


Scores = Mapping[str, Score]
"""One graph's score in each series of a plot."""
Counts = dict[Any, int]
"""How many graphs are drawn at each setting."""
Design = tuple[Counts, Counts, Counts]
"""The counts at each of `SIZES`."""


def repeat(graphs: int, settings: Iterable[Any]) -> Counts:
    return dict.fromkeys(settings, graphs)


@dataclass(frozen=True)
class Panel:
    key: str
    title: str
    x: str
    y: str
    trial: Callable[[Any, int], Scores]
    """Draws one graph from a setting and a seed, and scores it."""
    design: Design
    limits: tuple[float, float] = (0, 1)
    """The range of the y axis, which is widened to show every mean."""
    thresholds: Sequence[Mapping[str, Any]] = ()
    """Vertical lines, each with its `x` and its `name`."""
    position: Callable[[Any], float | Fraction] = Fraction
    """Where a setting lies on the x axis."""


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    caption: str
    panels: Sequence[Panel]

    def only(self, *keys: str) -> "Figure":
        by_key = {panel.key: panel for panel in self.panels}
        return replace(self, panels=[by_key[key] for key in keys])


class Draw(NamedTuple):
    """One graph of a panel."""

    figure: str
    panel: Panel
    setting: Any
    number: int
    seed: int


class Row(NamedTuple):
    """One score of one graph."""

    figure: str
    panel: str
    x: float
    series: str
    graph: int
    seed: int
    value: float
    converged: bool


Mapper = Callable[[Callable[[Draw], Scores], list[Draw]], Iterable[Scores | None]]


def measure(*figures: Figure, size: str = "full", seed: int = 0, over: Mapper = map) -> "Measurements":
    """Run every panel, here or `over` a pool's `map`.

    A graph's seed depends on `seed`, its panel, its setting and its number alone. So the numbers do not
    depend on who does the work, and a smaller size gives a part of the full size's numbers.
    """
    if size not in SIZES:
        raise InputError(f"size: expected one of {', '.join(SIZES)}; got {size!r}")
    work = [draw for figure in figures for draw in draws(figure, size, seed)]
    rows = [
        Row(name, panel.key, float(panel.position(setting)), series, number, drawn, *score)
        for (name, panel, setting, number, drawn), scores in zip(work, over(_score, work), strict=True)
        for series, score in (scores or {}).items()
    ]
    return Measurements(figures, size, seed, rows)


def draws(figure: Figure, size: str, seed: int) -> Iterator[Draw]:
    for panel in figure.panels:
        graphs = panel.design[SIZES.index(size)]
        for setting in sorted(graphs, key=panel.position):
            for number in range(graphs[setting]):
                digest = hashlib.sha256(f"{seed} {figure.name} {panel.key} {setting} {number}".encode())
                # Short enough for a spreadsheet to keep every digit.
                yield Draw(figure.name, panel, setting, number, int.from_bytes(digest.digest()[:6]))


def _score(draw: Draw) -> Scores:
    return draw.panel.trial(draw.setting, draw.seed)


class Point(NamedTuple):
    """One plotted point: the scores of a series at one setting."""

    figure: str
    panel: str
    series: str
    x: float
    graphs: int
    mean: float
    deviation: float
    not_converged: int


@dataclass(frozen=True)
class Measurements:
    figures: Sequence[Figure]
    size: str
    seed: int
    rows: Sequence[Row]

    @property
    def graphs(self) -> int:
        return len({(row.figure, row.panel, row.x, row.graph) for row in self.rows})

    def settings(self, panel: str) -> list[float]:
        """The places on a panel's x axis."""
        return sorted({row.x for row in self.rows if row.panel == panel})

    def scores(self, panel: str, series: str, x: float) -> Floats:
        """Each graph's score at one point of a plot."""
        values = [row.value for row in self.rows if (row.panel, row.series, row.x) == (panel, series, x)]
        if not values:
            raise LookupError(f"{series!r} was not measured in the panel {panel!r} at x = {x}")
        return np.array(values)

    def points(self) -> list[Point]:
        groups = defaultdict(list)
        for row in self.rows:
            groups[row.figure, row.panel, row.series, row.x].append((row.value, row.converged))
        points = []
        for key, scores in groups.items():
            values, converged = zip(*scores, strict=True)
            deviation = stdev(values) if len(values) > 1 else 0
            points.append(Point(*key, len(values), fmean(values), deviation, converged.count(False)))
        return points

    def charts(self) -> list[dict[str, Any]]:
        """Each figure as the plain data that `pictures.charts` draws."""
        points = self.points()
        return [
            {
                "title": figure.title,
                "caption": f"{figure.caption} {BANDS}",
                "panels": [
                    _chart(panel, [p for p in points if (p.figure, p.panel) == (figure.name, panel.key)])
                    for panel in figure.panels
                ],
            }
            for figure in self.figures
        ]


def _chart(panel: Panel, points: list[Point]) -> dict[str, Any]:
    def line(name: str) -> dict[str, Any]:
        mine = [point for point in points if point.series == name]
        heights = {
            key: [round(point.mean + side * point.deviation, 6) for point in mine]
            for key, side in (("y", 0), ("low", -1), ("high", 1))
        }
        return {"name": name, "x": [point.x for point in mine], **heights}

    shown = [*panel.limits, *(point.mean for point in points)]
    return {
        "title": panel.title,
        "x": panel.x,
        "y": panel.y,
        "limits": [min(shown), max(shown)],
        "rules": list(panel.thresholds),
        "series": list(map(line, dict.fromkeys(point.series for point in points))),
    }
